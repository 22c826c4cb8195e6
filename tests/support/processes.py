"""The real `lore` command, on a throwaway store."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

LORE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
_OURS = ("LORE_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


# `lore`, which sends itself a signal when a revision has been written: before its commit, or just after.
_INTERRUPTED = """
import os, signal, sys, django
name, moment, *sys.argv[1:] = sys.argv[1:]
os.environ["DJANGO_SETTINGS_MODULE"] = "loresite.settings"
django.setup()
from django.db import transaction
from entities.hooks import hooks
from loresite.cli import main
send = lambda: os.kill(os.getpid(), getattr(signal, name))
own, step = hooks().revision_written, lambda: transaction.on_commit(send) if moment == "committed" else send()
is_due = lambda revision: moment != "first" or revision.ledger.number == 1
hooks().revision_written = lambda revision: (own(revision), is_due(revision) and step())
main()
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=60):
    """The first true value of `check`."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


class Installation:
    """An embedded store on which a request needs no token, unless `env` says otherwise."""

    command = LORE

    def __init__(self, folder, **env):
        self.folder = folder
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_OURS)}
        ours = {
            "LORE_HOME": str(folder / "home"),
            "LORE_EMBEDDING_MODEL": "off",
            "LORE_ANONYMOUS_ROLE": "owner",
        }
        self.env = inherited | ours | env

    def migrated(self):
        """Start with a copy of an empty store, which saves seconds on making one."""
        home = Path(self.env["LORE_HOME"])
        home.mkdir(mode=0o700)
        (home / "lore.sqlite3").write_bytes(_empty_store())
        return self

    def run(self, *arguments, check=True, **env):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env | env,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        assert not (check and done.returncode), done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def call(self, tool, /, **arguments):
        return json.loads(self.run("call", tool, json.dumps(arguments)).stdout)

    def start(self, *arguments, interrupt=None, **env):
        """`interrupt` is a signal's name, and `written` or `committed` for when the command gets it.

        `first` is `written`, but only for a world's first revision.
        """
        program = [sys.executable, "-c", _INTERRUPTED, *interrupt] if interrupt else self.command
        with (self.folder / f"{arguments[0]}.log").open("ab") as log:
            command = [*program, *map(str, arguments)]
            return subprocess.Popen(command, env=self.env | env, cwd=self.folder, stdout=log, stderr=log)

    @contextmanager
    def serving(self, *arguments, **env):
        port = free_port()
        server = Server(self.start("serve", "--port", port, *arguments, **env), port)
        try:
            eventually(lambda: server.process.poll() is not None or server.is_up())
            assert server.process.poll() is None, (self.folder / "serve.log").read_text()
            yield server
        finally:
            server.process.terminate()
            server.process.wait(30)


@cache
def _empty_store():
    with tempfile.TemporaryDirectory() as folder:
        Installation(Path(folder)).run("migrate")
        with closing(sqlite3.connect(Path(folder, "home", "lore.sqlite3"))) as store:
            return store.serialize()


class Server:
    def __init__(self, process, port):
        self.process = process
        self.port = port
        self.url = f"http://127.0.0.1:{port}"

    def is_up(self):
        try:
            return bool(self.send("GET", "/mcp"))
        except OSError:
            return False

    def send(self, method, path, body=None, headers=None):
        """The reply's status, headers and text."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", "Accept": "application/json", **(headers or {})}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            reply = _direct.open(request, timeout=120)
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            return reply.status, reply.headers, reply.read().decode()

    def rpc(self, method, params, headers=None):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return json.loads(self.send("POST", "/mcp", message, headers)[2])

    def call(self, tool, /, **arguments):
        """The tool's result, or {"error": its message}."""
        reply = self.rpc("tools/call", {"name": tool, "arguments": arguments})
        if "error" in reply:
            return {"error": reply["error"]["message"]}
        result = reply["result"]
        return (
            {"error": result["content"][0]["text"]} if result.get("isError") else result["structuredContent"]
        )
