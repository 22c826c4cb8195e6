"""The moments at which higher packages take part in a write. `loresite.write_hooks` lists who does.

Each is called inside the write's transaction, so one that raises takes the whole write back.
"""

from functools import cache
from typing import TYPE_CHECKING, Protocol, cast

from django.conf import settings
from django.utils.module_loading import import_string

if TYPE_CHECKING:
    from entities.canon import Canon
    from entities.editing.fields import Fields
    from entities.graph.protocol import FactRecord
    from entities.models import LoreEvent, Member
    from entities.writing import Revision


class Hooks(Protocol):
    def world_beginning(self, revision: "Revision") -> None:
        """A world's first revision may still be added to."""

    def shared_settings(self) -> object:
        """What a new world takes from outside itself, in a form that differs if that has changed."""

    def fitted_fields(self, canon: "Canon", type_name: str, fields: "Fields", *, is_new: bool) -> "Fields":
        """The fields that an edit is to set. They may be refused."""

    def fact_said(self, canon: "Canon", fact: "FactRecord", *, is_new: bool) -> None:
        """An edit has said a fact, which is new unless it replaces one. It may be refused."""

    def sources_outdated(self, revision: "Revision", source_pks: set[int]) -> None:
        """What these sources say must pass through the overrides again."""

    def eras_outdated(self, revision: "Revision") -> None:
        """Edits have changed the dates from which the world's eras may be inferred."""

    def undoing(self, revision: "Revision", event: "LoreEvent") -> None:
        """What `event` did besides edits is to be taken back."""

    def entities_settled(self, revision: "Revision") -> None:
        """It is known what is now hidden, and more may still be hidden with it."""

    def revision_written(self, revision: "Revision") -> None:
        """All its rows are written."""

    def member_narrowed(self, member: "Member") -> None:
        """A member is being removed, or given a narrower role."""

    def invited_characters(self, world_pk: int) -> list[list[str]]:
        """The ids of the characters that each open invitation offers."""

    def reserved_tool_names(self) -> list[str]:
        """The names that no template's tool may take."""


@cache
def hooks() -> Hooks:
    return cast(Hooks, import_string(settings.WRITE_HOOKS)())
