"""Ingest against its floor, and a small sync against the whole ingest."""

import json
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.generator import generate
from bench.harness import Ratio, Store, timed
from bench.ingest_floor import floor_seconds

_ROUNDS = 3


def run(scratch: Path, notes: int) -> Iterator[Ratio]:
    vault = generate(scratch / "vault", notes).folder
    Store(scratch / "empty").lore("call", "list_worlds")
    ingests, floors = [], []
    for round_ in range(_ROUNDS):
        store = Store(shutil.copytree(scratch / "empty", scratch / f"store{round_}"))
        ingests.append(timed(lambda: store.lore("ingest", vault, "--json")))  # noqa: B023 - called at once
        raw = shutil.copytree(scratch / "empty", scratch / f"raw{round_}")
        floors.append(floor_seconds(vault, store.home / "lore.sqlite3", raw / "lore.sqlite3"))
    ingest = median(ingests)
    yield Ratio(f"`lore ingest` of {notes:,} notes", "Read, parse and insert raw", ingest, median(floors), 4)
    one = json.loads(store.python("-m", "bench.ingesting", vault))
    yield Ratio("Sync of one changed note, in a running process", "That ingest", one, ingest, 0.02)


def _time_small_syncs(vault: Path) -> float:
    import django

    django.setup()
    from entities.management.base import OPERATOR
    from seed.sync import sync

    time.sleep(2)
    sync(vault, caller=OPERATOR)
    times = []
    for note in sorted((vault / "People").iterdir())[:9]:
        note.write_text(note.read_text(encoding="utf-8").replace("---\n", "---\nenemies: Time\n", 1), "utf-8")
        times.append(timed(lambda: sync(vault, caller=OPERATOR)))
    return median(times)


if __name__ == "__main__":
    print(_time_small_syncs(Path(sys.argv[1])))
