"""What docker-compose.yml describes, run natively on servers that a test may kill and wipe."""

import json
import os
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psycopg
import yaml

from tests.support.processes import LORE, Installation, Server, eventually, free_port

CHECKOUT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text(encoding="utf-8"))["services"]


def start_service(lore, name, **env):
    """A Compose service's own command, but listening on loopback only."""
    programs = lore.folder / "bin"
    if not programs.exists():
        programs.mkdir()
        (programs / "lore").write_text(f'#!/bin/sh\nexec {shlex.join(LORE)} "$@"\n')
        (programs / "lore").chmod(0o755)
    command = [word.replace("$$", "$").replace("0.0.0.0", "127.0.0.1") for word in SERVICES[name]["command"]]
    env = lore.env | {"PATH": f"{programs}{os.pathsep}{lore.env['PATH']}", **env}
    with (lore.folder / f"{name}.log").open("ab") as log:
        return subprocess.Popen(command, env=env, cwd=lore.folder, stdout=log, stderr=log)


class Deployment:
    def __init__(self, folder):
        self.folder = folder
        self.processes = {}

    def open(self):
        self.servers("up")
        self.urls = dict(line.split("=", 1) for line in self.servers("env").splitlines())
        # As in Compose, each address is read from a file.
        env = {"LORE_GRAPH_BACKEND": self.urls.pop("LORE_GRAPH_BACKEND")}
        for name, url in self.urls.items():
            (self.folder / name).write_text(url)
            env[f"{name}_FILE"] = str(self.folder / name)
        port = free_port()
        self.lore = Installation(
            self.folder, **env, LORE_HTTP_PORT=str(port), LORE_WEB_WORKERS="2", LORE_LOG_LEVEL="debug"
        )
        assert start_service(self.lore, "setup").wait() == 0, self.logs()
        self.start("web", "worker", "beat")
        self.web = Server(self.processes["web"], port)
        eventually(self.web.is_up)
        self.settle()

    def close(self):
        try:
            for process in self.processes.values():
                process.terminate()
            for process in self.processes.values():
                try:
                    process.wait(20)
                finally:
                    process.kill()
        finally:
            self.servers("wipe", "postgres", "redis", "neo4j")

    def servers(self, *arguments):
        env = os.environ | {"LORE_STACK_DIR": str(self.folder / "stack")}
        command = [sys.executable, CHECKOUT / "scripts" / "stack", *arguments]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, *names):
        self.processes |= {name: start_service(self.lore, name) for name in names}

    def kill(self, name):
        self.processes[name].kill()
        self.processes[name].wait()

    def health(self):
        status, _, text = self.web.send("GET", "/healthz")
        return json.loads(text) | {"http": status}

    def settle(self):
        eventually(lambda: self.health()["status"] == "ok", 120)

    def logs(self):
        return "".join(f"== {file.name}\n{file.read_text()}" for file in sorted(self.folder.glob("*.log")))

    def sql(self, query, *parameters):
        with psycopg.connect(self.urls["DATABASE_URL"]) as connection:
            return connection.execute(query, parameters).fetchall()

    def submit(self, vault):
        return self.lore.run(
            "ingest", vault.folder, "--world", vault.world_id, "--queue", "--no-wait"
        ).stdout.strip()

    def finished(self, job_id):
        query = "SELECT row_to_json(job) FROM job WHERE public_id = %s AND finished_at IS NOT NULL"
        return eventually(lambda: self.sql(query, job_id))[0][0]

    @contextmanager
    def ingest_held_before_its_commit(self, vault):
        """Yields the job's id, once a worker has written all its rows but the last."""
        connection = psycopg.connect(self.urls["DATABASE_URL"])
        try:
            connection.execute("LOCK TABLE lore_event IN SHARE MODE")
            job_id = self.submit(vault)
            waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'lore_event'::regclass"
            eventually(lambda: self.sql(waiting))
            yield job_id
        finally:
            connection.close()
