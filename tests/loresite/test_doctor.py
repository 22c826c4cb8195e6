import json
import shutil

from entities.jobs import run_waiting_jobs, submit
from loresite.diagnosis import diagnose
from tests.support.processes import free_port
from tests.support.worlds import OWNER, Vault, note


def findings():
    return {part: (level, message) for part, level, message in diagnose()}


def test_a_sound_installation_has_no_complaints(vault):
    vault.sync({"Ada.md": note(type="person")})
    assert {level for level, _ in findings().values()} == {"ok"}
    assert findings()["worlds"] == ("ok", "w (revision 1).")


def test_failed_jobs_and_a_silent_redis_are_pointed_out(db, settings):
    submit("ingest", caller=OWNER, arguments={"path": "nowhere", "config": None})
    run_waiting_jobs()
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    found = findings()
    assert found["jobs"] == ("warning", "0 unfinished, and 1 failed in the last day. See `lore jobs`.")
    assert found["queue"][0] == "error" and "REDIS_URL" in found["queue"][1]


def test_a_moved_vault_is_a_warning_and_a_damaged_store_an_error(lore, tmp_path):
    vault = Vault(tmp_path / "notes").write({"Ada.md": note(type="person")})
    lore.run("ingest", vault.folder)
    shutil.rmtree(vault.folder)
    assert f"warning  worlds   Not found any more: {vault.folder}" in lore.run("doctor").stdout

    (lore.folder / "home" / "lore.sqlite3").write_bytes(b"not a database" * 1000)
    done = lore.run("doctor", "--json", check=False)
    assert done.returncode == 1
    assert [found["part"] for found in json.loads(done.stdout) if found["level"] == "error"] == ["store"]
