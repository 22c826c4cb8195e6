import json

import pytest

from tests.support.sketches import Sketch, fact, ids, life
from tests.support.worlds import note

pytestmark = pytest.mark.django_db

PUBLIC = [
    *(
        life(*dates)
        for dates in [("drought", 10, 12), ("famine", 12, 13), ("riot", "c. 15", "c. 15"), ("war", 30, 35)]
    ),
    *(fact(a, "CAUSED", b) for a, b in [("drought", "famine"), ("famine", "riot"), ("riot", "war")]),
    fact("riot", "OCCURRED_AT", "town"),
    fact("war", "OCCURRED_AT", "town"),
    fact("fair", "OCCURRED_AT", "town"),
    fact("famine", "OCCURRED_AT", "land"),
    fact("town", "LOCATED_IN", "land", end=25),
    fact("ann", "PARTICIPATED_IN", "war"),
    fact("ann", "PARTICIPATED_IN", "famine"),
    fact("ann", "PARENT_OF", "bob"),
    fact("ann", "RULES", "land", 5, 20),
]
SECRET = [
    fact("bob", "CAUSED", "drought", secret=True),
    fact("bob", "RULES", "land", 20, 30, secret=True),
    fact("bob", "LOCATED_IN", "town", secret=True),
    fact("ann", "PARTICIPATED_IN", "riot", secret=True),
    fact("drought", "OCCURRED_AT", "town", secret=True),
    fact("town", "LOCATED_IN", "land", 26, secret=True),
    fact("bob", "SPOUSE_OF", "ann", secret=True),
    fact("cy", "PARENT_OF", "ann", secret=True),
    life("fair", 14, 14, secret=True),
]
TYPES = {"Event": "drought famine riot war fair", "Region": "land", "Location": "town", "Person": "cy"}


@pytest.fixture
def annals():
    return Sketch(*PUBLIC, **TYPES)


def test_a_chain_runs_both_ways_to_the_depth_asked(annals):
    result = annals("event_chain", event="famine", depth=1)
    assert (ids(result["causes"]), ids(result["consequences"])) == (["drought"], ["riot"])
    assert "goes on" in result["note"]
    causes = annals("event_chain", event="war", direction="causes")["causes"]
    assert [(link["id"], link["depth"]) for link in causes] == [("riot", 1), ("famine", 2), ("drought", 3)]


def test_a_circle_ends_and_its_impossible_link_is_marked():
    result = Sketch(*PUBLIC, fact("war", "CAUSED", "drought"), **TYPES)(
        "event_chain", event="drought", direction="consequences", depth=100
    )
    assert [link.get("effect_precedes_cause", False) for link in result["consequences"]] == [
        False,
        False,
        False,
        True,
    ]
    assert "circle" in result["note"]


def test_events_are_found_by_time_with_doubt_marked(annals):
    result = annals("events_during", start=13, end=13)
    assert [(event["id"], event.get("verdict")) for event in result["events"]] == [
        ("famine", None),
        ("riot", "maybe"),
    ]
    assert "want of a date: 1" in result["note"]


def test_a_place_has_the_events_of_what_lay_in_it_then(annals):
    assert ids(annals("events_during", place="land")["events"]) == ["famine", "riot", "fair"]
    assert ids(annals("events_during", place="land", participant="ann")["events"]) == ["famine"]
    (war,) = annals("events_during", participant="ann", start=20)["events"]
    assert (war["places"], war["sources"]) == (["town"], ["sketch.md"])


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("event_chain", {"event": "e0"}), ("events_during", {}), ("events_during", {"place": "land"})],
)
def test_queries_do_not_grow_with_the_result(tool, arguments):
    def queries(size):
        events = [f"e{n}" for n in range(size)]
        facts = [
            f
            for e in events
            for f in (life(e, 1, 2), fact(e, "OCCURRED_AT", "land"), fact("e0", "CAUSED", e))
        ]
        return Sketch(*facts, Event=" ".join(events), Region="land").queries(tool, limit=500, **arguments)

    assert queries(2) == queries(100)


def test_a_player_gets_the_answers_of_a_world_with_no_secrets(annals):
    whole = Sketch(*SECRET, *reversed(PUBLIC), **TYPES)
    for tool, arguments in [
        ("event_chain", {"event": "famine"}),
        ("events_during", {"place": "land", "start": 1}),
        ("events_during", {"participant": "ann"}),
        ("timeline", {}),
        ("timeline", {"entity": "land"}),
        ("entities_present", {"container": "land", "at_time": 20}),
        ("location_hierarchy", {"place": "town", "at_time": 30}),
        ("succession", {"seat": "land"}),
        ("list_lineage", {"person": "bob"}),
        ("kinship", {"a": "ann", "b": "bob"}),
        ("find_connection", {"a": "bob", "b": "drought"}),
    ]:
        seen = json.dumps(whole(tool, audience="player", **arguments))
        assert seen == json.dumps(annals(tool, **arguments)) != json.dumps(whole(tool, **arguments)), tool


def test_a_chain_tells_what_happened_or_where_to_read_it(vault):
    war = note("It was fought over salt.", type="event", caused_by='"[[Flood]]"')
    vault.sync({"War.md": war, "Flood.md": note("The pans were lost.", type="event")})
    found = vault.call("event_chain", event="War", direction="causes")
    assert found["event"]["summary"] == "It was fought over salt."
    assert [cause["summary"] for cause in found["causes"]] == ["The pans were lost."]
    assert "lore_about" in vault.call("event_chain", event="Flood", direction="causes")["note"]
