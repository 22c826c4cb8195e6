"""Reads by a model that gave part of a name, as people do at the table."""

from collections.abc import Mapping
from typing import Any

from entities.access import Caller
from entities.canon import open_canon
from entities.errors import NotFound, quoted
from entities.queries.resolving import UnknownName, entities_called
from entities.worlds import worlds_of
from mcp_api.calling import call_tool
from mcp_api.catalogue import tool_for
from mcp_api.context import context_of


def call_with_short_names(caller: Caller, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """As `call_tool`, but a read takes part of a name that only one entity has, and says so in `read_as`."""
    given, read_as = dict(arguments), {}
    while True:
        try:
            result = call_tool(caller, name, given)
        except UnknownName as error:
            if tool_for(caller, name, given.get("world_id")).writes:
                raise
            if worlds := _other_worlds_with(caller, error.text, given):
                advice = f"Or pass the world_id of one that has {quoted(error.text)}: {', '.join(worlds)}."
                raise NotFound(f"{error} {advice}") from None
            if not error.bearer or error.text in read_as or error.argument not in given:
                raise
            given[error.argument] = _replaced(given[error.argument], error.text, error.bearer.id)
            read_as[error.text] = error.bearer.name
        else:
            return {"read_as": read_as, **result} if read_as else result


def _other_worlds_with(caller: Caller, text: str, arguments: Mapping[str, Any]) -> list[str]:
    """Where the whole name is known, if the caller never chose a world and so may be in the wrong one."""
    context = context_of(caller)
    if arguments.get("world_id") or context.world_id:
        return []
    asked = str(arguments.get("audience") or "").strip().lower() or context.audience
    audience = caller.audience("player" if asked == "player" else None)
    return [world.id for world in worlds_of(caller) if entities_called(open_canon(world, audience), text)]


def _replaced(value: Any, text: str, entity_id: str) -> Any:
    if isinstance(value, list):
        return [_replaced(item, text, entity_id) for item in value]
    return entity_id if str(value).strip() == text else value
