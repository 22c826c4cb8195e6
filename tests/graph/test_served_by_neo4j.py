"""Which reads go to Neo4j, and the manual's queries, against a real Neo4j."""

import re
from itertools import cycle, pairwise
from pathlib import Path

import pytest

from entities.canon import open_canon
from entities.record.sql_backend import SqlGraph
from entities.worlds import find_world
from tests.support.worlds import note

pytestmark = pytest.mark.stack
CHECKOUT = Path(__file__).parents[2]


def test_kinship_finds_its_chain_in_neo4j(neo4j, vault):
    ties = zip(pairwise("ABCDEF"), cycle(["spouse", "parents"]))
    vault.sync({f"{a}.md": note("", type="npc", **{key: f"[[{b}]]"}) for (a, b), key in ties})
    with neo4j.expecting("neo4j"):
        assert vault.call("kinship", a="A", b="F")["relationships"][0]["path"] == list("ABCDEF")


@pytest.mark.parametrize(("character", "reached"), [("Ada", "ABCD"), ("Bo", "AB")])
def test_a_players_route_passes_only_through_what_they_know(neo4j, vault, character, reached):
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
    routes = (canon.graph.routes(canon.viewer, found["A"], found[goal], ["CONNECTS_TO"]) for goal in "BCDEF")
    assert {pk for one in routes for pk in one.pks} == {found[one] for one in reached}
    assert neo4j.answered_by["neo4j"]


def test_every_query_in_the_manual_finds_something_in_the_demo(neo4j, demo):
    from entities.graph.neo4j import connection

    queries = re.findall(r"```cypher\n(.*?)```", (CHECKOUT / "docs/graph.md").read_text("utf-8"), re.DOTALL)
    assert len(queries) >= 5
    for query in queries:
        assert connection.run(query), query
