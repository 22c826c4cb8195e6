"""Finding a world, as it stands at its latest revision."""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from entities.access.roles import Caller
from entities.access.sharing import Sharing
from entities.models import World
from entities.models.lore import UNFINISHED
from entities.names.keys import MAX_SLUG_LENGTH, fold, slugify
from entities.ontology import Ontology
from lore_base import sql
from lore_base.errors import Invalid, NotFound, NotShared, did_you_mean, quoted
from lore_base.sql import Where
from timeline import Calendar
from timeline.clock import Entry
from timeline.story_dates import with_sessions

DEFAULT_WORLD = "default"
# In a stored calendar: the settings for players, where secret dates have added to the world's own.
FOR_PLAYERS = "for_players"
_FINISHED = f"slug <> '{UNFINISHED}'"


class StoredClock(NamedTuple):
    """A world's sessions, as its column `clock` holds them."""

    # The pks of all that have some sign of being a session, and of those that players know to be one.
    candidates: list[int]
    public_notes: list[int]
    # The GM's, as `entry_rows` gives them.
    entries: list[list[Any]]


def entry_rows(entries: Iterable[Entry]) -> list[list[Any]]:
    return [
        [one.kind, one.series, str(one.number), one.date, one.is_played, [*one.names], one.sets_present]
        for one in entries
    ]


@dataclass(frozen=True, slots=True)
class WorldState:
    """A world's settings at one revision. Equal worlds hold the same lore, so one can key a cache."""

    pk: int
    stamp: str
    id: str = field(compare=False)
    name: str = field(compare=False)
    revision: int = field(compare=False)
    is_demo: bool = field(compare=False)
    calendar: Calendar = field(compare=False)
    # With no sessions in it, since each player knows their own: see `Canon.calendar`.
    players_calendar: Calendar = field(compare=False)
    ontology: Ontology = field(compare=False)
    sharing: Sharing = field(compare=False)
    # None until the first revision that looks for sessions.
    clock: StoredClock | None = field(compare=False)

    @classmethod
    def of(cls, world_row: World) -> "WorldState":
        whole = dict(world_row.calendar)
        known = whole.pop(FOR_PLAYERS, whole)
        clock = StoredClock(**world_row.clock) if world_row.clock else None
        for_gm, for_players = (
            _calendar(json.dumps(one), world_row.latest_public_date) for one in (whole, known)
        )
        return cls(
            pk=world_row.pk,
            stamp=world_row.stamp,
            id=world_row.slug,
            name=world_row.name,
            revision=world_row.revision,
            is_demo=world_row.is_demo,
            calendar=_with_stored(for_gm, clock.entries if clock else []),
            players_calendar=for_players,
            ontology=Ontology(world_row.ontology),
            sharing=Sharing.from_json(world_row.sharing),
            clock=clock,
        )

    def must_be_shared(self) -> None:
        if not self.sharing.is_shared:
            raise NotShared(
                f"The world {self.id} is not shared with players. Its owner chooses what they see with "
                f"`lore share FOLDER... --world {self.id}` or `lore share --all --world {self.id}`, or on "
                'the admin page "What players see".'
            )


@lru_cache(maxsize=64)
def _calendar(config: str, present: str) -> Calendar:
    # Kept across revisions, since a calendar remembers the dates that it has read.
    return Calendar.from_config(json.loads(config)).with_present(present or None)


def _with_stored(calendar: Calendar, rows: list[list[Any]]) -> Calendar:
    entries = (
        Entry(kind, series, Decimal(number), date, is_played, tuple(names), sets_present)
        for kind, series, number, date, is_played, names, sets_present in rows
    )
    return with_sessions(calendar, entries) if rows else calendar


@lru_cache(maxsize=256)
def _load(pk: int, stamp: str) -> WorldState:
    return WorldState.of(World.objects.get(pk=pk))


def all_worlds() -> list[WorldState]:
    """Past the size of the cache this costs a query a world, so ask for fewer where that will do."""
    return _worlds(Where(_FINISHED))


def worlds_among(pks: Collection[int]) -> list[WorldState]:
    return _worlds(Where(_FINISHED).among("id", pks))


def _worlds(where: Where) -> list[WorldState]:
    return [
        _load(*row) for row in sql.select("SELECT id, stamp FROM setting", where, "ORDER BY slug", keyed=True)
    ]


def worlds_of(caller: Caller) -> list[WorldState]:
    """The worlds that exist, as far as this caller may know."""
    return [world for world in _reached_by(caller) if world.sharing.is_shared or not caller.is_player]


def _reached_by(caller: Caller) -> list[WorldState]:
    if caller.world_id is not None:
        return _with_id(caller.world_id)
    return _worlds(Where(_FINISHED, "is_demo")) if caller.demo_only else all_worlds()


def world_for(caller: Caller, world_id: str | None) -> WorldState:
    """`find_world` among the caller's worlds. Any other is as unknown as one that does not exist."""
    if caller.demo_only:
        try:
            return _choose(worlds_of(caller), world_id)
        except NotFound:
            demos = ", ".join(world.id for world in worlds_of(caller)) or "none is loaded"
            raise NotFound(
                f"A request with no token can only read the demo worlds ({demos}). For any other, send the "
                "token that `lore serve` prints, as `Authorization: Bearer TOKEN`."
            ) from None
    if caller.world_id is None:
        world = find_world(world_id)
    else:
        world = _choose(_reached_by(caller), world_id or caller.world_id)
    if caller.is_player:
        world.must_be_shared()
    return world


def find_world(world_id: str | None) -> WorldState:
    """The world with this id or name. With neither: the only world that is no demo, else `default`.

    This sees every world. Whatever answers a caller uses `world_for`.
    """
    if world_id and (found := _with_id(world_id)):
        return found[0]
    return _choose(all_worlds(), world_id)


def _with_id(world_id: str) -> list[WorldState]:
    return _worlds(Where(_FINISHED).add("slug = %s", world_id))


def _choose(worlds: list[WorldState], world_id: str | None) -> WorldState:
    if not worlds:
        raise NotFound("There is no world yet. Load your notes with `lore ingest PATH`, or run `lore demo`.")
    if world_id:
        fitting = [world for world in worlds if fold(world_id) in (world.id, fold(world.name))]
    else:
        own = [world for world in worlds if not world.is_demo]
        fitting = own if len(own) == 1 else [world for world in worlds if world.id == DEFAULT_WORLD]
    if len(fitting) == 1:
        return fitting[0]
    ids = [world.id for world in worlds]
    if not world_id:
        raise Invalid(f"There are several worlds, so name one as world_id: {', '.join(ids)}.")
    raise NotFound(
        f"No world is called {quoted(world_id)}.{did_you_mean(world_id, ids)} Worlds: {', '.join(ids)}."
    )


def world_id_for(name: str) -> str:
    """The id that a new world of this name gets."""
    world_id = fold(name) if re.fullmatch(rf"[\w-]{{1,{MAX_SLUG_LENGTH}}}", name) else slugify(name)
    if not world_id:
        raise Invalid(f"{quoted(name)} cannot name a world. Use letters or digits.")
    return world_id
