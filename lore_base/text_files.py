"""Turns a file's bytes into text, whichever editor saved it."""

import re
from typing import NamedTuple

# Encodings of mainframes, DOS, old Macs and the like. A short Western note is easily mistaken for one.
_UNLIKELY = """
    cp273 cp424 cp500 cp875 cp1026 cp1140 cp437 cp720 cp737 cp775 cp850 cp852 ibm855 cp856 cp857 cp858 cp860
    cp861 cp862 cp863 cp864 cp865 ibm866 cp869 cp1006 cp1125 maccyrillic macgreek maciceland maclatin2
    macroman macturkish iso8859-3 iso8859-4 iso8859-10 iso8859-14 iso8859-15 iso8859-16 hp-roman8 johab
    koi8-t kz1048 ptcp154
""".split()  # noqa: SIM905
_SAMPLE = 65536
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Undecodable(ValueError):
    """The bytes are not text."""


class Decoded(NamedTuple):
    # With `\n` for every line ending, and fit to store.
    text: str
    # The encoding, if it was not Unicode.
    code_page: str = ""


def decode(data: bytes) -> str:
    return decoded(data).text


def decoded(data: bytes, *declared: str) -> Decoded:
    """`declared` is the encoding that the file names for itself."""
    try:
        text, encoding = data.decode("utf-8-sig"), "utf-8"
    except UnicodeDecodeError:
        text, encoding = _guessed(data, declared)
    sample = text[:_SAMPLE]
    if not sample.replace("\n", "").isprintable() and len(_CONTROL.findall(sample)) > 2 + len(sample) // 50:
        raise Undecodable("this is binary data, not text; save it as UTF-8 text, or add it to `ignore`")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # UTF-8 holds no lone surrogate, and is spared the search for one.
    text = text.replace("\0", "") if encoding == "utf-8" else storable(text)
    return Decoded(text, "" if encoding.startswith("utf") else encoding)


def _guessed(data: bytes, declared: tuple[str, ...]) -> tuple[str, str]:
    # Imported late, since it takes a tenth of a second and nearly every file is UTF-8.
    from bs4 import UnicodeDammit

    unlikely = set(_UNLIKELY).difference(declared)
    found = UnicodeDammit(data, user_encodings=["utf-8", *declared], exclude_encodings=unlikely)
    return found.unicode_markup or "", found.original_encoding or ""


def storable(text: str) -> str:
    """`text` without the characters that databases and JSON refuse: NUL and lone surrogates."""
    return _UNSTORABLE.sub(lambda found: "" if found[0] == "\0" else "\ufffd", text)


def printable(text: str) -> str:
    """`text` on one line, with a space for each character that could steer a terminal."""
    return "".join(char if char.isprintable() else " " for char in text)
