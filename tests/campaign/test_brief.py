import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lore_search.briefs.budget import tokens_in
from mcp_api.prompts import get_prompt
from tests.campaign.story import BRUN, FEN, ILA, change, record, told
from tests.support.worlds import OWNER, note


@pytest.fixture
def fen(vault):
    vault.sync(FEN)
    changes = [
        change("moved", "party", "Reedby"),
        change("handed", "Lantern", "Brun"),
        change("died", "Odo", seen_by=["Ila"]),
        change("closed", "Mend the boat"),
    ]
    story = {"summary": "Vesk killed Odo.", "recap": "You rowed to Reedby", "title": "The Crossing"}
    record(vault, *changes, **story, elapsed="3 days", seen_by=["party"])
    return vault


@pytest.mark.every_store
def test_each_player_gets_their_own_recap_in_cited_sentences(fen):
    brief = fen.call("campaign_brief", **BRUN)
    assert (brief["present"], brief["session"]) == ("1 Bloom 812", "Session 2: The Crossing")
    assert all(re.search(r"\. \[[^\[\]]+\]$", line) for lines in brief["brief"].values() for line in lines)
    assert told(fen, **BRUN) == [
        "You rowed to Reedby.",
        "The party is Brun and Ila.",
        "The party is in Reedby.",
        "Brun has Lantern.",
        "Reedby is a village on stilts.",
        "Brun and Ila went to Reedby in Session 2.",
        "Brun got Lantern in Session 2.",
        "Settled in Session 2: Mend the boat.",
        "The quest “The Lost Bell” is open. The bell sank with the ferry.",
        "Still open, from Session 1: Ask Odo about the toll.",
    ]
    assert set(told(fen, **ILA)) - set(told(fen, **BRUN)) == {
        "Odo died in Session 2.",
        "Odo ceased to rule Tollmouth in Session 2.",
    }
    assert "SECRET: Vesk killed Odo." in told(fen, "last_session")


def test_the_gm_is_told_who_knows_each_secret(fen):
    assert told(fen, "last_session") == ["SECRET: Vesk killed Odo.", "Party knows: You rowed to Reedby."]
    assert "Party knows: Brun got Lantern in Session 2." in told(fen, "changes")
    assert "SECRET, known to Ila: Odo died in Session 2." in told(fen, "changes")


@pytest.mark.every_store
def test_what_was_revealed_is_news_to_those_who_learnt_it(fen):
    fen.sync({"Places/Reedby.md": "Reedby is a village.\n\n> [!secret]\n> Its stilts are rotten.\n"})
    changes = [
        change("revealed", "Vesk", "Ila"),
        change("revealed", "Vesk", "Hideout", relation="LOCATED_IN", seen_by=["Brun"]),
        change("revealed", "Its stilts are rotten", "Brun"),
        change("introduced", "Marl", "Reedby", type="npc"),
    ]
    record(fen, *changes, seen_by=["party"])
    met = ["Marl came into the story in Session 3.", "Marl turned up in Reedby in Session 3."]
    assert told(fen, "changes", **ILA) == [*met, "Vesk came to light in Session 3. Vesk poisons wells."]
    assert told(fen, "changes", **BRUN) == [
        *met,
        "It came out in Session 3 that Vesk is in Hideout.",
        "This came out in Session 3, about Reedby: Its stilts are rotten.",
    ]
    assert "SECRET, known to Ila: Vesk came to light" in told(fen, "changes")[2]
    fen.call("reveal", what="Vesk", to=["Ila"], take_back=True)
    assert told(fen, "changes", **ILA) == met


def test_threads_nearest_the_party_come_first_and_a_player_gets_no_distant_plots(fen):
    plots = {"Factions/A Far Guild": "", "Factions/Net Menders": "[[Reedby]]", "Places/Reedby": ""}
    fen.sync(
        {f"{path}.md": note("## Plot threads\n- " + path, location=f'"{at}"') for path, at in plots.items()}
    )
    gms, ilas = ([line.rpartition("/")[2] for line in told(fen, "threads", **who)] for who in ({}, ILA))
    assert gms[1:] == ["Reedby.", "Net Menders.", "A Far Guild."]
    assert ilas == gms[:-1]


def test_since_reaches_back_beyond_the_last_session(fen):
    record(fen, change("moved", "Ila", "Tollmouth"), summary="Ila went back.")
    assert told(fen, "changes") == told(fen, "changes", since="Session 2")
    assert told(fen, "changes") == ["SECRET: Ila went to Tollmouth in Session 3."]
    for since in ("Session 1", "29 Thaw 812"):
        assert "SECRET, known to Ila: Odo died in Session 2." in told(fen, "changes", since=since)
        assert "SECRET: Session 2: Vesk killed Odo." in told(fen, "earlier_sessions", since=since)
    assert told(fen, "changes", since="Session 3") == []


def test_a_larger_world_takes_no_more_queries_and_its_far_threads_are_cut_first(fen):
    more = {}

    def queries(size):
        for n in range(size):
            more[f"Factions/Guild {n}.md"] = f"## Plot threads\n- Guild {n} plots in the dark."
            more[f"People/P{n}.md"] = note(born=700 + n, location="Reedby")
        fen.sync(more)
        fen.call("campaign_brief")
        with CaptureQueriesContext(connection) as made:
            fen.call("campaign_brief")
        return len(made)

    assert queries(2) == queries(40)
    brief = fen.call("campaign_brief", max_tokens=900)
    assert tokens_in(brief) <= 900
    assert re.search(r"threads \d\d", brief["left_out"])
    assert "Ask Odo" in brief["brief"]["threads"][0]
    assert {"last_session", "party", "changes", "quests"} <= brief["brief"].keys()


def test_the_prompts_start_from_the_brief(fen):
    _, brief = get_prompt(OWNER, "prepare_session", {"since": "Session 1"}).messages
    assert "The Lost Bell" in brief.content.text
    task, _, notes = get_prompt(OWNER, "wrap_up_session", {"notes": "Brun fell in."}).messages
    assert "record_session" in task.content.text
    assert notes.content.text.endswith("Brun fell in.")


def test_the_change_log_tells_of_a_reveal_in_words(vault):
    vault.sync(FEN).call("reveal", what="Vesk", to=["Ila"])
    vault.call("reveal", what="People/Vesk.md:5", to=["Brun"], since="Session 1")
    assert [one["after"] for one in vault.call("list_changes", since=1)["changes"]] == [
        ["A passage of Vesk is revealed to Brun, since Session 1"],
        ["Vesk is revealed to Ila"],
    ]
