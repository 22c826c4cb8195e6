"""A disk that is really full, and files that the system refuses to let grow."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.campaigns import REVEAL, SESSION, begin_campaign, told
from tests.support.images import picture
from tests.support.processes import LORE, Installation
from tests.support.saves import bytes_in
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
        for path in ("/ingest/structured?name=Lay.md", "/admin/login/"):
            status, _, reply = server.send("POST", path, PROSE.encode() * 30)
            assert (status, "its temporary folder" in reply) == (503, True)
        described = server.call("describe_world")
        assert (described["revision"], described["counts"]["entities"]) == (1, 1)

        limit_files(server.process)
        assert server.call("add_lore_source", title="Lay", text=PROSE)["revision"] == 2
    for refusal in refusals:
        assert refusal.startswith("The store's disk") and "free space" in refusal, refusal
    with closing(sqlite3.connect(tmp_path / "home" / "lore.sqlite3")) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


class SmallDisk:
    """Mounted for the commands of `lore` alone, so it needs no privilege and ends with its holder."""

    def __init__(self, folder, holder):
        self.folder = folder
        # The same folder, from outside.
        self.seen = Path(f"/proc/{holder}/root{folder}")
        self._enter = ["nsenter", f"--target={holder}", "--user", "--mount", "--preserve-credentials"]

    def lore(self, folder, **env):
        installation = Installation(folder, **env)
        installation.command = [*self._enter, f"--wd={folder}", *LORE]
        return installation

    @contextmanager
    def full(self):
        with suppress(OSError), (self.seen / "filler").open("wb", buffering=0) as filler:
            while filler.write(bytes(2**16)):
                pass
        yield
        (self.seen / "filler").unlink()


@pytest.fixture
def disk(tmp_path):
    (tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=32m disk "$0" && echo mounted && read end'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, tmp_path / "disk"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this system lets no user mount a disk of their own")
        yield SmallDisk(tmp_path / "disk", holder.pid)


def test_a_full_store_says_so_by_every_way_in_and_still_answers(disk, tmp_path):
    lore = disk.lore(tmp_path, LORE_HOME=str(disk.folder / "home"), TMPDIR=str(disk.folder))
    vault = begin_campaign(lore, tmp_path / "vault")
    lore.run("backup", tmp_path / "b.zip")
    vault.write({"Odo.md": "![[odo.png]]", "odo.png": picture(size=(900, 900), compress_level=0)})
    with lore.serving() as server:
        before = told(server)
        with disk.full():
            refusals = [
                server.call("add_lore_source", title="Lay", text=PROSE)["error"],
                server.send("POST", "/ingest/structured?name=Lay.md", PROSE.encode())[2],
                # Large enough to be put on disk as it arrives.
                server.send("POST", "/ingest/structured?name=Lay.md", PROSE.encode() * 8)[2],
                lore.run("ingest", vault.folder, check=False).stderr,
                lore.run("restore", tmp_path / "b.zip", "--yes", check=False).stderr,
            ]
            assert told(server) == before
            lore.run("backup", tmp_path / "rescue.zip")
        for refusal in refusals:
            assert "is full. " in refusal and "Free some space" in refusal, refusal
        for tool, arguments in (("reveal", REVEAL), ("record_session", SESSION)):
            assert server.call(tool, **arguments)["changed"]
        lore.run("ingest", vault.folder)
        assert server.call("entity_context", entity="Odo")["images"]


def test_another_disk_that_is_full_is_named_and_left_as_it_was(disk, tmp_path):
    lore = disk.lore(tmp_path)
    Vault(disk.seen / "vault").write({"Ada.md": "She keeps bees."})
    lore.run("ingest", disk.folder / "vault")
    lore.call("update_entity", entity="Ada", properties={"mood": "grim"})
    commands = (["backup", disk.folder / "b.zip"], ["export", disk.folder / "out"], ["save", "--yes"])
    with disk.full():
        files = bytes_in(disk.seen)
        for command in commands:
            refusal = lore.run(*command, check=False).stderr
            assert "is full." in refusal and str(disk.folder) in refusal, refusal
            assert bytes_in(disk.seen) == files
            assert {item.name for item in disk.seen.iterdir()} == {"vault", "filler"}
    for command in commands:
        lore.run(*command)
