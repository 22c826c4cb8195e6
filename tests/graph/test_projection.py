"""The graph follows the record, and reads turn to SQL whenever it does not."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from io import StringIO
from itertools import count

import pytest
from django.core.management import CommandError, call_command
from django.db import connection as store
from django.db import transaction

from entities.canon import open_canon
from entities.models import World
from entities.ontology import ENTITY_TYPES
from entities.record.fact_keys import rank_of
from entities.worlds import find_world
from entities.writing import revise
from entities.writing.revision import restamp
from lore_base import sql
from tests.support.graph import erase
from tests.support.statements import entity, saying, walked, write
from tests.support.worlds import OWNER

pytestmark = [pytest.mark.stack, pytest.mark.django_db]
OLD, NEW = ("a", "RULES", "b"), ("c", "RULES", "b")


@pytest.fixture
def graph(neo4j):
    """The package, which only tests on the stack may import."""
    import entities.graph.neo4j.backend
    import entities.graph.neo4j.comparison

    return entities.graph.neo4j


@pytest.fixture
def cypher(graph):
    return lambda query: graph.connection.run(query, store=f"{graph.uids.store_uid()}/")


@pytest.fixture
def reads(neo4j):
    def check(backend, *expected):
        with neo4j.expecting(backend):
            assert walked(expected[0][0]) == sorted(expected)

    return check


@contextmanager
def undone():
    """What happens here is lost to the store, as after a restore, and stays in the graph."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Killed(BaseException):
    pass


@contextmanager
def killed_at(graph, step):
    """Stop the projection in this block just before its nth write."""
    write_, steps = graph.turns.Turn.write, count()

    def dying(*arguments, **parameters):
        if next(steps) >= step:
            raise Killed
        return write_(*arguments, **parameters)

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        patch.setattr(graph.turns.Turn, "write", dying)
        yield


def test_sql_answers_until_the_graph_catches_up(graph, neo4j, reads):
    write(saying("s", OLD))
    with neo4j.paused():
        write(entity("a"))
        world = write(saying("s", NEW))
    reads("sql", NEW)
    assert graph.graph_status() == {"state": "behind", "lag": {"w": 2}}
    assert graph.project(world.pk) == graph.project(world.pk) == 3
    reads("neo4j", NEW)
    assert graph.graph_status() == {"state": "ok", "lag": {"w": 0}}


@pytest.mark.parametrize("change", ["release", "properties", "migration", "rewritten rows"])
def test_an_upgrade_rebuilds_the_graph(graph, reads, monkeypatch, change):
    world = write(saying("s", OLD))
    sql.execute("UPDATE fact SET relation = 'OWNS', rank = %s", [rank_of("OWNS")])
    monkeypatch.setattr(graph.rows, "_shape", graph.rows._shape.__wrapped__)
    if change == "release":
        monkeypatch.setattr(graph.rows, "version", lambda _: "99")
    elif change == "properties":
        monkeypatch.setattr(graph.rows.FactNode, "_fields", (*graph.rows.FactNode._fields, "new"))
    elif change == "migration":
        monkeypatch.setattr(graph.rows, "migration_names", lambda: {("entities", "0099_new")})
    else:
        restamp(world.pk, world.revision)
    reads("sql", ("a", "OWNS", "b"))
    assert graph.graph_status()["state"] == "behind"
    graph.project_all()
    reads("neo4j", ("a", "OWNS", "b"))


def test_only_what_changed_is_copied(cypher):
    query = "MATCH (f:Relation {source: 'kept.md'}) WHERE f.uid STARTS WITH $store "
    write(saying("kept", OLD))
    cypher(query + "SET f.marked = true")
    write(saying("s", NEW))
    assert cypher(query + "RETURN f.marked")[0][0] is True


def test_a_wiped_graph_fills_again(graph, reads):
    world = write(saying("s", OLD))
    erase(graph.uids.store_uid())
    reads("sql", OLD)
    assert graph.project_all() == {world.pk: 1}
    reads("neo4j", OLD)


@pytest.mark.parametrize("revisions_since", [0, 1, 3])
def test_a_restored_store_replaces_a_history_that_it_never_had(graph, neo4j, reads, revisions_since):
    world = write(saying("s", OLD))
    with undone():
        write(saying("lost", NEW))
    with neo4j.paused():
        for number in range(revisions_since):
            write(entity(f"e{number}"))
    reads("sql", OLD)
    assert graph.graph_status()["lag"] == {"w": 1 + revisions_since}
    graph.project(world.pk)
    reads("neo4j", OLD)
    assert list(graph.comparison.differences()) == []


@pytest.mark.parametrize("restored", [False, True])
def test_a_projection_may_die_before_any_write(graph, neo4j, reads, restored):
    for step in range(8):
        world = write(saying("s", OLD), withdraw=["e-b"])
        with undone() if restored else transaction.atomic():
            with neo4j.paused():
                write(saying("s", NEW), entity("b", "Region"))
            with killed_at(graph, step):
                graph.project(world.pk)
        expected = OLD if restored else NEW
        assert walked("b") == [expected]
        graph.project(world.pk)
        reads("neo4j", expected)
        assert list(graph.comparison.differences()) == []


def test_a_projection_that_lost_its_turn_cannot_write(graph):
    world = write(saying("s", OLD))
    with graph.turns.take_turn(graph.uids.world_uid(world.pk)) as stale:
        pass
    write(saying("s", NEW))
    with pytest.raises(graph.GraphUnavailable, match="taken over"):
        stale.clear()
    assert list(graph.comparison.differences()) == []


