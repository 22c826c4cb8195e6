"""Backup and restore, through the real commands where processes matter."""

import json
import os
import sqlite3
import stat
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib.auth.models import Group, User
from django.core.management import CommandError, call_command
from django.db import connection

from entities.models import LoreEvent, World
from lore_base import sql
from loresite.backup import restore
from loresite.backup import tables as copying
from tests.campaign.story import FEN, change, record
from tests.support.images import picture
from tests.support.processes import Installation, eventually
from tests.support.saves import answers
from tests.support.worlds import Vault, note

NOTES = {
    "Aldric.md": note(
        "Ça va 🐉 ![[a.png]] %% He skims. %%", type="npc", born=220, faction='"[[Guild]] (captain, 240-285)"'
    ),
    "a.png": picture(),
    "Guild.md": note("Tallies.", type="faction"),
}
ASKED = {"entity": "Aldric", "world_id": "w"}


@pytest.fixture
def world(transactional_db, tmp_path):
    User.objects.create(username="maren").groups.add(Group.objects.create(name="scribes"))
    return Vault(tmp_path / "vault").sync(NOTES).sync({"Guild.md": note("Salt.", type="faction")})


@pytest.fixture
def saved(world, tmp_path):
    call_command("backup", tmp_path / "b.zip")
    return tmp_path / "b.zip"


def every_row():
    tables = {model: model._base_manager.order_by("pk").values() for model in apps.get_models(True)}
    return {model: [{**row, "stamp": None} for row in rows] for model, rows in tables.items()}


