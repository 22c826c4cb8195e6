"""MCP over standard input and output."""

from collections.abc import Callable
from typing import Any

import anyio
import mcp_types as types
from django.conf import settings
from mcp.server.context import CallNext, HandlerResult
from mcp.server.lowlevel import NotificationOptions
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError
from pydantic_core import to_json

from entities.access.roles import Caller
from lore_base.store import in_store_thread
from lore_tools.groups import EVERY_GROUP, Groups
from mcp_api.answers import protocol_errors, tool_error
from mcp_api.list_changes import telling
from mcp_api.server import Context, build_server, request_limit
from mcp_api.standard_streams import Input, Output

# While it raises a `LoreError`, that is the answer. What it then returns is the caller from then on.
Admit = Callable[[], Caller]

_HANDSHAKE = ("initialize", "server/discover", "ping")
_LISTS = ("tools/list", "resources/list", "completion/complete")
_ANSWERS = ("tools/call", "resources/read", "prompts/get")
# Starting would slow the handshake, with which it shares the interpreter.
_HEAD_START_SECONDS = 1.0


def serve_stdio(start: Callable[[], tuple[Caller, Admit | None]], groups: Groups = EVERY_GROUP) -> None:
    """Only the handshake is answered until `start` has run. If it raises, so does this."""
    failures: list[Exception] = []
    try:
        anyio.run(_Session(start, groups).run)
    except* BrokenPipeError:
        # The client left before its answer.
        pass
    except* Exception as group:
        failures += group.exceptions
    if failures:
        raise failures[0]


class _Session:
    _caller: Caller
    _admit: Admit | None

    def __init__(self, start: Callable[[], tuple[Caller, Admit | None]], groups: Groups) -> None:
        self._start, self._groups = start, groups
        self._wanted, self._started = anyio.Event(), anyio.Event()
        self._server = build_server(lambda _: self._caller, lambda _: groups)
        self._server.middleware[:0] = [_refuse_large, self._once_started]
        for method in (*_LISTS, *_ANSWERS):
            self._hold_back(method)
        self._server.add_notification_handler(
            "notifications/initialized", types.NotificationParams, self._push_changes
        )

    async def run(self) -> None:
        options = self._server.create_initialization_options(NotificationOptions(tools_changed=True))
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._begin)
            async with stdio_server(Input(), Output()) as (incoming, outgoing):
                await self._server.run(incoming, outgoing, options)
            self._wanted.set()

    async def _begin(self) -> None:
        with anyio.move_on_after(_HEAD_START_SECONDS):
            await self._wanted.wait()
        self._caller, self._admit = await in_store_thread(self._start)
        self._started.set()

    async def _ready(self) -> None:
        self._wanted.set()
        await self._started.wait()

    async def _once_started(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        is_request = not ctx.method.startswith("notifications/")
        if is_request and ctx.method not in _HANDSHAKE and not self._started.is_set():
            await self._ready()
        return await call_next(ctx)

    def _hold_back(self, method: str) -> None:
        own = self._server.get_request_handler(method)
        assert own is not None

        async def handle(context: Context, params: Any) -> Any:
            try:
                if self._admit:
                    with protocol_errors():
                        self._caller, self._admit = await in_store_thread(self._admit), None
            except MCPError as error:
                if method == "tools/call":
                    return tool_error(error.message)
                if method in _ANSWERS:
                    raise MCPError(types.INTERNAL_ERROR, error.message) from None
            return await own.handler(context, params)

        self._server.add_request_handler(method, own.params_type, handle)

    async def _push_changes(self, context: Context, params: Any) -> None:
        """Clients that begin with a handshake do not subscribe: they are told until they leave."""
        await self._ready()
        async with telling(self._caller, self._groups, context.session.send_tool_list_changed):
            await anyio.sleep_forever()


async def _refuse_large(ctx: Context, call_next: CallNext) -> HandlerResult:
    """After the message is parsed, since a client waits for a reply that bears its request's id."""
    if len(to_json(ctx.params)) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        raise MCPError(types.INVALID_REQUEST, request_limit())
    return await call_next(ctx)
