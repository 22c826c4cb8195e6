"""A folder that is told which of its files were saved, and so need not look at all the others."""

import os
import stat
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from lore_base.image_files import is_image_name
from seed.config.vault import VaultConfig
from seed.readers.conventions import SETTINGS_FILES
from seed.readers.formats import format_of
from seed.sources.locations import storable
from seed.sources.trees import Folder, ListedFile, Listing

# In a flood of changes, the system may drop some.
_MOST_HEARD = 50


class WatchedFolder(Folder):
    """Only a change to files that it has listed is taken on trust. Any other has it list them all again."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        # For the next listing: all that the system has reported since the last one, if that is known.
        self.heard: Collection[str] = ()
        self._whole = Listing()
        self._config: VaultConfig | None = None

    def listing(self, config: VaultConfig) -> Listing:
        heard, self.heard = self.heard, ()
        if config is self._config and (saved := self._saved_among(heard)):
            self._whole.entries |= saved
            return Listing(dict(self._whole.entries), self._whole.images, unlisted=[""], saved=saved.keys())
        whole = super().listing(config)
        self._whole, self._config = replace(whole, entries=dict(whole.entries)), config
        return whole

    def _saved_among(self, heard: Collection[str]) -> dict[str, ListedFile]:
        """Nothing, if anything else may have happened."""
        if len(heard) > _MOST_HEARD or not all(Path(one).is_relative_to(self._path) for one in heard):
            return {}
        saved = {}
        for handle in heard:
            path = storable(Path(handle).relative_to(self._path).as_posix())
            before, status = self._whole.entries.get(path), _status(handle)
            if status and not stat.S_ISREG(status.st_mode):
                return {}
            if status and before and before.handle == handle and path not in SETTINGS_FILES:
                saved[path] = ListedFile.of(handle, status)
            elif not self._is_scratch(path, handle):
                return {}
        return saved

    def _is_scratch(self, path: str, handle: str) -> bool:
        """As is the file that an editor writes first, and then renames."""
        if format_of(path) or is_image_name(path):
            return False
        inside = handle + os.sep
        listed = (*self._whole.entries.values(), *self._whole.images.values())
        return not any(file.handle.startswith(inside) for file in listed)


def _status(handle: str) -> os.stat_result | None:
    try:
        return os.lstat(handle)
    except OSError:
        return None
