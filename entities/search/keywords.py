"""Gathers a bounded number of entries that may answer a query, and scores them by BM25."""

from math import log
from typing import NamedTuple

from entities.canon import Canon
from entities.search.counts import counts_of
from entities.search.fulltext import matching, readable_entries
from entities.search.terms import telling_terms

CANDIDATE_COLUMNS = "x.id, p.entity_id, p.source_id, p.heading, p.line, x.lines_before, x.digest, x.terms"
# Every entry with a rare term is weighed, for as many of the rarest terms as fit in this many entries.
_RARE_ENTRIES = 300
# Of those with only common terms, this many, starting with the ones that have them all.
_COMMON_ENTRIES = 100
_MOST_COMMON_TERMS = 6
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75


class Candidate(NamedTuple):
    pk: int
    entity_pk: int
    source_pk: int
    heading: str
    line: int
    lines_before: int
    digest: str
    terms: str


class Keywords:
    """A query's terms, weighed by how rare they are for this audience in this world."""

    def __init__(self, canon: Canon, query: str) -> None:
        self._canon = canon
        self._counts = counts = counts_of(canon, telling_terms(query))
        rarest_first = sorted(counts.of_term.items(), key=lambda item: (item[1], item[0]))
        self._weights = {term: log(1 + (counts.entries - n + 0.5) / (n + 0.5)) for term, n in rarest_first}

    def candidates(self, type: str | None) -> list[Candidate]:
        rare, common, room = [], [], _RARE_ENTRIES
        for term in self._weights:
            room -= self._counts.of_term[term]
            (rare if room >= 0 else common).append(term)
        world, where = self._canon.world.pk, readable_entries(self._canon, type)
        found = set(matching(world, CANDIDATE_COLUMNS, where, [[term] for term in rare]))
        common = common[:_MOST_COMMON_TERMS]
        wanted = len(found) + _COMMON_ENTRIES
        tries = [[common[:size]] for size in range(len(common), 0, -1)] + [[[term] for term in common[1:]]]
        for choices in tries:
            if len(found) < wanted:
                found.update(matching(world, CANDIDATE_COLUMNS, where, choices, _COMMON_ENTRIES))
        return list(map(Candidate._make, found))

    def score(self, candidate: Candidate) -> float:
        terms = candidate.terms.split()
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(terms) / self._counts.mean_length)
        times = ((weight, terms.count(term)) for term, weight in self._weights.items())
        return sum(weight * n / (n + damping) for weight, n in times)
