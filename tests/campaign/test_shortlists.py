"""What is kept to spare a search of the whole world follows each change, and changes no answer."""

import pytest

from entities.queries.shortlists import Shortlist
from entities.worlds import find_world
from lore_tools.extraction import unread
from tests.campaign.story import FEN, ILA, change, record, told
from tests.support.worlds import note
from tests.tools.test_growth import cost_of, crowd

DATED = {
    "People/Old.md": note(born=700, died="812"),
    "People/Vague.md": note(born=750, died="after 790"),
    "People/Late.md": note(born="the 810s", faction='"[[Eel Guild]] (800-29 Thaw 812)"'),
    "People/Twice.md": note(born=700),
    "people.csv": "name,type,born\nTwice,Person,820\n",
    "Events/Flood.md": note(date="29 Thaw 812"),
    "Events/War.md": note(**{"start date": 790}),
}
STEPS = [
    lambda vault: record(vault, change("opened", "Find the eel"), date="1 Bloom 812", seen_by=["party"]),
    lambda vault: vault.sync({"People/Cy.md": note(player="Lee"), "People/Odo.md": note(owes="ten marks")}),
    lambda vault: vault.sync({"Notes/Dam.md": "The dam leaks at the sluice.\n\nOdo knows why.\n"}),
    # Only its folder makes this a quest. Another note changes with it.
    lambda vault: vault.sync(
        {
            "Notes/Dam.md": None,
            "Quests/Dam.md": "The dam leaks at the sluice.\n\nOdo knows why.\n",
            "People/Vesk.md": note("- [ ] Poison the [[Dam]]", secret="true"),
        }
    ),
    lambda vault: vault.sync(
        {"Quests/Dam.md": "Odo knows why.\n\nThe dam leaks at the sluice.\n"} | crowd(1)
    ),
    lambda vault: record(
        vault, change("closed", "Dam"), change("died", "Odo"), elapsed="2 days", dry_run=True
    ),
    lambda vault: record(
        vault,
        change("introduced", "Wren", type="Person"),
        change("began", "Wren", "Odo", relation="OWES"),
        change("closed", "Find the eel"),
        change("died", "Odo"),
        elapsed="2 days",
    ),
    lambda vault: vault.call("undo_change", revision=find_world("w").revision),
]


def answers(vault):
    asked = ({}, ILA, {"since": "811"})
    return [vault.call("campaign_brief", **one) for one in asked], vault.call("unread_passages", limit=20)


@pytest.mark.every_store
def test_briefs_and_unread_prose_are_as_if_all_were_searched(vault, monkeypatch):
    answers(vault.sync(FEN | DATED))
    for step in STEPS:
        step(vault)
        with monkeypatch.context() as patch:
            patch.setattr(Shortlist, "of", lambda *_: None)
            patch.setattr(unread._QUEUES, "current", lambda _, viewer: unread._read(viewer))
            whole = answers(vault)
        assert answers(vault) == whole
    brief = str(told(vault, since="811"))
    assert [word for word in ("Dam", "Cy", "ten marks", "Old", "Flood") if word not in brief] == [], brief


def test_a_write_finds_what_it_has_just_made(vault):
    told(vault.sync(FEN))
    record(vault, change("opened", "Find the eel"), change("closed", "Find the eel"))
    assert "Find the eel" not in str(told(vault, "quests"))


def test_a_campaign_costs_no_more_in_a_larger_world(vault):
    def costs(size):
        vault.sync(FEN | crowd(size))
        for number in range(3):
            opened = change("opened", f"Errand {size} {number}")
            found = [
                cost_of(lambda opened=opened: record(vault, opened, elapsed="1 day")),
                cost_of(lambda: vault.call("campaign_brief")),
            ]
        return [cost["steps"] for cost in found]

    few, many = costs(10), costs(400)
    assert all(later <= 2 * earlier for earlier, later in zip(few, many, strict=True)), (few, many)
