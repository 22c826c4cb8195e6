"""What lies on the disk: the store, its backups and their working copies."""

import os
import signal
import sqlite3
import stat
import zipfile
from contextlib import closing

import pytest
from django.core.management import call_command

from bench.generator import generate
from lore_tools.handlers.refresh import refresh
from lore_tools.handlers.registration import edit_handler, find_handler, register_handler
from lore_tools.models import RegisteredHandler
from loresite.apps import make_private
from tests.support.handlers import StandIn

SECRET = "open-sesame-4471"


@pytest.fixture
def stand_in():
    with StandIn() as server:
        yield server


@pytest.mark.slow
def test_a_handlers_secret_is_in_neither_the_store_nor_a_backup(
    transactional_db, stand_in, tmp_path, settings, capsys
):
    register_handler("maps", stand_in.url, secret=SECRET)
    call_command("backup", tmp_path / "b.zip")
    with zipfile.ZipFile(tmp_path / "b.zip") as backup:
        assert not any(SECRET.encode() in backup.read(name) for name in backup.namelist())
    assert SECRET not in RegisteredHandler.objects.get().secret

    key, settings.SECRET_KEY = settings.SECRET_KEY, "another machine's"
    call_command("restore", tmp_path / "b.zip", "--yes")
    assert "maps has a secret that was encrypted with another key" in capsys.readouterr().err
    settings.SECRET_KEY = key
    assert find_handler("maps").secret == SECRET


def test_without_its_key_a_handler_says_so_sends_nothing_and_loses_nothing(db, stand_in, settings):
    register_handler("maps", stand_in.url, secret=SECRET)
    key, settings.SECRET_KEY = settings.SECRET_KEY, "another machine's"
    (status,) = refresh([edit_handler("maps", timeout=5)])
    assert "secret-key" in status.error and "--ask-secret" in status.error
    assert stand_in.headers_seen == []
    settings.SECRET_KEY = key
    assert find_handler("maps").secret == SECRET

    settings.SECRET_KEY = "a new one"
    assert refresh([edit_handler("maps", secret="given-again")])[0].error == ""


@pytest.mark.slow
def test_an_upgrade_encrypts_the_secrets_that_were_stored(lore, stand_in):
    home = lore.folder / "home"
    lore.run("migrate", "mcp_api", "0002")
    with closing(sqlite3.connect(home / "lore.sqlite3")) as store, store:
        columns = "name, url, secret, role, world, timeout, max_reply_kb, stamp"
        store.execute(
            f"INSERT INTO handler ({columns}) VALUES ('maps', ?, ?, 'editor', '', 30, 1024, '')",
            [stand_in.url, SECRET],
        )
    lore.run("handler", "refresh")
    assert f"Bearer {SECRET}" in str([dict(headers) for headers in stand_in.headers_seen])
    assert not any(SECRET.encode() in file.read_bytes() for file in home.glob("lore.sqlite3*"))
    assert os.name == "nt" or stat.S_IMODE((home / "backups").stat().st_mode) == 0o700


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
@pytest.mark.parametrize("is_new", [True, False])
def test_the_store_is_private_even_in_a_folder_that_is_not(tmp_path, is_new):
    if not is_new:
        (tmp_path / "lore.sqlite3").touch()
        (tmp_path / "lore.sqlite3").chmod(0o644)
    make_private(tmp_path / "lore.sqlite3")
    with closing(sqlite3.connect(tmp_path / "lore.sqlite3")) as store:
        store.executescript("PRAGMA journal_mode=WAL; CREATE TABLE lore (word)")
        assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()] == [0o600] * 3


def caught(lore, pattern, *command):
    """The command, once it has made a file that matches."""
    process = lore.start(*command)
    while process.poll() is None and not any(lore.folder.glob(pattern)):
        pass
    return process


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        (".lore-backup-*/*", ["backup", "b.zip"]),
        ("home/restore-*/*", ["restore", "b.zip", "--yes"]),
        (".lore-export-*/*/*", ["export", "out"]),
    ],
)
def test_any_later_command_clears_the_working_copy_of_one_that_was_killed(lore, pattern, command):
    lore.run("ingest", generate(lore.folder / "vault", 200).folder, "--finish")
    lore.run("backup", "b.zip")
    with caught(lore, pattern, *command) as process:
        process.kill()
    assert any(lore.folder.glob(pattern))
    lore.run("token", "list")
    assert not any(lore.folder.glob(pattern.split("*")[0] + "*"))


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_a_working_copy_is_left_while_in_use_and_is_not_forgotten_on_an_unplugged_drive(lore):
    drive, pattern = lore.folder / "drive", "drive/.lore-backup-*/*"
    drive.mkdir()
    with caught(lore, pattern, "backup", "drive/b.zip") as process:
        try:
            process.send_signal(signal.SIGSTOP)
            lore.run("token", "list")
            assert any(lore.folder.glob(pattern))
        finally:
            process.kill()
    drive.rename(lore.folder / "unplugged")
    lore.run("token", "list")
    (lore.folder / "unplugged").rename(drive)
    lore.run("token", "list")
    assert not any(drive.iterdir())
