"""Reads the word for a tie between two entities: `member_of`, `father`, `older brother`."""

import re
from functools import lru_cache

from entities.naming import field_key
from entities.ontology import EXISTS
from seed.codex.keys import Use, meaning_of
from seed.codex.relation_keys import Link
from seed.reading import FactDraft
from seed.vault_config import VaultConfig

# Words that leave a tie what it is. `former`, `grand`, `sworn` and `foster` do not.
PLAIN_ADJECTIVES = (
    "older|elder|eldest|oldest|younger|youngest|little|big|twin|late|estranged|beloved|only|first|second|third"
    "|biological|birth|close|closest|bitter|main|chief|greatest|longtime|trusted|staunch|deceased|dead|baby"
)
_ADJECTIVES = re.compile(rf"(?:(?:his|her|their|my|an?|{PLAIN_ADJECTIVES}) )*+")
SECRET_ROLE = re.compile(
    r"(?:^|, )(?:secret(?:ly)?|in secret|hidden|[gd]m only)(?=$|,| [a-z])", re.IGNORECASE
)
DOUBTFUL_ROLE = re.compile(r"\b(?:rumou?red|alleged(?:ly)?|possibly|disputed|unconfirmed)\b", re.IGNORECASE)
DOUBTFUL = 0.5
_OVER = re.compile(r"(?:former(?:ly)?|ex|previous(?:ly)?|divorced|retired)\b", re.IGNORECASE)
_ROLE_END = re.compile(r"[,;(.]| [-–—] | and ")
_KIN = ("PARENT_OF", "SIBLING_OF", "SPOUSE_OF", "ALLIED_WITH", "ENEMY_OF")


@lru_cache(maxsize=4096)
def link_for_role(role: str, entity_type: str | None, config: VaultConfig) -> Link | None:
    """The relation that a role states. `father` is what the other is; `father of` is what the subject is."""
    words = _ROLE_END.split(role.lower(), 1)[0].strip()
    adjectives = _ADJECTIVES.match(words)
    words = words[adjectives.end() if adjectives else 0 :]
    meaning = meaning_of(words, entity_type, config)
    if meaning.use is Use.RELATION:
        return meaning.link
    if (found := config.ontology.find_relation(words)) and found[0].name != EXISTS:
        return Link(found[0].name, found[1])
    key = field_key(words)
    if key == "member":
        is_group = entity_type in ("Faction", "Culture")
        return Link("MEMBER_OF", is_group)
    if key in ("married", "allied"):
        return Link("SPOUSE_OF" if key == "married" else "ALLIED_WITH")
    if key.endswith(("of", "to")):
        meaning = meaning_of(key[:-2], entity_type, config)
        if meaning.use is Use.RELATION and meaning.link and meaning.link.relation in _KIN:
            return meaning.link._replace(reverse=not meaning.link.reverse)
    return None


def end_if_former(fact: FactDraft) -> None:
    """A tie that ended at no known date gets the word as its end, so that answers about it are `maybe`."""
    lifelong = fact.relation in ("PARENT_OF", "SIBLING_OF")
    if not (lifelong or fact.valid_until) and (over := _OVER.match(fact.qualifiers.get("role", ""))):
        fact.valid_until = over[0]
