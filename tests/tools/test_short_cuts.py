"""The walks that judge only a part of a world answer as those that judge all of it, in random worlds."""

import random
from itertools import combinations

import pytest

from entities.canon import open_canon
from entities.graph.backends import graph_for
from entities.graph.protocol import Routes, Steps
from entities.queries.events.chronicle import chronicle
from entities.queries.events.chronicle_pages import chronicle_page
from entities.queries.events.spans import read_span
from entities.queries.family import kinship
from entities.queries.family.relatives import FAMILY_RELATIONS
from entities.queries.truth import connections
from entities.worlds import find_world
from tests.support.sketches import Sketch, fact, life

pytestmark = [pytest.mark.django_db, pytest.mark.parametrize("seed", range(3))]

PEOPLE = [f"p{number}" for number in range(12)]
OTHERS = {"Faction": "guild watch", "Location": "fen mill", "Event": "war fair"}
STARTS = ("{}", "{}", "{}", "{}-06", "c. {}", "before {}", "after {}", "long ago", "Session 2", None, None)
ENDS = (*STARTS, "present", "dead", "missing")
TIES = {
    "MEMBER_OF": (PEOPLE, ["guild", "guild", "watch"]),
    "LOCATED_IN": ([*PEOPLE, "fen", "mill"], ["fen", "mill"]),
    "RULES": (PEOPLE, ["fen", "guild"]),
    "PART_OF": (["war", "fair", "watch"], ["war", "guild"]),
    "PARTICIPATED_IN": (PEOPLE, ["war", "fair"]),
    "ALLIED_WITH": ([*PEOPLE, "guild"], [*PEOPLE, "guild"]),
    "SPOUSE_OF": (PEOPLE, PEOPLE),
    "PARENT_OF": (PEOPLE, PEOPLE),
    "MENTIONS": (PEOPLE, PEOPLE),
}


def marks(chance):
    return {"secret": chance.random() < 0.15, "inferred": chance.random() < 0.15}


def dated(chance, make, *ends, years):
    year = chance.randrange(100, 160)
    forms = zip(map(chance.choice, (STARTS, ENDS)), (year, year + chance.randrange(-2, years)), strict=True)
    said = make(*ends, *(form and form.format(when) for form, when in forms), **marks(chance))
    # Players are not told a date that links to a secret.
    return said._replace(links={"from": "[[spy|then]]"}) if chance.random() < 0.1 else said


def tangle(seed, ties):
    chance = random.Random(seed)
    facts = [dated(chance, life, one, years=50) for one in chance.choices([*PEOPLE, "war", "guild"], k=14)]
    for relation in chance.choices(["MEMBER_OF", "MEMBER_OF", *TIES], k=ties):
        subject, target = map(chance.choice, TIES[relation])
        facts.append(dated(chance, fact, subject, relation, target, years=20))
    world = Sketch(*facts, Person=" ".join(PEOPLE), **OTHERS)
    world("add_entity", name="spy", type="Person", secret=True)
    return world


def views_of(sketch):
    for audience in ("gm", "player"):
        canon = open_canon(find_world(sketch.id), audience)
        yield canon, canon.graph.entities(canon.viewer)


def test_a_connection_is_as_short_and_as_sure_as_any(seed, monkeypatch):
    monkeypatch.setattr("entities.graph.routes._FEWEST_READ", 2)
    monkeypatch.setattr("entities.graph.routes._WORTH_A_LOOK", 8)
    chance, lengths = random.Random(seed), set()
    for canon, entities in views_of(tangle(seed, 35)):
        for a, b in chance.sample(list(combinations(entities, 2)), 25):
            at = chance.choice([None, canon.date(str(chance.randrange(100, 180))), canon.date("current")])
            for without in (("EXISTS", "MENTIONS"), ("EXISTS",))[: 1 + (chance.random() < 0.2)]:
                quick = connections._shortest(canon, a, b, at, without)
                whole = connections._Search(canon, at, without).run(a, b)
                assert (len(quick.claims), quick.verdict) == (len(whole.claims), whole.verdict), (a, b, at)
                lengths.add(len(quick.claims))
    assert 0 in lengths and max(lengths) > 2


def test_the_pages_of_a_timeline_are_the_whole_of_it(seed):
    chance, longest = random.Random(seed), 0
    for canon, entities in views_of(tangle(seed, 70)):
        for entity in (one for one in entities if one.id in ("guild", "fen", "war", "p0")):
            for span in (read_span(canon, None, None), read_span(canon, "120", "140")):
                whole, size = chronicle(canon, entity, span), chance.randrange(3, 9)
                for start in range(0, len(whole.moments) + 1, size):
                    page = whole._replace(moments=whole.moments[start : start + size])
                    found = chronicle_page(canon, entity, span, start, start + size)
                    assert found == (page, len(whole.moments)), (entity, span, start)
                longest = max(longest, len(whole.moments))
    assert longest > 15


def test_kin_are_those_that_the_whole_family_gives(seed, monkeypatch):
    chance, people = random.Random(seed), [f"p{number}" for number in range(30)]
    facts = [
        fact(parent, "PARENT_OF", child, **marks(chance), **chance.choice([{}] * 8 + [{"kind": "adoptive"}]))
        for at, child in enumerate(people[6:], 6)
        for parent in chance.sample(people[max(0, at - 12) : at], chance.choice([0, 1, 1, 2, 2, 3]))
    ]
    for relation in chance.choices(FAMILY_RELATIONS[1:], k=10):
        first, second = chance.sample(people, 2)
        facts.append(fact(first, relation, second, **marks(chance)))
    world = Sketch(*facts, Person=" ".join(people))
    asked = [
        {"a": a, "b": b, "audience": chance.choice(["gm", "player"]), "limit": chance.choice([1, 5, 1000])}
        for a, b in chance.sample(list(combinations(people, 2)), 30)
    ]
    monkeypatch.setattr("entities.graph.routes._WORTH_A_LOOK", 8)
    quick = [world("kinship", **one) for one in asked]

    def whole_ancestry(canon, first, second):
        return canon.graph.walk(canon.viewer, {*first, *second}, Steps(backward=["PARENT_OF"]))[::2]

    monkeypatch.setattr(kinship, "shared_ancestry", whole_ancestry)
    # No chain is of this length, so all the family is searched.
    monkeypatch.setattr(
        type(graph_for(find_world(world.id))), "routes", lambda _, viewer, a, *rest: Routes({a}, -1)
    )
    assert quick == [world("kinship", **one) for one in asked]
    assert {"blood", "indirect"} <= {tie["kind"] for one in quick for tie in one["relationships"]}
