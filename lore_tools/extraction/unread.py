"""The passages that are handed to a connected model, and which of them are most worth reading."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from hashlib import blake2s
from itertools import islice
from math import log2

from entities.canon import Canon, open_canon
from entities.graph.protocol import EntityRecord
from entities.ontology import MENTIONS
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
    return {key: batch for batch in joined(prose_of(canon, pks)) if (key := id_of(batch)) in ids}


def unread_batches(world: WorldState, entity: EntityRecord | None, most: int) -> tuple[list[Batch], int]:
    """The most useful, and how many wait in all. One with a changed part comes whole, for its context."""
    canon = open_canon(world, graph=SqlGraph())
    done = set(ExtractedPassage.objects.filter(world=world.pk, is_done=True).values_list("digest", flat=True))
    ids, total = (_Queue(_scored(canon, [entity.pk])) if entity else _world_queue(world)).waiting(done, most)
    batches = batches_called(canon, ids)
    return [batches[one] for one in ids], total


class _Queue:
    """Batches in order of use, without their text, so that a large world's takes little memory."""

    def __init__(self, scored: Iterable[tuple[float, Batch]]) -> None:
        # By number: a batch's id, and the digests of its pieces.
        self._rows = PackedRows()
        ranks = []
        for score, batch in scored:
            number = self._rows.add((id_of(batch), [piece.digest for piece in batch.pieces]))
            ranks.append((-score, batch.is_secret, batch.path, number))
        self._order = array("I", (rank[-1] for rank in sorted(ranks)))
        self._by_first_piece = Postings((_bucket(self._rows[at][1][0]), at) for at in self._order)

    def waiting(self, done: set[str], most: int) -> tuple[list[str], int]:
        """The first ids of those with a piece that is not `done`, and how many such there are."""
        begun = (at for bucket in set(map(_bucket, done)) for at in self._by_first_piece[bucket])
        finished = {at for at in begun if done.issuperset(self._rows[at][1])}
        first = islice((at for at in self._order if at not in finished), most)
        return [self._rows[at][0] for at in first], len(self._order) - len(finished)


def _bucket(digest: str) -> str:
    return digest[:4]


@lru_cache(maxsize=1)
def _world_queue(world: WorldState) -> _Queue:
    canon = open_canon(world, graph=SqlGraph())
    parts = batched(sorted(types_by_pk(canon.viewer)), _NOTES_AT_ONCE)
    return _Queue(scored for pks in parts for scored in _scored(canon, pks))


def _scored(canon: Canon, pks: Collection[int]) -> Iterator[tuple[float, Batch]]:
    """Best are the openings of much-linked notes, if they name much to which no relation leads yet."""
    backlinks: Counter[int] = Counter()
    tied: defaultdict[int, set[str]] = defaultdict(set)
    for pk, other, relation, is_incoming in links_of(canon.viewer, pks):
        backlinks[pk] += is_incoming
        if relation != MENTIONS:
            tied[pk].add(other)

    earlier: Counter[int] = Counter()
    for batch in joined(prose_of(canon, pks)):
        own = batch.entity.pk
        earlier[own] += 1
        targets = {target for piece in batch.pieces for _, target in piece.links}
        text = "\n".join(piece.text for piece in batch.pieces)
        # Many authors link little, and then capitals are the sign of names.
        names = {word for word in _INSIDE_SENTENCE.findall(text) if word.istitle()}
        news = 1 + min(len(targets - tied[own] - {batch.entity.id}), _MOST_LINKS) + log2(1 + len(names))
        fullness = min(1, len(text) / _FULL_LENGTH)
        yield news * fullness * log2(2 + backlinks[own]) / earlier[own], batch
