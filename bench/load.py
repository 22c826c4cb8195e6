"""Many clients at once, one call in ten a write, against an earlier release."""

import random
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple
from uuid import uuid4

from bench import release
from bench.generator import GeneratedWorld
from bench.harness import Call, Client, Ratio, p95, timed
from bench.workshop import Workshop

CLIENTS = 32
_SECONDS = 5
_WRITE_SHARE = 0.1
_seeds = count()


class _Timed(NamedTuple):
    call: Call
    seconds: float

    @property
    def writes(self) -> bool:
        return self.call[0] == "add_entity"


@dataclass
class Run:
    calls: list[_Timed] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def rate(self) -> float:
        return len(self.calls) / self.seconds


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    world, store, *_ = shop.ingested(notes)
    stores = [store]
    if not shop.on_stack:
        try:
            stores.append(release.store_of_release(shop, world))
        except release.NoHistory as reason:
            print(reason, file=sys.stderr)
    with ExitStack() as servers:
        clients = [servers.enter_context(one.serving()) for one in stores]
        # This fills each process's caches.
        take_turns(clients, world, _WRITE_SHARE, turns=1)
        ours, *earlier = take_turns(clients, world, _WRITE_SHARE, turns=3)
        # Any error has been raised by now. What was acknowledged must also be there.
        for done in ours.calls:
            if done.writes:
                clients[0].call("state_at", {"entity": done.call[1]["name"], "at_time": "300"})
    for baseline in earlier:
        yield rates(f"{CLIENTS} clients", ours, release.NAME, baseline, 2.5)
    writes, reads = (p95([one.seconds for one in ours.calls if one.writes == kind]) for kind in (True, False))
    yield Ratio(f"A write, p95 with {CLIENTS} clients", "A read", writes, reads, None if shop.on_stack else 3)


def rates(work: str, run: Run, against: str, baseline: Run, target: float) -> Ratio:
    both = run.rate, baseline.rate
    return Ratio(f"Calls a second, {work}", against, *both, target, unit="/s", more_is_better=True)


def take_turns(servers: list[Client], world: GeneratedWorld, write_share: float, turns: int) -> list[Run]:
    runs = [Run() for _ in servers]
    for _ in range(turns):
        seeds = [next(_seeds) for _ in range(CLIENTS)]
        for server, run in zip(servers, runs, strict=True):
            start = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as threads:
                for calls in threads.map(partial(_work, server, world, write_share), seeds):
                    run.calls += calls
            run.seconds += time.perf_counter() - start
    return runs


def _work(server: Client, world: GeneratedWorld, write_share: float, seed: int) -> list[_Timed]:
    client, chance, end = server.another(), random.Random(seed), time.monotonic() + _SECONDS
    done = []
    while time.monotonic() < end:
        call = _next_call(world, chance, write_share)
        done.append(_Timed(call, timed(partial(client.call, *call))))
    return done


def _next_call(world: GeneratedWorld, chance: random.Random, write_share: float) -> Call:
    if chance.random() < write_share:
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
