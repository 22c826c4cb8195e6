"""The right to change one world's nodes, which one projection holds at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import uuid4

from entities.graph.neo4j import connection
from entities.graph.neo4j.nodes import install_schema

_DELETE_BATCH = 5_000


class Progress(NamedTuple):
    """What a `:World` node records. Its class in `nodes` explains each part."""

    world_id: str | None = None
    revision: int = 0
    stamp: str | None = None
    begun_revision: int = 0
    begun_stamp: str | None = None
    annotations_version: str | None = None

    @classmethod
    def of(cls, properties: dict[str, Any]) -> "Progress":
        return cls(**{name: properties[name] for name in cls._fields if name in properties})


def progress_of(world: str) -> Progress | None:
    found = connection.run("MATCH (w:World {uid: $world}) RETURN properties(w)", world=world)
    return Progress.of(found[0][0]) if found else None


@dataclass(frozen=True, slots=True)
class Turn:
    world: str
    run: str
    found: Progress

    def write(self, query: str, /, **parameters: Any) -> int:
        """Commit `query`, which ends in a count and may use `w`, unless the turn has been lost."""
        # `SET` takes the node's lock, so that no other projection can begin between check and commit.
        done = connection.run(
            f"""MATCH (w:World {{uid: $world}}) SET w.uid = w.uid
            WITH w WHERE w.run = $run
            CALL (w) {{ {query} AS done }} RETURN done""",
            world=self.world,
            run=self.run,
            **parameters,
        )
        if not done:
            raise connection.GraphUnavailable("The graph was wiped or taken over during a projection.")
        return int(done[0][0])

    def record(self, **properties: Any) -> None:
        self.write("SET w += $properties RETURN 1", properties=properties)

    def clear(self) -> None:
        """Delete all that the world holds. Until that is done, nothing in it passes for projected."""
        self.record(**Progress()._asdict())
        for label in ("Annotation", "Relation", "Entity"):
            query = f"""MATCH (n:{label}) WHERE n.uid STARTS WITH $world
                WITH n LIMIT {_DELETE_BATCH} DETACH DELETE n RETURN count(*)"""
            while self.write(query) == _DELETE_BATCH:
                pass


@contextmanager
def hold_lock(world: str) -> Iterator[None]:
    """Wait for projections of this world to end, and keep others from starting.

    The lock is an open transaction, so it ends with its process, however that dies.
    """
    install_schema()
    connection.run("MERGE (:ProjectionLock {uid: $world})", world=world)
    with connection.session() as session, session.begin_transaction(timeout=0) as lock:
        lock.run("MATCH (l:ProjectionLock {uid: $world}) SET l.uid = l.uid", world=world).consume()
        yield
        lock.rollback()


@contextmanager
def take_turn(world: str) -> Iterator[Turn]:
    """Should the lock be lost while its holder lives on, the next turn's `run` stops that holder's writes."""
    with hold_lock(world):
        run = uuid4().hex
        [(properties,)] = connection.run(
            "MERGE (w:World {uid: $world}) SET w.run = $run RETURN properties(w)", world=world, run=run
        )
        yield Turn(world, run, Progress.of(properties))
