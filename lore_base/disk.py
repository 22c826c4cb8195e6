"""Saying why a file could not be used."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import Error as DatabaseError

from lore_base.errors import LoreError
from lore_base.store import is_store_full

_FULL = (errno.ENOSPC, errno.EDQUOT)
_ADVICE = "Free some space and try again."
# Fit for any caller: it names no path.
DISK_FULL = f"The server's disk is full. {_ADVICE}"


def is_disk_full(error: BaseException | None) -> bool:
    return isinstance(error, OSError) and error.errno in _FULL


def explain_file_error(error: OSError) -> str:
    if is_disk_full(error):
        return _full(error.filename) if error.filename else f"The disk is full. {_ADVICE}"
    return f"{error.filename}: {error.strerror}." if error.filename else str(error)


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Says which disk is full. A failed write names no file, and a working copy is not the store."""
    try:
        yield
    except (OSError, DatabaseError) as error:
        if is_disk_full(error) or is_store_full(error):
            raise LoreError(_full(folder)) from error
        raise


def _full(place: Path | str) -> str:
    return f"The disk that holds {place} is full. {_ADVICE}"
