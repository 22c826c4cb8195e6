"""Ingest, reads, walks and a campaign in a large world, against the same in a small one."""

import random
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

from bench.generator import GeneratedWorld
from bench.harness import Client, Ratio, p95, taking_turns, timed
from bench.workshop import SMALL, Workshop

_CALLS = 60
_WALKS = 31
_SESSIONS = 40
# Their questions are themselves larger in a larger world.
_WALK_TARGETS = {"kinship": 4, "find_connection": 4, "timeline": 4, "location_hierarchy": None}
Series = dict[str, list[Callable[[], object]]]


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    large, small = shop.ingested(notes), shop.ingested(SMALL)
    if large.was_timed:
        tenth = shop.ingest(shop.world(notes // 10), shop.empty_store())
        work = f"Ingest and check of {notes:,} notes"
        yield Ratio(work, f"The same of {notes // 10:,}", large.seconds, tenth.seconds, 12)
        yield Ratio("Its peak memory", "The limit", large.peak_megabytes, 1536, 1, unit="MB")

    def compared(name: str, measure: str, first: float, second: float, target: float | None) -> Ratio:
        return Ratio(f"{name}, {measure} at {notes:,} notes", f"The same at {SMALL:,}", first, second, target)

    with large.store.serving() as far, small.store.serving() as near:
        both = (far, large.world), (near, small.world)
        for name, times in _times([_reads(*each) for each in both]):
            yield compared(name, "p95", p95(times[0][1:]), p95(times[1][1:]), 2)
        yield _memory(near, f"those reads, at {SMALL:,} notes")
        yield _memory(far, f"those reads, at {notes:,} notes")

        for name, times in _times([_walks(*each) for each in both]):
            tool = name.split("`")[1]
            yield compared(name, "p50", median(times[0]), median(times[1]), _WALK_TARGETS[tool])
            if tool == "timeline":
                yield compared(name, "the first call since a write", times[0][0], times[1][0], None)
        yield _memory(far, f"those walks too, at {notes:,} notes")

        tables = [_Table(*each) for each in both]
        for turn in range(_SESSIONS):
            for table in tables:
                table.play(turn)
        for name in tables[0].times:
            first, second = (table.times[name] for table in tables)
            yield compared(f"`{name}` in a campaign", "p95", p95(first[1:]), p95(second[1:]), 2)
            yield compared(f"`{name}`", "a server's first call", first[0], second[0], None)
        yield _memory(far, f"that campaign too, at {notes:,} notes")

        # Each note that has the name is read again, and a larger world has more of them.
        times = taking_turns({size: table.namesakes() for size, table in enumerate(tables)})
        yield compared("`record_session` of a namesake", "p50", median(times[0]), median(times[1]), None)


def _times(sizes: list[Series]) -> Iterator[tuple[str, dict[int, list[float]]]]:
    for name in sizes[0]:
        yield name, taking_turns({size: series[name] for size, series in enumerate(sizes)})


class _Table:
    """A party that plays on after the world's history, so that each read follows a write."""

    def __init__(self, client: Client, world: GeneratedWorld) -> None:
        self._client, self._world = client, world
        self.times: defaultdict[str, list[float]] = defaultdict(list)
        for name in ("Ila Marsh", "Brun Reed"):
            client.call("add_entity", {"name": name, "type": "Person", "properties": {"player": "Sam"}})

    def play(self, turn: int) -> None:
        place, person = self._world.places[-1 - turn], self._world.people[turn]
        stranger = person[::-1].title()
        changes = [
            {"kind": "moved", "what": "party", "to": place},
            {"kind": "introduced", "what": stranger, "type": "Person"},
            {"kind": "opened", "what": f"The tomb of {person}"},
        ]
        summary = f"They came to [[{place}]], and asked after {person}."
        when = {"elapsed": "3 days"} if turn else {"date": "500-01-01"}
        self._call("record_session", summary=summary, changes=changes, seen_by=["party"], **when)
        self._call("campaign_brief")
        self._call("who_knows", what=stranger)
        self._call("unread_passages")

    def namesakes(self) -> list[Callable[[], object]]:
        """Sessions that each bring in someone with a first name that others have."""
        names = (f"{person.split()[0]} Newcomb" for person in self._world.people[-3:])
        changes = ([{"kind": "introduced", "what": name, "type": "Person"}] for name in names)
        return [partial(self._call, "record_session", summary="They met.", changes=each) for each in changes]

    def _call(self, tool: str, /, **arguments: Any) -> None:
        self.times[tool].append(timed(partial(self._client.call, tool, arguments)))


def _reads(client: Client, world: GeneratedWorld) -> Series:
    chance = random.Random(5)
    reads: Series = {}

    def ask(tool: str, note: str = "", /, **arguments: Any) -> None:
        reads.setdefault(f"`{tool}`{note}", []).append(partial(client.call, tool, arguments))

    for person, faction, year in chance.sample(world.memberships, _CALLS):
        at, place, event = str(year), chance.choice(world.places), chance.choice(world.events)
        other = chance.choice(world.people)
        tie = {"relation": "MEMBER_OF", "subject": person, "object": faction}
        ask("lookup", query=person)
        ask("entity_context", entity=person)
        ask("entity_context", " of the hub", entity=world.hub)
        ask("list_entities", type="Person")
        ask("describe_world")
        ask("was_true_at", **tie, at_time=at)
        ask("true_during", **tie)
        ask("state_at", entity=person, at_time=at)
        ask("entities_present", container=place, at_time=at)
        ask("timeline", entity=person)
        ask("list_lineage", person=person, depth=2)
        ask("succession", seat=place)
        ask("location_hierarchy", place=place)
        ask("event_chain", event=event, depth=2)
        ask("events_during", start=at, end=str(year + 20), place=place)
        ask("lore_about", entity=person)
        ask("search_lore", query=person)
        ask("cite", fact_id=client.call("true_during", tie)["facts"][0]["id"])
        ask("character_knowledge", character=person, at_time=at)
        ask("find_contradictions")
        ask("list_changes", entity=person)
        ask("check_claims", claims=[tie], text=f"{person} met {other}.", at_time=at)
        ask("scene_context", location=place, at_time=at, characters=[person])
        ask("narrate_arc", entity=person)
        ask("suggest_hooks", entity=person, at_time=at)
        for picture in ("family_tree", "timeline", "graph"):
            ask("show", f" of a {picture.replace('_', ' ')}", picture=picture, entity=person, at_time=at)
    return reads


def _walks(client: Client, world: GeneratedWorld) -> Series:
    chance = random.Random(6)
    pairs = [dict(zip("ab", chance.sample(world.people, 2), strict=True)) for _ in range(_WALKS)]
    asked = [
        ("kinship", "two strangers", pairs),
        ("find_connection", "two strangers", pairs),
        ("timeline", "the hub", [{"entity": world.hub}] * _WALKS),
        ("location_hierarchy", "the root", [{"place": world.places[0]}] * 5),
    ]
    return {
        f"`{tool}` of {whom}": [partial(client.call, tool, arguments) for arguments in series]
        for tool, whom, series in asked
    }


def _memory(client: Client, after: str) -> Ratio:
    kilobytes = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(client.server_pid)]))
    return Ratio(f"The server's memory after {after}", "The limit", kilobytes / 1024, 250, 1, unit="MB")
