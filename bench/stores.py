"""Reads over HTTP on the stack, against the same on the embedded store."""

import random
from collections.abc import Iterator
from functools import partial
from statistics import median

from bench.generator import GeneratedWorld
from bench.harness import Call, Ratio, taking_turns
from bench.workshop import Workshop

_CALLS = 200
_TARGETS = {"entity_context": 2, "search_lore": 2}


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    if not shop.on_stack:
        return
    world, stack, *_ = shop.ingested(notes)
    embedded = shop.ingested(notes, embedded=True).store
    with stack.serving() as far, embedded.serving() as near:
        # The first round fills the caches, and asks of others than the second does.
        for seed in (1, 2):
            medians = {}
            for tool, calls in _questions(world, random.Random(seed)).items():
                series = {client: [partial(client.call, *call) for call in calls] for client in (far, near)}
                medians[tool] = list(map(median, taking_turns(series).values()))
    for tool, (there, here) in medians.items():
        yield Ratio(f"`{tool}`, p50 on HTTP", "The embedded store", there, here, _TARGETS.get(tool))


def _questions(world: GeneratedWorld, chance: random.Random) -> dict[str, list[Call]]:
    calls: dict[str, list[Call]] = {}
    for person, faction, year in chance.choices(world.memberships, k=_CALLS):
        for tool, arguments in {
            "entity_context": {"entity": person},
            "search_lore": {"query": person},
            "was_true_at": {
                "relation": "MEMBER_OF",
                "subject": person,
                "object": faction,
                "at_time": str(year),
            },
            "kinship": {"a": person, "b": chance.choice(world.people)},
        }.items():
            calls.setdefault(tool, []).append((tool, arguments))
    return calls
