import pytest

from tests.support.sketches import Sketch, fact, ids

pytestmark = pytest.mark.django_db


@pytest.fixture
def atlas():
    return Sketch(
        *(fact("town", "LOCATED_IN", outer) for outer in ("plane", "isle")),
        fact("inn", "LOCATED_IN", "town"),
        fact("inn", "LOCATED_IN", "plane"),
        fact("isle", "PART_OF", "north", end=200),
        fact("isle", "PART_OF", "south", "c. 210"),
        *(fact(land, "LOCATED_IN", "plane") for land in ("north", "south")),
        fact("ann", "LOCATED_IN", "town"),
        fact("hell", "CONNECTS_TO", "inn", 100, 150),
        fact("town", "CONNECTS_TO", "hell", secret=True),
        Plane="plane hell",
        Region="north south isle",
        Location="town inn",
    )


def test_places_around_are_in_order_even_where_a_note_names_them_all(atlas):
    above = atlas("location_hierarchy", place="inn", at_time=150)["above"]
    assert [(place["id"], place["level"]) for place in above] == [
        ("town", 1),
        ("isle", 2),
        ("north", 3),
        ("plane", 4),
    ]


def test_borders_move_and_doubt_is_marked(atlas):
    above = atlas("location_hierarchy", place="town", at_time=210)["above"]
    assert {place["id"]: place.get("verdict") for place in above} == {
        "isle": None,
        "south": "maybe",
        "plane": None,
    }


def test_places_inside_go_only_as_deep_as_asked(atlas):
    def below(depth):
        return ids(atlas("location_hierarchy", place="plane", at_time=150, depth=depth)["below"])

    assert below(1) == ["north", "south"]
    assert below(9) == ["north", "south", "isle", "town", "inn"]


def test_portals_honour_time_and_audience(atlas):
    def portals(**more):
        return [portal["subject"] for portal in atlas("location_hierarchy", place="town", **more)["portals"]]

    assert portals(at_time=120) == ["town", "hell"]
    assert portals(at_time=120, audience="player") == ["hell"]
    assert portals(at_time=160, audience="player") == []


def test_it_ends_on_a_circle_and_says_when_it_was_cut():
    names = [f"r{n}" for n in range(120)]
    ring = Sketch(*(fact(names[n - 1], "LOCATED_IN", names[n]) for n in range(120)), Region=" ".join(names))
    result = ring("location_hierarchy", place="r0")
    assert (ids(result["below"]), result["above"][0]["id"], result["cut"]) == (["r119", "r118"], "r1", True)


def test_queries_do_not_grow_with_the_result():
    def queries(size):
        towns = [f"t{n}" for n in range(size)]
        facts = [fact(town, relation, "land") for town in towns for relation in ("LOCATED_IN", "CONNECTS_TO")]
        return Sketch(*facts, Location=" ".join(["land", *towns])).queries(
            "location_hierarchy", place="land", limit=500
        )

    assert queries(2) == queries(200)
