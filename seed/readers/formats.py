"""Which reader reads which file."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from lore_base.text_files import Decoded, decoded
from seed.config.vault import VaultConfig
from seed.readers.conventions import CALENDAR_FILES, MARKER_FILES
from seed.readers.drafts import Reading
from seed.readers.notes import read_note
from seed.readers.notes.leaflet import read_saved_markers
from seed.readers.stated_present import add_stated_present
from seed.readers.undated_ends import add_undated_ends

# Raise this when a reader changes what it makes of a file; the next sync then reads every file again.
READER_VERSION = 11
CONFIG_NAMES = ("lore.yaml", "lore.yml")
# A `.gdz` is a zipped GEDCOM file.
ZIP_SUFFIXES = (".zip", ".gdz")


@dataclass(frozen=True, slots=True)
class Format:
    reader: Callable[[str, str, VaultConfig], Reading]
    # The setting that holds the largest size, in megabytes.
    size_setting: str
    decode: Callable[[bytes], Decoded] = decoded

    def read(self, path: str, text: str, config: VaultConfig) -> Reading:
        """What the reader finds, and what follows from that in any format."""
        reading = self.reader(path, text, config)
        add_undated_ends(reading, path, config)
        add_stated_present(reading)
        return reading


def _on_first_use(module: str, function: str) -> Callable[..., Any]:
    """Most vaults hold only notes, and should not wait for the other readers' libraries to load."""
    return lambda *arguments: getattr(import_module(module), function)(*arguments)


_FILE_LIMIT = "LORE_MAX_FILE_MB"
_NOTE = Format(read_note, "LORE_MAX_NOTE_MB")
_STRUCTURED = Format(_on_first_use("seed.readers.structured.reader", "read_structured"), _FILE_LIMIT)
_TABLE = Format(_on_first_use("seed.readers.tables", "read_table"), _FILE_LIMIT)
_GEDCOM = Format(
    _on_first_use("seed.readers.gedcom", "read_gedcom"),
    _FILE_LIMIT,
    _on_first_use("seed.readers.gedcom", "decode_gedcom"),
)
_CALENDARIUM = Format(_on_first_use("seed.readers.calendar_files", "read_calendarium"), _FILE_LIMIT)
_JOURNALS = Format(_on_first_use("seed.readers.foundry", "read_journal_database"), _FILE_LIMIT)
_MARKERS = Format(read_saved_markers, _FILE_LIMIT)
FORMATS = {
    ".md": _NOTE,
    ".markdown": _NOTE,
    ".canvas": Format(_on_first_use("seed.readers.canvas", "read_canvas"), "LORE_MAX_NOTE_MB"),
    ".yaml": _STRUCTURED,
    ".yml": _STRUCTURED,
    ".json": _STRUCTURED,
    ".csv": _TABLE,
    ".tsv": _TABLE,
    ".ged": _GEDCOM,
    ".gedcom": _GEDCOM,
}


def format_of(path: str) -> Format | None:
    """The format of the file at this path in its tree. The tree's own `lore.yaml` has none."""
    if path in CALENDAR_FILES:
        return _CALENDARIUM
    if path in MARKER_FILES:
        return _MARKERS
    path = path.lower()
    # Of all that ends in `.db`, only Foundry VTT's journals are lore.
    if path.endswith(".db") and "journal" in path.rpartition("/")[2]:
        return _JOURNALS
    return None if path in CONFIG_NAMES else FORMATS.get(path[path.rfind(".") :])
