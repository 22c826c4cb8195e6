"""A saved note against the whole ingest, and that ingest against its floor."""

import json
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from bench.generator import GeneratedWorld
from bench.harness import Client, Ratio, Store, timed
from bench.ingest_floor import floor_seconds
from bench.workshop import Workshop

_SAVES = 15
_ASK_EVERY_SECONDS = 0.02
_PATIENCE_SECONDS = 60


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    # A copy, since its notes are changed below.
    world = replace(shop.world(notes), folder=shop.new_folder() / "vault")
    vault = shutil.copytree(shop.world(notes).folder, world.folder)
    ingest, store = first_ingest(shop, world)
    if shop.on_stack:
        store.python("-m", "bench.projection")
    else:
        floor = floor_seconds(vault, store.home / "lore.sqlite3", shop.empty_store().home / "lore.sqlite3")
        yield Ratio(f"Ingest of {notes:,} notes", "Read, parse and insert raw", ingest, floor, 4)
    with store.serving("--watch", str(vault)) as client:
        pairs = zip(world.people[:_SAVES], reversed(world.people), strict=False)
        times = [_until_answered(client, vault / "People" / f"{who}.md", friend) for who, friend in pairs]
    against = f"Ingest of {notes:,} notes"
    yield Ratio(
        "A saved note, until a tool answers from its prose, p50", against, median(times), ingest, 1 / 50
    )
    yield Ratio("The first such save after a start", against, times[0], ingest, None)


def first_ingest(shop: Workshop, world: GeneratedWorld) -> tuple[float, Store]:
    """The whole command, which makes an embedded store too. Tools answer by its end, from SQL at first."""
    store = shop.empty_store() if shop.on_stack else Store(shop.new_folder())
    seconds = timed(lambda: store.lore("ingest", world.folder))
    if not json.loads(store.lore("call", "entity_context", json.dumps({"entity": world.hub})))["facts"]:
        raise RuntimeError("the ingest has ended, but its world does not answer")
    # The ingest left a process reading the prose, which would slow whatever is timed next.
    store.lore("ingest", "--finish")
    return seconds, store


def _until_answered(client: Client, note: Path, friend: str) -> float:
    """From writing a sentence until its fact is known, with the watcher's wait."""
    question = {"subject": note.stem, "relation": "FRIEND_OF", "object": friend, "at_time": "current"}
    if client.call("was_true_at", question)["evidence"]:
        raise RuntimeError(f"{note.stem} is a friend of {friend} already")
    time.sleep(0.5)
    start = time.perf_counter()
    with note.open("a", encoding="utf-8") as file:
        file.write(f"\n{note.stem} is a friend of {friend}.\n")
    while not client.call("was_true_at", question)["evidence"]:
        if time.perf_counter() - start > _PATIENCE_SECONDS:
            raise RuntimeError(f"what was saved in {note.name} was never answered from")
        time.sleep(_ASK_EVERY_SECONDS)
    return time.perf_counter() - start
