"""A stack's state folder, and the ports and passwords that are picked once and kept there."""

import json
import os
import random
import secrets
import socket
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path

from .errors import StackError

HOST = "127.0.0.1"
# Below the ephemeral range, so no outgoing connection takes a port while its server is down.
PORTS = range(15000, 32000)


@dataclass(frozen=True)
class Access:
    port: int
    password: str

    def __post_init__(self) -> None:
        if not 0 < self.port < 65536:
            raise ValueError(f"{self.port} is not a port")


def state_folder() -> Path:
    checkout = Path(__file__).resolve().parents[2]
    return Path(os.environ.get("LORE_STACK_DIR") or checkout / ".stack").expanduser().resolve()


def load_access(folder: Path, names: Collection[str]) -> dict[str, Access]:
    """Each service's port and password, picked on the first call."""
    path = folder / "stack.json"
    if not path.exists():
        _refuse_foreign_data(folder, names)
        picked = {
            name: asdict(Access(port, secrets.token_hex(16)))
            for name, port in zip(names, _free_ports(len(names)), strict=True)
        }
        write_private(path, json.dumps(picked, indent=2))
    try:
        saved = json.loads(path.read_text(encoding="utf-8"))
        return {name: Access(int(saved[name]["port"]), saved[name]["password"]) for name in names}
    except (ValueError, KeyError, TypeError) as error:
        raise StackError(f"{path} is damaged ({error!r}). Repair it, or change LORE_STACK_DIR.") from error


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, with only its owner able to read it."""
    draft = path.with_name(f"{path.name}.new")
    draft.touch(mode=0o600)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def port_is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def _free_ports(count: int) -> list[int]:
    free = [port for port in random.sample(PORTS, 100) if port_is_free(port)]
    if len(free) < count:
        raise StackError(f"found no free ports on {HOST}. Check that this user may listen there.")
    return free[:count]


def _refuse_foreign_data(folder: Path, names: Collection[str]) -> None:
    # `wipe` deletes inside these folders, so they must be ones that a stack made.
    for name in names:
        if (folder / name).exists():
            raise StackError(
                f"{folder} holds '{name}' but no stack.json, so it is not a stack's folder. "
                "Set LORE_STACK_DIR to a new or empty folder."
            )
