"""`/mcp`: the SDK's stateless HTTP transport, inside a Django view."""

import json
from typing import Any

import mcp_types as types
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message

from entities.access import Caller
from entities.authentication import Unauthenticated, await_caller_of
from entities.errors import Invalid
from entities.rate_limits import RateLimited
from entities.store import explain_store_error
from mcp_api.server import Context, build_server

_JSON, _SSE = "application/json", "text/event-stream"
_CALLER = "lore.caller"


def _caller_in(context: Context) -> Caller:
    assert context.request is not None
    caller: Caller = context.request.scope[_CALLER]
    return caller


_server = build_server(_caller_in)


@csrf_exempt
async def mcp_endpoint(request: HttpRequest) -> HttpResponse:
    try:
        caller = await await_caller_of(request, via="mcp")
        body = request.body
    except Unauthenticated as error:
        return _refusal(401, str(error), {"WWW-Authenticate": "Bearer"})
    except RateLimited as error:
        return _refusal(429, str(error), {"Retry-After": str(error.retry_after)})
    except Invalid as error:
        return _refusal(400, str(error))
    except DatabaseError as error:
        return _refusal(503, explain_store_error(error))
    except RequestDataTooBig:
        return _refusal(
            413, f"A request may be {settings.LORE_MAX_REQUEST_MB} MB at most (LORE_MAX_REQUEST_MB)."
        )
    response = await _exchange(request, caller, _with_handshake_defaults(body))
    if response.status_code == 200 and not request.accepts(_JSON) and request.accepts(_SSE):
        return HttpResponse(b"event: message\ndata: %s\n\n" % response.content, content_type=_SSE)
    return response


def _refusal(status: int, message: str, headers: dict[str, str] | None = None) -> HttpResponse:
    error = {"code": types.INVALID_REQUEST, "message": message}
    return JsonResponse({"jsonrpc": "2.0", "id": None, "error": error}, status=status, headers=headers)


def _with_handshake_defaults(body: bytes) -> bytes:
    """Let a hand-written `initialize` leave out the parameters that the SDK insists on."""
    if b'"initialize"' not in body:
        return body
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return body
    if not isinstance(message, dict) or message.get("method") != "initialize" or message.get("params"):
        return body
    message["params"] = {
        "protocolVersion": types.DEFAULT_NEGOTIATED_VERSION,
        "capabilities": {},
        "clientInfo": {"name": "unnamed", "version": "0"},
    }
    return json.dumps(message).encode()


async def _exchange(request: HttpRequest, caller: Caller, body: bytes) -> HttpResponse:
    """Hand one request to the SDK, and collect its reply."""
    headers = {name.lower(): value for name, value in request.headers.items()}
    headers |= {"accept": f"{_JSON}, {_SSE}", "content-length": str(len(body))}
    scope: dict[str, Any] = {
        "type": "http",
        "method": request.method,
        "path": request.path,
        "query_string": b"",
        "headers": [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers.items()],
        _CALLER: caller,
    }
    incoming: list[Message] = [{"type": "http.request", "body": body}]
    response = HttpResponse()

    async def receive() -> Message:
        return incoming.pop() if incoming else {"type": "http.disconnect"}

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            response.status_code = message["status"]
            for name, value in message["headers"]:
                response.headers[name.decode("latin-1")] = value.decode("latin-1")
        else:
            response.write(message.get("body", b""))

    # A manager for each request needs no lifespan and keeps no state, so any worker can answer.
    manager = StreamableHTTPSessionManager(
        _server,
        json_response=True,
        stateless=True,
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
    return response
