"""Real processes: many writers at once, and a server that is killed."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count

import pytest

from bench.generator import generate
from tests.support.processes import eventually
from tests.support.worlds import Vault

pytestmark = [pytest.mark.slow, pytest.mark.every_store, pytest.mark.django_db(transaction=True)]


def test_sixteen_writers_and_an_ingest_lose_nothing(store, tmp_path):
    store.run("ingest", Vault(tmp_path / "first").write({"Hall.md": ""}).folder, "--world", "w")
    big = generate(tmp_path / "big", 600).folder
    with store.serving() as one, store.serving() as two:
        ingest = store.start("ingest", big, "--world", "w")

        def write(writer):
            keys = [f"k{writer}x{turn}" for turn in range(5)]
            return [
                (one, two)[writer % 2].call("update_entity", entity="Hall", properties={k: "set"})
                for k in keys
            ]

        with ThreadPoolExecutor(16) as pool:
            results = [result for batch in pool.map(write, range(16)) for result in batch]
        assert ingest.wait(120) == 0
        assert len({result["revision"] for result in results}) == 80
        assert len(one.call("entity_context", entity="Hall")["properties"]) == 80
        described = two.call("describe_world")
    assert (described["revision"], described["counts"]["entities"]) == (82, 601)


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
