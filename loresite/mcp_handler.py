"""Django's ASGI handler, cut down to what `/mcp` needs.

Django's own starts a thread and two tasks for each request, to tidy connections that only the store's threads
open here.
"""

import asyncio
from io import BytesIO
from typing import Any

from django.core.handlers.asgi import ASGIHandler

# Most calls have ended by then.
_SECONDS_BEFORE_WATCHING = 0.25


class McpHandler(ASGIHandler):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # In memory, since `CutBody` ends it at the limit.
        body, message = BytesIO(), {"more_body": True}
        while message.get("more_body"):
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body.write(message.get("body", b""))
        body.seek(0)
        request, refusal = self.create_request(scope, body)
        with _EndWhenClientLeaves(receive):
            response = await self.get_response_async(request) if request else refusal
            assert response is not None
            await self.send_response(response, send)


class _EndWhenClientLeaves:
    def __init__(self, receive: Any) -> None:
        self._receive = receive
        self._watch: asyncio.Handle | asyncio.Task[None] | None = None
        self._has_left = False

    def __enter__(self) -> None:
        answering = asyncio.current_task()
        assert answering
        self._watch = answering.get_loop().call_later(_SECONDS_BEFORE_WATCHING, self._begin, answering)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        assert self._watch
        self._watch.cancel()
        return self._has_left and kind is asyncio.CancelledError

    def _begin(self, answering: asyncio.Task[Any]) -> None:
        async def watch() -> None:
            await self._receive()
            self._has_left = True
            answering.cancel()

        self._watch = asyncio.create_task(watch())
