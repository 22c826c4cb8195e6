"""Which reader reads which file."""

from collections.abc import Callable
from dataclasses import dataclass

from seed.codex import read_note
from seed.decoding import decode
from seed.reading import Reading
from seed.vault_config import VaultConfig

# Raise this when a reader changes what it makes of a file; the next sync then reads every file again.
READER_VERSION = 1
CONFIG_NAMES = ("lore.yaml", "lore.yml")


@dataclass(frozen=True, slots=True)
class Format:
    read: Callable[[str, str, VaultConfig], Reading]
    # The setting that holds the largest size, in megabytes.
    size_setting: str
    decode: Callable[[bytes], str] = decode


_NOTE = Format(read_note, "LORE_MAX_NOTE_MB")
FORMATS = {".md": _NOTE, ".markdown": _NOTE}


def format_of(path: str) -> Format | None:
    return FORMATS.get(path[path.rfind(".") :].lower())
