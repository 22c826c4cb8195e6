"""A large new world holds up no writer of another, and is there whole or not at all."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.apps import apps
from django.db import connection

from bench.generator import generate
from entities.hooks import hooks
from entities.models import Entity, LoreEvent, World
from entities.models.lore import UNFINISHED
from entities.models.world_rows import path_to_world
from entities.worlds import all_worlds
from entities.writing import revise
from entities.writing.unfinished_world import sweep_unfinished_world
from lore_base import sql
from lore_base.errors import Invalid
from lore_base.short_writes import short_writes
from lore_search import model_files
from lore_search.vector_builder import build_for_a_while
from seed.export.vault import check_outside_vaults
from seed.sync import run
from templates_engine.models import TemplateOffer
from tests.support.embedding import model  # noqa: F401
from tests.support.processes import Installation
from tests.support.snapshots import CHECKOUT
from tests.support.worlds import OWNER, Vault, note

pytestmark = pytest.mark.django_db(transaction=True)
needs_signals = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")

NOTES = {"Ada.md": note("A smith of [[Weir]].", type="Person", born=300, died=200), "Weir.md": ""}
# `lore`, for which every vault is large or none is. Another connection writes before each of its
# transactions, and it is killed in the first that has run a statement which starts with the given words.
JOSTLED = """
import os, signal, sqlite3, sys, django
large, fatal, *sys.argv[1:] = sys.argv[1:]
os.environ["DJANGO_SETTINGS_MODULE"] = "loresite.settings"
django.setup()
from django.db import connection
from loresite.cli import main
from seed.sync import run
run._LARGE_BYTES = int(large)
other = sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None, timeout=0)
other.execute("PRAGMA synchronous = OFF")
def jostle(execute, statement, *rest):
    if statement == "BEGIN IMMEDIATE":
        other.execute("UPDATE setting SET name = hex(randomblob(4)) WHERE slug = 'w'")
    result = execute(statement, *rest)
    if fatal and statement.replace('"', "").startswith(fatal):
        os.kill(os.getpid(), signal.SIGKILL)
    return result
connection.execute_wrappers.append(jostle)
main()
"""


def jostled(lore, *arguments, is_large=True, killed_in=""):
    command = [sys.executable, "-c", JOSTLED, 0 if is_large else 10**12, killed_in, *arguments]
    env = lore.env | {"PYTHONHASHSEED": "0"}
    done = subprocess.run(list(map(str, command)), env=env, cwd=CHECKOUT, capture_output=True, text=True)
    assert done.returncode == (-signal.SIGKILL if killed_in else 0), done.stderr


def rows_of(lore):
    """By table, less the columns that differ from run to run."""
    with closing(sqlite3.connect(lore.folder / "home" / "lore.sqlite3")) as store:
        assert not store.execute("PRAGMA foreign_key_check").fetchall()
        found = {}
        for meta in (one._meta for one in apps.get_models() if path_to_world(one) is not None):
            table, fields = meta.db_table, meta.concrete_fields
            kept = [f'"{f.column}"' for f in fields if f.get_internal_type() != "DateTimeField"]
            columns = ", ".join(column for column in kept if column != '"stamp"')
            others = "WHERE slug <> 'w'" if table == "setting" else ""
            found[table] = store.execute(f"SELECT {columns} FROM {table} {others} ORDER BY 1, 2").fetchall()
        return found


def beside_a_world(store, tmp_path):
    store.run("ingest", Vault(tmp_path / "first").write({"Hall.md": ""}).folder, "--world", "w")
    return store


@pytest.mark.slow
@pytest.mark.every_store
@needs_signals
def test_writers_readers_and_a_backup_go_on_while_it_is_written(store, tmp_path):
    beside_a_world(store, tmp_path)
    big, backup = generate(tmp_path / "big", 400).folder, tmp_path / "backup.zip"
    with store.serving() as server, ThreadPoolExecutor(16) as pool:

        def write(number):
            return server.call("update_entity", world_id="w", entity="Hall", properties={f"k{number}": "set"})

        def listed():
            return [world["id"] for world in json.loads(server.send("GET", "/api/v1/worlds")[2])["results"]]

        ingest = store.start("ingest", big, "--world", "big", "--finish", interrupt=("SIGSTOP", "first"))
        try:
            assert os.WIFSTOPPED(os.waitpid(ingest.pid, os.WUNTRACED)[1])
            results = list(pool.map(write, range(16)))
            assert listed() == ["w"]
            for world_id in ("big", UNFINISHED):
                assert "No world is called" in server.call("describe_world", world_id=world_id)["error"]
            assert "Worlds: w." in store.run("backup", backup).stdout
        finally:
            ingest.send_signal(signal.SIGCONT)
        while ingest.poll() is None:
            results += pool.map(write, range(len(results), len(results) + 16))
        assert ingest.returncode == 0
        assert sorted(result["revision"] for result in results) == list(range(2, len(results) + 2))
        assert server.call("describe_world", world_id="big")["counts"]["entities"] == 400

    (tmp_path / "restored").mkdir()
    restored = Installation(tmp_path / "restored").migrated()
    assert "Worlds: w." in restored.run("restore", backup, "--yes").stdout
    assert restored.call("describe_world")["revision"] == 17
    assert [len(rows_of(restored)[table]) for table in ("setting", "entity", "root")] == [0, 1, 1]


@pytest.mark.slow
def test_it_is_stored_as_one_transaction_would_store_it(lore, tmp_path):
    beside_a_world(lore, tmp_path)
    plain = Installation(tmp_path / "plain")
    shutil.copytree(lore.folder / "home", plain.folder / "home")
    for store in (lore, plain):
        vault = CHECKOUT / "seed/demo/default"
        jostled(store, "ingest", vault, "--world", "big", "--finish", is_large=store is lore)
    stored = rows_of(lore)
    assert stored == rows_of(plain)
    assert all(stored[table] for table in ("setting", "template_version", "search_entry", "violation"))


@pytest.mark.slow
@needs_signals
def test_one_that_is_killed_is_not_there_and_a_rerun_finishes(lore, tmp_path):
    before, big = rows_of(beside_a_world(lore, tmp_path)), Vault(tmp_path / "big").write(NOTES).folder
    # The second dies as it clears what the first left, and the third as the world gets its id.
    for statement in ("INSERT INTO lore_event", "DELETE FROM entity", "UPDATE setting SET slug"):
        jostled(lore, "ingest", big, killed_in=statement)
        assert [row[1] for row in rows_of(lore)["setting"]] == [UNFINISHED]
        assert lore.call("describe_world")["world_id"] == "w"
    jostled(lore, "ingest", big, "--dry-run")
    assert rows_of(lore) == before
    jostled(lore, "ingest", big)
    described = lore.call("describe_world", world_id="big")
    assert (described["revision"], described["counts"]["entities"]) == (1, 2)


@pytest.fixture
def big(tmp_path, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL locks only the world that is written")
    Vault(tmp_path / "first").sync({"Hall.md": ""})
    monkeypatch.setattr(run, "_LARGE_BYTES", 0)
    return Vault(tmp_path / "big", "big").write(NOTES)


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something once, when the next revision's rows are written."""

    def arrange(action):
        waiting, written = [action], hooks().revision_written
        monkeypatch.setattr(
            hooks(), "revision_written", lambda revision: (written(revision), waiting and waiting.pop()())
        )

    return arrange


