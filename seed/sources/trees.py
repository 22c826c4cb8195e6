"""The files under a root. They are only ever read."""

import os
import stat
import sys
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from lore_base.errors import Invalid
from lore_base.image_files import is_image_name
from seed.config.vault import VaultConfig
from seed.readers.drafts import Problem
from seed.readers.formats import CONFIG_NAMES, format_of
from seed.sources.limits import read_within
from seed.sources.locations import storable

# How the location of an upload starts. No such location is a path.
UPLOADED = "upload:"
ADDED = "added:"


class ListedFile(NamedTuple):
    size: int
    # In nanoseconds; 0 where the time cannot be trusted to show a change.
    modified: int
    # What the tree needs to open it.
    handle: str

    @classmethod
    def of(cls, handle: str, status: os.stat_result) -> "ListedFile":
        # The later of the two, since copying tools keep the modification time of what they overwrite with.
        return cls(status.st_size, max(status.st_mtime_ns, status.st_ctime_ns), handle)


@dataclass(slots=True)
class Listing:
    # By path: relative, with forward slashes, and in Unicode form NFC.
    entries: dict[str, ListedFile] = field(default_factory=dict)
    images: dict[str, ListedFile] = field(default_factory=dict)
    # Folders that could not be listed, with a trailing slash. What they said before still stands.
    unlisted: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # If there are any, only these were looked at. The other entries are those of an earlier listing.
    saved: Collection[str] = ()


class Tree(Protocol):
    # Where it is, which tells one root from another.
    location: str
    name: str

    def config(self) -> tuple[str, bytes] | None:
        """The name and content of its own `lore.yaml`, if it has one."""

    def listing(self, config: VaultConfig) -> Listing:
        """The images and the files that a reader can read, less those that are ignored."""

    def read(self, entry: ListedFile) -> bytes: ...


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.location = storable(str(path))
        self.name = storable(path.name)

    def config(self) -> tuple[str, bytes] | None:
        # In any letter case: one that went unnoticed would leave secrets public.
        found = sorted(file for file in self._path.iterdir() if file.name.lower() in CONFIG_NAMES)
        if len(found) > 1:
            raise Invalid(f"{self.location} has both {found[0].name} and {found[1].name}. Keep only one.")
        return (found[0].name, read_within(found[0], "LORE_MAX_NOTE_MB")) if found else None

    def listing(self, config: VaultConfig) -> Listing:
        listing = Listing()
        waiting = [("", str(self._path))]
        while waiting:
            prefix, folder = waiting.pop()
            try:
                with os.scandir(folder) as found:
                    items = list(found)
            except OSError as error:
                if not prefix:
                    raise
                listing.unlisted.append(prefix)
                listing.problems.append(unreadable(prefix, error))
                continue
            for item in items:
                path = prefix + storable(item.name)
                if _is_link(item):
                    self._note_link(listing, path, item, config)
                elif item.is_dir():
                    if not config.is_ignored(f"{path}/"):
                        waiting.append((f"{path}/", item.path))
                elif (
                    (format_of(path) or is_image_name(path))
                    and item.is_file()
                    and not config.is_ignored(path)
                ):
                    _add(listing, path, item)
        return listing

    def _note_link(self, listing: Listing, path: str, item: os.DirEntry[str], config: VaultConfig) -> None:
        """No link is followed. One that stays in the vault leads to what is read anyway."""
        target = Path(os.path.realpath(item.path))
        lore = format_of(path) or target.is_dir()
        if lore and not target.is_relative_to(self._path) and not config.is_ignored(path):
            advice = (
                "This link leads out of the vault, and was not followed. Ingest its target as a further root."
            )
            listing.problems.append(Problem(path, 1, "warning", "Link out of the vault", advice))

    def read(self, entry: ListedFile) -> bytes:
        with open(entry.handle, "rb") as file:  # noqa: PTH123 - making a Path costs as much as the read
            return file.read()


def _is_link(item: os.DirEntry[str]) -> bool:
    if sys.platform == "win32":
        # A junction passes for a plain folder, though it may lead out of the vault or in a circle.
        tag = item.stat(follow_symlinks=False).st_reparse_tag
        return tag in (stat.IO_REPARSE_TAG_SYMLINK, stat.IO_REPARSE_TAG_MOUNT_POINT)
    return item.is_symlink()


def _add(listing: Listing, path: str, item: os.DirEntry[str]) -> None:
    try:
        status = item.stat()
    except FileNotFoundError:
        return
    except OSError as error:
        listing.unlisted.append(path)
        listing.problems.append(unreadable(path, error))
        return
    files = listing.images if is_image_name(path) else listing.entries
    if path in files:
        advice = "Another file has this name in another Unicode form, and only one was read. Rename one."
        listing.problems.append(Problem(path, 1, "error", "Two files with one name", advice))
    files[path] = ListedFile.of(item.path, status)


class SingleFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.location = storable(str(path))
        self.name = storable(path.stem)

    def config(self) -> None:
        return None

    def listing(self, config: VaultConfig) -> Listing:
        return Listing({storable(self._path.name): ListedFile(self._path.stat().st_size, 0, str(self._path))})

    def read(self, entry: ListedFile) -> bytes:
        return self._path.read_bytes()


def unreadable(path: str, error: OSError) -> Problem:
    advice = f"It could not be read ({error.strerror}). What it said before is kept."
    return Problem(path, 1, "error", "Unreadable file", advice)
