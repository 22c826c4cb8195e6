"""A world as one audience sees it at one revision: the first argument of every query."""

from collections.abc import Iterable
from dataclasses import dataclass

from entities.access.audience import GM, PLAYER, Audience
from entities.access.viewer import Viewer
from entities.graph.backends import graph_for
from entities.graph.protocol import FactRecord, GraphBackend, Selection
from entities.ontology import Ontology
from entities.record.sessions import calendar_seen, session_in_use
from entities.worlds import WorldState
from lore_base.errors import Forbidden, Invalid
from timeline import Calendar, Date, DateError, Window
from timeline.errors import Cause


@dataclass(frozen=True, slots=True)
class Canon:
    world: WorldState
    viewer: Viewer
    graph: GraphBackend

    @property
    def calendar(self) -> Calendar:
        if not self.viewer.is_player:
            return self.world.calendar
        if self.world.clock and self.world.clock.candidates:
            return calendar_seen(self.world, self.viewer)
        return self.world.players_calendar

    @property
    def reads_stored_ticks(self) -> bool:
        """Not a player whose calendar lacks what secret dates have added to the world's."""
        return self.calendar.scheme is self.world.calendar.scheme

    @property
    def ontology(self) -> Ontology:
        return self.world.ontology

    @property
    def present(self) -> Date | None:
        return self.calendar.bound(self.calendar.current_text, end=False)

    def facts(self, selection: Selection) -> list[FactRecord]:
        return self.graph.facts(self.viewer, selection)[0]

    def window(self, fact: FactRecord) -> Window:
        if fact.inferred:
            return self.calendar.told_window(fact.valid_from, fact.valid_until)
        return self.calendar.window(fact.valid_from, fact.valid_until)

    def date(self, text: str, argument: str = "at_time") -> Date:
        """Read a date that a caller gave as `argument`."""
        try:
            return self.calendar.parse(text)
        except DateError as error:
            is_unknown = error.cause == Cause.UNKNOWN_SESSION
            if is_unknown and (date := session_in_use(self.viewer, self.calendar, text)):
                return date
            raise Invalid(f"{argument}: {error}") from error

    def show(self, date: Date | None) -> str | None:
        """A date in path form, or the author's words where they could not be read."""
        if date is None:
            return None
        return self.calendar.format(date)


def open_canon(
    world: WorldState,
    audience: Audience = GM,
    as_of: int | None = None,
    graph: GraphBackend | None = None,
    characters: Iterable[int] = (),
) -> Canon:
    """`characters` are entities' pks, and count only for a player."""
    if as_of is not None:
        if audience == PLAYER:
            raise Forbidden("as_of: players cannot see a world's history. Leave it out.")
        if not 0 <= as_of <= world.revision:
            raise Invalid(f"as_of: there is no revision {as_of}. The latest is {world.revision}.")
    viewer = (
        Viewer(world.pk, True, None, frozenset(characters))
        if audience == PLAYER
        else Viewer(world.pk, False, as_of)
    )
    return Canon(world, viewer, graph or graph_for(world))
