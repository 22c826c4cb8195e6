"""Files that are generated from the code, and checked in so that every change to them is seen."""

import os
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def assert_current(name, text):
    path = CHECKOUT / name
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    assert path.read_text(encoding="utf-8") == text, f"{name} is out of date; run with UPDATE_SNAPSHOTS=1"
