"""Real processes: many writers at once, and writers that are killed."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from http.client import HTTPException
from itertools import count

import pytest
from django.db import connection

from bench.generator import generate
from tests.support.processes import eventually
from tests.support.worlds import Vault

pytestmark = [pytest.mark.slow, pytest.mark.every_store, pytest.mark.django_db(transaction=True)]
needs_signals = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")

HALL = "/api/v1/worlds/w/entities/hall"


@needs_signals
def test_sixteen_writers_and_an_ingest_lose_nothing_and_hold_up_no_reader(store, tmp_path):
    store.run("ingest", Vault(tmp_path / "first").write({"Hall.md": ""}).folder, "--world", "w")
    big = generate(tmp_path / "big", 600).folder
    # Fewer than the writers that each server is given.
    store.env["LORE_DATABASE_CONNECTIONS"] = "4"
    with store.serving() as one, store.serving() as two, ThreadPoolExecutor(16) as pool:

        def update(writer, key):
            server, change = (one, two)[writer % 2], {"properties": {key: "set"}}
            if writer < 8:
                return server.call("update_entity", entity="Hall", **change)
            return json.loads(server.send("PATCH", HALL, change)[2])

        def write(writer):
            return [update(writer, f"k{writer}x{turn}") for turn in range(5)]

        def revisions_read():
            assert [server.send("GET", HALL)[0] for server in (one, two)] == [200, 200]
            return {server.call("describe_world")["revision"] for server in (one, two)}

        ingest = store.start("ingest", big, "--world", "w", interrupt=("SIGSTOP", "written"))
        try:
            assert os.WIFSTOPPED(os.waitpid(ingest.pid, os.WUNTRACED)[1])
            writers = [pool.submit(write, writer) for writer in range(16)]
            for _ in range(10):
                assert not wait(writers, 0.1).done
                assert revisions_read() == {1}
        finally:
            ingest.send_signal(signal.SIGCONT)
        while wait(writers, 0.1).not_done:
            revisions_read()
        assert ingest.wait(120) == 0
        results = [result for writer in writers for result in writer.result()]
        assert sorted(result["revision"] for result in results) == list(range(3, 83))
        assert len(one.call("entity_context", entity="Hall")["properties"]) == 80
        described = two.call("describe_world")
    assert (described["revision"], described["counts"]["entities"]) == (82, 601)


@needs_signals
def test_calls_that_wait_for_an_ingest_hold_up_none_that_need_not(store, tmp_path):
    vault = Vault(tmp_path / "vault").write({"Hall.md": ""})
    for world in ("w", "other"):
        store.run("ingest", vault.folder, "--world", world)
    vault.write({"Gate.md": ""})
    with store.serving() as server, ThreadPoolExecutor(24) as pool:
        ingest = store.start("ingest", vault.folder, "--world", "w", interrupt=("SIGSTOP", "written"))
        try:
            assert os.WIFSTOPPED(os.waitpid(ingest.pid, os.WUNTRACED)[1])
            writes = [
                pool.submit(server.call, "add_entity", world_id="w", name=f"N{n}", type="Person")
                for n in range(12)
            ]
            contexts = [pool.submit(server.call, "set_context", world_id="w") for _ in range(12)]
            assert not wait(writes, 2).done
            assert server.call("describe_world", world_id="w")["revision"] == 1
            if connection.vendor == "postgresql":
                assert server.call("add_entity", world_id="other", name="Ada", type="Person")["revision"] == 2
        finally:
            ingest.send_signal(signal.SIGCONT)
        assert ingest.wait(120) == 0
        assert not [call.result() for call in writes + contexts if "error" in call.result()]


@needs_signals
def test_a_write_killed_before_or_after_its_commit_is_made_once_by_its_retry(store, tmp_path):
    store.run("ingest", Vault(tmp_path / "first").write({"Hall.md": ""}).folder, "--world", "w")
    write = {"name": "Orm", "type": "Person", "idempotency_key": "once"}
    for moment, revision in (("written", 1), ("committed", 2)):
        killed = store.start("call", "add_entity", json.dumps(write), interrupt=("SIGKILL", moment))
        assert killed.wait(120) == -signal.SIGKILL
        described = store.call("describe_world")
        assert (described["revision"], described["counts"]["entities"]) == (revision, revision)
    retried = store.call("add_entity", **write)
    assert (retried["replayed"], retried["revision"]) == (True, 2)


def test_acknowledged_writes_outlive_a_killed_server(store, tmp_path):
    store.run("ingest", Vault(tmp_path / "first").write({"Hall.md": ""}).folder, "--world", "w")
    acknowledged = []
    with store.serving() as server, ThreadPoolExecutor(4) as pool:

        def write(writer):
            with suppress(OSError, HTTPException):
                for turn in count():
                    written = server.call(
                        "add_entity", name=f"P{writer} {turn}", type="Person", tags=["whole"]
                    )
                    acknowledged.append(written["entity"]["id"])

        writers = [pool.submit(write, writer) for writer in range(4)]
        try:
            eventually(lambda: len(acknowledged) >= 20)
        finally:
            server.process.kill()
        for writer in writers:
            writer.result()
    people, tagged = (
        store.call("list_entities", limit=1000, **only) for only in ({"type": "Person"}, {"tag": "whole"})
    )
    assert people == tagged
    assert set(acknowledged) <= {entity["id"] for entity in people["entities"]}
