import pytest

from entities.access.audience import GM, PLAYER
from entities.canon import open_canon
from entities.models import World
from entities.queries.campaign.party import party_of
from entities.queries.campaign.sessions import last_session, next_label, sessions_of
from entities.worlds import find_world
from lore_base.errors import Invalid
from seed.export.vault import export_world
from tests.support.worlds import Vault, note

CAST = {
    "Ila.md": note(
        type="person", faction='"[[Guild]] (since [[Session 2]])"', owns='"[[Lantern]] (until Session 3)"'
    ),
    "Brun.md": note(type="person", owns='"[[Lantern]] (since Session 3)"'),
    "Wick.md": note(type="person", died="Session 3", faction='"[[Guild]]"'),
    "Guild.md": note(type="faction"),
    "Lantern.md": note(type="item"),
}
SESSIONS = [f"Session {number}" for number in (1, 2, 3, 4)]


def canon_of(vault, *audience):
    return open_canon(find_world(vault.world_id), *audience)


def listed(vault):
    return [(one.label, one.title) for one in sessions_of(canon_of(vault))]


def played(*dates):
    return {
        f"Sessions/Session {number}.md": note("Play.", date=f"2024-03-0{number}", story_date=date)
        for number, date in enumerate(dates, 1)
    }


def verdicts(vault, *tie, **more):
    return [vault.verdict(*tie, at, **more) for at in (*SESSIONS, "current")]


def test_sessions_as_people_name_and_file_them(vault):
    vault.sync(
        {
            "Session 0.md": "Zero.",
            "Play/S01 - The Ford.md": "One.",
            "Play/Session Notes/02 Ambush.md": "Two.",
            "Play/2024-03-02 Session 3.md": "Three.",
            "Play/The Heist.md": note("Four.", type="session", session=4),
            "Play/Session 4.5 - Downtime.md": "Rest.",
            "Play/Session 10/Recap.md": "Ten.",
            "Play/Prep/Session 10 Prep.md": "A plan.",
            "Play/Session Notes/Index.md": "No session.",
            "Play/Loot from Session 7.md": "Coins.",
            "Clue.md": note("Found.", session=8),
            "Odo.md": note(type="npc", session=9),
            "Chapter 7.md": note(type="faction"),
            "Dungeon/S5 Crypt.md": "A room.",
        }
    )
    assert listed(vault) == [
        *(("Session 0", ""), ("Session 1", "The Ford"), ("Session 2", "Ambush"), ("Session 3", "")),
        *(("Session 4", "The Heist"), ("Session 4.5", "Downtime"), ("Session 10", "")),
    ]
    assert [one.name for one in last_session(canon_of(vault)).notes] == ["Recap", "Session 10 Prep"]
    assert canon_of(vault).date("02 Ambush").canonical == "Session 2"


def test_chapters_and_notes_named_by_their_day(vault):
    names = ("Epilogue", "Chapter Twelve", "Ch. 3", "Prologue", "Chapter XIV - Salt")
    days = ("2024-03-09", "2024-03-02 The Ford")
    vault.sync(
        {f"Book/{name}.md": "Words." for name in names} | {f"Sessions/{day}.md": "Play." for day in days}
    )
    assert listed(vault) == [
        *(("Prologue", ""), ("Chapter 3", ""), ("Chapter 12", ""), ("Chapter 14", "Salt"), ("Epilogue", "")),
        *(("Session 1", "The Ford"), ("Session 2", "")),
    ]
    vault.call("add_entity", name="Session 3", type="Lore")
    assert next_label(canon_of(vault)) == "Session 4"


@pytest.mark.every_store
@pytest.mark.parametrize(
    ("dates", "more"),
    [
        (("", "", "", ""), {}),
        (("", "", "", ""), {"Keep.md": note(type="place", founded=340)}),
        (("345-03-01", "345-03-02", "345-03-05", "345-04-01"), {}),
        (("345-03-01",) * 4, {}),
        (("345-03-01", "", "", "345-04-01"), {}),
        (("", "345", "", ""), {}),
    ],
)
def test_a_session_means_its_end_however_it_is_dated(vault, dates, more):
    vault.sync(CAST | played(*dates) | more)
    assert verdicts(vault, "Ila", "MEMBER_OF", "Guild") == ["no", "yes", "yes", "yes", "yes"]
    assert verdicts(vault, "Ila", "POSSESSES", "Lantern") == ["yes", "yes", "no", "no", "no"]
    assert verdicts(vault, "Brun", "POSSESSES", "Lantern") == ["no", "no", "yes", "yes", "yes"]
    assert verdicts(vault, "Wick", "MEMBER_OF", "Guild") == ["yes", "yes", "no", "no", "no"]
    assert vault.call("find_anachronisms")["violations"] == []


