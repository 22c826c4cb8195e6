"""`/mcp`: who may call, and which of two ways answers them."""

import json
from typing import Any

import mcp_types as types
from django.core.exceptions import RequestDataTooBig
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from entities.access.authentication import Unauthenticated, await_caller_of, check_origin
from entities.access.rate_limits import RateLimited
from lore_base.errors import Forbidden, Invalid
from lore_base.store import explain_store_error
from lore_tools.groups import EVERY_GROUP, Groups
from mcp_api.exchange import JSON, SSE, Exchange
from mcp_api.plain_calls import plain_call
from mcp_api.server import Context, build_server, request_limit

_CALLER, _GROUPS = "lore.caller", "lore.groups"


def _scope(context: Context) -> Any:
    assert context.request is not None
    return context.request.scope


server = build_server(lambda context: _scope(context)[_CALLER], lambda context: _scope(context)[_GROUPS])


@csrf_exempt
async def mcp_endpoint(request: HttpRequest) -> HttpResponseBase:
    try:
        check_origin(request)
        caller = await await_caller_of(request, via="mcp")
        groups = _groups_of(request)
        body = request.body
    except Unauthenticated as error:
        return _refusal(401, str(error), {"WWW-Authenticate": "Bearer"})
    except Forbidden as error:
        return _refusal(403, str(error))
    except RateLimited as error:
        return _refusal(429, str(error), {"Retry-After": str(error.retry_after)})
    except Invalid as error:
        return _refusal(400, str(error))
    except DatabaseError as error:
        return _refusal(503, explain_store_error(error))
    except RequestDataTooBig:
        return _refusal(413, request_limit())
    if call := plain_call(request, body):
        reply = await call.reply(server, caller)
        response = HttpResponse(reply, headers={"Content-Type": JSON, "Content-Length": len(reply)})
    else:
        extras = {_CALLER: caller, _GROUPS: groups}
        exchange = Exchange(server, request, _with_handshake_defaults(body), extras)
        # The SDK refuses a request whose body and header differ, so no stream can be collected whole.
        if request.headers.get("mcp-method") == "subscriptions/listen":
            return await exchange.streamed()
        response = await exchange.whole()
    if response.status_code == 200 and _accepts_only_events(request):
        return HttpResponse(b"event: message\ndata: %s\n\n" % response.content, content_type=SSE)
    return response


def _groups_of(request: HttpRequest) -> Groups:
    if not request.META.get("QUERY_STRING"):
        return EVERY_GROUP
    return Groups.named(",".join(request.GET.getlist("groups")))


def _accepts_only_events(request: HttpRequest) -> bool:
    # Parsing the header takes as long as a query.
    if request.META.get("HTTP_ACCEPT", "*/*") in ("*/*", JSON, f"{JSON}, {SSE}"):
        return False
    return not request.accepts(JSON) and request.accepts(SSE)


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
