"""When prose is read: a little inside the write that changed it, and more in revisions of its own."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from django.db import connection

from entities.access.roles import Caller
from entities.models import LoreEvent
from entities.record.unfiltered.prose import (
    mark_unread,
    priorities_of_types,
    prose_sizes,
    sources_with_prose,
    unread_sources,
)
from entities.worlds import WorldState, find_world
from entities.writing import Revision, Statement, revise
from entities.writing.derived_entities import settle_entities
from entities.writing.inferred_rows import (
    restate_inferred_facts,
    restate_inferred_types,
    sources_of_confirmed_facts,
)
from lore_base import sql
from lore_base.errors import Invalid
from lore_base.locks import lock
from seed.inference.outdated import outdated_by, speaking_of

if TYPE_CHECKING:
    from seed.inference.notes import Notes
    from seed.sync import Progress

READ_PROSE = "read_prose"
READER = Caller("the prose reader", "job")
# In characters. A note also costs a little, however short it is.
MOST_IN_A_WRITE = 100_000
MOST_IN_A_BATCH = 300_000
_COST_OF_A_NOTE = 300


def follow_revision(revision: Revision) -> None:
    """What cannot be read now loses its inferred facts until it is, since a secret may be among them."""
    if revision.action == READ_PROSE:
        return
    ledger = revision.ledger
    outdated = outdated_by(ledger)
    sizes = prose_sizes(outdated)
    now = set(sizes)
    if not is_little(sizes):
        now &= sources_of_confirmed_facts(ledger.world_pk)
        mark_unread(sizes.keys() - now)
    if ledger.number > 1 and (later := outdated - now):
        restate_inferred_facts(revision, later, {})
        typed = {pk for pk, is_inferred in priorities_of_types(later) if is_inferred}
        mark_unread(prose_sizes(_read_types(revision, typed)).keys() - now)
    if revision.reconfigured and ledger.number > 1:
        now |= _or_later(sources_with_prose(ledger.world_pk) - outdated)
    _read(revision, now)


def read_now(world: WorldState, sources: Collection[int]) -> None:
    """Read those of these that wait, however much that is."""
    with revise(world.id, caller=READER, action=READ_PROSE) as revision:
        _read(revision, unread_sources(world.pk).keys() & sources)


def read_unread(world: WorldState, progress: "Progress") -> int:
    """Read all that waits, and say how many notes that was. Any number of processes may do so at once."""
    done = 0
    while waiting := unread_sources(world.pk):
        total = done + len(waiting)
        for batch in _batches(waiting):
            progress("Reading prose", done, total)
            if connection.in_atomic_block or is_little({pk: waiting[pk] for pk in batch}):
                read_now(world, batch)
            else:
                # Or two processes would both read it.
                with lock(f"read prose {world.pk}", wait=True):
                    _read_between_writes(world, batch)
            done += len(batch)
    return done


def _read_between_writes(world: WorldState, batch: set[int]) -> None:
    """Like `read_now`, but writers wait only while the result is stored, unless one changes the world."""
    with sql.snapshot():
        seen, sources = find_world(world.id), unread_sources(world.pk).keys() & batch
        types = _stated_types(seen, sources)
    if not sources:
        return
    with revise(world.id, caller=READER, action=READ_PROSE) as revision:
        if revision.world != seen:
            _read(revision, unread_sources(world.pk).keys() & batch)
            return
        mark_unread(prose_sizes(_store_types(revision, sources, types)))
    with sql.snapshot():
        seen = revision.world
        facts = _notes(seen, sources).facts(set()) if find_world(world.id) == seen else {}
    with revise(world.id, caller=READER, action=READ_PROSE) as revision:
        if revision.world != seen:
            _read(revision, unread_sources(world.pk).keys() & batch)
            return
        restate_inferred_facts(revision, sources, facts)
        mark_unread(sources, False)


def refuse_undo(event: LoreEvent) -> None:
    if event.action == READ_PROSE:
        raise Invalid(
            f"revision: {event.revision} only read the prose of notes that were already there. Undo the "
            "ingest, or reject its facts in the admin's Inbox."
        )


def is_little(sizes: Mapping[int, int]) -> bool:
    return sum(sizes.values()) + _COST_OF_A_NOTE * len(sizes) <= MOST_IN_A_WRITE


def _batches(sizes: Mapping[int, int]) -> Iterator[set[int]]:
    batch: set[int] = set()
    room = MOST_IN_A_BATCH
    for pk, size in sizes.items():
        if batch and size > room:
            yield batch
            batch, room = set(), MOST_IN_A_BATCH
        batch.add(pk)
        room -= size + _COST_OF_A_NOTE
    yield batch


def _read(revision: Revision, sources: set[int]) -> None:
    if sources:
        sources = sources | _or_later(_read_types(revision, sources) - sources)
        facts = _notes(revision.world, sources).facts(revision.ledger.touched)
        restate_inferred_facts(revision, sources, facts)
        mark_unread(sources, False)


def _read_types(revision: Revision, sources: set[int]) -> set[int]:
    return _store_types(revision, sources, _stated_types(revision.world, sources)) if sources else set()


def _stated_types(world: WorldState, sources: set[int]) -> Mapping[int, Statement]:
    untyped = sources - {pk for pk, is_inferred in priorities_of_types(sources) if not is_inferred}
    return _notes(world, untyped).types() if untyped else {}


def _store_types(revision: Revision, sources: set[int], types: Mapping[int, Statement]) -> set[int]:
    """Returns the notes that speak of an entity whose type this changes."""
    ledger = revision.ledger
    counts, retyped = ledger.counts.total(), set(ledger.retyped)
    restate_inferred_types(revision, sources, types)
    if ledger.counts.total() == counts:
        return set()
    settle_entities(ledger, revision.world.ontology)
    return speaking_of(ledger.world_pk, ledger.retyped - retyped)


def _or_later(sources: Collection[int]) -> set[int]:
    """Those of them with prose, if it is little. Otherwise none, and they wait."""
    if is_little(sizes := prose_sizes(sources)):
        return set(sizes)
    mark_unread(sizes)
    return set()


def _notes(world: WorldState, sources: Collection[int]) -> "Notes":
    # The reader loads numpy, and most writes change no prose.
    from seed.inference.notes import Notes

    return Notes(world, prose_sizes(sources))
