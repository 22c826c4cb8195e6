"""Calendars worked out from a world's own dates."""

import pytest

from timeline import (
    Calendar,
    DateError,
    certainly_before,
    era_hints,
    era_label,
    infer_calendar,
    unknown_month,
)


def settings_for(*dates, config=None):
    return infer_calendar(config, [hint for date in dates for hint in era_hints(date)])


def world(*dates, config=None):
    return Calendar.from_config(settings_for(*dates, config=config))


def written(calendar, *texts):
    return [calendar.format(calendar.parse(text)) for text in texts]


def test_the_one_label_is_adopted_and_a_bare_year_is_of_it():
    calendar = world("-312.01.15 PR", "08 Nightveil -128 PR", "77")
    assert written(calendar, "100", "-100 pr") == ["pr.year_100", "pr.year_-100"]
    with pytest.raises(DateError, match="3rd_age"):
        calendar.parse("3rd_age.year_5")


def test_a_label_is_adopted_beside_listed_months():
    calendar = world("08 Nightveil -128 PR", "NIGHTVEIL 300", config={"months": ["Dawn", "Nightveil"]})
    assert written(calendar, "08 Nightveil -128 PR") == ["pr.year_-128.month_2.day_8"]


@pytest.mark.parametrize("date", ["1492 DR", "1492 dr", "1492 Dale Reckoning", "age_of_iron.year_5", "BF 12"])
def test_any_single_label_is_read(date):
    assert world(date).parse(date).readable


@pytest.mark.parametrize(
    "stray",
    [
        "12 Blossomveil",
        "300 years ago",
        "Session 12",
        "5 pr",
        "unknown",
        "345",
        "c. 9 P.R.",
        "Thaw 212",
        "30 yrs",
        "TBD",
        "1_1-5",
        "240 (see XQ)",
        "HEBREW 1 TSH 5700",
        "15 THAW 212",
        "killed in WAR",
    ],
)
def test_stray_text_leaves_the_settings_alone(stray):
    assert settings_for("100 PR", stray) == settings_for("100 PR")


def test_two_unknown_labels_are_never_guessed_at():
    calendar = world("10 BF", "20 AF", "30")
    date = calendar.bound("10 BF", end=False)
    assert not date.readable
    assert "- {id: af, aliases: [AF]}\n    - {id: bf, aliases: [BF]}" in date.problem
    assert written(calendar, "30") == ["30"]


def test_a_world_of_bare_years_takes_an_age_as_its_own_but_no_other_label():
    calendar = world("240", "12 MAR 1850", "AD 79")
    assert written(calendar, "3rd_age.year_345", "44 BC") == ["345", "-44"]
    with pytest.raises(DateError, match="XQ"):
        calendar.parse("12 XQ")


def test_ordinal_ages_are_in_order_and_a_bare_year_is_of_the_last():
    calendar = world("Second Age 900", "3rd_age.year_5", "TA 20")
    assert written(calendar, "7", "TA 20") == ["3rd_age.year_7", "3rd_age.year_20"]
    dates = [calendar.parse(text) for text in ("1st_age", "2nd_age.year_900", "3rd_age.year_5", "Fifth Age")]
    assert all(map(certainly_before, dates, dates[1:]))


def test_bc_counts_down_to_the_other_era():
    assert written(world("44 BC", "79"), "44 BCE", "79 CE") == ["bc.year_44", "ad.year_79"]
    assert written(world("27 BC", "299 AC"), "299") == ["ac.year_299"]


def test_the_settings_own_dates_count():
    assert written(world("240", config={"current": "3rd_age.year_345"}), "240") == ["3rd_age.year_240"]
    assert written(world("240", config={"default_era": "DR"}), "240") == ["dr.year_240"]


def test_listed_eras_are_left_alone():
    config = {"eras": [{"id": "old"}]}
    assert settings_for("5 XQ", config=config) == config


@pytest.mark.parametrize(
    "text", ["345", "12 XQ", "3rd_age", "age_of_iron", "15 Thaw 212 PR", "now", "c. 5 BF"]
)
def test_a_world_with_no_dates_accepts_any_well_formed_date(text):
    assert world("unknown").parse(text).readable


@pytest.mark.parametrize("text", ["banana", "", "when the geese left", "12 bananas"])
def test_a_world_with_no_dates_refuses_what_is_no_date(text):
    with pytest.raises(DateError):
        world().parse(text)


def test_words_for_drafting_a_calendar():
    calendar = world("1 PR")
    assert unknown_month("08 Nightveil -128 PR", calendar) == "Nightveil"
    assert unknown_month("2nd of Feast of the Moon, 1492 PR", calendar) == "Feast of the Moon"
    assert unknown_month("8 March 128 PR", calendar) is None
    assert [era_label(text) for text in ("08 Nightveil -128 PR", "TA 5", "345")] == ["PR", "TA", None]
