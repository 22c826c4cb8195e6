"""Holding answers back until the vault that this server watches has had its first sync.

A sync is one transaction, so until it ends, readers would get the revision before it or no world at all. The
process that syncs tells its web workers how far it is through a file, to which it adds a line each time.
"""

import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from entities.access.roles import Caller
from entities.names.keys import fold
from lore_base.errors import Conflict

_VARIABLE = "LORE_LOADING"
# Long enough for a small vault, whose first answers are then up to date.
_PATIENCE_SECONDS = 2.0


class Load(NamedTuple):
    world_id: str
    # Whether the world has no notes of an earlier sync.
    is_first: bool
    stage: str = "looking for files"
    # Why the last try failed. It may name a secret note.
    failure: str = ""


@contextmanager
def holding_back(load: Load) -> Iterator[Callable[[Load | None], None]]:
    """In this process and those that it starts. Yields the way to say what is new: None, once loaded."""
    descriptor, path = tempfile.mkstemp(prefix="lore-loading-")

    def tell(news: Load | None) -> None:
        os.write(descriptor, json.dumps(news).encode() + b"\n")
        if news is None:
            # Now, since a server is often killed. Windows refuses while the file is open.
            remove()

    def remove() -> None:
        with suppress(OSError):
            Path(path).unlink()

    try:
        tell(load)
        os.environ[_VARIABLE] = path
        yield tell
    finally:
        os.environ.pop(_VARIABLE, None)
        os.close(descriptor)
        remove()


def current_load() -> Load | None:
    if not (path := os.environ.get(_VARIABLE)):
        return None
    with suppress(FileNotFoundError):
        # What follows the last line's end is still being written.
        if fields := json.loads(Path(path).read_bytes().split(b"\n")[-2]):
            return Load(*fields)
    os.environ.pop(_VARIABLE, None)
    return None


def check_loaded(caller: Caller, world_id: object = None) -> None:
    """Raises `Conflict` while the world has no notes that this caller may be answered from.

    Call it before a snapshot is taken, which would go on showing the revision before the sync.
    """
    load = current_load()
    if load is None or caller.demo_only or not caller.reaches(load.world_id):
        return
    # A player is held whatever they name, since a world also answers to its title.
    if world_id and not caller.is_player and fold(str(world_id)) != load.world_id:
        return
    while load and not load.failure and time.monotonic() < _end_of_patience():
        time.sleep(0.02)
        load = current_load()
    # A player waits for the sync: a note may have been made secret while nothing watched it.
    if load and (load.is_first or caller.is_player):
        raise Conflict(refusal(load, for_player=caller.is_player))


def refusal(load: Load, *, for_player: bool) -> str:
    if load.failure:
        cause = "The log of this server says why." if for_player else load.failure
        return f"The vault could not be loaded. {cause}"
    return f"The vault is being loaded ({load.stage}). Try again in a few seconds."


@cache
def _end_of_patience() -> float:
    """Only the earliest requests wait."""
    return time.monotonic() + _PATIENCE_SECONDS
