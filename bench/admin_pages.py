"""The admin's list and entity pages in a large world, against the same in one of 1,000 entities."""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.generator import GeneratedWorld, generate
from bench.harness import Ratio, Store, timed
from entities.naming import slugify

_SMALL = 1000
_TURNS = 30
_LIST = "/admin/entities/entity/"


def pages(world: GeneratedWorld) -> dict[str, list[str]]:
    people = random.Random(2).choices(world.people, k=_TURNS)
    return {
        "The list": [f"{_LIST}?"] * _TURNS,
        "The list by type and date": [f"{_LIST}?type=Person&at=250"] * _TURNS,
        "A search for a name": [f"{_LIST}?q={person}" for person in people],
        "An article": [f"{_LIST}{slugify(person)}/read/?" for person in people],
        "The largest faction's article": [f"{_LIST}{slugify(world.hub)}/read/?"] * _TURNS,
        "An edit form": [f"{_LIST}{slugify(person)}/change/?" for person in people],
    }


def run(scratch: Path, notes: int) -> Iterator[Ratio]:
    store, asked = Store(scratch / "store", LORE_EMBEDDING_MODEL="off"), {}
    for name, size in (("large", notes), ("small", _SMALL)):
        world = generate(scratch / name, size)
        store.lore("ingest", world.folder, "--world", name, "--json")
        asked[name] = pages(world)
    plan = scratch / "pages.json"
    plan.write_text(json.dumps(asked), encoding="utf-8")
    for work, (large, small) in json.loads(store.python("-m", __name__, plan)).items():
        yield Ratio(f"{work}, {notes:,} entities", f"{_SMALL:,} entities", large, small, 2)


def _medians(asked: dict[str, dict[str, list[str]]]) -> dict[str, list[float]]:
    """Whole requests, through Django's test client. The worlds take turns, so that noise falls on both."""
    import django

    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create(username="bench", is_superuser=True))

    def seconds(address: str, world: str) -> float:
        def fetch() -> None:
            # As a script, so that changing world does not also write the session.
            response = client.get(f"{address}&world={world}", headers={"Sec-Fetch-Mode": "cors"})
            if response.status_code != 200:
                raise RuntimeError(f"{address} gave {response.status_code}")

        return timed(fetch)

    medians = {}
    for work in asked["large"]:
        turns = [[seconds(asked[world][work][turn], world) for world in asked] for turn in range(_TURNS)]
        medians[work] = [median(series) for series in zip(*turns, strict=True)]
    return medians


if __name__ == "__main__":
    print(json.dumps(_medians(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))))
