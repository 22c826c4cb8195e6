"""PostgreSQL with pgvector."""

import shutil
import signal
import tempfile
from functools import cached_property
from pathlib import Path

from .accounts import UTF8_LOCALE, Account, Command, unprivileged_account
from .errors import StackError
from .programs import cache_folder, from_conda_forge
from .service import Service
from .state import HOST, write_private

ROLE = "lore"
DATABASE = "lore"


class Postgres(Service):
    name = "postgres"
    # SIGTERM would wait for every client to leave.
    stop_signal = signal.SIGINT

    @cached_property
    def programs(self) -> Path:
        return from_conda_forge(self.name, "postgresql=18", "pgvector") / "bin"

    def account(self) -> Account:
        return unprivileged_account()

    def variables(self) -> dict[str, str]:
        return {"DATABASE_URL": f"postgresql://{ROLE}:{self.password}@{HOST}:{self.port}/{DATABASE}"}

    def prepare(self) -> Command:
        if not self.account().can_enter(self.programs):
            raise StackError(
                f"PostgreSQL refuses root, and the user 'nobody' cannot reach {cache_folder()}. "
                "Set LORE_STACK_CACHE to a folder that every user may read."
            )
        if not self.data.exists():
            self._make_data_folder()
        cluster = self.data.resolve() / "cluster"
        if not cluster.exists():
            self._create_cluster(cluster)
        # Ours is not running, but PostgreSQL would take a killed, unreaped server for a live one.
        (cluster / "postmaster.pid").unlink(missing_ok=True)
        return [
            self.programs / "postgres",
            *("-D", cluster),
            f"--listen_addresses={HOST}",
            f"--port={self.port}",
            "--unix_socket_directories=",
            "--max_connections=200",
        ]

    def answers(self) -> bool:
        address = [f"--host={HOST}", f"--port={self.port}", f"--username={ROLE}"]
        return Account().succeeds([self.programs / "pg_isready", *address])

    def _make_data_folder(self) -> None:
        self.data.unlink(missing_ok=True)
        if self.account().can_enter(self.folder):
            self.data.mkdir(mode=0o700)
        else:
            # The state folder is closed to the server's user, and its permissions are not ours to widen.
            self.data.symlink_to(tempfile.mkdtemp(prefix="lore-stack-postgres-", dir="/var/tmp"))
        self.account().take(self.data)

    def _create_cluster(self, cluster: Path) -> None:
        draft = cluster.with_name("draft")
        if draft.exists():
            shutil.rmtree(draft)
        password_file = cluster.with_name("password")
        write_private(password_file, self.password)
        self.account().take(password_file)
        self.account().run(
            [
                self.programs / "initdb",
                f"--pgdata={draft}",
                f"--username={ROLE}",
                f"--pwfile={password_file}",
                "--auth=scram-sha-256",
                f"--locale={UTF8_LOCALE}",
                # Sort text by language, as production servers do and SQLite does not.
                "--locale-provider=icu",
                "--icu-locale=en-US",
            ]
        )
        password_file.unlink()
        self.account().run(
            [self.programs / "postgres", "--single", "-D", draft, "--exit_on_error=on", "postgres"],
            feed=f"CREATE DATABASE {DATABASE}\n",
        )
        draft.rename(cluster)
