"""Reads Obsidian notes, and the fields that other files share with them."""

from seed.codex.fields import Field
from seed.codex.note import read_note
from seed.codex.statements import apply_fields

__all__ = ["Field", "apply_fields", "read_note"]
