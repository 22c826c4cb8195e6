"""An ASGI app that only sends back what it was told to: the least that any answer over HTTP can cost."""

import json
from typing import Any

_replies: dict[bytes, bytes] = {}


async def application(scope: Any, receive: Any, send: Any) -> None:
    body, more = b"", True
    while more:
        message = await receive()
        body, more = body + message.get("body", b""), message.get("more_body", False)
    if scope["method"] == "PUT":
        request, reply = json.loads(body)
        _replies[request.encode()] = json.dumps(reply, separators=(",", ":")).encode()
    reply = _replies.get(body, b"{}")
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(reply))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": reply})
