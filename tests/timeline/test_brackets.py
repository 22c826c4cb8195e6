"""Windows as authors write them after a name."""

import pytest

from timeline import Calendar, split_window

BLANK = Calendar.from_config(None)


@pytest.mark.parametrize(
    ("texts", "start", "end"),
    [
        ("240-285|240 - 285|240–285|240—285|240..285|240 to 285|From 240 until 285|240-85", "240", "285"),
        ("240 -285|240- 285", "240", "285"),
        ("240-|240..|since 240|from 240|240 onwards|240+|240-?|240 – unknown|240-still alive", "240", None),
        ("until 285|till 285|to 285|up to 285|..285|-285|?-285|–285", None, "285"),
        ("85-90", "85", "90"),
        ("479-421", "479", "421"),
        ("0240-0285", "0240", "0285"),
        ("from 240 to c. 285|240-c. 285", "240", "c. 285"),
        ("c. 240-285", "c. 240", "285"),
        ("c. 240-c. 285", "c. 240", "c. 285"),
        ("240-present|240 to present", "240", "present"),
        ("current", None, "current"),
        ("-128..-12|-128 to -12|-128–-12|-128--12", "-128", "-12"),
        ("-128..|-128-", "-128", None),
        ("2978-3019 TA|2978 TA-3019 TA|2978 to 3019 TA", "2978 TA", "3019 TA"),
        ("TA 2978-3019", "TA 2978", "TA 3019"),
        ("12-40 PR", "12 PR", "40 PR"),
        ("44 BC to 14", "44 BC", "14"),
        ("100-44 BC", "100 BC", "44 BC"),
        ("120-85 BF", "120 BF", "85 BF"),
        ("12 BF - 40 AF|12 BF-40 AF", "12 BF", "40 AF"),
        ("3rd_age.year_240-3rd_age.year_285", "3rd_age.year_240", "3rd_age.year_285"),
        ("1492-02-03..1500-01-01|1492-02-03-1500-01-01", "1492-02-03", "1500-01-01"),
        ("1492-02-03-", "1492-02-03", None),
        ("3-5 March 1850", "3 March 1850", "5 March 1850"),
        ("March to May 1850", "March 1850", "May 1850"),
        ("240 to the flood", "240", "the flood"),
        ("until the flood", None, "the flood"),
        ("since the flood", "the flood", None),
    ],
)
def test_two_bounds(texts, start, end):
    for text in texts.split("|"):
        assert split_window(text, BLANK) == (start, end), text


@pytest.mark.parametrize(
    "text",
    [
        "240",
        "c. 240",
        "1492-02",
        "1492-12",
        "1492-02-30",
        "85-03",
        "Third Age",
        "the 340s",
        "mid-340s",
        "-128 PR",
        "-0128.07.08 PR",
        "15 Thaw 212",
        "144-Thaw-3",
        "263 or 264",
        "between 240 and 250",
        "prior to 240",
        "1492-02 or 1493-03",
    ],
)
def test_a_lone_date_is_both_bounds(text):
    assert split_window(text, BLANK) == (text, text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "older brother",
        "R",
        "north wing",
        "unknown",
        "?",
        "-",
        "Room 101",
        "level 5",
        "12 ships",
        "2nd",
        "May",
        "B-52",
        "3-headed",
        "5e",
        "2d6",
        "from Northmarch",
        "heir to the throne",
        "half-elf",
        "age 12",
        "the Second",
        "50%",
        "#2",
        "levels 1-5",
        "1-5 players",
    ],
)
def test_brackets_with_no_date_are_part_of_a_name(text):
    assert split_window(text, BLANK) is None


def test_names_of_the_calendar_are_not_cut():
    calendar = Calendar.from_config({"eras": ["Road to Ruin", "Half-Light"]})
    assert split_window("Road to Ruin to Half-Light", calendar) == ("Road to Ruin", "Half-Light")
    assert split_window("Half-Light", calendar) == ("Half-Light", "Half-Light")
