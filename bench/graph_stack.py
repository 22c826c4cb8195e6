"""Ingest and reads on PostgreSQL with Neo4j. First: `scripts/stack up && export $(scripts/stack env)`."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg

from bench.generator import generate
from bench.harness import Ratio, Store, timed
from bench.reading import questions

_ROUNDS = 2
# A JVM is slow until it has compiled its hot paths.
_WARM_UPS = 2


def run(scratch: Path, notes: int) -> Iterator[Ratio]:
    if missing := [name for name in ("DATABASE_URL", "LORE_NEO4J_URI") if name not in os.environ]:
        raise SystemExit(f"Set {' and '.join(missing)}: scripts/stack up && export $(scripts/stack env)")
    world = generate(scratch / "vault", notes)
    Store(scratch / "empty").lore("migrate")
    embedded, stacked = [], []
    for round_ in range(_ROUNDS):
        plain = Store(shutil.copytree(scratch / "empty", scratch / f"embedded{round_}"))
        embedded.append(timed(lambda: plain.lore("ingest", world.folder, "--json")))  # noqa: B023 - called at once
        with _stack_store(scratch / f"stack{round_}") as store:
            stacked.append(timed(lambda: _ingest(store, world.folder)))
            if round_ == _ROUNDS - 1:
                with store.serving() as client:
                    for _ in range(_WARM_UPS + 1):
                        medians = client.medians(questions(world))

    work = f"Ingest of {notes:,} notes into PostgreSQL, projected into Neo4j"
    yield Ratio(work, "The embedded ingest", median(stacked), median(embedded), 3)
    empty = medians.pop("nothing")
    for work, seconds in medians.items():
        target = None if "chain" in work else 3
        yield Ratio(f"{work} on Neo4j, p50 on HTTP", "An empty tool", seconds, empty, target)


def _ingest(store: Store, vault: Path) -> None:
    store.lore("ingest", vault, "--json")
    store.python("-m", "bench.graph_stack")


@contextmanager
def _stack_store(home: Path) -> Iterator[Store]:
    """A database of its own, so that no benchmark touches a store in use."""
    server, name = os.environ["DATABASE_URL"], f"bench_{uuid4().hex}"
    store = Store(
        home,
        DATABASE_URL=urlsplit(server)._replace(path=f"/{name}").geturl(),
        LORE_GRAPH_BACKEND="neo4j",
        LORE_NEO4J_URI=os.environ["LORE_NEO4J_URI"],
    )
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            store.lore("migrate")
            yield store
            store.lore("reset", "--yes")
            store.lore("graph", "rebuild")
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _project() -> None:
    import django

    django.setup()
    from entities.graph.neo4j import graph_status, project_all

    project_all()
    # Or the reads that follow would be timed on SQL.
    if (status := graph_status())["state"] != "ok":
        raise SystemExit(f"The graph is not ready: {status}")


if __name__ == "__main__":
    _project()
