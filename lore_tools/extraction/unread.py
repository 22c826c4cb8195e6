"""The passages that are handed to a connected model, and which of them are most worth reading."""

import re
from array import array
from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from hashlib import blake2s
from itertools import islice
from math import log2

from entities.access.viewer import Viewer
from entities.canon import Canon, open_canon
from entities.graph.protocol import EntityRecord
from entities.ontology import MENTIONS
from entities.queries.world_cache import Changes, Upkeep
from entities.record.entities import types_by_pk
from entities.record.neighbours import links_of
from entities.record.sql_backend import SqlGraph
from entities.worlds import WorldState
from lore_base.batches import batched
from lore_base.packed_collections import PackedRows, Postings
from lore_tools.extraction.plan import Batch, joined, prose_of
from lore_tools.models import ExtractedPassage

# More links than this make a list, and no more facts.
_MOST_LINKS = 8
# In characters. A shorter text is worth less in proportion.
_FULL_LENGTH = 300
_NOTES_AT_ONCE = 1000
_INSIDE_SENTENCE = re.compile(r"(?<=\w )[^\W\d_a-z]\w+")


def id_of(batch: Batch) -> str:
    """It changes with the text, and does not depend on what has been read."""
    digests = "".join(piece.digest for piece in batch.pieces)
    return f"{batch.entity.pk}.{blake2s(digests.encode(), digest_size=4).hexdigest()}"


def batches_called(canon: Canon, ids: Collection[str]) -> dict[str, Batch]:
    """Those whose text is still as it was."""
    owners = (text.partition(".")[0] for text in ids)
    pks = {int(owner) for owner in owners if owner.isdecimal() and len(owner) < 10}
    return {key: batch for batch in joined(prose_of(canon.viewer, pks)) if (key := id_of(batch)) in ids}


def unread_batches(world: WorldState, entity: EntityRecord | None, most: int) -> tuple[list[Batch], int]:
    """The most useful, and how many wait in all. One with a changed part comes whole, for its context."""
    canon = open_canon(world, graph=SqlGraph())
    done = set(ExtractedPassage.objects.filter(world=world.pk, is_done=True).values_list("digest", flat=True))
    queue = _Queue(_scored(canon.viewer, [entity.pk])) if entity else _QUEUES.current(world, canon.viewer)
    ids, total = queue.waiting(done, most)
    batches = batches_called(canon, ids)
    return [batches[one] for one in ids], total


class _Queue:
    """Batches in order of use, without their text, so that a large world's takes little memory."""

    def __init__(self, scored: Iterable[tuple[float, Batch]]) -> None:
        # By number: a batch's rank, which ends in its entity's pk; its id; and the digests of its pieces.
        self._rows = PackedRows()
        self._order = array("I", sorted(self._added(scored), key=self._rank))
        self._by_first_piece = Postings(map(self._first_piece, self._order))
        self._by_entity = Postings(map(self._entity, self._order))

    def waiting(self, done: set[str], most: int) -> tuple[list[str], int]:
        """The first ids of those with a piece that is not `done`, and how many such there are."""
        begun = (at for bucket in set(map(_bucket, done)) for at in self._by_first_piece[bucket])
        finished = {at for at in begun if done.issuperset(self._rows[at][2])}
        first = islice((at for at in self._order if at not in finished), most)
        return [self._rows[at][1] for at in first], len(self._order) - len(finished)

    def updated(self, pks: Collection[int], scored: Iterable[tuple[float, Batch]]) -> "_Queue":
        """A copy with these in place of the batches of those entities."""
        old, new = [at for pk in pks for at in self._by_entity[pk]], self._added(scored)
        queue = copy(self)
        queue._order = order = self._order[:]
        for at in old:
            del order[bisect_left(order, self._rank(at), key=self._rank)]
        for at in new:
            insort(order, at, key=self._rank)
        queue._by_first_piece = self._by_first_piece.toggled(map(self._first_piece, old + new))
        queue._by_entity = self._by_entity.toggled(map(self._entity, old + new))
        return queue

    def _added(self, scored: Iterable[tuple[float, Batch]]) -> list[int]:
        numbers = []
        for score, batch in scored:
            pk, digests = batch.entity.pk, [piece.digest for piece in batch.pieces]
            numbers.append(self._rows.add(((-score, batch.is_secret, batch.path, pk), id_of(batch), digests)))
        return numbers

    def _rank(self, at: int) -> tuple[object, ...]:
        return *self._rows[at][0], at

    def _first_piece(self, at: int) -> tuple[int, int]:
        return _bucket(self._rows[at][2][0]), at

    def _entity(self, at: int) -> tuple[int, int]:
        return self._rows[at][0][-1], at


def _bucket(digest: str) -> int:
    return int(digest[:4], 16)


def _read(viewer: Viewer) -> _Queue:
    parts = batched(sorted(types_by_pk(viewer)), _NOTES_AT_ONCE)
    return _Queue(scored for pks in parts for scored in _scored(viewer, pks))


def _follow(before: _Queue, viewer: Viewer, changes: Changes) -> _Queue | None:
    # The log does not say whose note or passage has moved.
    if changes.counts["sources_moved"] or changes.counts["passages_moved"]:
        return None
    return before.updated(changes.touched, _scored(viewer, changes.touched))


_QUEUES = Upkeep(_read, _follow, most_viewers=4)


def _scored(viewer: Viewer, pks: Collection[int]) -> Iterator[tuple[float, Batch]]:
    """Best are the openings of much-linked notes, if they name much to which no relation leads yet."""
    backlinks: Counter[int] = Counter()
    tied: defaultdict[int, set[str]] = defaultdict(set)
    for pk, other, relation, is_incoming in links_of(viewer, pks):
        backlinks[pk] += is_incoming
        if relation != MENTIONS:
            tied[pk].add(other)

    earlier: Counter[int] = Counter()
    for batch in joined(prose_of(viewer, pks)):
        own = batch.entity.pk
        earlier[own] += 1
        targets = {target for piece in batch.pieces for _, target in piece.links}
        text = "\n".join(piece.text for piece in batch.pieces)
        # Many authors link little, and then capitals are the sign of names.
        names = {word for word in _INSIDE_SENTENCE.findall(text) if word.istitle()}
        news = 1 + min(len(targets - tied[own] - {batch.entity.id}), _MOST_LINKS) + log2(1 + len(names))
        fullness = min(1, len(text) / _FULL_LENGTH)
        yield news * fullness * log2(2 + backlinks[own]) / earlier[own], batch
