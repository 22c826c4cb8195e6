"""Real processes that are killed while they reveal, record, store an image, read prose or save."""

import json
import os
import signal
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest

from seed.inference.runs import MOST_IN_A_BATCH
from tests.support.campaigns import MAP, REVEAL, SESSION, begin_campaign, told
from tests.support.images import opened, picture
from tests.support.processes import Installation, eventually
from tests.support.saves import bytes_in
from tests.support.worlds import Vault, note

pytestmark = [
    pytest.mark.slow,
    pytest.mark.every_store,
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals"),
]


def kill(store, moment, *command):
    assert store.start(*command, interrupt=("SIGKILL", moment)).wait(300) == -signal.SIGKILL


def image_of(server, entity):
    (image,) = server.call("entity_context", entity=entity)["images"]
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        server.url + image["url"]
    ) as reply:
        return opened(reply.read()).convert("RGB").getpixel((0, 0))


def test_each_step_of_a_campaign_is_made_whole_or_not_at_all_and_once(store, tmp_path):
    vault = begin_campaign(store, tmp_path / "vault")
    vault.write({"Odo.md": note("Odo keeps the toll. ![[odo.png]]", type="npc"), "odo.png": picture("red")})
    steps = (
        ["ingest", vault.folder],
        ["call", "reveal", json.dumps(REVEAL)],
        ["call", "record_session", json.dumps(SESSION)],
    )
    with store.serving() as server:
        for command in steps:
            before = told(server)
            kill(store, "written", *command)
            assert told(server) == before
            kill(store, "committed", *command)
            after, revision = told(server), server.call("describe_world")["revision"]
            assert after != before
            store.run(*command)
            assert (told(server), server.call("describe_world")["revision"]) == (after, revision)
        assert image_of(server, "Odo") == (255, 0, 0)
        assert ("Cave" in after["Ila"], "Cave" in after["Brun"]) == (True, False)

        notes = bytes_in(vault.folder)
        kill(store, "written", "save", "--yes")
        assert (told(server), bytes_in(vault.folder)) == (after, notes)
        kill(store, "committed", "save", "--yes")
        assert told(server) == after
        assert b"Ila" in (vault.folder / "Cave.md").read_bytes()
        notes = bytes_in(vault.folder)
        store.run("save", "--yes")
        store.run("ingest", vault.folder)
        assert (told(server), bytes_in(vault.folder)) == (after, notes)


def test_sixteen_reveals_and_a_save_at_once_lose_nothing(store, tmp_path):
    names = [f"Scout {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    Vault(tmp_path / "vault").write({f"{name}.md": note(type="pc") for name in names})
    vault = begin_campaign(store, tmp_path / "vault")
    with store.serving() as one, store.serving() as two, ThreadPoolExecutor(16) as pool:

        def reveal(number):
            return (one, two)[number % 2].call("reveal", what="Cave", to=[names[number]])

        one.call("reveal", **REVEAL)
        save = store.start("save", "--yes", interrupt=("SIGSTOP", "written"))
        try:
            assert os.WIFSTOPPED(os.waitpid(save.pid, os.WUNTRACED)[1])
            reveals = pool.map(reveal, range(16))
        finally:
            # It stops at each of its revisions.
            eventually(lambda: save.send_signal(signal.SIGCONT) or save.poll() is not None, 120)
        assert all(result["changed"] for result in reveals)
        # A reveal that comes between its diff and its writing makes it stop, as it should.
        assert save.returncode == 0 or "changed since you looked" in (store.folder / "save.log").read_text()
    store.run("save", "--yes")
    saved = (vault.folder / "Cave.md").read_text(encoding="utf-8")
    assert [name for name in ("Ila", "Brun", *names) if name not in saved] == ["Brun"]


def test_prose_whose_reader_is_killed_is_read_by_the_next(store, tmp_path):
    # Two batches, so that one is committed while the other waits.
    padding = "\n\nThe rain fell on the marsh all night." * (MOST_IN_A_BATCH // 60)
    people = {
        f"{name}.md": note(f"{name} was born in [[Reedby]].{padding}", type="person")
        for name in ("Ada", "Cy")
    }
    vault = Vault(tmp_path / "vault").write({"Reedby.md": note(type="town"), **people})

    def births():
        facts = store.call("entity_context", entity="Reedby")["facts"]
        return sorted(fact["subject"] for fact in facts if fact["relation"] == "BORN_IN")

    kill(store, "committed", "ingest", vault.folder, "--world", "w", "--finish")
    kill(store, "written", "ingest", "--finish")
    assert births() == []
    kill(store, "committed", "ingest", "--finish")
    assert len(births()) == 1
    store.run("ingest", "--finish")
    assert births() == ["Ada", "Cy"]


def test_a_campaign_comes_back_whole_from_a_backup_into_either_store(store, tmp_path):
    (tmp_path / "laptop").mkdir()
    laptop = Installation(tmp_path / "laptop").migrated()
    vault = begin_campaign(laptop, tmp_path / "vault")
    notes = bytes_in(vault.folder)
    with laptop.serving() as server:
        server.call("reveal", **REVEAL)
        laptop.run("save", "--yes")
        server.call("record_session", **SESSION)
        expected = told(server)
    laptop.run("backup", tmp_path / "b.zip")

    store.run("ingest", Vault(tmp_path / "other").write({"Hall.md": ""}).folder, "--world", "other")
    store.run("restore", tmp_path / "b.zip", "--yes")
    with store.serving() as server:
        assert told(server) == expected
        assert image_of(server, "Cave") == opened(MAP).getpixel((0, 0))
        assert server.call("record_session", **SESSION)["replayed"]
        store.run("save", "--undo", "--yes")
        assert (told(server), bytes_in(vault.folder)) == (expected, notes)
