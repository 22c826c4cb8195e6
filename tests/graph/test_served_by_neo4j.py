"""Which walks go to Neo4j, and the manual's queries, against a real Neo4j."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

from entities.canon import open_canon
from entities.graph.protocol import Steps
from entities.record.sql_backend import SqlGraph
from entities.worlds import find_world
from tests.support.statements import everything, pks, saying, write
from tests.support.worlds import note

pytestmark = pytest.mark.stack
CHECKOUT = Path(__file__).parents[2]
ROADS = Steps(["CONNECTS_TO", "EXISTS"], ["CONNECTS_TO"])


def test_only_a_long_walk_that_can_turn_back_goes_to_neo4j(neo4j, db, monkeypatch):
    monkeypatch.setattr("entities.graph.neo4j.backend.SHORT_WALK", 5)
    roads = [(a, "CONNECTS_TO", b) for a, b in [*pairwise("abcdefg"), "xy"]]
    canon = open_canon(write(saying("s", *roads)))
    found = pks(canon)

    def length(start, steps):
        return len(canon.graph.walk(canon.viewer, [found[start]], steps).facts)

    assert (length("x", ROADS), length("a", Steps(["CONNECTS_TO"])), len(everything())) == (1, 6, 7)
    assert not neo4j.answered_by
    with neo4j.expecting("neo4j"):
        assert length("d", ROADS) == 6


@pytest.mark.parametrize(("character", "reached"), [("Ada", "ABCD"), ("Bo", "AB")])
def test_a_players_walk_passes_only_through_what_they_know(neo4j, vault, character, reached):
    told = {"C": {"known_to": ["Ada"]}, "E": {"secret": True}}
    vault.sync(
        {"Ada.md": note("", type="npc"), "Bo.md": note("", type="npc"), "F.md": note("", type="place")}
        | {
            f"{a}.md": note("", type="place", connects_to=f"[[{b}]]", **told.get(a, {}))
            for a, b in pairwise("ABCDEF")
        }
    )
    world = find_world("w")
    found = {one.name: one.pk for one in SqlGraph().entities(open_canon(world).viewer)}
    canon = open_canon(world, "player", characters=[found[character]])
    assert set(canon.graph.reach(canon.viewer, [found["A"]], ROADS, 100)) == {found[one] for one in reached}
    assert neo4j.answered_by["neo4j"]


def test_every_query_in_the_manual_finds_something_in_the_demo(neo4j, demo):
    from entities.graph.neo4j import connection

    queries = re.findall(r"```cypher\n(.*?)```", (CHECKOUT / "docs/graph.md").read_text("utf-8"), re.DOTALL)
    assert len(queries) >= 5
    for query in queries:
        assert connection.run(query), query
