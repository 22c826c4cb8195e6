"""Follows the tutorial as a reader would: saves its files, runs its commands, and compares the answers."""

import json
import re
import shlex
from io import StringIO
from pathlib import Path

from django.core.management import call_command

PAGE = Path(__file__).parents[2] / "docs" / "template-tutorial.md"
BLOCK = re.compile(r"(?:(Save|Add) this [a-z ]+ `([^`]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def part_of(whole, shown):
    """`whole`, with only the keys that `shown` has."""
    if isinstance(shown, dict):
        return {key: part_of(whole[key], part) for key, part in shown.items()}
    return [part_of(*pair) for pair in zip(whole, shown, strict=True)] if isinstance(shown, list) else whole


def test_the_tutorial_works_as_written(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    compared = 0
    for verb, path, language, text in BLOCK.findall(PAGE.read_text(encoding="utf-8")):
        if path:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            with Path(path).open("a" if verb == "Add" else "w", encoding="utf-8") as file:
                file.write(text)
        elif language == "sh":
            for line in text.splitlines():
                call_command(*shlex.split(line)[1:], stdout=(printed := StringIO()))
        else:
            assert part_of(json.loads(printed.getvalue()), json.loads(text)) == json.loads(text)
            compared += 1
    assert compared == 5
