import io

import pytest
from django.core.management import call_command

from entities.editing.clashes import clashes_of, view_of
from entities.errors import NotFound
from entities.models import Clash
from tests.support.worlds import note


def hask(body="He keeps the weir.", **changes):
    return {
        "People/Hask.md": note(body, **{"born": 220, "eyes": "grey", "faction": "Guild (240-)", **changes})
    }


def clashes(world):
    return [view_of(clash) for clash in clashes_of(world.outcome.world.pk).filter(status=Clash.Status.OPEN)]


def settle(world, keep):
    call_command("clashes", *[str(clash.id) for clash in clashes(world)], keep=keep, stdout=io.StringIO())


def eyes(world):
    return world.call("entity_context", entity="Hask")["properties"]["eyes"]


def periods(world):
    found = world.call("true_during", relation="MEMBER_OF", subject="Hask", object="Guild")["facts"]
    return [(fact["valid_from"], fact["valid_until"]) for fact in found]


def end_membership(world):
    fact = world.call("true_during", relation="MEMBER_OF", subject="Hask", object="Guild")["facts"][0]
    world.call("update_relation", fact_id=fact["id"], valid_until="260")


def test_edits_survive_syncs_that_change_other_things(world):
    end_membership(world)
    world.call("update_entity", entity="Hask", properties={"eyes": "green"})
    world.call("delete_entity", entity="Ilse")
    world.sync({**hask("New prose.", hair="red"), "lore.yaml": "name: Renamed"})
    assert (periods(world), eyes(world), clashes(world)) == ([("240", "260")], "green", [])
    with pytest.raises(NotFound):
        world.call("entity_context", entity="Ilse")


def test_an_edit_follows_its_note_when_that_moves(world):
    end_membership(world)
    world.sync({"People/Hask.md": None, "Cast/Hask.md": hask()["People/Hask.md"]})
    assert (periods(world), clashes(world)) == ([("240", "260")], [])


@pytest.mark.parametrize(("keep", "outcome"), [("edit", "green"), ("file", "blue")])
def test_a_file_that_changes_an_edited_field_waits_for_a_person(world, keep, outcome):
    world.call("update_entity", entity="Hask", properties={"eyes": "green"})
    world.sync(hask(eyes="blue"))
    [clash] = clashes(world)
    assert (eyes(world), clash.file, clash.line, clash.file_says, clash.edit_says) == (
        *("green", "People/Hask.md", 3),
        *("blue", "green"),
    )
    settle(world, keep)
    assert (eyes(world.sync(hask("Again.", eyes="blue"))), clashes(world)) == (outcome, [])


@pytest.mark.parametrize(("keep", "outcome"), [("edit", ("240", "260")), ("file", ("241", "270"))])
def test_a_file_that_changes_an_edited_fact_waits_for_a_person(world, keep, outcome):
    end_membership(world)
    world.sync(hask(faction="Guild (241-270)"))
    assert periods(world) == [("240", "260")]
    assert [clash.file_says for clash in clashes(world)] == ["Hask MEMBER_OF Guild (241..270)"]
    settle(world, keep)
    assert periods(world) == [outcome]


def test_a_file_that_comes_to_agree_is_no_clash(world):
    end_membership(world)
    world.call("update_entity", entity="Hask", properties={"eyes": "green"}, died="300")
    world.sync(hask(eyes="blue"))
    world.sync(hask(eyes="green", died=300, faction="Guild (240-260)"))
    assert (periods(world), clashes(world)) == ([("240", "260")], [])


def test_a_further_fact_in_the_file_is_no_clash(world):
    end_membership(world)
    world.sync(hask(faction='["Guild (240-)", "Guild (280-290)"]'))
    assert (periods(world), clashes(world)) == ([("240", "260"), ("280", "290")], [])


def test_news_of_a_deleted_entity_is_a_clash_and_not_a_return(world):
    world.call("delete_entity", entity="Guild")
    world.sync({"People/Ada.md": note(faction="Guild")})
    assert (world.facts("Ada"), [clash.file for clash in clashes(world)]) == ([], ["People/Ada.md"])
    settle(world, "file")
    assert len(world.facts("Guild")) == 2
