"""The embedded store, when the system refuses to let its files grow."""

import json
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.support.worlds import Vault

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")]

PROSE = "\n\n".join(" ".join(f"w{line}x{word}" for word in range(50)) for line in range(1000))


def limit_files(process, size=None):
    import resource

    most = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size or most, most))


def test_a_refused_write_is_explained_and_harms_nothing(lore, tmp_path):
    vault = Vault(tmp_path / "vault").write({"Hall.md": ""})
    lore.run("ingest", vault.folder, "--world", "w")
    ingest = lore.start("ingest", vault.write({"Saga.md": PROSE}).folder)
    limit_files(ingest, 200_000)
    assert ingest.wait(120) == 1
    refusals = [(tmp_path / "ingest.log").read_text()]

    with lore.serving() as server:
        limit_files(server.process, 200_000)
        refusals.append(server.call("add_lore_source", title="Lay", text=PROSE)["error"])
        status, _, reply = server.send("POST", "/ingest/structured?name=Lay.md", PROSE.encode())
        assert status == 503
        refusals.append(json.loads(reply)["detail"])
        described = server.call("describe_world")
        assert (described["revision"], described["counts"]["entities"]) == (1, 1)

        limit_files(server.process)
        assert server.call("add_lore_source", title="Lay", text=PROSE)["revision"] == 2
    for refusal in refusals:
        assert refusal.startswith("The store's disk") and "free space" in refusal, refusal
    with closing(sqlite3.connect(tmp_path / "home" / "lore.sqlite3")) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
