"""The one SDK server behind both stdio and `/mcp`."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any, TypeVar

import mcp_types as types
from django.conf import settings
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server

from entities.access.roles import Caller
from lore_base.store import in_store_thread
from lore_tools.groups import EVERY_GROUP, Groups
from mcp_api import completion, list_changes, prompts, resources
from mcp_api.answers import protocol_errors, tool_result
from mcp_api.tool_list import listed_tools

Context = ServerRequestContext[Any, Any]
Result = TypeVar("Result")

# The error for an unknown resource, until revision 2026-07-28 retired it.
_NO_RESOURCE = -32002

INSTRUCTIONS = (
    "This server holds the canon of fictional worlds. Ask it before you state a fact, and do not invent what "
    "it does not say. Tools take a whole name or an alias, and list near names if you miss, so lookup is "
    "seldom needed first. Before a game session call campaign_brief, and after it record_session. "
    "For a scene, call scene_context; for who is alive or rules, "
    "state_at; to speak as someone, character_knowledge; for a why, a custom or whatever facts lack, "
    "lore_about or search_lore; before you narrate, check_claims. Dates default to the present; "
    "describe_world shows how to write others, and list_worlds gives each world_id. The verdict `unknown` "
    "means that no fact says, not that something is false. `evidence` quotes the notes unjudged: read it, "
    "and answer from it where it is plain. Keep whatever is marked `secret` from players, or pass "
    "audience: player to see only what all of them may, or character: a name for what one of them may."
)


class _LoreServer(Server[Any]):
    def get_capabilities(self, *args: Any, **options: Any) -> types.ServerCapabilities:
        """The SDK takes a server with subscriptions to announce every kind of change. Ours are of tools."""
        fixed = {"prompts": types.PromptsCapability(), "resources": types.ResourcesCapability()}
        return super().get_capabilities(*args, **options).model_copy(update=fixed)


def build_server(
    caller_of: Callable[[Context], Caller], groups_of: Callable[[Context], Groups] = lambda _: EVERY_GROUP
) -> Server[Any]:
    async def list_tools(context: Context, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[])

    async def add_tools(ctx: Context, call_next: CallNext) -> HandlerResult:
        """After the SDK has shaped the reply, or it would validate every schema anew for each request."""
        reply = await call_next(ctx)
        if ctx.method == "tools/list" and isinstance(reply, dict):
            reply["tools"] += await _answer(listed_tools, caller_of(ctx), groups_of(ctx))
        return reply

    async def run_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await tool_result(caller_of(context), params.name, params.arguments or {})

    async def listen(
        context: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        return await list_changes.listen(caller_of(context), groups_of(context), context, params)

    async def list_resources(
        context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        return await _answer(resources.list_resources, caller_of(context), params and params.cursor)

    async def list_resource_templates(context: Context, params: Any) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(
            resource_templates=[resources.ENTITY_TEMPLATE, resources.IMAGE_TEMPLATE]
        )

    async def read_resource(
        context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        is_older = context.protocol_version < "2026-07-28"
        with protocol_errors({"uri": params.uri}, _NO_RESOURCE if is_older else types.INVALID_PARAMS):
            return await in_store_thread(resources.read_resource, caller_of(context), params.uri)

    async def list_prompts(context: Context, params: Any) -> types.ListPromptsResult:
        return prompts.list_prompts()

    async def get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        return await _answer(prompts.get_prompt, caller_of(context), params.name, params.arguments or {})

    async def complete(context: Context, params: types.CompleteRequestParams) -> types.CompleteResult:
        return await _answer(completion.complete, caller_of(context), params)

    server = _LoreServer(
        "lore-engine",
        version=version("lore-engine"),
        title="Lore Engine",
        instructions=INSTRUCTIONS,
        # Only for arguments that are repeated in headers, and no tool has one.
        get_tool_input_schema=lambda _: None,
        on_list_tools=list_tools,
        on_call_tool=run_tool,
        on_subscriptions_listen=listen,
        on_list_resources=list_resources,
        on_list_resource_templates=list_resource_templates,
        on_read_resource=read_resource,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        on_completion=complete,
    )
    # In place of the SDK's tracing, which costs each call a span that nothing exports.
    server.middleware = [add_tools]
    server.extensions["io.modelcontextprotocol/ui"] = {}
    return server


def request_limit() -> str:
    return f"A request may be {settings.LORE_MAX_REQUEST_MB} MB at most (LORE_MAX_REQUEST_MB)."


async def _answer(function: Callable[..., Result], *arguments: Any) -> Result:
    with protocol_errors():
        return await in_store_thread(function, *arguments)
