"""Reads and replaces a vault's files. Nothing here follows a link, or deletes a note."""

import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from entities.access.roles import Caller
from lore_base.disk import is_disk_full
from lore_base.errors import Conflict, Forbidden
from lore_base.locks import lock
from seed.save.edits import Unsavable
from seed.sources.locations import path_at

# Hidden, so that neither a sync nor Obsidian takes such a file for a note.
_STAGED = ".lore-save-"
# Where Obsidian keeps the notes that are thrown away.
TRASH = ".trash"


class Rewrite(NamedTuple):
    path: str
    # None where there is no file.
    before: bytes | None
    after: bytes | None


def may_save(caller: Caller) -> bool:
    """An owner may write to the vault in person. A program may only if the server was told to let it."""
    in_person = caller.may_manage and caller.via in ("cli", "admin")
    return in_person or (settings.LORE_SAVE and caller.may_write and not caller.proposes)


def must_be_allowed(caller: Caller) -> None:
    if not may_save(caller):
        raise Forbidden(
            "This would write to the vault, which its owner can do with `lore save` or in the admin. "
            "Others can if the server was started with --save."
        )


def content_of(location: str, path: str) -> bytes | None:
    """None if there is no such file. Raises `Unsavable` for one that must not be written."""
    file = _file_at(location, path)
    try:
        data = file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Unsavable(f"{path} cannot be read ({error.strerror}).") from None
    if not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK)):
        raise Unsavable(f"{path} is read-only.")
    return data


def _file_at(location: str, path: str) -> Path:
    folder, file = path_at(location), path_at(f"{location}/{path}")
    if not folder.is_dir():
        raise Unsavable(f"The vault is no longer at {location}. Ingest it where it is now.")
    if Path(os.path.realpath(file)) != folder.resolve() / file.relative_to(folder):
        raise Unsavable(f"{path} is reached through a link, which a save does not follow.")
    return file


def rewrite(location: str, rewrites: Sequence[Rewrite]) -> None:
    """Every new text is on disk before any takes its note's place, so a full disk changes nothing."""
    folder, done = path_at(location), 0
    with lock(f"save {location}", wait=True):
        try:
            # A save that was killed may have left some.
            _sweep(folder)
            staged = [_stage(location, one, number) for number, one in enumerate(rewrites)]
            for one in rewrites:
                _check_unchanged(location, one)
            for one, ready in zip(rewrites, staged, strict=True):
                _check_unchanged(location, one)
                _put(location, one, ready)
                done += 1
        except (OSError, Unsavable) as error:
            _sweep(folder)
            cause = str(error)
            if isinstance(error, OSError):
                why = "its disk is full" if is_disk_full(error) else error.strerror
                cause = f"Writing to {location} failed: {why}."
            state = (
                f"{done} of {len(rewrites)} notes were written, each whole" if done else "No note was changed"
            )
            raise Conflict(f"{cause} {state}, and the edits are pending.") from error


def _sweep(folder: Path) -> None:
    for parent, _, names in os.walk(folder):
        for name in names:
            if name.startswith(_STAGED):
                with suppress(OSError):
                    Path(parent, name).unlink()


def _stage(location: str, one: Rewrite, number: int) -> Path | None:
    if one.after is None:
        return None
    file = _file_at(location, one.path)
    file.parent.mkdir(parents=True, exist_ok=True)
    staged = file.with_name(f"{_STAGED}{number}")
    with staged.open("xb") as stream:
        if one.before is not None:
            _copy_rights(file, staged)
        stream.write(one.after)
        stream.flush()
        os.fsync(stream.fileno())
    return staged


def _copy_rights(file: Path, staged: Path) -> None:
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(staged, file.stat().st_uid, file.stat().st_gid)
    shutil.copystat(file, staged)


def _check_unchanged(location: str, one: Rewrite) -> None:
    if content_of(location, one.path) != one.before:
        raise Unsavable(f"{one.path} changed a moment ago.")


def _put(location: str, one: Rewrite, staged: Path | None) -> None:
    file = _file_at(location, one.path)
    if staged:
        staged.replace(file)
    else:
        names = (f"{file.stem} {number}{file.suffix}" if number else file.name for number in count())
        kept = next(path for name in names if not (path := _file_at(location, f"{TRASH}/{name}")).exists())
        kept.parent.mkdir(exist_ok=True)
        file.rename(kept)
    if sys.platform != "win32":
        # The store is about to forget the edits, so the new name must outlast a power cut.
        descriptor = os.open(file.parent, os.O_RDONLY)
        with suppress(OSError):
            os.fsync(descriptor)
        os.close(descriptor)
