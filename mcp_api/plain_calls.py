"""A well-formed call of a built-in tool skips the SDK's transport, which costs more than the tool.

Every other request, and so every refusal, is left to the SDK.
"""

from typing import Any, NamedTuple

import mcp_types as types
from django.http import HttpRequest
from mcp.server.lowlevel import Server
from mcp.server.runner import modern_error_data
from mcp.shared.inbound import InboundLadderRejection, classify_inbound_request
from mcp_types.methods import validate_client_request
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic_core import from_json, to_json

from entities.access.roles import Caller
from lore_tools.registry import core_tool
from mcp_api.answers import tool_result
from mcp_api.exchange import JSON

_METHOD = "tools/call"
_ENVELOPE = {"jsonrpc", "id", "method", "params"}
_PARAMS = {"name", "arguments", "_meta"}


class PlainCall(NamedTuple):
    id: int | str
    name: str
    arguments: dict[str, Any]
    # Whether its revision is one of those that begin with `initialize`.
    has_handshake: bool

    async def reply(self, server: Server[Any], caller: Caller) -> bytes:
        try:
            result = await tool_result(caller, self.name, self.arguments)
            if not self.has_handshake:
                result.meta = {**(result.meta or {}), types.SERVER_INFO_META_KEY: server.server_info_stamp}
            left_out = {"result_type"} if self.has_handshake else None
            kind, text = b"result", result.model_dump_json(by_alias=True, exclude_none=True, exclude=left_out)
        except Exception as error:
            kind, text = b"error", modern_error_data(error).model_dump_json(exclude_none=True)
        return b'{"jsonrpc":"2.0","id":%s,"%s":%s}' % (to_json(self.id), kind, text.encode())


def plain_call(request: HttpRequest, body: bytes) -> PlainCall | None:
    if request.method != "POST" or request.META.get("CONTENT_TYPE", "").partition(";")[0] != JSON:
        return None
    try:
        message = from_json(body)
    except ValueError:
        return None
    match message:
        case {
            "jsonrpc": "2.0",
            "id": number,
            "method": "tools/call",
            "params": {"name": str(name)} as params,
        }:
            arguments = params.get("arguments", {})
        case _:
            return None
    if message.keys() != _ENVELOPE or not params.keys() <= _PARAMS or not core_tool(name):
        return None
    if type(number) not in (int, str) or not isinstance(arguments, dict):
        return None
    headers: Any = request.headers
    version = headers.get("mcp-protocol-version", types.DEFAULT_NEGOTIATED_VERSION)
    has_handshake = version in HANDSHAKE_PROTOCOL_VERSIONS
    if not has_handshake and isinstance(
        classify_inbound_request(message, headers=headers), InboundLadderRejection
    ):
        return None
    if "_meta" in params and not _has_valid_meta(params, version):
        return None
    return PlainCall(number, name, arguments, has_handshake)


def _has_valid_meta(params: dict[str, Any], version: str) -> bool:
    try:
        validate_client_request(_METHOD, version, params)
        types.RequestParams.model_validate(params, by_name=False)
    except ValueError:
        return False
    return True
