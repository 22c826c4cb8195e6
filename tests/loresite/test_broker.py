"""Celery must read REDIS_URL as the rest of Lore Engine does. Nothing here connects."""

import json
import ssl

import pytest

SHOW = """
import json
from loresite.celery import app
broker = app.connection_for_write()
print(json.dumps([broker.hostname, broker.port, broker.password, broker.ssl]))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "check"), [("", ssl.CERT_REQUIRED), ("?ssl_cert_reqs=none", ssl.CERT_NONE)]
)
def test_the_broker_is_the_one_named_and_its_certificate_is_checked(lore, options, check):
    url = f"rediss://:semi;colon@127.0.0.1:6380/0{options}"
    shown = lore.run("shell", "-v0", "-c", SHOW, REDIS_URL=url, CELERY_BROKER_URL="memory://another-project")
    assert json.loads(shown.stdout) == ["127.0.0.1", 6380, "semi;colon", {"ssl_cert_reqs": check}]
