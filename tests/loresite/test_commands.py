import json
import os
import signal
import socket
import sqlite3
from contextlib import closing

import pytest

from tests.support.processes import eventually
from tests.support.worlds import Vault, note


def test_ingest_call_and_reset(lore, tmp_path):
    vault = Vault(tmp_path / "My Notes").write({"People/Zoë.md": note(born="some day", faction="Guild")})
    report = json.loads(lore.run("ingest", vault.folder, "--json").stdout)
    totals = [report[key] for key in ("world_id", "revision", "files", "entities", "facts")]
    assert totals == ["my-notes", 1, 1, 2, 2]
    assert "People/Zoë.md:2: 'some day'" in lore.run("ingest", vault.folder, PYTHONIOENCODING="ascii").stdout
    assert lore.call("entity_context", entity="zoë")["world_id"] == "my-notes"

    failed = lore.run("call", "entity_context", '{"entity": "Zoe Q"}', check=False)
    assert (failed.returncode, failed.stdout, "Zoë" in failed.stderr) == (1, "", True)
    assert "--yes" in lore.run("reset", check=False).stderr
    lore.run("reset", "--yes")
    assert lore.call("list_worlds") == {"worlds": []}


def test_mistakes_end_in_one_line(lore):
    assert "no folder or file" in lore.run("ingest", "nowhere", check=False).stderr
    assert "not JSON" in lore.run("call", "lookup", "{query}", check=False).stderr
    assert "LORE_HTTP_PORT" in lore.run("serve", check=False, LORE_HTTP_PORT="eighty").stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in lore.run("serve", "--port", taken.getsockname()[1], check=False).stderr


def test_an_older_store_is_backed_up_and_migrated_and_a_newer_one_refused(new_lore):
    home = new_lore.folder / "home"
    new_lore.run("migrate", "entities", "0001")
    assert new_lore.call("list_worlds") == {"worlds": []}
    assert len(list(home.glob("backups/*.sqlite3"))) == 1
    with closing(sqlite3.connect(home / "lore.sqlite3")) as store, store:
        store.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('entities', '9999_x', '2000-01-01')"
        )
    assert "newer Lore Engine" in new_lore.run("call", "list_worlds", check=False).stderr


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_ends_a_watch(lore, tmp_path):
    vault = Vault(tmp_path / "notes").write({"Ada.md": "A note."})
    log = lore.folder / "ingest.log"
    # A shell's background job ignores the signal, and its children would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    watch = lore.start("ingest", vault.folder, "--watch")
    signal.signal(signal.SIGINT, before)
    try:
        eventually(lambda: b"revision 1" in log.read_bytes())
        vault.write({"Bo.md": "Another."})
        eventually(lambda: b"revision 2" in log.read_bytes())
        watch.send_signal(signal.SIGINT)
        assert watch.wait(60) == 130
    finally:
        watch.kill()
