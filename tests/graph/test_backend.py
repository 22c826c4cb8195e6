"""The protocol's promises, on whichever backend is configured."""

import subprocess
import sys
from itertools import pairwise, permutations

import pytest

from entities.canon import open_canon
from entities.graph.backends import uses_neo4j
from entities.graph.protocol import MAX_WALK_DEPTH, Selection, Steps
from entities.writing import SaidFact, revise
from tests.support.processes import Installation
from tests.support.statements import entity, everything, pks, saying, triples, walked, write
from tests.support.worlds import OWNER

pytestmark = pytest.mark.django_db
DOWNWARD, BOTH_WAYS = Steps(["PARENT_OF"]), Steps(["PARENT_OF"], ["PARENT_OF"])


@pytest.fixture
def served(graph_watch):
    """Fails a test that fell back to SQL."""
    yield
    assert set(graph_watch.answered_by) == ({"neo4j"} if uses_neo4j() else set())


def test_a_fact_comes_back_whole():
    odd = "'}) DETACH DELETE n // $world `\\\" 🜏"
    said = SaidFact("a", odd, None, odd, "100", "200", {odd: odd}, 0.25, True, "gm", 7)
    canon = open_canon(write(entity("a", odd, name=odd), saying("s", said, path=odd)))
    [fact] = canon.facts(Selection(relations=[odd]))
    assert fact[2:] == (odd, None, odd, "100", "200", {odd: odd}, 0.25, True, "gm", odd, 7, None)
    assert fact.subject[1:] == ("a", odd, odd, "public", False)
    assert canon.graph.entities(canon.viewer, types=[odd]) == [fact.subject]


def test_another_worlds_pks_find_nothing(served):
    theirs = list(pks(open_canon(write(saying("s", ("a", "PARENT_OF", "b")), world="other"))).values())
    canon = open_canon(write(saying("s", ("a", "RULES", "b"))))
    assert canon.graph.entities(canon.viewer, theirs) == []
    assert canon.graph.facts(canon.viewer, Selection(theirs), Selection(objects=theirs)) == [[], []]
    assert canon.graph.walk(canon.viewer, theirs, BOTH_WAYS).facts == []
    assert canon.graph.routes(canon.viewer, *theirs, ["PARENT_OF"]).pks == set()


def test_a_hubs_first_page_holds_its_ruler_and_is_full_for_players():
    members = [
        SaidFact(f"m{n}", "MEMBER_OF", "guild", visibility="gm" if n % 10 else "public") for n in range(300)
    ]
    canon = open_canon(write(saying("s", *members, ("queen", "RULES", "guild"))), "player")
    incoming = Selection(objects=[pks(canon)["guild"]])
    whole, page = canon.graph.facts(canon.viewer, incoming, incoming._replace(limit=20))
    assert (len(whole), page) == (31, whole[:20])
    assert triples(page)[0] == ("queen", "RULES", "guild")


def test_a_walk_through_a_tangle_ends():
    canon = open_canon(
        write(saying("s", *[(a, "PARENT_OF", b) for a, b in permutations("abcdefghijklmn", 2)]))
    )
    walk = canon.graph.walk(canon.viewer, [pks(canon)["a"]], BOTH_WAYS)
    assert (len(walk.facts), sorted(walk.depths.values()), walk.cut) == (14 * 13, [0] + [1] * 13, False)


def test_routes_are_all_the_shortest_that_the_viewer_may_know(served):
    ways = [(a, "PARENT_OF", b) for a, b in ("ab", "cb", "ad", "dc", "ce", "af", "fg", "gh", "he")]
    short_cuts = SaidFact("a", "PARENT_OF", "e", visibility="gm"), ("a", "RULES", "e")
    world = write(saying("s", *ways, *short_cuts, ("x", "PARENT_OF", "y")))
    found = pks(open_canon(world))
    for audience, goal, names, length in (
        ("gm", "e", "ae", 1),
        ("player", "e", "abcde", 3),
        ("gm", "x", "", 0),
    ):
        canon = open_canon(world, audience)
        routes = canon.graph.routes(canon.viewer, found["a"], found[goal], ["PARENT_OF"])
        assert routes == ({found[name] for name in names}, length, False)


def test_routes_say_when_they_are_too_long():
    line = [f"g{n}" for n in range(MAX_WALK_DEPTH + 2)]
    canon = open_canon(write(saying("s", *[(a, "PARENT_OF", b) for a, b in pairwise(line)])))
    found = pks(canon)
    routes = [canon.graph.routes(canon.viewer, found["g0"], found[goal], ["PARENT_OF"]) for goal in line[-2:]]
    assert [(one.length, one.cut) for one in routes] == [(MAX_WALK_DEPTH, False), (0, True)]


@pytest.mark.parametrize("steps", [DOWNWARD, BOTH_WAYS])
def test_a_walk_says_when_the_depth_limit_cut_it(steps):
    line = [f"g{n}" for n in range(MAX_WALK_DEPTH + 2)]
    canon = open_canon(write(saying("s", *[(a, "PARENT_OF", b) for a, b in pairwise(line)])))
    found = pks(canon)
    for start, depth, expected in (
        ("g0", 100, (100, True)),
        ("g1", 100, (100 + len(steps.backward), False)),
        ("g0", 99, (99, False)),
    ):
        walk = canon.graph.walk(canon.viewer, [found[start]], steps, depth)
        assert (len(walk.facts), walk.cut) == expected


@pytest.mark.parametrize("steps", [DOWNWARD, BOTH_WAYS])
def test_a_walk_says_when_it_met_too_many(monkeypatch, steps):
    monkeypatch.setattr("entities.record.sql_backend.MAX_WALK_NODES", 5)
    children = [
        (parent, "PARENT_OF", f"{parent}{n}") for parent, size in (("a", 4), ("b", 5)) for n in range(size)
    ]
    canon = open_canon(write(saying("s", *children)))
    assert [canon.graph.walk(canon.viewer, [pks(canon)[start]], steps).cut for start in "ab"] == [
        False,
        True,
    ]


def test_the_past_is_still_there():
    write(saying("s", ("a", "RULES", "b")))
    world = write(saying("s", ("c", "RULES", "b")))
    assert triples(open_canon(world, as_of=1).facts(Selection())) == [("a", "RULES", "b")]


def test_writers_see_their_own_writes(graph_watch):
    opened_before = open_canon(write(saying("s", ("a", "RULES", "b"))))
    with graph_watch.paused(), revise("w", caller=OWNER, action="test") as revision:
        revision.restate([saying("s", ("c", "RULES", "b"))])
        assert walked("b") == [("c", "RULES", "b")]
    found = pks(opened_before)
    assert opened_before.graph.routes(opened_before.viewer, found["b"], found["c"], ["RULES"]).length == 1
    assert walked("b") == everything() == [("c", "RULES", "b")]


@pytest.mark.slow
@pytest.mark.parametrize("action", ["rebuild", "verify"])
def test_the_embedded_store_has_no_copy_to_mend(lore, action):
    assert "LORE_GRAPH_BACKEND=neo4j" in lore.run("graph", action).stdout


def test_the_embedded_store_imports_nothing_of_neo4j(tmp_path):
    script = """
import sys
from loresite.cli import main
sys.argv = ["lore", "demo"]
main()
assert "entities.canon" in sys.modules
assert not {"neo4j", "neomodel"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", script], env=Installation(tmp_path).env, check=True)