@pytest.mark.parametrize("date", ["", "345-03-01"])
def test_a_later_session_moves_someone_and_outlasts_the_dead(vault, date):
    stays = '["[[Weir]] (since Session 2)", "[[Reedby]] (since Session 3)"]'
    odo = note(type="person", died="Session 1", faction='"[[Guild]] (since Session 4)"')
    vault.sync(played(*[date] * 4) | {"Ila.md": note(type="person", location=stays), "Odo.md": odo})
    assert verdicts(vault, "Ila", "LOCATED_IN", "Weir") == ["no", "yes", "no", "no", "no"]
    [violation] = vault.call("find_anachronisms")["violations"]
    assert "Session 1" in str(violation) and "years" not in str(violation)


@pytest.mark.every_store
def test_facts_follow_their_sessions_date(vault):
    vault.sync(CAST | played("345-03-01", "345-03-10", "", "345-04-01"))
    days = ("345-03-09", "345-03-20", "345-04-02")
    assert [vault.verdict("Ila", "MEMBER_OF", "Guild", day) for day in days] == ["no", "yes", "yes"]
    assert [vault.verdict("Brun", "POSSESSES", "Lantern", day) for day in days] == ["no", "maybe", "yes"]
    vault.call("update_entity", entity="Session 2", properties={"story_date": "345-03-25"})
    assert vault.verdict("Ila", "MEMBER_OF", "Guild", "345-03-20") == "no"
    vault.call("undo_change", revision=find_world(vault.world_id).revision)
    assert vault.verdict("Ila", "MEMBER_OF", "Guild", "345-03-20") == "yes"


def test_moving_a_session_checks_its_facts_again(vault):
    odo = note(type="person", died=346, faction='"[[Guild]] (since Session 1)"')
    vault.sync(played("345") | {"Odo.md": odo})
    assert vault.call("find_anachronisms")["violations"] == []
    assert len(vault.sync(played("350")).call("find_anachronisms")["violations"]) == 1


def test_the_present_is_the_last_session_played(vault):
    plan = {"Sessions/Session 3.md": note("Soon.", status="planned", **{"fc-date": "345-06-01"})}
    vault.sync(CAST | played("345-03-01", "345-03-02 to 345-03-04") | plan)
    canon = canon_of(vault)
    assert (canon.show(canon.present), next_label(canon)) == ("345-03-04", "Session 3")
    assert vault.verdict("Wick", "MEMBER_OF", "Guild") == "yes"
    assert vault.verdict("Wick", "MEMBER_OF", "Guild", "Session 3") == "no"
    assert "Session 2" in vault.call("describe_world")["present_source"]


def test_the_day_of_play_is_no_story_date(vault):
    vault.sync({f"Session {n}.md": note("Play.", type="event", date=f"2024-03-0{n}") for n in (1, 2)} | CAST)
    canon = canon_of(vault)
    assert canon.show(canon.present) == "Session 2"
    assert canon.calendar.years_between(canon.date("Session 1"), canon.present) is None


def test_a_sessions_date_gives_the_world_its_era(vault):
    vault.sync({"Session 1.md": note("Play.", date="12 March 340 TA")})
    assert "year_340.month_3.day_12" in canon_of(vault).date("Session 1").canonical


def test_a_slip_is_refused_and_a_chapter_needs_no_note(vault):
    vault.sync(
        played("", "") | {"Wick.md": note(type="person", died='"[[Chapter Twelve]]"', faction="Guild")}
    )
    with pytest.raises(Invalid, match=r"Session 44 is not known. The last is Session 2"):
        vault.verdict("Wick", "MEMBER_OF", "Guild", "Session 44")
    assert [vault.verdict("Wick", "MEMBER_OF", "Guild", f"Ch. {n}") for n in (11, 12)] == ["yes", "no"]


