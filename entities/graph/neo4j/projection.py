"""Brings the graph up to the record, and tells how far it is behind."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from entities.graph.neo4j import connection, uids
from entities.graph.neo4j.annotations import annotations_version, copy_annotations
from entities.graph.neo4j.batches import copy_changes
from entities.graph.neo4j.nodes import projected_worlds
from entities.graph.neo4j.rows import graph_stamp
from entities.graph.neo4j.turns import Progress, Turn, progress_of, take_turn
from entities.models import LoreEvent, World
from entities.worlds import WorldState, all_worlds
from lore_base import sql


def project(world_pk: int, *, afresh: bool = False) -> int:
    """Project one world, and return the revision reached. One that no longer exists is removed, giving 0.

    Any number of callers may run this at once, and any may be killed. `afresh` trusts nothing in the graph.
    """
    uids.forget_store_uid()
    uid = uids.world_uid(world_pk)
    progress, world = progress_of(uid), _load(world_pk)
    if progress and world and not afresh and _is_complete(progress, world):
        return world.revision

    # The snapshot is taken once the turn has come, so that no projection undoes a later one.
    with take_turn(uid) as turn, sql.snapshot():
        if world := _load(world_pk):
            _advance(turn, world, afresh=afresh)
            return world.revision
        turn.clear()
        turn.write("DELETE w RETURN 1")
    connection.run("MATCH (l:ProjectionLock {uid: $world}) DELETE l", world=uid)
    return 0


def project_all(*, afresh: bool = False) -> dict[int, int]:
    """Project every world, and remove those that the store has lost. Returns each one's revision, by pk."""
    uids.forget_store_uid()
    held = {int(node.uid.split("/")[1]) for node in projected_worlds()}
    pks = held.union(World.objects.values_list("pk", flat=True))
    return {pk: project(pk, afresh=afresh) for pk in sorted(pks)}


def _load(world_pk: int) -> WorldState | None:
    world_row = World.objects.filter(pk=world_pk).first()
    return WorldState.of(world_row) if world_row else None


def _is_at(progress: Progress, world: WorldState) -> bool:
    return (progress.stamp, progress.world_id) == (graph_stamp(world.stamp), world.id)


def _is_complete(progress: Progress, world: WorldState) -> bool:
    return _is_at(progress, world) and progress.annotations_version == annotations_version(world)


def is_in_history(progress: Progress, world: WorldState) -> bool:
    """Whether all in the graph comes from this world's past, and not from before a reset or an upgrade."""
    begun = LoreEvent.objects.filter(world_id=world.pk, revision=progress.begun_revision)
    stamps = (world.stamp, *begun.values_list("stamp", flat=True))
    return progress.world_id == world.id and progress.begun_stamp in set(map(graph_stamp, stamps))


def _advance(turn: Turn, world: WorldState, *, afresh: bool) -> None:
    progress = turn.found
    if afresh or not is_in_history(progress, world):
        turn.clear()
        progress = Progress()
    if not _is_at(progress, world):
        # Each step commits before the next begins: Neo4j may show a reader part of one commit.
        turn.record(
            stamp=None,
            world_id=world.id,
            name=world.name,
            begun_revision=world.revision,
            begun_stamp=graph_stamp(world.stamp),
            annotations_version=None,
        )
        copy_changes(turn, world, progress)
        turn.record(stamp=graph_stamp(world.stamp), revision=world.revision)
    elif progress.annotations_version:
        turn.record(annotations_version=None)
    copy_annotations(turn, world)
    turn.record(annotations_version=annotations_version(world))


def graph_status() -> dict[str, Any]:
    """`state` is `ok`, `behind`, `down` or `misconfigured`; the last two come with an `error`.

    `lag` gives, by world id, the revisions still to be projected. It is empty if Neo4j cannot be asked.
    """
    uids.forget_store_uid()
    query = "MATCH (w:World) WHERE w.uid STARTS WITH $store RETURN w.uid, properties(w)"
    try:
        found = connection.read(query, store=f"{uids.store_uid()}/")
    except (connection.GraphUnavailable, ImproperlyConfigured) as error:
        state = "misconfigured" if isinstance(error, ImproperlyConfigured) else "down"
        return {"state": state, "lag": {}, "error": str(error)}
    held = {uid: Progress.of(properties) for uid, properties in found}
    lag = {world.id: _lag(held.get(uids.world_uid(world.pk), Progress()), world) for world in all_worlds()}
    return {"state": "behind" if any(lag.values()) else "ok", "lag": lag}


def _lag(progress: Progress, world: WorldState) -> int:
    if progress.stamp == graph_stamp(world.stamp):
        return 0
    return max(1, world.revision - (progress.revision if is_in_history(progress, world) else 0))
