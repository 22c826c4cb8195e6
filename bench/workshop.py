"""The worlds and stores of one run. The large ones take minutes to make, so benchmarks share them."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

from bench.generator import GeneratedWorld, generate, recall
from bench.harness import CHECKOUT, Store, timed

SMALL = 1000
STACK_SETTINGS = ("DATABASE_URL", "LORE_NEO4J_URI", "REDIS_URL")


class Ingested(NamedTuple):
    world: GeneratedWorld
    store: Store
    # Of the whole command, with its check; on the stack, until Neo4j has it all.
    seconds: float
    peak_megabytes: float

    @property
    def was_timed(self) -> bool:
        return self.seconds > 0


class Workshop:
    def __init__(self, folder: Path, cleanups: ExitStack, kept: Path | None = None) -> None:
        """`kept` is a folder that keeps the shared embedded stores from one run to the next."""
        self._kept = kept
        self.on_stack = False
        self._folder = folder
        self._cleanups = cleanups
        self._numbers = count(1)
        self._redis_databases = count(1)
        self._worlds: dict[int, GeneratedWorld] = {}
        self._ingested: dict[tuple[bool, int], Ingested] = {}

    def new_folder(self) -> Path:
        folder = self._folder / str(next(self._numbers))
        folder.mkdir()
        return folder

    def world(self, notes: int) -> GeneratedWorld:
        if notes not in self._worlds:
            self._worlds[notes] = generate(self.new_folder() / "vault", notes)
        return self._worlds[notes]

    def ingested(self, notes: int, *, embedded: bool = False) -> Ingested:
        """Shared: a benchmark may add to it, but must leave the generated lore true."""
        on_stack = self.on_stack and not embedded
        key = on_stack, notes
        if key not in self._ingested:
            if self._kept and not on_stack:
                self._ingested[key] = self._copy_of_kept(self._kept, notes)
            else:
                self._ingested[key] = self.ingest(self.world(notes), self.empty_store(embedded=embedded))
        return self._ingested[key]

    def _copy_of_kept(self, kept: Path, notes: int) -> Ingested:
        vault, store = kept / f"vault-{notes}", Store(kept / f"home-{notes}")
        if not store.home.exists():
            ingested = self.ingest(generate(vault, notes), self.empty_store(embedded=True))
            # Under another name until it is whole, in case the run is stopped.
            Path(shutil.copytree(ingested.store.home, kept / "copying", dirs_exist_ok=True)).rename(
                store.home
            )
            return ingested
        store.lore("migrate")
        store.lore("ingest", "--finish")
        copy = Store(shutil.copytree(store.home, self.new_folder() / "home"))
        return Ingested(recall(vault, notes), copy, 0, 0)

    def ingest(self, world: GeneratedWorld, store: Store) -> Ingested:
        command = [sys.executable, "manage.py", "ingest", str(world.folder), "--json"]
        start = time.perf_counter()
        process = subprocess.Popen(command, env=store.env, cwd=CHECKOUT, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            raise RuntimeError("the ingest failed")
        seconds = time.perf_counter() - start
        if "LORE_NEO4J_URI" in store.env:
            seconds += timed(lambda: store.python("-m", "bench.projection"))
        # The ingest left a process reading the prose, which would slow whatever is timed next.
        store.lore("ingest", "--finish")
        return Ingested(
            world, store, seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        )

    def empty_store(self, *, embedded: bool = False, **env: str) -> Store:
        on_stack = self.on_stack and not embedded
        store = Store(self.new_folder(), **(self._own_services() if on_stack else {}), **env)
        store.lore("migrate")
        if on_stack:
            # Last in, first out: rebuilding an emptied store takes its nodes out of Neo4j.
            self._cleanups.callback(store.lore, "graph", "rebuild")
            self._cleanups.callback(store.lore, "reset", "--yes")
        return store

    def _own_services(self) -> dict[str, str]:
        """Databases of its own, so that no benchmark touches a store in use."""
        name = f"bench_{uuid4().hex}"
        _administer(f"CREATE DATABASE {name}")
        self._cleanups.callback(_administer, f"DROP DATABASE {name} WITH (FORCE)")
        # Redis has sixteen, and the stack itself uses the first.
        redis = 1 + next(self._redis_databases) % 15
        return {
            "DATABASE_URL": urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl(),
            "REDIS_URL": urlsplit(os.environ["REDIS_URL"])._replace(path=f"/{redis}").geturl(),
            "LORE_GRAPH_BACKEND": "neo4j",
            "LORE_NEO4J_URI": os.environ["LORE_NEO4J_URI"],
        }


def _administer(statement: str) -> None:
    import psycopg

    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as connection:
        connection.execute(statement)
