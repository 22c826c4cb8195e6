"""Finds the image files that a line of a note embeds, or that a field names."""

import html
import re
from urllib.parse import unquote

from entities.names.keys import MAX_NAME_LENGTH
from lore_base.image_files import IMAGE_SUFFIXES, is_image_name
from lore_base.text_files import storable
from seed.readers.notes.spans import INLINE_CODE

MAY_NAME_IMAGE = re.compile(rf"\.(?:{'|'.join(suffix[1:] for suffix in IMAGE_SUFFIXES)})", re.IGNORECASE)
_EMBED = re.compile(
    rf"(?:{INLINE_CODE})|\\."
    r"|(?P<wiki_mark>!?)\[\[(?P<wiki>[^\[\]\n]*+)\]\]"
    r"|(?P<markdown_mark>!?)\[[^\[\]\n]*+\]\((?P<markdown>(?>[^()\[\n]|\([^()\n]*+\))*+)\)"
    r"""|<(?i:img)\b[^<>]*?\s(?i:src)\s*+=\s*+(?P<html>"[^"<>]*+"|'[^'<>]*+'|[^\s<>]++)"""
)
_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*+:(?! )|//|www\.")
_TITLE = re.compile(r""" (?:"[^"]*+"|'[^']*+'|=\d*+x\d*+)$""")


def embeds_in(text: str, *, links_too: bool = False) -> list[str]:
    """Each as a name or a path in the vault. One on the web is never fetched, and so is left out."""
    targets = []
    for found in _EMBED.finditer(text):
        if found["wiki"] and (found["wiki_mark"] or links_too):
            targets.append(_file_in(found["wiki"]))
        elif found["markdown"] and (found["markdown_mark"] or links_too):
            targets.append(file_at(_TITLE.sub("", found["markdown"].strip()).strip(" <>")))
        elif found["html"]:
            targets.append(file_at(html.unescape(found["html"].strip("\"'"))))
    return list(filter(None, targets))


def images_named(value: str) -> list[str]:
    """In a field a link or a bare path will do."""
    if embeds := embeds_in(value, links_too=True):
        return embeds
    path = _file_in(value)
    return [path] if path and not any(mark in value for mark in "[<\n") else []


def file_at(address: str) -> str:
    """The image at an address in Markdown or HTML; empty if that is none in the vault."""
    return _file_in(storable(unquote(address.partition("?")[0])))


def _file_in(link: str) -> str:
    path = link.replace("\\|", "|").partition("|")[0].partition("#")[0].strip().replace("\\", "/")
    is_plain = len(path) <= MAX_NAME_LENGTH and "[[" not in path and "\n" not in path
    return path if is_plain and is_image_name(path) and not _ELSEWHERE.match(path) else ""