def repacked(file, **members):
    with zipfile.ZipFile(file) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    contents["manifest.json"] = json.dumps(json.loads(contents["manifest.json"]) | members)
    with zipfile.ZipFile(file.with_suffix(".other"), "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return file.with_suffix(".other").read_bytes()


def test_backup_reset_and_restore_give_the_same_answers_history_and_users(world, saved):
    rows, answer, stamp = (
        every_row(),
        world.call("entity_context", entity="Aldric"),
        World.objects.get().stamp,
    )
    call_command("reset", "--yes")
    Vault(world.folder.with_name("other"), "other").sync({"Weir.md": "A town."})
    call_command("restore", saved, "--yes")
    assert every_row() == rows
    assert [event.revision for event in LoreEvent.objects.order_by("pk")] == [1, 2]
    assert world.call("entity_context", entity="Aldric") == answer
    assert World.objects.get().stamp != stamp
    assert not LoreEvent.objects.filter(stamp=stamp).exists()
    assert world.sync().outcome.world.revision == 2
    assert world.sync({"Weir.md": "A town."}).outcome.world.revision == 3
    assert os.name == "nt" or stat.S_IMODE(saved.stat().st_mode) == 0o600


def test_after_a_restore_each_player_knows_what_they_did_and_a_session_can_be_undone(
    transactional_db, tmp_path
):
    fen = Vault(tmp_path / "fen").sync({**FEN, "People/Nan.md": "> [!secret|Brun]\n> She is a heron."})
    fen.call("reveal", what="Vesk", to=["Ila"])
    earlier = [answers("w", viewer) for viewer in ("gm", "player", "ila", "brun")]
    revision = record(fen, change("died", "Odo"), recap="Odo sank.", seen_by=["Brun"])["revision"]
    later = [answers("w", viewer) for viewer in ("gm", "player", "ila", "brun")]
    assert len(set(map(frozenset, later))) == 4
    call_command("backup", tmp_path / "b.zip")
    call_command("reset", "--yes")
    call_command("restore", tmp_path / "b.zip", "--yes")
    assert [answers("w", viewer) for viewer in ("gm", "player", "ila", "brun")] == later
    fen.call("undo_change", revision=revision)
    assert [answers("w", viewer) for viewer in ("gm", "player", "ila", "brun")] == earlier


def test_a_bad_file_or_a_failure_leaves_the_store_untouched(world, saved, monkeypatch):
    world.sync({"Weir.md": "A town."})
    rows, good, bad = every_row(), saved.read_bytes(), saved.with_name("bad.zip")
    middle = len(good) // 2
    for content, message in [
        (b"", "is not a backup"),
        (b"SQLite format 3\0", "is not a backup"),
        (repacked(saved, format="another"), "is not a backup"),
        (good[:middle], "is damaged"),
        (good[:middle] + bytes([good[middle] ^ 0xFF]) + good[middle + 1 :], "is damaged"),
        (repacked(saved, rows={"setting": 2}), "is damaged"),
        (repacked(saved, format_version=2), "newer Lore Engine"),
        (repacked(saved, migrations=["entities.9999_later"]), "newer Lore Engine"),
    ]:
        bad.write_bytes(content)
        with pytest.raises(CommandError, match=message):
            call_command("restore", bad, "--yes")
    with pytest.raises(CommandError, match="add --yes"):
        call_command("restore", saved)
    monkeypatch.setattr(restore, "restamp", disk_full)
    with pytest.raises(CommandError, match=" is full"):
        call_command("restore", saved, "--yes")
    assert every_row() == rows


def disk_full(*arguments):
    raise OSError(28, "No space left on device")


def test_backup_replaces_only_a_backup_and_only_when_it_succeeds(world, saved, monkeypatch):
    with pytest.raises(CommandError, match="only a backup is replaced"):
        call_command("backup", world.folder / "Guild.md")
    good = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(CommandError, match=" is full"):
        call_command("backup", saved)
    assert saved.read_bytes() == good
    assert sorted(file.name for file in saved.parent.iterdir()) == ["b.zip", "vault"]


@pytest.mark.stack
def test_a_write_during_a_backup_neither_waits_nor_gets_into_it(world, tmp_path, monkeypatch):
    rows, copy = every_row(), copying._copy

    def write():
        world.sync({f"{uuid4().hex}.md": "A town."})
        connection.close()

    def copy_after_a_write(*arguments):
        writer = threading.Thread(target=write)
        writer.start()
        writer.join()
        return copy(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(copying, "_copy", copy_after_a_write)
        call_command("backup", tmp_path / "b.zip")
    assert World.objects.get().revision > 2
    call_command("restore", tmp_path / "b.zip", "--yes")
    assert every_row() == rows


@pytest.mark.stack
@pytest.mark.parametrize("command", ["restore", "reset"])
def test_emptying_the_store_does_not_deadlock_with_a_reader(saved, command):
    def empty():
        with closing(connection):
            call_command(command, *([saved] if command == "restore" else []), "--yes")

    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'setting'::regclass"
    rows = every_row()
    with ThreadPoolExecutor(1) as pool, sql.snapshot():
        assert World.objects.count() == 1
        emptying = pool.submit(empty)
        eventually(lambda: sql.rows(waiting))
        assert every_row() == rows
    emptying.result()
    assert World.objects.count() == (command == "restore")


@pytest.mark.slow
def test_a_backup_from_before_later_migrations_still_restores(lore, tmp_path):
    lore.run("ingest", Vault(tmp_path / "vault").write(NOTES).folder, "--world", "w")
    answer = lore.call("entity_context", **ASKED)
    lore.run("migrate", "entities", "0001")
    lore.run("backup", "old.zip")
    with zipfile.ZipFile(tmp_path / "old.zip") as archive:
        migrations = json.loads(archive.read("manifest.json"))["migrations"]
        database = archive.extract("store.sqlite3", tmp_path)
    assert [name for name in migrations if name.startswith("entities.")] == ["entities.0001_initial"]
    with closing(sqlite3.connect(database)) as old:
        assert "stamp" not in [column[1] for column in old.execute("PRAGMA table_info(lore_event)")]
    later = Installation(tmp_path, LORE_HOME=str(tmp_path / "later"))
    assert "no store here" in later.run("backup", "old.zip", check=False).stderr
    later.run("restore", "old.zip", "--yes")
    # So old a store has no table for images.
    assert later.call("entity_context", **ASKED) == answer | {"images": []}


@pytest.mark.stack
def test_from_sqlite_to_postgres_and_back(transactional_db, lore, tmp_path):
    vault = Vault(tmp_path / "vault").write(NOTES)
    lore.run("ingest", vault.folder, "--world", "w")
    lore.run("backup", "sqlite.zip")
    call_command("restore", tmp_path / "sqlite.zip", "--yes")
    assert connection.vendor == "postgresql"
    assert vault.call("entity_context", entity="Aldric") == lore.call("entity_context", **ASKED)

    # New rows need the sequences to have moved on.
    vault.sync({"Weir.md": note("Home of [[Aldric]].", ruler="Aldric")})
    User.objects.create(username="maren").groups.add(Group.objects.create(name="scribes"))
    rows = every_row()
    url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{connection.settings_dict['NAME']}")
    lore.run("backup", "postgres.zip", DATABASE_URL=url.geturl())
    lore.run("restore", "postgres.zip", "--yes")
    assert lore.call("entity_context", **ASKED) == vault.call("entity_context", entity="Aldric")
    lore.run("backup", "sqlite.zip")
    call_command("restore", tmp_path / "sqlite.zip", "--yes")
    assert every_row() == rows
