"""Reads over HTTP, against a tool that does nothing in the same view."""

import random
from collections.abc import Iterator

from bench.generator import GeneratedWorld
from bench.harness import Call, Ratio
from bench.workshop import Workshop

_CALLS = 500


def questions(world: GeneratedWorld) -> dict[str, list[Call]]:
    asked = random.Random(2).choices(world.memberships, k=_CALLS)

    def truth(relation: str, subject: str, target: str, year: int) -> Call:
        return "was_true_at", {
            "relation": relation,
            "subject": subject,
            "object": target,
            "at_time": str(year),
        }

    return {
        "nothing": [("nothing", {})] * _CALLS,
        "`was_true_at`": [truth("MEMBER_OF", *membership) for membership in asked],
        "`lookup`": [("lookup", {"query": person}) for person, _, _ in asked],
        "`state_at`": [("state_at", {"entity": person, "at_time": str(year)}) for person, _, year in asked],
        "`was_true_at` up a chain of places": [
            truth("LOCATED_IN", p, world.places[0], y) for p, _, y in asked
        ],
    }


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    world, store, *_ = shop.ingested(notes)
    with store.serving() as client:
        # A JVM is slow until it has compiled its hot paths.
        for _round in range(2 if shop.on_stack else 1):
            medians = client.medians(questions(world))
    empty = medians.pop("nothing")
    for work, seconds in medians.items():
        yield Ratio(f"{work}, p50 on HTTP", "An empty tool", seconds, empty, None)
