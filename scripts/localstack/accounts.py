"""Runs programs as this user or, for a server that refuses root, as an unprivileged one."""

import os
import pwd
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .errors import StackError, last_lines

Command = Sequence[str | Path]
UTF8_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"


@dataclass(frozen=True)
class Account:
    """Whom a program runs as: the current user, unless ids are given."""

    uid: int | None = None
    gid: int | None = None

    def spawn(
        self, command: Command, output: IO[bytes] | int, *, detach: bool = False
    ) -> subprocess.Popen[bytes]:
        # A bare environment keeps the caller's PGDATA, JAVA_TOOL_OPTIONS and the like from the servers.
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL if detach else subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            cwd="/",
            env={"PATH": os.environ.get("PATH", os.defpath), "LANG": UTF8_LOCALE},
            user=self.uid,
            group=self.gid,
            extra_groups=None if self.uid is None else [],
            start_new_session=detach,
        )

    def succeeds(self, command: Command) -> bool:
        with self.spawn(command, subprocess.DEVNULL) as child:
            return child.wait() == 0

    def run(self, command: Command, feed: str = "") -> None:
        child = self.spawn(command, subprocess.PIPE)
        output, _ = child.communicate(feed.encode())
        if child.returncode:
            raise StackError(f"{command[0]} failed:\n{last_lines(output.decode(errors='replace'))}")

    def can_enter(self, folder: Path) -> bool:
        return self.succeeds(["/bin/sh", "-c", 'cd "$0"', folder])

    def take(self, path: Path) -> None:
        if self.uid is not None and self.gid is not None:
            os.chown(path, self.uid, self.gid)


def unprivileged_account() -> Account:
    if os.geteuid() != 0:
        return Account()
    try:
        nobody = pwd.getpwnam("nobody")
    except KeyError:
        raise StackError("there is no user 'nobody' to run PostgreSQL as. Run as an ordinary user.") from None
    return Account(nobody.pw_uid, nobody.pw_gid)
