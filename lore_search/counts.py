"""How common each term is in a world, for each audience: what BM25 needs beside the entries."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from entities.access.viewer import Viewer
from entities.canon import Canon
from entities.record.search_entries import terms_by_reveals
from entities.worlds import WorldState
from lore_base import sql
from lore_base.sql import Where

# Totals, which are kept as terms that no text can hold.
_ENTRIES, _LENGTH = "(entries)", "(length)"


class Counts(NamedTuple):
    entries: int
    mean_length: float
    # In how many entries each term is, for those that are in any.
    of_term: dict[str, int]


def counts_of(canon: Canon, terms: Collection[str]) -> Counts:
    column = "player_count" if canon.viewer.is_player else "gm_count"
    where = Where(f"{column} > 0").add("world_id = %s", canon.world.pk)
    where.among("term", [*terms, _ENTRIES, _LENGTH])
    found = dict(sql.select(f"SELECT term, {column} FROM search_term", where, keyed=True))
    if canon.viewer.knowers:
        more = _by_reveals(canon.world, canon.viewer)
        totals = ((term, found.get(term, 0) + more[term]) for term in (*terms, _ENTRIES, _LENGTH))
        found = {term: count for term, count in totals if count}
    entries, length = found.pop(_ENTRIES, 0), found.pop(_LENGTH, 0)
    return Counts(entries, length / entries if length else 1.0, found)


@lru_cache(maxsize=32)
def _by_reveals(world: WorldState, viewer: Viewer) -> Counter[str]:
    """What to add to the counts that all players share."""
    gained, lost = map(_counted, terms_by_reveals(viewer))
    gained.subtract(lost)
    return gained


def _counted(texts: Collection[str]) -> Counter[str]:
    counter = Counter(chain.from_iterable(map(set, map(str.split, texts))))
    counter.update({_ENTRIES: len(texts), _LENGTH: sum(terms.count(" ") + 1 for terms in texts)})
    return counter


class Tally:
    """What a write does to the counts."""

    def __init__(self) -> None:
        self._gained: dict[str, Counter[str]] = {readers: Counter() for readers in ("all", "gm", "player")}
        self._lost: dict[str, Counter[str]] = {readers: Counter() for readers in self._gained}

    def count(self, entries: Collection[tuple[str, str]], *, lost: bool = False) -> None:
        """Each entry is its readers and its terms."""
        for readers, counter in (self._lost if lost else self._gained).items():
            counter.update(_counted([terms for whose, terms in entries if whose == readers]))

    def store(self, world_pk: int) -> None:
        for readers, counter in self._gained.items():
            counter.subtract(self._lost[readers])
        shared, gm, player = self._gained.values()
        terms = sorted({term for counter in (shared, gm, player) for term, n in counter.items() if n})
        changes = [
            (world_pk, t, shared.get(t, 0) + gm.get(t, 0), shared.get(t, 0) + player.get(t, 0)) for t in terms
        ]
        sql.insert_together(
            "search_term",
            ("world_id", "term", "gm_count", "player_count"),
            changes,
            """ON CONFLICT (world_id, term) DO UPDATE SET gm_count = search_term.gm_count + excluded.gm_count,
            player_count = search_term.player_count + excluded.player_count""",
        )
        if fewer := [
            term for _, term, gm_change, player_change in changes if min(gm_change, player_change) < 0
        ]:
            sql.delete(
                "search_term",
                (
                    Where("gm_count = 0", "player_count = 0")
                    .add("world_id = %s", world_pk)
                    .among("term", fewer)
                ),
            )
