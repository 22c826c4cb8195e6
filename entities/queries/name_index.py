"""Finding an entity from part of a name, or from a misspelling."""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from heapq import nsmallest
from itertools import filterfalse, islice, takewhile
from typing import NamedTuple

from rapidfuzz import fuzz, process

from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.naming import fold, without_accents

_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 12
_MOST_SPELLINGS = 50
_MOST_CANDIDATES = 2000
_LEAST_SCORE = 0.5
# The most that being well connected adds to a score, and the number of facts that earns half of it.
_MOST_PROMINENCE, _HALF_PROMINENT = 0.04, 10


class Match(NamedTuple):
    entity: EntityRecord
    # The name or alias that matched.
    name: str
    score: float


def _plain(name: str) -> str:
    return " ".join(_WORD.findall(without_accents(fold(name)).replace("'", ""))) or fold(name)


@dataclass(frozen=True, slots=True, eq=False)
class _Name:
    plain: str
    entity: EntityRecord
    written: str

    def order(self) -> tuple[int, str, str, str]:
        # Shortest first, so that a cut list of candidates keeps those most like the query.
        return len(self.plain), self.plain, self.entity.id, self.written


class NameIndex:
    """It never changes, so threads share it freely."""

    def __init__(self, names: Iterable[tuple[EntityRecord, str]], fact_counts: Mapping[int, int]) -> None:
        self._fact_counts = dict(fact_counts)
        self._names: dict[int, tuple[_Name, ...]] = {}
        # Tuples, since most words have one holder and a set is five times the size.
        self._holders = {word: tuple(holders) for word, holders in self._add(names).items()}
        self._words = sorted(self._holders)

    def _add(self, names: Iterable[tuple[EntityRecord, str]]) -> dict[str, list[_Name]]:
        """Files them by entity, and returns them by word."""
        by_entity: defaultdict[int, list[_Name]] = defaultdict(list)
        by_word: defaultdict[str, list[_Name]] = defaultdict(list)
        for entity, written in names:
            name = _Name(_plain(written), entity, written)
            by_entity[entity.pk].append(name)
            for word in set(name.plain.split()):
                by_word[word].append(name)
        self._names |= {pk: tuple(own) for pk, own in by_entity.items()}
        return by_word

    def holds(self, pk: int) -> bool:
        return pk in self._names

    def updated(
        self, pks: Collection[int], names: Iterable[tuple[EntityRecord, str]], fact_counts: Mapping[int, int]
    ) -> "NameIndex":
        """A copy in which these entities have just these names and counts."""
        new = copy(self)
        new._fact_counts = self._fact_counts | {pk: fact_counts.get(pk, 0) for pk in pks}
        new._names, new._holders, new._words = self._names.copy(), self._holders.copy(), self._words.copy()
        gone = {name for pk in pks for name in new._names.pop(pk, ())}
        added = new._add(names)
        for word in {*added, *(word for name in gone for word in name.plain.split())}:
            before = new._holders.pop(word, ())
            if after := (*filterfalse(gone.__contains__, before), *added.get(word, ())):
                new._holders[word] = after
            if not before:
                insort(new._words, word)
            elif not after:
                del new._words[bisect_left(new._words, word)]
        return new

    def search(self, query: str, types: Iterable[str] | None = None) -> list[Match]:
        """Each entity that fits, once, best first."""
        plain, allowed = _plain(query), set(types) if types else None
        candidates = self._candidates(plain.split()[:_MOST_WORDS])
        fitting = (name for name in candidates if not allowed or name.entity.type in allowed)
        best: dict[int, Match] = {}
        for found in nsmallest(_MOST_CANDIDATES, fitting, key=_Name.order):
            candidate, entity, name = found.plain, found.entity, found.written
            score = _score(plain, candidate)
            if score < 1 and f" {plain} " in f" {candidate} ":
                # Of those who bear the name, the one that the world says most about is likeliest meant.
                count = self._fact_counts.get(entity.pk, 0)
                score = min(0.99, round(score + _MOST_PROMINENCE * count / (count + _HALF_PROMINENT), 2))
            if score >= _LEAST_SCORE and (entity.pk not in best or score > best[entity.pk].score):
                best[entity.pk] = Match(entity, name, score)
        return sorted(best.values(), key=self._rank)

    def _rank(self, match: Match) -> tuple[float, bool, bool, int, str]:
        entity = match.entity
        count = self._fact_counts.get(entity.pk, 0)
        return -match.score, entity.stub, match.name != entity.name, -count, entity.id

    def _candidates(self, words: list[str]) -> set[_Name]:
        """The names that hold the query's rarest word, and as many of its other words as any name does."""
        found: set[_Name] = set()
        for holders in sorted(filter(None, map(self._holding, words)), key=len):
            found = (found.intersection(holders) or found) if found else set(holders)
        return found

    def _holding(self, word: str) -> Collection[_Name]:
        following = (self._words[at] for at in range(bisect_left(self._words, word), len(self._words)))
        spellings = list(islice(takewhile(lambda known: known.startswith(word), following), _MOST_SPELLINGS))
        if word not in self._holders:
            near = process.extract(word, self._words, scorer=fuzz.ratio, score_cutoff=66, limit=8)
            spellings += [known for known, _, _ in near]
            if len(word) > 3 or not word.isascii():
                spellings += islice((known for known in self._words if word in known), _MOST_SPELLINGS)
        if len(spellings) == 1:
            return self._holders[spellings[0]]
        return set().union(*(self._holders[known] for known in spellings))


def _score(query: str, name: str) -> float:
    if query == name:
        return 1.0
    whole = fuzz.ratio(query, name)
    # A whole word counts for more than part of one, and the likeness of the whole breaks ties.
    part = max(
        fuzz.token_set_ratio(query, name), 0.9 * fuzz.partial_ratio(query, name) * (len(name) > len(query))
    )
    return round(min(0.99, max(whole, 0.75 * part + 0.2 * whole) / 100), 2)


def name_index(canon: Canon) -> NameIndex:
    from entities.queries.name_upkeep import current_index

    return current_index(canon.world, canon.scope._replace(as_of=None))
