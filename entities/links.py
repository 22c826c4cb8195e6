"""Links inside stored text, which are written `[[entity id|label]]`."""

import re
from collections.abc import Callable

LINK = re.compile(r"\[\[([^\[\]|\n]*)(?:\|([^\[\]\n]*))?\]\]")


def write_link(entity_id: str, label: str) -> str:
    return f"[[{entity_id}|{label}]]"


def link_targets(text: str) -> list[str]:
    return [match[1] for match in LINK.finditer(text)] if "[[" in text else []


def replace_links(text: str, replacement: Callable[[str, str], str]) -> str:
    """Put `replacement(target, label)` in the place of each link. The label may be empty."""
    return LINK.sub(lambda match: replacement(match[1], match[2] or ""), text) if "[[" in text else text
