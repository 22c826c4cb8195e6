"""Running a tool for a caller, whichever way the call came in."""

from collections.abc import Mapping
from typing import Any

from entities.access.characters import canon_for, viewing_as
from entities.access.loading import check_loaded
from entities.access.roles import Caller
from entities.names.lookup import UnknownName, entities_called
from entities.worlds import world_for, worlds_of
from lore_base import sql
from lore_base.errors import Forbidden, NotFound, quoted
from lore_tools.catalogue import tool_for, tools_for
from lore_tools.context import context_of
from lore_tools.handlers import ExternalTool, call_external_blocking, external_tool, external_tools_for
from lore_tools.portable import MAX_LISTED_NAME, listed_name
from lore_tools.registry import FOR_VIEW, Tool
from lore_tools.writes import Precondition, run_edit


def call_tool(caller: Caller, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The tool's result. A `LoreError` is a tool error, worded for an LLM to act on."""
    tool = tool_called(caller, name, arguments)
    if isinstance(tool, ExternalTool):
        return call_external_blocking(tool, arguments)
    result = run_tool(caller, tool, arguments)
    result.pop(FOR_VIEW, None)
    return result


def tool_called(caller: Caller, name: str, arguments: Mapping[str, Any]) -> Tool | ExternalTool:
    if len(name) == MAX_LISTED_NAME:
        offered: list[Tool | ExternalTool] = [*tools_for(caller), *external_tools_for(caller)]
        name = next((tool.name for tool in offered if listed_name(tool.name) == name), name)
    return external_tool(caller, name) or tool_for(caller, name, arguments.get("world_id"))


def run_tool(
    caller: Caller, tool: Tool, arguments: Mapping[str, Any], precondition: Precondition | None = None
) -> dict[str, Any]:
    if not tool.is_open_to(caller):
        if caller.demo_only:
            raise Forbidden(f"{tool.name} needs a token. Send the one that `lore serve` prints.")
        if tool.is_switched_off and caller.may_write:
            raise Forbidden(f"{tool.name} needs a server started with --save. Or run `lore save`.")
        whom = "a token whose writes are proposals" if caller.proposes else f"the role {caller.role}"
        raise Forbidden(f"{tool.name} is not open to {whom}.")
    values = tool.parse(arguments)
    check_loaded(caller, values.get("world_id"))
    if tool.sets_context:
        return dict(tool.function(caller, **values))
    if tool.edits:
        return run_edit(tool, caller, values, precondition)
    if tool.writes:
        return _write(tool, caller, values)
    with sql.snapshot():
        return _read(tool, caller, values, dated=arguments.get("at_time") not in (None, ""))


def _write(tool: Tool, caller: Caller, values: dict[str, Any]) -> dict[str, Any]:
    # Never from the context, which two chats may share.
    values["world"] = world_for(caller, values.pop("world_id"))
    if "caller" in tool.parameters:
        values["caller"] = caller
    return dict(tool.function(**values))


def _read(tool: Tool, caller: Caller, values: dict[str, Any], *, dated: bool) -> dict[str, Any]:
    context = context_of(caller)
    world_id, audience = values.pop("world_id"), values.pop("audience")
    if tool.views_as_character and (character := values.pop("character")):
        caller = viewing_as(caller, context.world(caller, world_id), [character])
    elif audience:
        caller = caller.seeing(audience)
    else:
        caller = context.applied_to(caller, world_id)
    if not tool.is_open_to(caller):
        whose = "you asked for" if audience else "set_context has set"
        raise Forbidden(f"{tool.name} is not open to players, the audience that {whose}. Pass audience: gm.")
    if "caller" in tool.parameters:
        values["caller"] = caller
    if "canon" in tool.parameters:
        world = context.world(caller, world_id)
        canon = values["canon"] = canon_for(caller, world, values.get("as_of"))
        if "at_time" in values and not dated:
            values["at_time"] = context.date_in(canon) or values["at_time"]
    try:
        return dict(tool.function(**values))
    except UnknownName as error:
        # One who never chose a world may be in the wrong one.
        if not (world_id or context.world_id) and (worlds := _worlds_naming(caller, error.name)):
            advice = f"Or pass the world_id of one that has {quoted(error.name)}: {', '.join(worlds)}."
            raise NotFound(f"{error} {advice}") from None
        raise


def _worlds_naming(caller: Caller, name: str) -> list[str]:
    return [world.id for world in worlds_of(caller) if entities_called(canon_for(caller, world), name)]
