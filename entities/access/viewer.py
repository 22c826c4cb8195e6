"""Who is looking, and the one rule for what they may see: in Python, in SQL and in Cypher.

A row whose `known_to` is null is seen by players if it is public. Any other is seen by those whom it lists.
"""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple, Protocol

from django.db import connection

from entities.access.audience import PUBLIC, TOLD
from lore_base.sql import Where

# Stands for every player, where a character's pk would.
ANYONE = 0


class Guarded(Protocol):
    """An entity, an attribute, a fact or a passage."""

    @property
    def visibility(self) -> str: ...


class Viewer(NamedTuple):
    """One person's view of one world. Equal viewers see the same, so caches are keyed by the whole viewer."""

    world_pk: int
    is_player: bool = False
    # A past revision; None is canon as it stands.
    as_of: int | None = None
    # The pks of a player's characters. The player knows what any of them does.
    characters: frozenset[int] = frozenset()
    heeds_reveals: bool = True

    @classmethod
    def public(cls, world_pk: int) -> "Viewer":
        """For what is worked out once for all players, before any reveal."""
        return cls(world_pk, is_player=True, heeds_reveals=False)

    @classmethod
    def of_knower(cls, world_pk: int, knower: int) -> "Viewer":
        """A player with this one character, or for `ANYONE` with none."""
        return cls(world_pk, is_player=True, characters=frozenset({knower} - {ANYONE}))

    @property
    def knowers(self) -> list[int]:
        """Those whose reveals decide what this viewer sees."""
        return [ANYONE, *sorted(self.characters)] if self.is_player and self.heeds_reveals else []

    def sees(self, *rows: Guarded) -> bool:
        """For rows that were read as the GM, this leaves out what has been revealed."""
        return not (self.is_player and is_secret(*rows))

    def sql(self, alias: str) -> str:
        """Whether the viewer sees the row `alias`, in canon or not. Of an entity it may be only the name."""
        if not self.knowers:
            return f"{alias}.visibility = '{PUBLIC}'" if self.is_player else "TRUE"
        column = f"{alias}.known_to"
        return f"({column} IS NULL AND {alias}.visibility = '{PUBLIC}' OR {self.is_among(column)})"

    def is_among(self, column: str, *, in_full: bool = False) -> str:
        """SQL for whether a column that `list_knowers` wrote lists this viewer."""
        return _lists_any(column, tuple(self.knowers), in_full)

    def visibility(self, alias: str, *, of_fact: bool = False) -> str:
        """SQL for a row's visibility. To a player nothing is secret, since others' ignorance is no lore."""
        if not self.knowers:
            return f"{alias}.visibility"
        if of_fact:
            return f"CASE {alias}.visibility WHEN '{PUBLIC}' THEN '{PUBLIC}' ELSE '{TOLD}' END"
        return f"'{PUBLIC}'"

    @staticmethod
    def cypher(node: str) -> str:
        """`sql` for a node. The text is the same for all viewers, who differ by `cypher_parameters`."""
        return f"""(NOT $is_player OR CASE WHEN {node}.known_to IS NULL OR $knowers = []
            THEN {node}.visibility = '{PUBLIC}'
            ELSE any(knower IN $knowers WHERE {node}.known_to CONTAINS knower) END)"""

    @property
    def cypher_parameters(self) -> dict[str, object]:
        return {"is_player": self.is_player, "knowers": list(map(_entry, self.knowers))}

    def visible(self, alias: str, where: Where | None = None) -> Where:
        """Keep the rows of `alias` that are in canon at this viewer's revision, and that they may see."""
        where = where or Where()
        if self.as_of is None:
            where.add(f"{alias}.removed_in IS NULL")
        else:
            where.add(f"{alias}.added_in <= %s", self.as_of)
            where.add(f"({alias}.removed_in IS NULL OR {alias}.removed_in > %s)", self.as_of)
        return where.add(self.sql(alias)) if self.is_player else where


def is_secret(*rows: Guarded) -> bool:
    """Whether to mark a thing as secret for the GM. What to leave out is for `Viewer` to say."""
    return any(row.visibility != PUBLIC and row.visibility != TOLD for row in rows)


def list_knowers(knowers: Collection[int], in_full: Collection[int] = ()) -> str:
    """For a `known_to` column. Those `in_full` know an entity's note, or a passage with no sentence cut."""
    entries = [*map(_entry, sorted(knowers)), *(_entry(knower, True) for knower in sorted(in_full))]
    return "".join(entries)


def listed_knowers(known_to: str | None) -> frozenset[int]:
    return frozenset(int(entry.lstrip("<+")) for entry in (known_to or "").split(">")[:-1])


@lru_cache(maxsize=4096)
def _lists_any(column: str, knowers: tuple[int, ...], in_full: bool) -> str:
    find = "STRPOS" if connection.vendor == "postgresql" else "INSTR"
    tests = " OR ".join(f"{find}({column}, '{_entry(one, in_full)}') > 0" for one in reversed(knowers))
    return f"({column} IS NOT NULL AND ({tests or 'FALSE'}))"


def _entry(knower: int, in_full: bool = False) -> str:
    return f"<{'+' * in_full}{knower:d}>"
