"""How links in a fact's value and qualifiers are kept.

Ids of facts and violations come from the words as they were read, so those are stored unchanged. Where
resolving links changes a text, the result is stored too: as the qualifier `linked:role` for `role`, and as
`linked:` for the value.
"""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from entities.links import as_labels, keep_links_to

_LINKED = "linked:"


class Words(NamedTuple):
    """A fact's free text."""

    value: str
    qualifiers: Mapping[str, str]

    def texts(self) -> tuple[str, ...]:
        return self.value, *self.qualifiers.values()

    def changed(self, change: Callable[[str], str]) -> "Words":
        """A qualifier of which nothing is left goes."""
        pairs = ((key, change(text)) for key, text in self.qualifiers.items())
        return Words(change(self.value), {key: text for key, text in pairs if text})

    def linked(self) -> "Words":
        """Of stored words, the form in which links lead to entity ids."""
        given = self.qualifiers
        qualifiers = {key: given.get(_LINKED + key, text) for key, text in as_read(given).items()}
        return Words(given.get(_LINKED, self.value), qualifiers)

    def keeping(self, shown: Container[str]) -> "Words":
        return self.changed(lambda text: keep_links_to(text, shown).strip() if "[[" in text else text)

    def labelled(self) -> "Words":
        return self.changed(as_labels)


def has_links(value: str, qualifiers: Mapping[str, str]) -> bool:
    if not qualifiers:
        return "[[" in value
    return "[[" in value or any("[[" in text or key.startswith(_LINKED) for key, text in qualifiers.items())


def as_read(qualifiers: Mapping[str, str]) -> dict[str, str]:
    return {key: text for key, text in qualifiers.items() if not key.startswith(_LINKED)}


def stored_qualifiers(read: Words, linked: Words) -> dict[str, str]:
    """The qualifiers as read, with each linked text that differs and so must be kept."""
    texts = {"": (read.value, linked.value)}
    texts |= {key: (text, linked.qualifiers.get(key, "")) for key, text in read.qualifiers.items() if key}
    differing = {_LINKED + key: new for key, (old, new) in texts.items() if new != old}
    return {**as_read(read.qualifiers), **differing}
