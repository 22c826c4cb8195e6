"""Walks go 100 deep and meet 100,000 entities, and past either say that they were cut."""

import sqlite3
from contextlib import closing

import pytest

pytestmark = pytest.mark.slow

CUT = "cut at its limit of 100 steps or 100,000 entities"
CHAINS = {"Heir": "PARENT_OF", "Place": "CONTAINS", "Deed": "CAUSED"}


def copy_rows(store, table, source, **changed):
    """Insert a row for each that `source` selects, in which the original is `original`."""
    columns = [name for _, name, *_ in store.execute(f"PRAGMA table_info({table})") if name != "id"]
    values = [changed.get(name, f'original."{name}"') for name in columns]
    names = ", ".join(f'"{name}"' for name in columns)
    store.execute(f"INSERT INTO {table} ({names}) SELECT {', '.join(values)} FROM {source}")


def multiply_child(lore, copies):
    """Straight in the store, since an ingest of so many takes half a minute."""
    with closing(sqlite3.connect(lore.folder / "home" / "lore.sqlite3")) as store, store:
        numbers = f"WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < {copies})"
        named = dict.fromkeys(("slug", "name", "folded"), "'copy-' || n")
        child = f"entity original, ({numbers} SELECT n FROM c) WHERE slug = 'child'"
        copy_rows(store, "entity", child, **named)
        births = """fact original CROSS JOIN entity copy WHERE copy.slug LIKE 'copy-%'
            AND original.object_id = (SELECT id FROM entity WHERE slug = 'child')"""
        copy_rows(store, "fact", births, object_id="copy.id", key="copy.slug")


@pytest.fixture(scope="module")
def installation(capped):
    lore = capped(megabytes=1000, seconds=60)
    rows = ["subject,relation,object", "Mother,PARENT_OF,Child"]
    rows += [f"{name} {n},{relation},{name} {n + 1}" for name, relation in CHAINS.items() for n in range(101)]
    (lore.folder / "chains.csv").write_text("\n".join(rows))
    lore.run("ingest", "chains.csv")
    return lore


@pytest.fixture(scope="module")
def server(installation):
    with installation.serving() as running:
        yield running


@pytest.mark.parametrize(
    ("tool", "argument", "name", "more", "listed"),
    [
        ("list_lineage", "person", "Heir", {"direction": "descendants"}, "relatives"),
        ("location_hierarchy", "place", "Place", {}, "below"),
        ("event_chain", "event", "Deed", {"direction": "consequences"}, "consequences"),
    ],
)
def test_a_walk_goes_100_deep(server, tool, argument, name, more, listed):
    def walk(start, depth):
        return server.call(tool, **{argument: f"{name} {start}"}, depth=depth, limit=1000, **more)

    whole, cut = walk(1, depth=100), walk(0, depth=100)
    assert (len(whole[listed]), "cut" in whole) == (100, False)
    assert (len(cut[listed]), cut["cut"], CUT in cut["note"]) == (100, True, True)
    assert "less than or equal to 100" in walk(0, depth=101)["error"]


def test_a_walk_is_cut_at_100000_entities(installation):
    multiply_child(installation, 100_000)
    walk = installation.call("list_lineage", person="Mother", direction="descendants", depth=100)
    assert (walk["cut"], CUT in walk["note"]) == (True, True)
    assert walk["total"] >= 100_000
