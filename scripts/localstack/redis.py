"""Redis, with every acknowledged write on disk."""

from .accounts import Command
from .programs import from_conda_forge
from .service import Service
from .state import HOST, write_private


class Redis(Service):
    name = "redis"

    def variables(self) -> dict[str, str]:
        return {"REDIS_URL": f"redis://:{self.password}@{HOST}:{self.port}/0"}

    def prepare(self) -> Command:
        server = from_conda_forge(self.name, "redis-server=8") / "bin/redis-server"
        self.data.mkdir(mode=0o700, exist_ok=True)
        # In a file, because every user can read a command line.
        config = self.folder / "redis.conf"
        write_private(config, f"requirepass {self.password}\n")
        return [
            server,
            config,
            *("--bind", HOST),
            *("--port", str(self.port)),
            *("--dir", self.data),
            *("--appendonly", "yes"),
            *("--appendfsync", "always"),
            *("--save", ""),
        ]

    def answers(self) -> bool:
        expected = b"+OK\r\n+PONG\r\n"
        return self.reply_to(f"AUTH {self.password}\r\nPING\r\n".encode(), len(expected)) == expected
