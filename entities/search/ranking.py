"""Puts the entries that answer a query in order."""

from typing import NamedTuple

from entities.canon import Canon
from entities.search.excerpts import yet_to_come
from entities.search.keywords import Keywords
from timeline import Date


class Ranking(NamedTuple):
    # Best first; `excerpts_of` reads them.
    entries: list[int]
    by_meaning: bool
    # Why meaning played no part, or only some.
    notice: str | None


def search(canon: Canon, query: str, *, type: str | None = None, at: Date | None = None) -> Ranking:
    """With `at`, without the notes of what was yet to come."""
    keywords = Keywords(canon, query)
    candidates = keywords.candidates(type)
    future = yet_to_come(canon, {found.entity_pk for found in candidates}, at)
    candidates = [found for found in candidates if found.entity_pk not in future]
    candidates.sort(
        key=lambda found: (-keywords.score(found), found.digest, found.terms, found.line, found.pk)
    )
    return Ranking([found.pk for found in candidates], False, "Search by meaning is off.")
