"""Watching a vault without waiting for its first sync, since a client gives up on a slow start."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from entities.access.loading import Load, holding_back
from seed.models import Root
from seed.sync.watcher import Watcher


@contextmanager
def loading(path: Path, world_id: str) -> Iterator[None]:
    """Sync `path` in a thread, and again whenever it changes. `world_id_of` gives the world."""
    load = Load(world_id, is_first=not Root.objects.filter(world__slug=world_id).exists())
    stop = threading.Event()
    with holding_back(load) as tell:
        thread = threading.Thread(target=_follow, args=[path, load, tell, stop], name="vault", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(timeout=5)


def _follow(path: Path, load: Load, tell: Callable[[Load | None], None], stop: threading.Event) -> None:
    told: Load | None = load

    def update(news: Load | None) -> None:
        nonlocal told
        # If the disk is full, it is told after the next sync.
        with suppress(OSError):
            if news != told and not stop.is_set():
                tell(news)
                told = news

    def advance(stage: str, done: int, total: int) -> None:
        # A share and not a count, which would tell a player how many notes are hidden.
        update(load._replace(stage=f"{stage.lower()}: {done * 100 // max(total, 1)}%"))

    def tried() -> None:
        failure = watcher.last_error or "The log of this server says why."
        update(None if watcher.has_synced else load._replace(failure=failure))

    watcher = Watcher(path, load.world_id, on_try=tried)
    watcher.begin(advance)
    watcher.follow(stop)