def test_two_campaigns_are_told_apart(vault):
    notes = [f"Games/Salt/Arc {arc}/Session {n}.md" for arc, n in ((1, 1), (1, 2), (2, 3))]
    notes += [f"Games/Ash/Sessions/Session {n}.md" for n in (1, 2)]
    canon = canon_of(vault.sync(dict.fromkeys(notes, "Play.")))
    with pytest.raises(Invalid, match="could be Session 2 of Ash or Session 2 of Salt"):
        canon.date("Session 2")
    asked = ("Session 2 of Ash", "Ash Session 2", "Session 3")
    assert [canon.date(one).canonical for one in asked] == ["Session 2 of Ash"] * 2 + ["Session 3 of Salt"]


@pytest.mark.every_store
def test_a_hidden_session_gives_players_neither_its_date_nor_its_title(vault):
    hidden = {"Sessions/Session 3 - Treason.md": note("Shh.", secret="true", story_date="345-07-19")}
    vault.sync(CAST | played("345-03-01", "345-03-02") | hidden)
    gm, player = canon_of(vault), canon_of(vault, PLAYER)
    assert (gm.show(gm.present), player.show(player.present)) == ("345-07-19", "345-03-02")
    assert (gm.date("Session 3").canonical, player.date("Session 3").canonical) == (
        "Session 3 (345-07-19)",
        "Session 3",
    )

    def told():
        asked = {"subject": "Brun", "relation": "POSSESSES", "object": "Lantern", "audience": "player"}
        times = ("Session 2", "Session 3", "345-07-18", "345-07-20", "current")
        return [vault.call("was_true_at", **asked, at_time=at) for at in times]

    answers = told()
    assert [one["verdict"] for one in answers] == ["no", "yes", "maybe", "maybe", "yes"]
    vault.sync(dict.fromkeys(hidden))
    assert told() == answers


def test_a_world_from_before_the_clock_finds_its_sessions_at_the_next_sync(vault):
    vault.sync(played("345-03-01"))
    World.objects.update(clock={}, stamp="older")
    assert canon_of(vault.sync()).date("Session 1").canonical == "Session 1 (345-03-01)"


def test_an_export_keeps_the_sessions_and_the_party(vault, tmp_path):
    more = {
        "Sessions/03 Ambush.md": "Three.",
        "Sessions/Prep/Session 4.md": "A plan.",
        "Campaign/Cast/PCs/Cade.md": "A thief.",
    }
    vault.sync(CAST | played("345-03-01", "") | more | {"Odo.md": note(type="npc", died='"[[03 Ambush]]"')})
    assert vault.outcome.problems == []
    export_world(tmp_path / "copy", audience=GM, world=vault.world_id)
    copy = Vault(tmp_path / "copy", "copy").sync()
    assert (listed(copy), next_label(canon_of(copy))) == (listed(vault), "Session 4")
    assert verdicts(copy, "Ila", "MEMBER_OF", "Guild") == ["no", "yes", "yes", "yes", "yes"]
    assert [one.name for one in party_of(canon_of(copy)).members] == ["Cade"]
    assert copy.call("state_at", entity="Odo", at_time="Session 3")["exists"] == "no"


@pytest.mark.parametrize("date", ["", "345-03-01"])
def test_a_timeline_is_in_the_order_of_play(vault, date):
    ties = '["[[Owls]] (since Session 3)", "[[Guild]] (Session 1 to Session 2)"]'
    vault.sync(
        played(*[date] * 4) | {"Ila.md": note(type="person", born=300, faction=ties, current_year=345)}
    )
    entries = vault.call("timeline", entity="Ila", start="Session 2")["entries"]
    assert [one["date"][:9] for one in entries] == ["Session 2", "Session 3"]


def test_a_story_date_with_an_unknown_month_still_places_its_session(vault):
    vault.sync(CAST | played("3 Sunreach 212 PR", "9 Sunreach 212 PR"))
    assert [vault.verdict("Ila", "MEMBER_OF", "Guild", at) for at in SESSIONS[:2]] == ["no", "yes"]
    assert vault.call("campaign_brief")["session"] == "Session 2"
    assert vault.call("record_session", summary="They slept.")["session"] == "Session 3"
