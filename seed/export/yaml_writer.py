"""Writes YAML that any parser reads as the same text, and in which no plugin finds code to run."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

_PLAIN = re.compile(r"[^\W\d_][\w'./-]*+(?> [\w'./-]++)*+|0|-?[1-9][0-9]{0,14}")
_TYPED_WORDS = frozenset({"true", "false", "yes", "no", "on", "off", "y", "n", "null"})
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "<": "\\x3C", "`": "\\x60"}


def yaml_text(data: Mapping[str, Any]) -> str:
    return "".join(f"{line}\n" for line in _block(data, ""))


def _block(data: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, value in data.items():
        label = f"{indent}{_scalar(key)}:"
        if value and isinstance(value, Mapping):
            yield label
            yield from _block(value, f"{indent}  ")
        elif value and isinstance(value, list):
            yield label
            yield from (f"{indent}  - {flow(item)}" for item in value)
        else:
            yield f"{label} {flow(value)}"


def flow(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_scalar(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        # The space keeps a list of lists from being taken for a link.
        return "[" + ", ".join(" " * isinstance(item, list) + flow(item) for item in value) + "]"
    if isinstance(value, str):
        return _scalar(value)
    return "null" if value is None else str(value).lower()


def _scalar(text: str) -> str:
    # Notes are read in form NFC, which would change any other form that was not escaped.
    composed = unicodedata.is_normalized("NFC", text)
    if composed and _PLAIN.fullmatch(text) and text.lower() not in _TYPED_WORDS:
        return text
    return '"' + "".join(_ESCAPES.get(char) or _written(char, composed) for char in text) + '"'


def _written(char: str, composed: bool) -> str:
    if char.isprintable() and (composed or char.isascii()):
        return char
    return f"\\u{ord(char):04X}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08X}"
