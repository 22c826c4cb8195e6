"""What every benchmark shares: throwaway stores, real processes, and ratios."""

import http.client
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent
Call = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Ratio:
    work: str
    against: str
    seconds: float
    baseline_seconds: float
    # The most that the ratio may be; None where it is shown for interest.
    target: float | None

    def __str__(self) -> str:
        ratio = self.seconds / self.baseline_seconds
        verdict = (
            "" if self.target is None else f"{self.target:g}, {'met' if ratio <= self.target else 'missed'}"
        )
        times = f"{_duration(self.seconds)} / {_duration(self.baseline_seconds)}"
        return f"| {self.work} | {self.against} | {times} | {ratio:.3g} | {verdict} |"


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Store:
    """A store of its own: embedded, unless `env` names other services."""

    def __init__(self, home: Path, **env: str) -> None:
        ours = ("LORE_", "DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITEBYTECODE")
        self.home = home
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"LORE_HOME": str(home), "DJANGO_SETTINGS_MODULE": "loresite.settings", **env}

    def python(self, *arguments: object) -> str:
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, cwd=CHECKOUT, check=True, stdout=subprocess.PIPE, encoding="utf-8"
        ).stdout

    def lore(self, *arguments: object) -> str:
        return self.python("manage.py", *arguments)

    @contextmanager
    def serving(self) -> Iterator["Client"]:
        """A real server that also has the tool `nothing`."""
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        command = [sys.executable, "-m", "bench.empty_tool", "serve", "--port", str(port)]
        with subprocess.Popen(command, env=self.env, cwd=CHECKOUT, stdout=subprocess.DEVNULL) as process:
            try:
                yield Client(port)
            finally:
                process.terminate()


class Client:
    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
        self._last_used = 0.0
        for _ in range(600):
            try:
                self.call("nothing", {})
                self._wait_for_jobs()
                return
            except OSError:
                self._connection.close()
                time.sleep(0.1)
        raise RuntimeError("the server did not start")

    def _wait_for_jobs(self) -> None:
        """A new server first makes up the nightly check, which would slow whatever is timed beside it."""
        while True:
            time.sleep(1.5)
            self._connection.request("GET", "/healthz")
            jobs = json.load(self._connection.getresponse())["jobs"]
            if not (jobs["queued"] or jobs["running"]):
                return

    def call(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        message = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
        # The server drops a connection that has been idle for a few seconds.
        if time.monotonic() - self._last_used > 2:
            self._connection.close()
        self._connection.request("POST", "/mcp", json.dumps(message), {"Content-Type": "application/json"})
        result = json.load(self._connection.getresponse())["result"]
        self._last_used = time.monotonic()
        if result.get("isError"):
            raise RuntimeError(result["content"])
        content: dict[str, Any] = result["structuredContent"]
        return content

    def medians(self, calls: Mapping[str, Sequence[Call]]) -> dict[str, float]:
        """The median time of each series. They take turns, so that noise falls on all alike."""
        times: dict[str, list[float]] = {name: [] for name in calls}
        for turn in zip(*calls.values(), strict=True):
            for name, call in zip(calls, turn, strict=True):
                times[name].append(timed(lambda: self.call(*call)))  # noqa: B023 - called at once
        return {name: median(series) for name, series in times.items()}
