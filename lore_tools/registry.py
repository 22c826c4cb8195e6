"""A tool is one typed function, whose declaration gives its schemas, its validation and its docs."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from types import new_class
from typing import Any, TypeVar, get_type_hints

from django.conf import settings
from pydantic import BaseModel, ValidationError, create_model
from pydantic.fields import FieldInfo

from entities.access.audience import PLAYER
from entities.access.roles import Caller
from lore_base.errors import NotFound, did_you_mean, quoted
from lore_tools.arguments import Arguments, AudienceArgument, IdempotencyKey, Text, WorldId, refusal
from lore_tools.results import EditResult

TEMPLATES = "templates"
# A part of a result that is for a chat's view alone, and neither for the model nor for other ways in.
FOR_VIEW = "_meta"
GROUPS = (
    *("identity", "time", "lineage", "causal", "knowledge", "consistency", "generation", "writes"),
    "campaign",
    "pictures",
    "prose",
    TEMPLATES,
)

Function = TypeVar("Function", bound=Callable[..., Mapping[str, Any]])
_SUPPLIED = ("canon", "editor", "world", "caller")
_TOOLS: dict[str, "Tool"] = {}


class UnknownTool(NotFound):
    """No world that the caller reaches has it."""


@dataclass(frozen=True)
class Tool:
    """A function whose docstring tells an LLM when to choose it, and whose parameters are its arguments.

    A few parameters are supplied instead, by name: `canon` to read one world, `editor` to change its lore,
    `world` to change what is kept beside its lore, and `caller`.
    """

    function: Callable[..., Mapping[str, Any]]
    # Whether players may not call it at all, as with history and violations.
    gm_only: bool = False
    # Whether all that it writes waits for approval, whoever calls it.
    only_proposes: bool = False
    # Whether it writes to the vault's files, which takes a server that was started with `--save`.
    writes_notes: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def group(self) -> str:
        return self.function.__module__.removeprefix("lore_tools.tools.").partition(".")[0]

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    @cached_property
    def edits(self) -> bool:
        return "editor" in self.parameters

    @cached_property
    def writes(self) -> bool:
        return self.edits or "world" in self.parameters

    @property
    def sets_context(self) -> bool:
        """Whether `world_id` and `audience` are its own arguments, and not the setting in which it runs."""
        return "audience" in self.parameters

    @property
    def own_names(self) -> Collection[str]:
        return self.parameters.keys()

    @cached_property
    def views_as_character(self) -> bool:
        """Whether `character` says who is looking. A tool may have an argument of its own by that name."""
        return not (self.writes or self.gm_only or "character" in self.own_names)

    @property
    def is_switched_off(self) -> bool:
        return self.writes_notes and not settings.LORE_SAVE

    def is_open_to(self, caller: Caller) -> bool:
        if self.is_switched_off:
            return False
        if self.writes and caller.proposes and not (self.edits or self.only_proposes):
            # Only an edit can wait as a proposal.
            return False
        return caller.may_write if self.writes else not (self.gm_only and caller.audience() == PLAYER)

    @property
    def own_result(self) -> Any:
        return get_type_hints(self.function)["return"]

    @property
    def own_arguments(self) -> dict[str, Any]:
        """Each one's annotation and default."""
        return {
            name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in self.parameters.items()
            if name not in _SUPPLIED
        }

    @property
    def result_type(self) -> Any:
        return _as_edit(self.own_result) if self.edits else self.own_result

    @cached_property
    def arguments(self) -> type[BaseModel]:
        fields = self.own_arguments
        fields["world_id"] = (WorldId, None)
        if self.edits:
            fields |= {"dry_run": (bool, False), "idempotency_key": (IdempotencyKey | None, None)}
        if not self.writes:
            fields["audience"] = (AudienceArgument, None)
        if self.views_as_character:
            fields["character"] = (Text | None, None)
        return create_model(self.name, __base__=Arguments, **fields)

    @cached_property
    def _fields(self) -> dict[str, FieldInfo]:
        """By the names that callers use."""
        return {field.alias or name: field for name, field in self.arguments.model_fields.items()}

    def parse(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments with their defaults. Models often send null or "" to leave one out."""
        fields = self._fields
        given = {
            key: value
            for key, value in arguments.items()
            if value not in (None, "") or key not in fields or fields[key].is_required()
        }
        try:
            values = dict(self.arguments.model_validate(given))
        except ValidationError as error:
            raise refusal(error, self._no_such_argument) from None
        return {field.alias or name: values[name] for name, field in self.arguments.model_fields.items()}

    def _no_such_argument(self, name: str) -> str:
        known = list(self._fields)
        return f"{self.name} has no such argument.{did_you_mean(name, known)} It takes {', '.join(known)}."


@cache
def _as_edit(own: Any) -> Any:
    """An edit returns its own part, and `run_edit` adds what all edits share."""
    return new_class(own.__name__, (EditResult, own))


def tool(function: Function) -> Function:
    _TOOLS[function.__name__] = Tool(function)
    return function


def gm_tool(function: Function) -> Function:
    _TOOLS[function.__name__] = Tool(function, gm_only=True)
    return function


def proposal_tool(function: Function) -> Function:
    _TOOLS[function.__name__] = Tool(function, only_proposes=True)
    return function


def vault_tool(function: Function) -> Function:
    _TOOLS[function.__name__] = Tool(function, writes_notes=True)
    return function


@cache
def _import_groups() -> None:
    for group in GROUPS:
        import_module(f"lore_tools.tools.{group}")


def all_tools() -> list[Tool]:
    """The core tools, which every world has. `catalogue` adds those of templates."""
    _import_groups()
    return sorted(_TOOLS.values(), key=lambda found: GROUPS.index(found.group))


def core_tool(name: str) -> Tool | None:
    if name not in _TOOLS:
        _import_groups()
    return _TOOLS.get(name)


def find_tool(name: str) -> Tool:
    if found := core_tool(name):
        return found
    raise no_such_tool(name)


def no_such_tool(name: str, generated: Iterable[str] = ()) -> UnknownTool:
    core = [known.name for known in all_tools()]
    advice = did_you_mean(name, [*core, *generated])
    return UnknownTool(f"There is no tool {quoted(name)}.{advice} Tools: {', '.join(core)}.")
