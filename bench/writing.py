"""One write over HTTP, with its checks, in a large world and in a small one."""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import quantiles
from typing import Any

from bench.generator import GeneratedWorld, generate
from bench.harness import Client, Ratio, Store, timed

_SMALL = 1000
_TURNS = 150


def run(scratch: Path, notes: int) -> Iterator[Ratio]:
    with ExitStack() as stack:
        writers = []
        for name, size in (("small", _SMALL), ("large", notes)):
            world, store = generate(scratch / name, size), Store(scratch / f"{name}-store")
            store.lore("ingest", world.folder, "--json")
            writers.append(_Writer(world, stack.enter_context(store.serving())))
        # They take turns, so that noise falls on both alike.
        for turn in range(_TURNS):
            for writer in writers:
                writer.take_turn(turn)
    small, large = writers
    for tool in small.times:
        yield Ratio(
            f"`{tool}`, p95 at {notes:,} notes",
            f"The same at {_SMALL:,}",
            large.p95(tool),
            small.p95(tool),
            2,
        )


class _Writer:
    def __init__(self, world: GeneratedWorld, client: Client) -> None:
        self._world = world
        self._client = client
        self._members = random.Random(3).sample(world.memberships, _TURNS)
        self.times: defaultdict[str, list[float]] = defaultdict(list)

    def take_turn(self, turn: int) -> None:
        person, faction, _ = self._members[turn]
        newcomer = f"{person} the Younger"
        self._write("add_entity", name=newcomer, type="Person", born="300")
        self._write(
            "add_relation", relation="MEMBER_OF", subject=newcomer, object=self._world.hub, valid_from="320"
        )
        self._write("update_entity", entity=person, properties={"occupation": f"clerk {turn}"})
        held = self._client.call(
            "true_during", {"relation": "MEMBER_OF", "subject": person, "object": faction}
        )
        self._write("retcon", fact_id=held["facts"][0]["id"], reason="Never so.")

    def _write(self, tool: str, /, **arguments: Any) -> None:
        self.times[tool].append(timed(partial(self._client.call, tool, arguments)))

    def p95(self, tool: str) -> float:
        return quantiles(self.times[tool], n=20)[18]
