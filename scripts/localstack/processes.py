"""Recognises the processes that a stack started, so that a reused pid is never signalled."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .errors import StackError
from .state import write_private

PROC = Path("/proc")


@dataclass(frozen=True)
class Process:
    pid: int
    started: str

    def is_running(self) -> bool:
        return find(self.pid) == self

    def send(self, number: signal.Signals) -> None:
        if self.is_running():
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill_with_children(self) -> None:
        # PostgreSQL's children leave its process group, and a busy one would block the next start.
        # The parent is frozen first, so that it forks no more of them.
        self.send(signal.SIGSTOP)
        family = [self, *filter(None, map(find, _children(self.pid)))] if self.is_running() else []
        for member in family:
            member.send(signal.SIGKILL)
        if not wait_until(lambda: not any(member.is_running() for member in family), seconds=30):
            raise StackError(f"process {self.pid} or a child of it outlived SIGKILL. Check the disk.")

    def record(self, path: Path) -> None:
        write_private(path, f"{self.pid}\n{self.started}\n")


def recorded(path: Path) -> Process | None:
    """The process that a pid file names, if that very process still runs."""
    try:
        pid, started = path.read_text(encoding="utf-8").splitlines()
        process = Process(int(pid), started)
    except (FileNotFoundError, ValueError):
        return None
    return process if process.is_running() else None


def find(pid: int) -> Process | None:
    started = _start_from_proc(pid) if PROC.joinpath("self/stat").exists() else _start_from_ps(pid)
    return Process(pid, started) if started else None


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def _stat(pid: int) -> list[bytes]:
    """The fields of /proc/PID/stat that follow the program's name; none if it is gone."""
    try:
        return (PROC / str(pid) / "stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return []


def _start_from_proc(pid: int) -> str | None:
    if not (fields := _stat(pid)):
        return None
    state, threads, ticks_since_boot = fields[0], int(fields[17]), int(fields[19])
    # A zombie keeps its ports and file locks until its last thread is gone.
    if state == b"Z" and threads <= 1:
        return None
    boot = (PROC / "sys/kernel/random/boot_id").read_text().strip()
    return f"{boot} {ticks_since_boot}"


def _start_from_ps(pid: int) -> str | None:
    state, _, started = _ps("-p", str(pid), "-o", "stat=", "-o", "lstart=").strip().partition(" ")
    return None if state.startswith("Z") else started.strip()


def _children(parent: int) -> list[int]:
    if PROC.joinpath("self/stat").exists():
        pids = (int(entry.name) for entry in PROC.iterdir() if entry.name.isdigit())
        return [pid for pid in pids if (fields := _stat(pid)) and int(fields[1]) == parent]
    rows = map(str.split, _ps("-A", "-o", "pid=", "-o", "ppid=").splitlines())
    return [int(pid) for pid, ppid in rows if int(ppid) == parent]


def _ps(*arguments: str) -> str:
    same_dates = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}
    return subprocess.run(["ps", *arguments], capture_output=True, text=True, env=same_dates).stdout
