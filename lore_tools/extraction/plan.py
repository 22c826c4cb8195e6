"""Which prose is still to be read, and how it is shared among requests."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2s
from typing import NamedTuple

from entities.access.audience import GM, UNPUBLISHED
from entities.access.viewer import Viewer
from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.links import LINK, link_targets, without_links
from entities.record.passages import passages_of
from entities.record.unfiltered.entities import ids_marked
from lore_search.pieces import pieces_of
from lore_tools.models import ExtractedPassage

# In characters. With the instructions and the reply, it suits a context of 4,096 tokens.
_LONGEST_REQUEST = 3000
_LONGEST_HEADING = 200


class Piece(NamedTuple):
    """A passage, or a part of a long one."""

    digest: str
    text: str
    heading: str
    # The label and the entity id of each link.
    links: list[tuple[str, str]]
    # Whether sending it would tell a secret, as a public passage does that links to one.
    tells_secret: bool


class Batch(NamedTuple):
    """One request. Secret and public prose never share one, so the model cannot carry a secret across."""

    source_key: str
    path: str
    # The one whose note it is.
    entity: EntityRecord
    is_secret: bool
    pieces: list[Piece]


class Plan(NamedTuple):
    batches: list[Batch]
    # Passages that are not in it.
    done_before: int
    secrets_left_out: int
    over_limit: int

    @property
    def pieces(self) -> list[Piece]:
        return [piece for batch in self.batches for piece in batch.pieces]


def plan_for(canon: Canon, *, secrets: bool = True, limit: int | None = None, again: bool = False) -> Plan:
    """What has failed comes last, so that it cannot use up every run's `limit`."""
    records = ExtractedPassage.objects.filter(world=canon.world.pk)
    is_done = {} if again else dict(records.values_list("digest", "is_done"))
    prose = list({batch.pieces[0].digest: batch for batch in prose_of(canon.viewer)}.values())
    waiting = [one for one in prose if not is_done.get(one.pieces[0].digest)]
    allowed = [one for one in waiting if secrets or not one.pieces[0].tells_secret]
    allowed.sort(key=lambda one: one.pieces[0].digest in is_done)
    fresh = [one for one in allowed[:limit] if one.pieces[0].digest not in is_done]
    # Alone, so that a passage on which the model chokes takes no other down with it.
    failed = allowed[len(fresh) : limit]
    return Plan(
        [*joined(fresh), *failed],
        len(prose) - len(waiting),
        len(waiting) - len(allowed),
        len(allowed) - len(fresh) - len(failed),
    )


def prose_of(viewer: Viewer, entity_pks: Collection[int] | None = None) -> Iterator[Batch]:
    """Every piece, in a batch of its own. Public ones come first, since a fact that both state is public."""
    passages = passages_of(viewer, entity_pks)
    linked = {target for one in passages for target in link_targets(f"{one.heading}\n{one.text}")}
    secret_ids = ids_marked(viewer.world_pk, GM, UNPUBLISHED, among=linked)
    for passage in sorted(passages, key=lambda one: (one.is_secret, one.source)):
        entity, heading, stored, is_secret = passage.entity, passage.heading, passage.text, passage.is_secret
        tells_secret = is_secret or not secret_ids.isdisjoint(link_targets(f"{heading}\n{stored}"))
        links = [(label, target) for target, label in LINK.findall(f"{heading}\n{stored}")]
        title = without_links(heading).strip()[:_LONGEST_HEADING]
        for _, _, text in pieces_of(without_links(stored), _LONGEST_REQUEST):
            # "She fled" means someone else in another note, and a secret that is revealed is news.
            identity = "\0".join((entity.id, str(is_secret), title, " ".join(text.split())))
            digest = blake2s(identity.encode(), digest_size=16).hexdigest()
            piece = Piece(digest, text, title, links, tells_secret)
            yield Batch(passage.source_key, passage.source, entity, is_secret, [piece])


def joined(singles: Iterable[Batch]) -> Iterator[Batch]:
    by_note: defaultdict[tuple[str, int, bool], list[Batch]] = defaultdict(list)
    for one in singles:
        by_note[one.source_key, one.entity.pk, one.is_secret].append(one)
    for note in by_note.values():
        pieces: list[Piece] = []
        size = 0
        for piece in (one.pieces[0] for one in note):
            # In bytes, since other scripts take more tokens for each character.
            length = len((piece.heading + piece.text).encode())
            if pieces and size + length > _LONGEST_REQUEST:
                yield note[0]._replace(pieces=pieces)
                pieces, size = [], 0
            pieces.append(piece)
            size += length
        yield note[0]._replace(pieces=pieces)
