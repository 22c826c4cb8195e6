"""Many clients at once on loopback, one call in ten a write, against one client doing the same."""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from bench.generator import GeneratedWorld
from bench.harness import Call, Client, Ratio, p95, timed
from bench.workshop import Workshop

_CLIENTS = 32
_SECONDS = 15
_WRITE_SHARE = 0.1


class _Timed(NamedTuple):
    call: Call
    seconds: float

    @property
    def writes(self) -> bool:
        return self.call[0] == "add_entity"


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    world, store, *_ = shop.ingested(notes)
    with store.serving() as client, ThreadPoolExecutor(_CLIENTS) as threads:
        alone = _work(client, world, 0)
        clients = [threads.submit(_work, client.another(), world, seed + 1) for seed in range(_CLIENTS)]
        together = [done for one in clients for done in one.result()]
        # Any error has been raised by now. What was acknowledged must also be there.
        for done in together:
            if done.writes:
                client.call("entity_context", {"entity": done.call[1]["name"]})
    many, one = f"{_CLIENTS} clients", "One client"
    yield Ratio(
        f"Calls a second, {many}", one, len(together) / _SECONDS, len(alone) / _SECONDS, None, unit="/s"
    )
    for kind, writes in (("read", False), ("write", True)):
        loaded, idle = (p95([d.seconds for d in run if d.writes == writes]) for run in (together, alone))
        yield Ratio(f"A {kind}, p95 with {many}", one, loaded, idle, None)


def _work(client: Client, world: GeneratedWorld, seed: int) -> list[_Timed]:
    chance, end = random.Random(seed), time.monotonic() + _SECONDS
    done = []
    while time.monotonic() < end:
        call = _next_call(world, chance)
        done.append(_Timed(call, timed(partial(client.call, *call))))
    return done


def _next_call(world: GeneratedWorld, chance: random.Random) -> Call:
    if chance.random() < _WRITE_SHARE:
        return "add_entity", {"name": f"Visitor {uuid4().hex}", "type": "Person", "born": "300"}
    person, faction, year = chance.choice(world.memberships)
    reads: list[Call] = [
        ("lookup", {"query": person}),
        ("entity_context", {"entity": person}),
        ("search_lore", {"query": person}),
        ("state_at", {"entity": person, "at_time": str(year)}),
        (
            "was_true_at",
            {"relation": "MEMBER_OF", "subject": person, "object": faction, "at_time": str(year)},
        ),
    ]
    return chance.choice(reads)
