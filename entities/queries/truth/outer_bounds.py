"""The ticks outside which a fact cannot hold, from its dates and its ends' lives. In doubt they are wide."""

from collections.abc import Collection
from functools import cache

from entities.canon import Canon
from entities.ontology import Limit
from entities.queries.routes import ALWAYS, Link, Span
from entities.record.spans import links_near, sole_lives
from timeline.dates import FAR


class OuterBounds:
    """Reads links for `shortest_routes`."""

    def __init__(self, canon: Canon, without: Collection[str]) -> None:
        self._canon = canon
        self._without = without
        # By pk: the type and the life. None where no one life is stated.
        self._lives: dict[int, tuple[str, Span] | None] = {}
        self._span = cache(self._read_span)
        self._limit = cache(self._read_limit)

    def links(self, frontier: dict[int, Span], most: int) -> list[Link] | None:
        if not self._canon.reads_stored_ticks:
            frontier = dict.fromkeys(frontier, ALWAYS)
        if (rows := links_near(self._canon.viewer, frontier, self._without, most)) is None:
            return None
        self._fetch_lives({pk for row in rows if self._limit(row[3], "") is not Limit.NONE for pk in row[:2]})
        links = []
        for subject, target, is_forward, relation, start, end in rows:
            first, last = self._span(start, end)
            kind, life = self._lives.get(subject) or ("", ALWAYS)
            if (limit := self._limit(relation, kind)) is not Limit.NONE:
                if limit is not Limit.SUBJECT_LIFE and (other := self._lives.get(target)):
                    life = max(life[0], other[1][0]), min(life[1], other[1][1])
                first, last = max(first, life[0]), last if limit is Limit.BIRTHS else min(last, life[1])
            links.append((subject, target, first, last) if is_forward else (target, subject, first, last))
        return links

    def _fetch_lives(self, pks: set[int]) -> None:
        if new := pks.difference(self._lives):
            self._lives |= dict.fromkeys(new)
            for pk, kind, start, end in sole_lives(self._canon.viewer, new):
                self._lives[pk] = kind, self._span(start, end)

    def _read_limit(self, relation: str, subject_type: str) -> Limit:
        ontology = self._canon.ontology
        return ontology.relation(relation).limit_for(subject_type and ontology.base_of(subject_type))

    def _read_span(self, start: str, end: str) -> Span:
        window = self._canon.calendar.window(start or None, end or None)
        # Ticks do not tell the order of sessions, nor which of two dates is a slip.
        is_session = any(date and date.turn for date in (window.start, window.end))
        if is_session or window.is_backward or (window.start and window.start.is_past):
            return ALWAYS
        first, last = window.earliest, window.latest
        return -FAR if first is None else first, FAR if last is None else last