def stored_ids():
    return [slug for (slug,) in sql.rows("SELECT slug FROM setting ORDER BY slug")]


def test_one_that_fails_leaves_nothing(big, meanwhile):
    def refuse():
        assert stored_ids() == [UNFINISHED, "w"]
        raise Invalid("No.")

    meanwhile(refuse)
    with pytest.raises(Invalid):
        big.sync()
    assert stored_ids() == ["w"] and Entity.objects.count() == 1


def test_a_dry_run_tells_what_the_real_one_does(big):
    tried = big.sync(dry_run=True).outcome
    assert stored_ids() == ["w"]
    made = big.sync().outcome
    assert (tried.totals, tried.violations, tried.changes) == (made.totals, made.violations, made.changes)


def test_the_schedule_sweeps_only_what_nobody_is_writing(big, meanwhile):
    meanwhile(sweep_unfinished_world)
    assert big.sync().facts("Ada")
    World.objects.filter(slug="big").update(slug=UNFINISHED)
    assert [world.id for world in all_worlds()] == ["w"]
    sweep_unfinished_world()
    assert stored_ids() == ["w"] and Entity.objects.count() == 1


def test_any_sync_sweeps_what_was_left(big, tmp_path):
    big.sync()
    World.objects.filter(slug="big").update(slug=UNFINISHED)
    check_outside_vaults(big.folder / "export")
    Vault(tmp_path / "first").sync({"Hall.md": "A hall."})
    assert stored_ids() == ["w"]


def test_its_vectors_are_built_once_it_is_whole(big, meanwhile, model, monkeypatch):  # noqa: F811
    monkeypatch.setattr(model_files, "fetch_files", model_files.local_files)
    meanwhile(lambda: (build_for_a_while(), model.embedded.append("whole")))
    big.sync()
    build_for_a_while()
    assert model.embedded == ["whole", "A smith of Weir."]


def test_a_short_write_may_follow_a_half_read_query_and_anothers_write(big, monkeypatch):
    big.sync()
    monkeypatch.setattr(sql, "_ROWS_A_STATEMENT", 1)
    with short_writes(), ThreadPoolExecutor() as other:
        rows = sql.stream("SELECT id FROM attribute", sql.Where())
        next(rows)
        other.submit(lambda: (World.objects.update(name="Theirs"), connection.close())).result()
        assert World.objects.update(name="Ours") == 2


def test_a_world_made_meanwhile_under_its_id_is_added_to(big, meanwhile):
    def create():
        with revise("big", caller=OWNER, action="create_world", create=True):
            pass

    meanwhile(create)
    assert big.sync().facts("Ada") and stored_ids() == ["big", "w"]
    assert [one.action for one in LoreEvent.objects.filter(world__slug="big").order_by("revision")] == [
        "create_world",
        "ingest",
    ]


def test_a_template_saved_meanwhile_for_every_world_is_in_force(big, meanwhile, tmp_path):
    from templates_engine.folder import apply_changes, changes_in

    folder = shutil.copytree(CHECKOUT / "seed/demo/default/templates", tmp_path / "templates")
    meanwhile(lambda: apply_changes(folder, changes_in(folder)))
    big.sync()
    shapes = [world.ontology.shapes.keys() for world in all_worlds()]
    assert TemplateOffer.objects.filter(world=None) and shapes[0] and shapes[0] == shapes[1]
