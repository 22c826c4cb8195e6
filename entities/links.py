"""Links inside stored text, which are written `[[entity id|label]]`."""

import re
from collections.abc import Callable, Container, Iterator

LINK = re.compile(r"\[\[([^\[\]|\n]*)(?:\|([^\[\]\n]*))?\]\]")
_SPACED_LINK = re.compile(f"( ?){LINK.pattern}")


def write_link(entity_id: str, label: str) -> str:
    return f"[[{entity_id}|{label}]]"


def link_targets(text: str) -> list[str]:
    return LINK.split(text)[1::3] if "[[" in text else []


def labels_of(text: str, shown: Container[str]) -> str:
    """Each link as its label. One to any other target goes with the space before it, leaving no gap."""
    if "[[" not in text:
        return text
    # Text, target, label, text and so on. Splitting is several times faster than a function for each match.
    parts = LINK.split(text)
    for at in range(1, len(parts), 3):
        if parts[at] not in shown:
            parts[at - 1], parts[at + 1] = parts[at - 1].removesuffix(" "), ""
    del parts[1::3]
    return "".join(filter(None, parts))


def keep_links_to(text: str, shown: Container[str]) -> str:
    """As `labels_of`, but the links that are shown stay links."""
    return _SPACED_LINK.sub(lambda match: match[0] if match[2] in shown else "", text)


def label_positions(text: str, shown: Container[str]) -> Iterator[tuple[int, str]]:
    """Where each link that is shown starts in `labels_of(text, shown)`, with its target."""
    dropped = 0
    for match in _SPACED_LINK.finditer(text):
        kept = 0
        if match[2] in shown:
            yield match.start() - dropped + len(match[1]), match[2]
            kept = len(match[1]) + len(match[3] or "")
        dropped += len(match[0]) - kept


def replace_links(text: str, replacement: Callable[[str, str], str]) -> str:
    """Put `replacement(target, label)` in the place of each link. The label may be empty."""
    return LINK.sub(lambda match: replacement(match[1], match[2] or ""), text) if "[[" in text else text


def redirect_links(text: str, old: str, new: str | None) -> str:
    """Lead the links to `old` to `new` instead. With no `new`, they become their labels."""

    def redirect(target: str, label: str) -> str:
        if target != old:
            return write_link(target, label)
        return write_link(new, label) if new else label

    return replace_links(text, redirect)


def as_labels(text: str) -> str:
    """As `without_links`, for text whose links may be as an author wrote them, with no label."""
    return replace_links(text, lambda target, label: label or target.rpartition("/")[2])


def without_links(text: str) -> str:
    return replace_links(text, lambda _, label: label)
