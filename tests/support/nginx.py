"""A real nginx on loopback, as a reverse proxy before a server that the test started."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.support.processes import Server, eventually, free_port

_CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server { listen 127.0.0.1:%d %s; location / { proxy_pass %s; %s } }
}
"""


def certificate_for_localhost(folder):
    """A file with a self-signed certificate and its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    day = timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    file = folder / "localhost.pem"
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    file.write_bytes(certificate.public_bytes(Encoding.PEM) + private)
    return file


@contextmanager
def nginx_before(server, folder, directives="", *, port=None, certificate=None):
    named = os.environ.get("LORE_TEST_NGINX")
    program = shutil.which(named or "nginx")
    if program is None:
        (pytest.fail if named else pytest.skip)("nginx is not on PATH; set LORE_TEST_NGINX to it")
    port = port or free_port()
    tls = f"ssl; ssl_certificate {certificate}; ssl_certificate_key {certificate}" if certificate else ""
    (folder / "nginx.conf").write_text(_CONFIGURATION % (port, tls, server.url, directives))
    proxy = Server(subprocess.Popen([program, "-p", folder, "-e", "stderr", "-c", "nginx.conf"]), port)
    try:
        eventually(lambda: proxy.process.poll() is not None or proxy.is_up())
        assert proxy.process.poll() is None
        yield proxy
    finally:
        proxy.process.terminate()
        proxy.process.wait(30)
