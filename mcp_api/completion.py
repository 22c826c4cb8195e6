"""Completing the arguments of prompts and of resource addresses, as the user types."""

from collections.abc import Mapping
from contextlib import suppress

import mcp_types as types

from entities.access.audience import GM, PLAYER
from entities.access.loading import check_loaded
from entities.access.roles import Caller
from entities.names.keys import fold
from entities.worlds import worlds_of
from lore_base.errors import LoreError
from lore_tools.calls import call_tool

# The protocol allows 100.
_MOST_VALUES = 30


def complete(caller: Caller, params: types.CompleteRequestParams) -> types.CompleteResult:
    given = (params.context and params.context.arguments) or {}
    values: list[str] = []
    # A half-typed form is no mistake, so it gets no suggestions and no error.
    with suppress(LoreError):
        check_loaded(caller)
        values = _values(caller, params.argument.name, params.argument.value, given)
    completion = types.Completion(values=values[:_MOST_VALUES], has_more=len(values) > _MOST_VALUES)
    return types.CompleteResult(completion=completion)


def _values(caller: Caller, argument: str, typed: str, given: Mapping[str, str]) -> list[str]:
    match argument:
        case "world" | "world_id":
            return [
                world.id for world in worlds_of(caller) if fold(typed) in f"{world.id} {fold(world.name)}"
            ]
        case "audience":
            return [audience for audience in (GM, PLAYER) if audience.startswith(fold(typed))]
        case "id":
            return _entities(caller, typed, given, "id")
        case "location" | "character":
            return _entities(caller, typed, given, "name")
        case "characters":
            earlier, comma, last = typed.rpartition(",")
            return [
                f"{earlier}, {name}" if comma else name for name in _entities(caller, last, given, "name")
            ]
    return []


def _entities(caller: Caller, typed: str, given: Mapping[str, str], field: str) -> list[str]:
    asked = {
        "world_id": given.get("world_id") or given.get("world"),
        "audience": given.get("audience"),
        "limit": _MOST_VALUES + 1,
    }
    if typed.strip():
        found = call_tool(caller, "lookup", {**asked, "query": typed})["matches"]
    else:
        found = call_tool(caller, "list_entities", asked)["entities"]
    return list(dict.fromkeys(entity[field] for entity in found))
