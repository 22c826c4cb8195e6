"""Other people's dates and calendars."""

import csv
import json
import re

import pytest

from timeline import Calendar, CalendarError, config_from_fantasy_calendar, era_hints, infer_calendar


def calendar_for(texts):
    return Calendar.from_config(infer_calendar(None, {hint for text in texts for hint in era_hints(text)}))


def imported(corpus, name):
    export = json.loads((corpus / "calendars" / name).read_text(encoding="utf-8"))
    return Calendar.from_config(config_from_fantasy_calendar(export))


def export_with(eras=(), interval="4", year=1):
    months = [{"name": "Wet", "length": 30, "interval": 1}, {"name": "Odd", "length": 5, "interval": 2}]
    return {
        "static_data": {
            "year_data": {"timespans": months, "leap_days": [{"timespan": 0, "interval": interval}]},
            "eras": [{"name": n, "date": {"year": y}, "settings": {"restart": r}} for n, y, r in eras],
        },
        "dynamic_data": {"year": year, "timespan": 0, "day": 2},
    }


def test_every_royal_date_with_a_year_is_read(corpus):
    texts = set(
        re.findall(r"^2 DATE (.*)", (corpus / "gedcom/royal92.ged").read_text("latin-1"), re.MULTILINE)
    )
    calendar = calendar_for(texts)
    faulty = {text.strip() for text in texts if calendar.bound(text, end=False).problem}
    assert len(texts) > 2000
    assert all(re.fullmatch(r"\d\d? [A-Z]{3}", text) for text in faulty), faulty


def test_yago_has_its_known_backward_facts(corpus):
    with (corpus / "yago11k.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["from"], row["until"]) for row in csv.DictReader(file)]
    calendar = Calendar.from_config(None)
    assert sum(calendar.window(*row).is_backward for row in rows) == 70


def test_harptos_imports(corpus):
    harptos = imported(corpus, "harptos.json")
    assert harptos.format(harptos.parse("now")) == "1498-14-02"
    assert harptos.format(harptos.parse("3 Deepwinter 1492")) == "1492-01-03"
    assert harptos.days_between(harptos.parse("1 Hammer 1492"), harptos.parse("1 Hammer 1496")) == (
        1461,
        1461,
    )


def test_gregorian_imports(corpus):
    earth = imported(corpus, "gregorian.json")
    assert earth.format(earth.parse("now")) == "anno_domini.year_2020.month_9.day_20"
    assert earth.format(earth.parse("15 Mar 44 BC")) == "before_christ.year_44.month_3.day_15"
    assert earth.days_between(earth.parse("1 Jan 1900"), earth.parse("1 Jan 2001")) == (36890, 36890)


@pytest.mark.parametrize(("restart", "now"), [(True, "iron.year_21"), (False, "iron.year_300")])
def test_eras_import_with_their_numbering(restart, now):
    eras = [("Stone", 1, False), ("Bronze", 100, restart), ("Iron", 280, restart)]
    calendar = Calendar.from_config(config_from_fantasy_calendar(export_with(eras, year=300)))
    assert calendar.format(calendar.parse("now")) == f"{now}.month_1.day_2"
    assert calendar.years_between(calendar.parse("50 Stone"), calendar.parse("now")) == (249, 250)


@pytest.mark.parametrize(
    ("export", "said"), [({}, "static_data"), ([], "export"), (export_with(interval="3,5"), "'3,5'")]
)
def test_an_export_that_cannot_be_imported_says_why(export, said):
    with pytest.raises(CalendarError, match=said):
        config_from_fantasy_calendar(export)
