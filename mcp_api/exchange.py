"""Handing one Django request to the SDK's stateless HTTP transport, and its reply back."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message, Send

JSON, SSE = "application/json", "text/event-stream"


class Exchange:
    """`extras` reach the server's handlers in their request's scope."""

    def __init__(
        self, server: Server[Any], request: HttpRequest, body: bytes, extras: Mapping[str, Any]
    ) -> None:
        headers = {name.lower(): value for name, value in request.headers.items()}
        headers |= {"accept": f"{JSON}, {SSE}", "content-length": str(len(body))}
        self._scope: dict[str, Any] = {
            "type": "http",
            "method": request.method,
            "path": request.path,
            "query_string": b"",
            "headers": [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers.items()],
            **extras,
        }
        self._server = server
        # No disconnection follows the body: when the client leaves, Django cancels the view.
        self._incoming: asyncio.Queue[Message] = asyncio.Queue()
        self._incoming.put_nowait({"type": "http.request", "body": body})

    async def whole(self) -> HttpResponse:
        response = HttpResponse()

        async def send(message: Message) -> None:
            if message["type"] == "http.response.start":
                _begin(response, message)
            else:
                response.write(message.get("body", b""))

        await self._run(send)
        return response

    async def streamed(self) -> StreamingHttpResponse:
        outgoing: asyncio.Queue[Message | None] = asyncio.Queue()
        running = asyncio.create_task(self._run(outgoing.put))
        running.add_done_callback(lambda _: outgoing.put_nowait(None))

        async def frames() -> AsyncIterator[bytes]:
            while message := await outgoing.get():
                yield message.get("body", b"")
            await running

        # Tied to the request's task and not to the generator, which a lost client may never start.
        request_task = asyncio.current_task()
        assert request_task is not None
        request_task.add_done_callback(lambda _: running.cancel())

        response = StreamingHttpResponse(frames())
        if start := await outgoing.get():
            _begin(response, start)
        else:
            await running
        return response

    async def _run(self, send: Send) -> None:
        # A manager for each request needs no lifespan and keeps no state, so any worker can answer.
        manager = StreamableHTTPSessionManager(
            self._server,
            json_response=True,
            stateless=True,
            max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        )
        async with manager.run():
            await manager.handle_request(self._scope, self._incoming.get, send)


def _begin(response: HttpResponseBase, start: Message) -> None:
    response.status_code = start["status"]
    for name, value in start["headers"]:
        response.headers[name.decode("latin-1")] = value.decode("latin-1")
