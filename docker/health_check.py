"""Exits 0 if the server in this container can give answers."""

import os
import sys
from http.client import HTTPConnection

server = HTTPConnection("127.0.0.1", int(os.environ.get("LORE_HTTP_PORT") or 8765), timeout=8)
try:
    server.request("GET", "/healthz")
    reply = server.getresponse()
except OSError as error:
    sys.exit(str(error))
print(reply.read().decode())
sys.exit(reply.status != 200)
