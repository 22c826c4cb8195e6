"""Seeded worlds of any size, with hubs, deep trees and about ten facts an entity. They break no rule."""

import json
import random
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

_SYLLABLES = [f"{onset}{rest}" for onset in "bdfghkmrstvw" for rest in ("al", "or", "en", "is")]
_WORDS = ["salt", "ferry", "oath", "ledger", "harvest", "tower", "debt", "lantern", "river", "siege", "bell"]
_HUB_SHARE = 0.15
_GENERATIONS = 12


@dataclass
class GeneratedWorld:
    """Who is in it, so that a benchmark can ask real questions."""

    folder: Path
    people: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    factions: list[str] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    # Person, faction and a year in which they were a member.
    memberships: list[tuple[str, str, int]] = field(default_factory=list)

    @property
    def hub(self) -> str:
        """The faction that a tenth of all entities belong to."""
        return self.factions[0]


def generate(folder: Path, notes: int, seed: int = 1) -> GeneratedWorld:
    """Write a vault of exactly `notes` notes (100 or more) into `folder`."""
    generator = _Generator(folder, notes, random.Random(seed))
    for path, text in generator.notes():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return generator.world


def recall(folder: Path, notes: int, seed: int = 1) -> GeneratedWorld:
    """Who is in a vault that was generated earlier."""
    generator = _Generator(folder, notes, random.Random(seed))
    deque(generator.notes(), maxlen=0)
    return generator.world


class _Generator:
    def __init__(self, folder: Path, notes: int, chance: random.Random) -> None:
        self._chance = chance
        names: dict[str, None] = {}
        while len(names) < notes:
            words = ("".join(chance.choices(_SYLLABLES, k=length)).title() for length in (2, 3))
            names[" ".join(words)] = None
        listed, places, factions, events = list(names), notes // 5, notes // 20, notes // 12
        self.world = GeneratedWorld(
            folder,
            places=listed[:places],
            factions=listed[places : places + factions],
            events=listed[places + factions : places + factions + events],
            people=listed[places + factions + events :],
        )

    def notes(self) -> Iterator[tuple[Path, str]]:
        world = self.world
        kinds = {
            "Places": self._place,
            "Factions": self._faction,
            "Events": self._event,
            "People": self._person,
        }
        for (folder, fields_of), names in zip(
            kinds.items(), (world.places, world.factions, world.events, world.people), strict=True
        ):
            for index, name in enumerate(names):
                fields = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields_of(index).items())
                yield world.folder / folder / f"{name}.md", f"---\n{fields}---\n{self._prose(name)}"

    def _link(self, names: list[str]) -> str:
        return f"[[{self._chance.choice(names)}]]"

    def _place(self, index: int) -> dict[str, object]:
        fields: dict[str, object] = {"type": "place", "population": self._chance.randrange(50, 9000)}
        return fields | ({"region": f"[[{self.world.places[(index - 1) // 3]}]]"} if index else {})

    def _faction(self, index: int) -> dict[str, object]:
        ally = self.world.factions[index - 1]
        return {
            "type": "faction",
            "founded": 1,
            "location": self._link(self.world.places),
            "allies": f"[[{ally}]]",
        }

    def _event(self, index: int) -> dict[str, object]:
        year = 100 + index * 300 // len(self.world.events)
        fields: dict[str, object] = {
            "type": "event",
            "date": year,
            "location": self._link(self.world.places),
        }
        return fields | ({"caused_by": f"[[{self.world.events[index // 2]}]]"} if index else {})

    def _person(self, index: int) -> dict[str, object]:
        chance, world = self._chance, self.world
        size = -(-len(world.people) // _GENERATIONS)
        generation = index // size
        born = 100 + 25 * generation + chance.randrange(5)
        first = world.hub if chance.random() < _HUB_SHARE else chance.choice(world.factions[1:])
        world.memberships.append((world.people[index], first, born + 25))
        fields: dict[str, object] = {
            "type": "npc",
            "aliases": [f"{world.people[index].split()[0]} the {chance.choice(_WORDS).title()} {index}"],
            "born": born,
            "died": born + chance.randrange(60, 80),
            "occupation": chance.choice(_WORDS),
            "faction": [
                f"[[{first}]] ({born + 18}-{born + 35})",
                f"{self._link(world.factions[1:])} ({born + 36}-)",
            ],
            "location": self._link(world.places),
        }
        if generation:
            couple = (generation - 1) * size + 2 * chance.randrange(size // 2)
            fields |= {"father": f"[[{world.people[couple]}]]", "mother": f"[[{world.people[couple + 1]}]]"}
        return fields

    def _prose(self, name: str) -> str:
        world = self.world

        def sentence(names: list[str]) -> str:
            words = self._chance.choices(_WORDS, k=4)
            return "The {} and the {} came to {} before the {} was paid in {}.".format(
                *words[:2], self._link(names), *words[2:]
            )

        opening = f"{name} is remembered in few songs. {sentence(world.places)} {sentence(world.people)}"
        history = " ".join(map(sentence, (world.events, world.people, world.places)))
        return f"{opening}\n\n## History\n\n{history}\n"
