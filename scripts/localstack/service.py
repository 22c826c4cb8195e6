"""The life cycle that all the servers share: start, wait, stop, kill and wipe."""

import shutil
import signal
import socket
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

from . import processes
from .accounts import Account, Command
from .errors import StackError, last_lines
from .state import HOST, Access, port_is_free

START_SECONDS = 180
STOP_SECONDS = 30


class Service(ABC):
    name: ClassVar[str]
    stop_signal: ClassVar[signal.Signals] = signal.SIGTERM

    def __init__(self, stack_folder: Path, access: Access) -> None:
        self.port = access.port
        self.password = access.password
        self.folder = stack_folder / self.name
        self.data = self.folder / "data"
        self.log = self.folder / "server.log"
        self.pid_file = self.folder / "server.pid"

    @abstractmethod
    def variables(self) -> dict[str, str]:
        """The settings that point Lore Engine at this server."""

    @abstractmethod
    def prepare(self) -> Command:
        """Install and set up what is missing, and return the command that runs the server."""

    @abstractmethod
    def answers(self) -> bool:
        """Whether the server is ready for clients."""

    def account(self) -> Account:
        return Account()

    def process(self) -> processes.Process | None:
        return processes.recorded(self.pid_file)

    def start(self) -> None:
        if self.process():
            return
        if not port_is_free(self.port):
            raise StackError(
                f"port {self.port}, kept for {self.name}, is in use. Stop the program that "
                f"holds it, or change the port in {self.folder.parent / 'stack.json'}."
            )
        self.folder.mkdir(exist_ok=True)
        command = self.prepare()
        with self.log.open("ab") as log:
            child = self.account().spawn(command, log, detach=True)
        if process := processes.find(child.pid):
            process.record(self.pid_file)

    def wait_until_ready(self) -> None:
        settled = processes.wait_until(lambda: not self.process() or self.answers(), START_SECONDS)
        if not (settled and self.process()):
            problem = "stopped while starting" if settled else f"gave no answer in {START_SECONDS} seconds"
            ending = last_lines(self.log.read_text(encoding="utf-8", errors="replace"))
            raise StackError(f"{self.name} {problem}. The end of {self.log}:\n{ending}")

    def stop(self) -> None:
        if process := self.process():
            process.send(self.stop_signal)
            processes.wait_until(lambda: not process.is_running(), STOP_SECONDS)
        self.kill()

    def kill(self) -> None:
        if process := self.process():
            process.kill_with_children()
        self.pid_file.unlink(missing_ok=True)

    def wipe(self) -> None:
        self.stop()
        if self.data.exists():
            shutil.rmtree(self.data.resolve())
        # What is left is a link, where the data lived outside the state folder.
        self.data.unlink(missing_ok=True)

    def reply_to(self, request: bytes, size: int) -> bytes:
        """The first bytes of the server's reply; none if it is not listening."""
        try:
            with socket.create_connection((HOST, self.port), timeout=2) as connection:
                connection.sendall(request)
                with connection.makefile("rb") as reply:
                    return reply.read(size)
        except OSError:
            return b""
