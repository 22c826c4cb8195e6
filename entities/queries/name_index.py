"""Finding an entity from part of a name, or from a misspelling."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from rapidfuzz import fuzz, process

from entities import sql
from entities.canon import Canon
from entities.graph.protocol import EntityRecord, Scope
from entities.graph.visible import FACT_WITH_ENDS, entity_columns, entity_record, visible, visible_facts
from entities.naming import fold, without_accents
from entities.sql import Where
from entities.worlds import World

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


class NameIndex:
    def __init__(self, names: Iterable[tuple[EntityRecord, str]], fact_counts: Mapping[int, int]) -> None:
        self._fact_counts = fact_counts
        # Shortest first, so that a cut list of candidates keeps those most like the query.
        self._names = sorted(
            ((_plain(name), entity, name) for entity, name in names),
            key=lambda entry: (len(entry[0]), entry[0], entry[1].id, entry[2]),
        )
        self._holders: defaultdict[str, set[int]] = defaultdict(set)
        for index, (plain, _, _) in enumerate(self._names):
            for word in plain.split():
                self._holders[word].add(index)
        self._words = sorted(self._holders)

    def search(self, query: str, types: Iterable[str] | None = None) -> list[Match]:
        """Each entity that fits, once, best first."""
        plain, allowed = _plain(query), set(types) if types else None
        fitting = (self._names[index] for index in sorted(self._candidates(plain.split()[:_MOST_WORDS])))
        best: dict[int, Match] = {}
        for candidate, entity, name in islice(
            (entry for entry in fitting if not allowed or entry[1].type in allowed), _MOST_CANDIDATES
        ):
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

    def _candidates(self, words: list[str]) -> set[int]:
        """The names that hold the query's rarest word, and as many of its other words as any name does."""
        found: set[int] = set()
        for holders in sorted(filter(None, map(self._holding, words)), key=len):
            found = (found & holders or found) if found else holders
        return found

    def _holding(self, word: str) -> set[int]:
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
    return _build(canon.world, canon.scope._replace(as_of=None))


@lru_cache(maxsize=8)
def _build(world: World, scope: Scope) -> NameIndex:
    where = visible(scope, "e").add("e.world_id = %s", world.pk)
    entities = {
        row[0]: entity_record(row) for row in sql.select(f"SELECT {entity_columns('e')} FROM entity e", where)
    }
    where = visible(scope, "a", Where("a.kind = 'alias'").add("a.world_id = %s", world.pk))
    aliases = sql.select("SELECT DISTINCT a.entity_id, a.value FROM attribute a", where)
    names = [(entity, entity.name) for entity in entities.values()]
    names += [(entities[pk], alias) for pk, alias in aliases if pk in entities]
    where = visible_facts(scope).add("f.world_id = %s", world.pk).add("f.object_id IS NOT NULL")
    ends = sql.select(f"SELECT f.subject_id, f.object_id FROM {FACT_WITH_ENDS}", where)
    return NameIndex(names, Counter(pk for pair in ends for pk in pair))
