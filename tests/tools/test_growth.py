"""What one call asks of the store does not grow with the world, and the short cuts change no answer."""

from dataclasses import replace
from functools import partial

import pytest
from django.db import connection

from entities.canon import open_canon
from entities.names.lookup import UnknownName
from entities.queries.census import census
from entities.worlds import find_world
from tests.support.worlds import note

SPAN = {"start": "200", "end": "205"}
CORE = {
    "lore.yaml": "calendar: {current: '300'}\n",
    "Places/Fen.md": note(type="place"),
    "Places/Mill.md": note(type="place", location='"[[Fen]]"'),
    "Places/Weir.md": note(type="place"),
    "Factions/Guild.md": note(allies='"[[Nameless]]"'),
    "Factions/Watch.md": "They watch.",
    "People/Ada.md": note(born=180, faction='"[[Guild]] (200-210)"', occupation="miller"),
    "People/Spy.md": note(secret="true", faction='"[[Guild]]"'),
    "People/Bram.md": note("%% faction:: [[Guild]] %%"),
    "People/Far.md": note(secret="true", faction='"[[Watch]]"', mentor='"[[Old Tom]]"'),
    "Events/Flood.md": note(date=202, location='"[[Mill]]"'),
    "Events/Thaw.md": note(date=299),
}


def crowd(size):
    """Files of later members of the guild who live at the mill, each with a title."""
    return {
        f"People/P{n}.md": note(
            faction='"[[Guild]] (250-260)"', location='"[[Mill]]"', title=f"Clerk {n} (250-)"
        )
        for n in range(size)
    }


def cost_of(call):
    """Rows that the store sent; and the steps that SQLite took, which show a search that sends nothing."""
    cost = {"rows": 0, "steps": 0}

    def count_rows(execute, query, params, many, context):
        result = execute(query, params, many, context)
        cost["rows"] += max(0, context["cursor"].rowcount)
        return result

    def count_step():
        cost["steps"] += 1

    def count_row(cursor, row):
        cost["rows"] += 1
        return row

    if connection.vendor != "sqlite":
        with connection.execute_wrapper(count_rows):
            call()
        return cost
    store = connection.connection
    store.set_progress_handler(count_step, 1)
    store.row_factory = count_row
    try:
        call()
    finally:
        store.set_progress_handler(None, 1)
        store.row_factory = None
    return cost


def test_calls_cost_no_more_in_a_larger_world(vault, monkeypatch):
    monkeypatch.setattr("entities.record.rarities.FEW", 10)
    monkeypatch.setattr("entities.queries.samples.MOST_FACTS", 10)

    def read(tool, **arguments):
        vault.call(tool, **arguments)
        return cost_of(lambda: vault.call(tool, **arguments))

    def after_a_write(tool, **arguments):
        vault.call(tool, **arguments)
        added = vault.call("add_entity", name=f"Wren {find_world('w').revision}", type="Person", born="200")
        assert added["changed"]
        return cost_of(lambda: vault.call(tool, **arguments))

    def undo():
        fact = vault.call("true_during", subject="Ada", relation="MEMBER_OF", object="Guild")["facts"][0]
        revision = vault.call("retcon", fact_id=fact["id"], reason="Never so.")["revision"]
        return cost_of(lambda: vault.call("undo_change", revision=revision))

    def costs(size):
        vault.sync(CORE | crowd(size))
        flat = {
            "hooks": read("suggest_hooks", entity="Ada", at_time="205"),
            "hooks of the world": read("suggest_hooks", at_time="205"),
            "an empty seat": read("succession", seat="Weir"),
            "a title": after_a_write("succession", seat="Clerk 3"),
            "a property": read("list_entities", where={"occupation": "miller"}),
            "counts": after_a_write("describe_world"),
            "undo": undo(),
        }
        # The store looks through the crowd for these, but sends none of it.
        few_rows = {
            "places": read("location_hierarchy", place="Fen"),
            "events": read("events_during", place="Fen"),
            "a hub's years": read("timeline", entity="Guild", **SPAN),
        }
        return {(name, unit): cost[unit] for name, cost in flat.items() for unit in cost} | {
            (name, "rows"): cost["rows"] for name, cost in few_rows.items()
        }

    small, large = costs(20), costs(120)
    assert {key: (small[key], cost) for key, cost in large.items() if cost > 1.15 * small[key]} == {}


@pytest.mark.parametrize("few", [3, 500])
def test_hooks_are_the_same_from_whichever_side_they_are_sought(vault, monkeypatch, few):
    monkeypatch.setattr("entities.record.rarities.FEW", few)
    vault.sync(CORE | crowd(3))
    near, anywhere = (
        str(vault.call("suggest_hooks", at_time="205", **who)) for who in ({"entity": "Ada"}, {})
    )
    for name in ("Spy", "Bram", "Nameless"):
        assert name in near
        assert name in anywhere
    assert ("Far" in near, "Far" in anywhere) == (False, True)
    for_players = str(vault.call("suggest_hooks", at_time="205", audience="player"))
    assert [name for name in ("Spy", "Bram", "Old Tom", "Nameless") if name in for_players] == ["Nameless"]


