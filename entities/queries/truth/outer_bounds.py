"""The ticks outside which a fact cannot hold, from its dates and its ends' lives. In doubt they are wide."""

from collections.abc import Collection
from functools import cache
from typing import Any

from entities.canon import Canon
from entities.graph.routes import ALWAYS, Link, Span
from entities.ontology import Limit
from entities.record.edges import OBJECT, SUBJECT
from entities.record.links import links_at, links_between, sole_lives
from timeline.dates import FAR

_UNRECORDED = "", -FAR, FAR


class OuterBounds:
    """The `Links` of every relation but some."""

    def __init__(self, canon: Canon, without: Collection[str]) -> None:
        self._canon = canon
        self._without = without
        self._has_ticks = canon.reads_stored_ticks
        # By pk: the type, and the first and last tick of the life.
        self._lives: dict[int, tuple[str, int, int]] = {}
        self._limit = cache(self._read_limit)

    def around(self, spans: dict[int, Span], most: int) -> list[Link] | None:
        viewer, spans = self._canon.viewer, spans if self._has_ticks else dict.fromkeys(spans, ALWAYS)
        leaving = links_at(viewer, SUBJECT, spans, self._without, most + 1)
        arriving = links_at(viewer, OBJECT, spans, self._without, most + 1 - len(leaving))
        return None if len(leaving) + len(arriving) > most else self._bounded(leaving, arriving)

    def between(self, starts: Collection[int], ends: Collection[int]) -> list[Link]:
        ways = (starts, ends), (ends, starts)
        return self._bounded(*(links_between(self._canon.viewer, *way, self._without) for way in ways))

    def _bounded(self, leaving: list[Any], arriving: list[Any]) -> list[Link]:
        rows = leaving + arriving
        self._fetch_lives({row[0] for row in rows}.union(row[1] for row in rows))
        links = [self._link(row) if self._has_ticks else (row[0], row[1], *ALWAYS) for row in rows]
        return links[: len(leaving)] + [(b, a, first, last) for a, b, first, last in links[len(leaving) :]]

    def _link(self, row: Any) -> Link:
        subject, target, relation, first, last = row
        first, last = -FAR if first is None else first, FAR if last is None else last
        kind, born, died = self._lives[subject]
        if (limit := self._limit(relation, kind)) is Limit.NONE:
            return subject, target, first, last
        if limit is not Limit.SUBJECT_LIFE:
            _, since, until = self._lives[target]
            born, died = max(born, since), min(died, until)
        return subject, target, max(first, born), last if limit is Limit.BIRTHS else min(last, died)

    def _fetch_lives(self, pks: set[int]) -> None:
        if new := pks.difference(self._lives):
            self._lives |= dict.fromkeys(new, _UNRECORDED)
            for pk, kind, born, died in sole_lives(self._canon.viewer, new):
                self._lives[pk] = kind, -FAR if born is None else born, FAR if died is None else died

    def _read_limit(self, relation: str, subject_type: str) -> Limit:
        ontology = self._canon.ontology
        return ontology.relation(relation).limit_for(subject_type and ontology.base_of(subject_type))
