"""Folders for working copies of lore, which hold secrets and so must not outlive a run that is killed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.crypto import salted_hmac

from lore_base.locks import lock


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A private folder. Its name is fixed, so even a run with a new LORE_HOME clears the last one's."""
    name = prefix + _store_code()
    folder, pointer = parent / name, _pointers() / name
    with lock(name, wait=True):
        _clear(pointer)
        shutil.rmtree(folder, ignore_errors=True)
        # A store whose disk is full can still be copied to another.
        with suppress(OSError):
            pointer.parent.mkdir(exist_ok=True)
            pointer.write_bytes(os.fsencode(parent.absolute()))
        try:
            folder.mkdir(mode=0o700)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            _clear(pointer)


def clear_abandoned_folders() -> None:
    for pointer in _pointers().glob(f"*{_store_code()}"):
        with lock(pointer.name) as is_abandoned:
            if is_abandoned:
                _clear(pointer)


def _clear(pointer: Path) -> None:
    """The pointer stays while its folder may: on a drive that is unplugged, or that refuses."""
    with suppress(OSError):
        folder = Path(os.fsdecode(pointer.read_bytes()), pointer.name)
        shutil.rmtree(folder, ignore_errors=True)
        if folder.parent.is_dir() and not folder.exists():
            pointer.unlink()


def _pointers() -> Path:
    """Has a file for each folder in use, with that folder's name, which says where it is."""
    return Path(settings.LORE_HOME, "scratch")


def _store_code() -> str:
    store = connection.settings_dict
    return salted_hmac("lore.scratch", f"{store['HOST']}:{store['PORT']}/{store['NAME']}").hexdigest()[:12]
