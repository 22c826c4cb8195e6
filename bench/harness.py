"""What every benchmark shares: throwaway stores, real processes, and ratios."""

import http.client
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from typing import Any, TypeVar

CHECKOUT = Path(__file__).resolve().parent.parent
Call = tuple[str, dict[str, Any]]
Key = TypeVar("Key")


@dataclass(frozen=True)
class Ratio:
    work: str
    against: str
    seconds: float
    baseline_seconds: float
    # The most that the ratio may be; None where it is shown for interest.
    target: float | None
    # What the two numbers count, where it is not seconds.
    unit: str = ""
    # Whether the target is the least instead.
    more_is_better: bool = False

    @property
    def value(self) -> float:
        return self.seconds / self.baseline_seconds

    def __str__(self) -> str:
        ratio = self.value
        verdict = ""
        if self.target is not None:
            is_met = ratio >= self.target if self.more_is_better else ratio <= self.target
            verdict = f"{'at least ' * self.more_is_better}{self.target:g}, {'met' if is_met else 'missed'}"
        both = (self.seconds, self.baseline_seconds)
        times = " / ".join(
            f"{number:,.0f} {self.unit}" if self.unit else _duration(number) for number in both
        )
        return f"| {self.work} | {self.against} | {times} | {ratio:.3g} | {verdict} |"


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def p95(times: Sequence[float]) -> float:
    return quantiles(times, n=20)[18]


def taking_turns(series: Mapping[Key, Sequence[Callable[[], object]]]) -> dict[Key, list[float]]:
    """The times of each series. They take turns, so that noise falls on all alike."""
    times: dict[Key, list[float]] = {name: [] for name in series}
    for turn in zip(*series.values(), strict=True):
        for name, work in zip(series, turn, strict=True):
            times[name].append(timed(work))
    return times


@contextmanager
def running(
    command: Sequence[str], env: Mapping[str, str], cwd: Path = CHECKOUT, **streams: Any
) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env=env, cwd=cwd, **streams) as process:
        try:
            yield process
        finally:
            process.terminate()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def call_message(tool: str, arguments: Mapping[str, Any]) -> bytes:
    params = {"name": tool, "arguments": arguments}
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).encode()


class Store:
    """A store of its own: embedded, unless `env` names other services."""

    def __init__(self, home: Path, **env: str) -> None:
        ours = ("LORE_", "DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITEBYTECODE")
        self.home, self.checkout = home, CHECKOUT
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"LORE_HOME": str(home), "DJANGO_SETTINGS_MODULE": "loresite.settings"}
        self.env |= {"LORE_EMBEDDING_MODEL": "off", "LORE_LOG_LEVEL": "warning"}
        self.env |= {"LORE_ANONYMOUS_ROLE": "owner", **env}

    def python(self, *arguments: object) -> str:
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, cwd=self.checkout, check=True, stdout=subprocess.PIPE, encoding="utf-8"
        ).stdout

    def lore(self, *arguments: object) -> str:
        return self.python("manage.py", *arguments)

    @contextmanager
    def serving(self, *options: str) -> Iterator["Client"]:
        """A real server that also has the tool `nothing`."""
        port = free_port()
        with ExitStack() as processes:

            def start(*arguments: str) -> subprocess.Popen[bytes]:
                command = [sys.executable, "-m", "bench.empty_tool", *arguments]
                process = running(command, self.env, self.checkout, stdout=subprocess.DEVNULL)
                return processes.enter_context(process)

            if "REDIS_URL" in self.env:
                start("worker")
                start("beat")
            client = Client(port, start("serve", "--port", str(port), *options).pid)
            client.wait_until_idle()
            yield client


class Client:
    """One kept-alive connection to a server."""

    def __init__(self, port: int, server_pid: int) -> None:
        self.port = port
        self.server_pid = server_pid
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
        self._last_used = 0.0

    def another(self) -> "Client":
        return Client(self.port, self.server_pid)

    def wait_until_idle(self) -> None:
        """A new server first makes up the nightly check, which would slow whatever is timed beside it."""
        quiet_looks = 0
        for _ in range(1200):
            time.sleep(1)
            try:
                jobs = self.send("GET", "/healthz")["jobs"]
            except OSError:
                self._connection.close()
                continue
            quiet_looks = 0 if jobs["queued"] or jobs["running"] else quiet_looks + 1
            if quiet_looks == 3:
                return
        raise RuntimeError("the server did not start, or its jobs did not end")

    def send(self, method: str, path: str, body: bytes | None = None, media: str = "application/json") -> Any:
        # The server drops a connection that has been idle for a few seconds.
        if time.monotonic() - self._last_used > 2:
            self._connection.close()
        self._connection.request(method, path, body, {"Content-Type": media})
        reply = json.load(self._connection.getresponse())
        self._last_used = time.monotonic()
        return reply

    def call(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        result = self.send("POST", "/mcp", call_message(tool, arguments))["result"]
        if result.get("isError"):
            raise RuntimeError(result["content"])
        content: dict[str, Any] = result["structuredContent"]
        return content

    def medians(self, calls: Mapping[str, Sequence[Call]]) -> dict[str, float]:
        series = {name: [partial(self.call, *call) for call in asked] for name, asked in calls.items()}
        return {name: median(times) for name, times in taking_turns(series).items()}


class StdioClient:
    """Bare JSON-RPC, so that no client library's time is counted."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout
        self._ids = count()
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
        self._ask("initialize", {**hello, "clientInfo": {"name": "bench", "version": "0"}})
        self._send({"method": "notifications/initialized"})

    def find(self, expected: str, tool: str, **arguments: Any) -> None:
        result = self._ask("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError") or expected not in result["content"][0]["text"]:
            raise RuntimeError(f"{tool} did not find {expected}: {result}")

    def _ask(self, method: str, params: Mapping[str, Any]) -> Any:
        request = next(self._ids)
        self._send({"id": request, "method": method, "params": params})
        return next(reply for reply in map(json.loads, self._output) if reply.get("id") == request)["result"]

    def _send(self, message: Mapping[str, Any]) -> None:
        self._input.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._input.flush()


@contextmanager
def stdio_client(command: Sequence[str], env: Mapping[str, str]) -> Iterator[StdioClient]:
    pipe = subprocess.PIPE
    with running(command, env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        yield StdioClient(process)
