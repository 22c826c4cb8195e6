"""Files just past each limit are refused unread, and the worst ones below it load."""

import json
import os
from itertools import islice, product

import pytest

from tests.support.bombs import MB, alias_bomb, nested, zip_bomb
from tests.support.worlds import Vault, note

pytestmark = pytest.mark.slow


def sparse(path, size):
    path.touch()
    os.truncate(path, size)
    return path


def problems_of(lore, vault):
    report = json.loads(lore.run("ingest", vault.folder, "--json", check=False).stdout)
    return {problem["file"]: problem["message"] for problem in report["problems"]}


@pytest.fixture(scope="module")
def frugal(capped):
    """Too little memory to read a 200 MB file."""
    return capped(megabytes=190, seconds=20)


def test_files_past_a_limit_are_reported_and_the_rest_load(frugal, tmp_path):
    past = {
        "deep.yaml": ("kind: timeline\n" + nested(65), "64 deep"),
        "deep.json": ('{"kind": "timeline", "events": ' + "[" * MB, "64 deep"),
        "deep.md": (f"---\n{nested(65)}---\n", "64 deep"),
        "aliases.yaml": ("kind: timeline\n" + alias_bomb(30), "100,000 values"),
        "aliases.md": (f"---\n{alias_bomb(30)}---\n", "100,000 values"),
        "large.md": ("", "10 MB. Split it, or raise LORE_MAX_NOTE_MB"),
        **{
            f"large.{kind}": ("", "200 MB. Split it, or raise LORE_MAX_FILE_MB")
            for kind in ("yaml", "csv", "ged")
        },
    }
    vault = Vault(tmp_path / "notes").write({name: text for name, (text, _) in past.items()})
    vault.write({"Ada.md": note(born=200)})
    for file in vault.folder.glob("large.*"):
        sparse(file, (10 if file.suffix == ".md" else 200) * MB + 1)
    problems = problems_of(frugal, vault)
    for name, (_, refusal) in past.items():
        assert refusal in problems[name], name
    assert frugal.call("state_at", entity="Ada", at_time="250", world_id="notes")["exists"] == "yes"


def test_a_root_or_its_settings_past_a_limit_are_refused_whole(frugal, tmp_path):
    vault = Vault(tmp_path / "notes").write({"Ada.md": "A smith.", "bomb.zip": zip_bomb(103, 10 * MB)})
    config = sparse(vault.folder / "lore.yaml", 10 * MB + 1)
    for arguments, limit, setting in (
        ([vault.folder], "10 MB", "LORE_MAX_NOTE_MB"),
        ([vault.folder / "Ada.md", "--config", config], "10 MB", "LORE_MAX_NOTE_MB"),
        ([sparse(tmp_path / "large.zip", 200 * MB + 1)], "200 MB", "LORE_MAX_FILE_MB"),
        ([vault.folder / "bomb.zip"], "1,024 MB", "LORE_MAX_UNPACKED_MB"),
    ):
        done = frugal.run("ingest", *arguments, check=False)
        assert done.returncode == 1
        assert f"limit of {limit}. Split it, or raise {setting}" in done.stderr


def test_the_worst_files_below_the_limits_load(capped, tmp_path):
    lore = capped(megabytes=1000, seconds=60)
    spellings = ("meta" + "".join(signs) for signs in islice(product("_-.", repeat=9), 10_000))
    long, many = "9" * 200_000, ", ".join(f"A{n}" for n in range(10_000))
    files = {
        "Wrappers.md": note(**dict.fromkeys(spellings, "{a: b}")),
        "Key.md": f"---\n? k{long}\n: [{many}]\n---\n",
        "Role.md": note(faction=f"{{role: {long}, name: [{many}]}}"),
        "Dates.md": note(born=long, birth=list(range(5000))),
        "Line.md": "word " * (10 * MB // 5),
        "Word.md": "a" * MB,
        "Brackets.md": "[[" * (MB // 2),
        "Marks.md": "a" + "\u0301\u0316" * (MB // 4),
        "Deep.md": f"---\n{nested(64)}---\n",
        "Aliases.md": f"---\n{alias_bomb(4)}---\n",
    }
    problems = problems_of(lore, Vault(tmp_path / "notes").write(files))
    assert problems == {}
    assert len(lore.call("list_entities")["entities"]) == len(files)
