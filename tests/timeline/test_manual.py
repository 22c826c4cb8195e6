"""The manual's examples work as printed."""

import doctest
import re
from pathlib import Path

import yaml

from timeline import Calendar

PAGE = Path(__file__).parents[2] / "docs" / "time.md"


def test_the_python_examples():
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_the_calendar_examples():
    settings, months = map(
        yaml.safe_load, re.findall(r"```yaml\n(.*?)```", PAGE.read_text("utf-8"), re.S)[:2]
    )
    assert Calendar.from_config(settings["calendar"]).parse("2 Midyear 344 TA").readable
    assert Calendar.from_config({"months": months}).parse("7 Revel 16").readable
