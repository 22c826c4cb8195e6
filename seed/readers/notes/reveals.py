"""Reads the names of those whom a note says have been told, as in `known_to: [Ila]`."""

import re
from collections.abc import Iterator

from entities.access.reveals import ENTITY, GROUPS, key_of_field, key_of_passage
from entities.links import as_labels
from entities.names.keys import field_key
from lore_base.yaml_text import Node
from seed.readers.drafts import EntityDraft, Knower, Ref
from seed.readers.notes.markup import LINK, clean

KNOWN_TO_KEYS = ("knownto", "revealedto")
_SINCE = re.compile(r"\s(?:since|as of)\s", re.IGNORECASE)
_LINK = r"\[\[[^\[\]]*\]\]"
_PART = re.compile(rf"(?>{_LINK}|[^;|\n])++")
_NAME = re.compile(rf"(?> ?(?:and|&) )?+((?>{_LINK}|(?! and | & )[^,])++)")


def knowers_in(text: str, line: int) -> Iterator[Knower]:
    """As in `Ila, [[Brun]] since Session 4; party`. A date is for all the names in its part."""
    for part in _PART.findall(clean(text)):
        names, *date = _SINCE.split(part, 1)
        since = as_labels(date[0]).strip() if date else ""
        for name in (one.strip().removeprefix("@") for one in _NAME.findall(names)):
            if link := LINK.fullmatch(name):
                yield Knower(Ref(link[1], "link"), since, line)
            elif name:
                yield Knower(GROUPS.get(field_key(name), Ref(name)), since, line)


def knowers_under(node: Node | None) -> list[Knower]:
    """Those that the value of a `known_to` key lists."""
    if node is None:
        return []
    if isinstance(node.value, list):
        return [knower for item in node.value for knower in knowers_under(item)]
    return list(knowers_in(node.value if isinstance(node.value, str) else str(node.plain()), node.line))


def revealable(draft: EntityDraft) -> dict[str, dict[str, str]]:
    """By the key of its reveals, each part that a note can say was told, as `lore_exact` names it."""
    return {
        ENTITY: {},
        **{key_of_passage(one.text): {"passage": one.text} for one in draft.passages},
        **{key_of_field("alias", "", one.value): {"alias": one.value} for one in draft.aliases},
        **{
            key_of_field("property", one.key, one.value): {"key": one.key, "value": one.value}
            for one in draft.properties
        },
    }