def test_a_read_that_a_projection_overtakes_is_refused(graph):
    world = write(saying("s", OLD))
    uid = graph.uids.world_uid(world.pk)
    for meanwhile, rows in (("w.name = 'x'", 1), ("w.run = 'next'", 0), ("w.stamp = null", 0)):
        query = graph.backend.proven(f"MATCH (w:World {{uid: $world}}) SET {meanwhile} RETURN 1")
        assert len(graph.connection.run(query, world=uid, stamp=graph.rows.graph_stamp(world.stamp))) == rows


@pytest.mark.django_db(transaction=True)
def test_many_projections_and_readers_beside_a_writer(graph, neo4j, reads):
    if store.vendor != "postgresql":
        pytest.skip("threads cannot share the tests' SQLite, which is in memory")

    def facts_at(revision):
        return sorted((f"a{revision}", "RULES", f"b{n}") for n in range(20))

    def read():
        with sql.snapshot():
            assert walked("b0") == facts_at(find_world("w").revision)

    def repeat(work):
        try:
            while not finished.is_set():
                work()
        finally:
            store.close()

    world, finished = write(saying("s", *facts_at(1))), threading.Event()
    with neo4j.paused(), ThreadPoolExecutor(4) as threads:
        running = [threads.submit(repeat, work) for work in [read, *[lambda: graph.project(world.pk)] * 3]]
        try:
            for revision in range(2, 20):
                write(saying("s", *facts_at(revision)))
        finally:
            finished.set()
    assert [thread.result() for thread in running] == [None] * 4
    assert graph.project(world.pk) == 19
    reads("neo4j", *facts_at(19))
    assert list(graph.comparison.differences()) == []


def test_a_deleted_world_leaves_nothing(graph, cypher):
    world = write(saying("s", OLD))
    World.objects.all().delete()
    assert list(graph.comparison.differences()) == ["w: the world is in the graph but not in the store"]
    assert graph.project_all() == {world.pk: 0}
    assert cypher("MATCH (n) WHERE n.uid STARTS WITH $store RETURN n") == []


def test_a_new_calendar_moves_windows(cypher):
    write(saying("s", (*OLD, "", "5 Frostmoon 100", "9 Frostmoon 100")))
    with revise("w", caller=OWNER, action="test") as revision:
        months = [{"name": "Sunmoon", "days": 30}, {"name": "Frostmoon", "days": 30}]
        revision.configure(name="w", calendar={"months": months}, ontology={})
    canon = open_canon(find_world("w"))
    ticks = [canon.date(f"7 {month} 100").earliest for month in ("Sunmoon", "Frostmoon")]
    [(first, last)] = cypher("MATCH (f:Relation) WHERE f.uid STARTS WITH $store RETURN f.earliest, f.latest")
    assert [first <= tick <= last for tick in ticks] == [False, True]


def test_labels_come_only_from_built_in_types(graph):
    nodes = graph.nodes
    nodes.connect()
    write(*(entity(kind, kind) for kind in (*ENTITY_TYPES, "World")), entity("a"), saying("s", OLD))
    write(entity("a", "Deity"))
    ours = {"uid__startswith": f"{graph.uids.store_uid()}/"}
    classes = {node.entity_id: type(node).__name__ for node in nodes.Entity.nodes.filter(**ours)}
    assert classes == {kind: kind for kind in ENTITY_TYPES} | {
        "World": "Entity",
        "a": "Deity",
        "b": "Location",
    }
    [fact] = nodes.Deity.nodes.get(name="a", **ours).facts
    assert (fact.type, fact.object.single().name) == ("RULES", "b")


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        ("(n:Relation) WHERE {} DETACH DELETE n", r"w: fact \w+ \(RULES, s.md:1\) is missing"),
        ("(n:Relation) WHERE {} SET n.valid_from = '1'", "differs in valid_from"),
        ("(n:Relation)-[link:HAS_OBJECT]->() WHERE {} DELETE link", "differs in object"),
        ("(n:Person) WHERE {} REMOVE n:Person", "w: entity a differs in labels"),
        (
            "(n:Person) WHERE {} CREATE (:Entity {{uid: n.uid + '0', entity_id: 'x'}})",
            "x is not in the store",
        ),
        ("(n:World) WHERE {} SET n.stamp = null", "has not reached revision 1"),
    ],
)
def test_verify_names_what_rebuild_mends(cypher, damage, named):
    write(entity("a"), saying("s", OLD))
    cypher("MATCH " + damage.format("n.uid STARTS WITH $store"))
    with pytest.raises(CommandError, match="lore graph rebuild"):
        call_command("graph", "verify", stdout=(printed := StringIO()))
    assert re.search(named, printed.getvalue())
    call_command("graph", "rebuild", stdout=printed)
    call_command("graph", "verify", stdout=printed)
    assert printed.getvalue().endswith("The graph matches the store.\n")


def test_two_stores_share_a_server(graph, reads, lore, settings, tmp_path):
    write(saying("s", OLD))
    (tmp_path / "w").mkdir()
    (tmp_path / "w/Ann.md").write_text("Knows [[Bob]].")
    lore.env |= {"LORE_GRAPH_BACKEND": "neo4j", "LORE_NEO4J_URI": settings.LORE_NEO4J_URI}
    lore.run("ingest", "w")
    lore.run("graph", "rebuild")
    graph.project_all(afresh=True)
    lore.run("graph", "verify")
    lore.run("reset", "--yes")
    lore.run("graph", "rebuild")
    reads("neo4j", OLD)
