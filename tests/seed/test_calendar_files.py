import json

import pytest

from seed.sync import remove_root, sync
from tests.support.worlds import OWNER, note
from timeline import CalendarError, config_from_fantasy_calendar

MONTHS = [{"name": "Thaw", "length": 30}, {"name": "Frost", "length": 30}]
EXPORT = json.dumps({"static_data": {"year_data": {"timespans": MONTHS}}})
NOTES = {"Ada.md": note(born="3 Frost 200", faction="Guild (3 Frost 240-)"), "Guild.md": ""}


def causes(outcome):
    return {problem.cause for problem in outcome.problems}


def test_a_file_in_the_vault_gives_the_calendar_until_it_is_removed(vault):
    assert "Unknown month" in causes(vault.sync(NOTES).outcome)
    assert causes(vault.sync({"calendar.json": EXPORT}).outcome) == set()
    vault.sync({"Bram.md": note(faction="Guild (9 Thaw 250-)")})
    assert vault.verdict("Ada", "MEMBER_OF", "Guild", "1 Thaw 240") == "no"
    assert vault.verdict("Bram", "MEMBER_OF", "Guild", "1 Frost 250") == "yes"
    assert "Unknown month" in causes(vault.sync({"calendar.json": None}).outcome)


def test_a_file_of_its_own_does_too(vault, tmp_path):
    vault.sync(NOTES)
    (file := tmp_path / "export.json").write_text(EXPORT)
    sync(file, caller=OWNER, world="w")
    assert causes(vault.sync().outcome) == set()
    remove_root(file, caller=OWNER)
    assert "Unknown month" in causes(vault.sync().outcome)


def test_lore_yaml_wins_and_the_report_says_so(vault):
    vault.sync({**NOTES, "calendar.json": EXPORT, "lore.yaml": "calendar: {months: [Frost, Thaw]}"})
    assert causes(vault.outcome) == {"Calendar not used"}
    assert vault.verdict("Ada", "MEMBER_OF", "Guild", "1 Thaw 240") == "yes"


def test_a_damaged_export_leaves_the_calendar_as_it_was(vault):
    vault.sync({**NOTES, "calendar.json": EXPORT}).sync({"calendar.json": EXPORT[:-5]})
    assert causes(vault.outcome) == {"Unreadable file"}


@pytest.mark.parametrize(("name", "date"), [("harptos", "30 Hammer 1400"), ("gregorian", "29 February 2000")])
def test_real_exports(db, corpus, name, date):
    outcome = sync(corpus / "calendars" / f"{name}.json", caller=OWNER)
    assert outcome.problems == []
    assert outcome.world.calendar.config["months"]
    assert outcome.world.calendar.window(date, None).start.problem is None


def test_a_huge_month_name_is_refused_without_being_normalised_whole(monkeypatch):
    lengths = []
    monkeypatch.setattr("timeline.words.tidy", lambda text: lengths.append(len(text)) or text)
    months = [{"name": "A" + "\u0301\u0316" * 5000, "length": 30}]
    with pytest.raises(CalendarError, match="at most 60 characters"):
        config_from_fantasy_calendar({"static_data": {"year_data": {"timespans": months}}})
    assert max(lengths) == 200
