"""An ingest on the embedded store that is killed while it writes."""

import json

import pytest

from bench.generator import generate
from tests.support.processes import eventually
from tests.support.worlds import Vault


@pytest.mark.slow
def test_a_killed_ingest_leaves_the_old_world_and_a_rerun_finishes(lore, tmp_path):
    vault = Vault(tmp_path / "vault").write({"Hall.md": ""})
    lore.run("ingest", vault.folder)
    generate(vault.folder, 4000)
    journal = lore.folder / "home" / "lore.sqlite3-wal"
    ingest = lore.start("ingest", vault.folder)
    # Rows that outgrow the page cache reach the journal well before their commit.
    eventually(lambda: ingest.poll() is not None or (journal.exists() and journal.stat().st_size > 0), 300)
    ingest.kill()
    assert ingest.wait() != 0
    described = lore.call("describe_world")
    assert (described["revision"], described["counts"]["entities"]) in [(1, 1), (2, 4001)]
    report = json.loads(lore.run("ingest", vault.folder, "--json").stdout)
    assert (report["revision"], report["entities"]) == (2, 4001)
