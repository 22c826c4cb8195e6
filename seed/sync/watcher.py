"""Keeping a world in step with its vault while the author writes."""

import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.db import Error as DatabaseError
from django.db import close_old_connections

from entities.access.roles import Caller
from lore_base.disk import explain_file_error
from lore_base.errors import LoreError
from lore_base.store import explain_store_error
from seed.readers.conventions import SETTINGS_FILES
from seed.sources.locations import location_of
from seed.sources.watched_folder import WatchedFolder
from seed.sync import Progress, sync
from seed.sync.report import full_report, headline, inert, problem_lines
from seed.sync.roots import root_holding
from seed.sync.run import sync_tree

_WATCHER = Caller("operator", "watch")
# Changes are taken together until none has come for this long, so that one save is one sync.
_QUIET_MS = 50
_LONGEST_BURST_MS = 500
# Network drives and containers may send no events, and a failed sync must be tried again.
_LOOK_ANYWAY_SECONDS = 30


def _say(text: str) -> None:
    # Standard output may be carrying MCP.
    print(inert(text), file=sys.stderr, flush=True)


def bears_on_lore(changed: str) -> bool:
    """Obsidian rewrites its other files at every click."""
    path = Path(changed)
    is_read = path.as_posix().endswith(tuple(SETTINGS_FILES))
    return is_read or {".obsidian", ".git"}.isdisjoint(path.parts)


@dataclass
class Watcher:
    path: Path
    world_id: str
    config_file: Path | None = None
    on_change: Callable[[], object] | None = None
    # Called after each sync, whether or not it failed.
    on_try: Callable[[], object] | None = None
    last_error: str = ""
    has_synced: bool = False
    # None until the folder has been synced while watched, and after a sync that failed.
    _folder: WatchedFolder | None = None

    def begin(self, progress: Progress) -> None:
        """The first sync, with its whole report. If it fails, `follow` tries again."""
        with self._telling_failure():
            outcome = sync(self.path, caller=_WATCHER, world=self.world_id, progress=progress)
            _say(f"{full_report(outcome)}\n\nWatching {self.path} for changes.")
            self.has_synced = True

    def follow(self, stop: threading.Event) -> None:
        from watchfiles import watch

        while not stop.is_set():
            # An editor saves a file by replacing it, so for one file it is the folder that is watched.
            folder = self.path.expanduser().resolve()
            recursive = folder.is_dir()
            watched = [
                folder if recursive else folder.parent,
                *([self.config_file] if self.config_file else []),
            ]
            try:
                began_on = self._identity()
                changes = watch(
                    *watched,
                    watch_filter=lambda _, changed: bears_on_lore(changed),
                    recursive=recursive,
                    step=_QUIET_MS,
                    debounce=_LONGEST_BURST_MS,
                    stop_event=stop,
                    rust_timeout=1000,
                    yield_on_timeout=True,
                    ignore_permission_denied=True,
                )
                # The first look catches what was saved before the watch began.
                next_look = time.monotonic()
                for change in changes:
                    if time.monotonic() >= next_look:
                        self._sync(prompted=bool(change))
                        next_look = time.monotonic() + _LOOK_ANYWAY_SECONDS
                    elif change:
                        self._sync(prompted=True, heard={path for _, path in change})
                    if self._identity() != began_on:
                        break
            except (OSError, RuntimeError):
                # The folder is away, or the system will not watch it. Looking often does as well.
                self._sync(prompted=False)
                stop.wait(2)

    def _identity(self) -> tuple[int, int]:
        """A watch follows the folder itself, and hears nothing of another that takes its place."""
        path = self.path.expanduser().resolve()
        status = (path if path.is_dir() else path.parent).stat()
        return status.st_dev, status.st_ino

    def _sync(self, *, prompted: bool, heard: Collection[str] = ()) -> None:
        """`heard` holds every path that has changed since the last sync, if that is known."""
        folder, self._folder = self._folder, None
        with self._telling_failure():
            root = root_holding(location_of(self.path), self.world_id)
            if root and root.undone and not prompted:
                return
            path, config_file = self.path.expanduser().resolve(), self.config_file
            if root and root.location == location_of(path) and path.is_dir():
                folder = folder if folder and folder.location == root.location else WatchedFolder(path)
                # An undo leaves files that no longer say what the world does, though they have not changed.
                folder.heard = () if root.undone else heard
                outcome = sync_tree(folder, self.world_id, caller=_WATCHER, config_file=config_file)
                self._folder = folder
            else:
                outcome = sync(path, caller=_WATCHER, world=self.world_id, config_file=config_file)
            self.has_synced = True
            problems = outcome.new_problems() if outcome.changed else outcome.passing_problems
            if outcome.changed:
                _say("\n".join([headline(outcome), *(problem_lines(problems) if problems else [])]))
                if self.on_change:
                    self.on_change()
            elif problems:
                raise LoreError("\n".join(problem_lines(problems)))

    @contextmanager
    def _telling_failure(self) -> Iterator[None]:
        """Once, however often it recurs."""
        error = ""
        try:
            yield
        except DatabaseError as failure:
            error = explain_store_error(failure)
        except OSError as failure:
            error = explain_file_error(failure)
        except LoreError as failure:
            error = str(failure)
        finally:
            close_old_connections()
        if error and error != self.last_error:
            _say(error)
        self.last_error = error
        if self.on_try:
            self.on_try()
