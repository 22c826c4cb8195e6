"""Many clients at once, one call in ten a write: against the last release, or with more workers."""

import random
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from bench import release
from bench.generator import GeneratedWorld
from bench.harness import Call, Client, Ratio, Store, p95, timed
from bench.workshop import Workshop

_CLIENTS = 32
_TURNS, _SECONDS = 3, 5
_WRITE_SHARE = 0.1
_OURS = "This checkout"


class _Timed(NamedTuple):
    call: Call
    seconds: float

    @property
    def writes(self) -> bool:
        return self.call[0] == "add_entity"


@dataclass
class _Run:
    calls: list[_Timed] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def rate(self) -> float:
        return len(self.calls) / self.seconds


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    world, store, *_ = shop.ingested(notes)
    stores = {_OURS: store}
    if not shop.on_stack:
        try:
            stores[release.NAME] = release.store_of_release(shop, world)
        except release.NoHistory as reason:
            print(reason, file=sys.stderr)
    runs = _take_turns(stores, world)
    ours = runs[_OURS]
    if release.NAME in runs:
        yield _rates(f"{_CLIENTS} clients", ours, release.NAME, runs[release.NAME], 2.5)
    writes, reads = (p95([one.seconds for one in ours.calls if one.writes == kind]) for kind in (True, False))
    yield Ratio(
        f"A write, p95 with {_CLIENTS} clients", "A read", writes, reads, None if shop.on_stack else 3
    )
    if shop.on_stack:
        two = _take_turns(stores, world, "--workers", "2")[_OURS]
        yield _rates(f"{_CLIENTS} clients and 2 web workers", two, "1 web worker", ours, 1)


def _rates(work: str, run: _Run, against: str, baseline: _Run, target: float) -> Ratio:
    rates = run.rate, baseline.rate
    return Ratio(f"Calls a second, {work}", against, *rates, target, unit="/s", more_is_better=True)


def _take_turns(stores: dict[str, Store], world: GeneratedWorld, *options: str) -> dict[str, _Run]:
    runs = {name: _Run() for name in stores}
    with ExitStack() as servers:
        clients = {name: servers.enter_context(store.serving(*options)) for name, store in stores.items()}
        for turn in range(_TURNS + 1):
            for name, client in clients.items():
                start = time.perf_counter()
                calls = _crowd(client, world, turn)
                # The first turn fills each process's caches.
                if turn:
                    runs[name].calls += calls
                    runs[name].seconds += time.perf_counter() - start
        # Any error has been raised by now. What was acknowledged must also be there.
        for done in runs[_OURS].calls:
            if done.writes:
                clients[_OURS].call("state_at", {"entity": done.call[1]["name"], "at_time": "300"})
    return runs


def _crowd(client: Client, world: GeneratedWorld, turn: int) -> list[_Timed]:
    with ThreadPoolExecutor(_CLIENTS) as threads:
        seeds = range(turn * _CLIENTS, (turn + 1) * _CLIENTS)
        clients = [threads.submit(_work, client.another(), world, seed) for seed in seeds]
        return [done for one in clients for done in one.result()]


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