def test_a_span_holds_just_what_falls_in_it(vault, monkeypatch):
    monkeypatch.setattr("entities.queries.events.search._LARGE_PLACE", 2)
    members = {
        "Early": "100-150",
        "Throughout": "100-250",
        "Joins": "203-",
        "Leaves": "until 201",
        "Slip": "240-204",
        "Late": "from 280",
    }
    events = {"Old": 100, "New": 290}
    vault.sync(
        CORE
        | {f"People/{name}.md": note(faction=f'"[[Guild]] ({when})"') for name, when in members.items()}
        | {f"Events/{name}.md": note(date=date, location='"[[Fen]]"') for name, date in events.items()}
        | {
            "Events/Elsewhere.md": note(date=203, location='"[[Weir]]"'),
            "Events/Undated.md": note(location='"[[Mill]]"'),
            "Events/Backward.md": note(**{"start date": 290, "end date": 100}, location='"[[Fen]]"'),
            "People/Disputed.md": note(born=190),
            "people.csv": "name,type,born\nDisputed,Person,215\n",
        }
    )

    def told(**whose):
        entries = vault.call("timeline", **whose, **SPAN)["entries"]
        return {(entry.get("fact") or entry["entity"]["name"]).split()[0] for entry in entries}

    assert told(entity="Guild") == {"Ada", "Joins", "Leaves", "Slip"}
    assert told() == {"Ada", "Joins", "Leaves", "Flood", "Elsewhere", "Backward", "Disputed"}
    inside = vault.call("events_during", place="Fen", **SPAN)
    assert {event["name"] for event in inside["events"]} == {"Flood", "Backward"}
    assert "for want of a date: 1" in inside["note"]
    assert vault.call("events_during", place="Fen")["total"] == 5
    assert "too many" in str(vault.call("narrate_arc", entity="Fen"))


def test_a_title_is_found_after_each_change_and_keeps_its_secrets(vault):
    def holders(title, **more):
        found = vault.call("succession", seat=title, **more)
        return [holder["name"] for holder in (*found["holders"], *found["undated"])]

    vault.sync(CORE | {"People/Cy.md": note(title='"Warden of [[Spy]] (250-)"'), **crowd(1)})
    assert holders("clerk 0") == ["P0"]
    vault.sync({"People/Di.md": note(title="Clerk 0 (250-)"), "People/P0.md": note(title="Reeve (250-)")})
    assert (holders("Clerk 0"), holders("Reeve")) == (["Di"], ["P0"])
    assert holders("Warden of Spy") == ["Cy"]
    for title in ("Warden of Spy", "Warden of"):
        with pytest.raises(UnknownName):
            holders(title, audience="player")


def test_counts_follow_each_kind_of_change(vault):
    vault.sync(CORE)
    changes = [
        ("add_entity", {"name": "Wren", "type": "Person", "born": "200"}),
        ("add_entity", {"name": "Mole", "type": "Person", "born": "200", "secret": True}),
        ("add_relation", {"subject": "Mole", "relation": "MEMBER_OF", "object": "Guild"}),
        ("add_relation", {"subject": "Wren", "relation": "KNOWS_OF", "object": "Ada"}),
        ("update_entity", {"entity": "Wren", "type": "Deity"}),
        ("update_entity", {"entity": "Guild", "secret": True}),
    ]

    def assert_as_if_counted_afresh():
        for audience in ("gm", "player"):
            canon = open_canon(find_world("w"), audience)
            pinned = replace(canon, viewer=canon.viewer._replace(as_of=canon.world.revision))
            assert census(canon) == census(pinned)

    assert_as_if_counted_afresh()
    revisions = []
    for tool, arguments in changes:
        revisions.append(vault.call(tool, **arguments)["revision"])
        assert_as_if_counted_afresh()
    for revision in reversed(revisions):
        vault.call("undo_change", revision=revision)
        assert_as_if_counted_afresh()


def test_an_edit_costs_no_more_after_many_others(vault, graph_watch):
    # The copy to Neo4j is a worker's job, and no part of the write.
    graph_watch.projecting = False
    add = partial(vault.call, "add_entity", type="Person", born="250")

    def cost_after(guests):
        for number in guests:
            add(name=f"Guest {number}")
        return cost_of(partial(add, name="Wren", dry_run=True))["rows"]

    vault.sync(CORE)
    assert cost_after(range(30)) == cost_after(range(30, 60))
