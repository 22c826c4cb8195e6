"""A store or a backup made by any release opens whole, and can be worked in."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client

from tests.compatibility.breaks import answer_breaks
from tests.compatibility.fenland import HANDLERS, WORLD, Api, lasting, write_vault
from tests.compatibility.releases import ANSWERS, BACKUP, DUMP, RELEASES, VAULT_PLACE, read_json, read_text

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def check_printed(record, run):
    for command, printed in record["printed"]:
        assert list(answer_breaks(printed, json.loads(run(*command)))) == []


def check_answers(record, api):
    assert [
        f"{who or 'owner'}, {path} {body}: {found}"
        for who, path, body, answer in record["answers"]
        for found in answer_breaks(answer, lasting(*api.ask(path, body, record["tokens"].get(who))))
    ] == []


def check_search(record, api):
    def finds(word, token=None):
        return "People/Ada Vyr.md" in json.dumps(api.call("search_lore", token, query=word))

    player = record["tokens"]["player"]
    assert finds("tallies", player)
    assert finds("amethysts")
    assert not finds("amethysts", player)


def check_sync(record, api, run, vault):
    """The vault has moved, and every file has a new time, so that each is looked at again."""
    said = (f"{WORLD}/facts?limit=1000", f"{WORLD}/entities", f"{WORLD}/clashes", f"{WORLD}/violations")
    before = [api.do(path) for path in said]
    write_vault(vault, record["vault"])
    report = json.loads(run("ingest", vault, "--world", "fenland", "--json"))
    assert [problem for problem in report["problems"] if problem["severity"] == "error"] == []
    assert [api.do(path) for path in said] == before

    write_vault(vault, {"Eel Guild.md": record["vault"]["Eel Guild.md"].replace("200 RA", "210 RA")})
    run("ingest", vault, "--world", "fenland")
    (life,) = api.do(f"{WORLD}/facts?subject=eel-guild&relation=EXISTS")["results"]
    assert life["valid_from"] == "reed_age.year_210"


def check_history(api):
    """Revisions that the release wrote can be undone, and its proposal approved."""

    def ruled():
        asked = {"subject": "Ada Vyr", "relation": "RULES", "object": "Weir", "at_time": "43 SA"}
        return api.call("was_true_at", **asked)["verdict"]

    def has_a_bell():
        return "anchors" in api.do(f"{WORLD}/sources/Weir.md")["text"]

    assert (ruled(), has_a_bell()) == ("no", True)
    (retcon,) = api.do(f"{WORLD}/changes?action=retcon")["results"]
    api.call("undo_change", revision=retcon["revision"])
    api.call("undo_change", revision=2)
    assert (ruled(), has_a_bell()) == ("yes", False)

    (proposal,) = api.do(f"{WORLD}/proposals")["results"]
    api.do(f"{WORLD}/proposals/{proposal['id']}/approve", {})
    assert api.do(f"{WORLD}/entities/Stilt%20Town")["name"] == "Weir"


def check_world(record, api, run, vault):
    check_answers(record, api)
    check_search(record, api)
    check_sync(record, api, run, vault)
    check_history(api)


@each_release
@pytest.mark.slow
def test_its_store_is_upgraded_in_place(release, new_lore, tmp_path):
    record = read_json(release / ANSWERS)
    (tmp_path / "home").mkdir()
    with closing(sqlite3.connect(tmp_path / "home" / "lore.sqlite3")) as store:
        store.executescript(read_text(release / DUMP))

    def run(*arguments):
        return new_lore.run(*arguments).stdout

    check_printed(record, run)
    # A server would call on them, at ports that may now be another program's.
    for handler in json.loads(run(*HANDLERS)):
        run("handler", "remove", handler["name"])
    # Or the server would read the prose at some moment among the questions.
    run("ingest", "--finish")
    with new_lore.serving(LORE_MAX_REQUESTS_PER_SECOND="10000") as server:
        check_world(record, Api.of(server), run, tmp_path / "fenland")


@pytest.mark.slow
@pytest.mark.every_store
@each_release
@pytest.mark.django_db(transaction=True)
def test_its_backup_is_restored(release, settings, tmp_path, capsys):
    settings.LORE_ANONYMOUS_ROLE, settings.LORE_MAX_REQUESTS_PER_SECOND = "owner", 10_000
    record = read_json(release / ANSWERS)

    def run(*arguments):
        capsys.readouterr()
        call_command(*arguments)
        return capsys.readouterr().out

    def send(method, path, body, headers):
        data = "" if body is None else json.dumps(body)
        reply = Client().generic(
            method, path, data, "application/json", headers={"Host": "127.0.0.1", **headers}
        )
        return reply.status_code, reply.text

    run("restore", release / BACKUP, "--yes")
    with zipfile.ZipFile(release / BACKUP) as backup:
        saved = json.loads(backup.read("manifest.json"))["rows"]
    with connection.cursor() as cursor:
        for table, count in saved.items():
            cursor.execute(f"SELECT COUNT(*) FROM {connection.ops.quote_name(table)}")
            assert cursor.fetchone()[0] >= count, table
    check_printed(record, run)
    check_world(record, Api(send), run, tmp_path / "fenland")


@each_release
def test_its_record_is_small_and_names_no_real_folder(release):
    assert sum(file.stat().st_size for file in release.iterdir()) < 200_000
    with closing(sqlite3.connect(":memory:")) as store:
        store.executescript(read_text(release / DUMP))
        places = {location for (location,) in store.execute("SELECT location FROM root")}
    assert places - {"added:(edits)"} == {VAULT_PLACE, "upload:crew.csv"}
