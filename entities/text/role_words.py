"""Reads the words of a role, such as `her late maternal grandmother; keeps bees`."""

import re
from functools import lru_cache
from typing import NamedTuple

from entities.names.keys import field_key

FEMALE, MALE = "female", "male"
SEXES = {
    **dict.fromkeys(("female", "f", "woman", "girl", "mother", "♀"), FEMALE),
    **dict.fromkeys(("male", "m", "man", "boy", "father", "♂"), MALE),
}
UNDONE_MARRIAGE = ("divorced", "annulled")
# Words that leave a tie what it is. `former`, `grand`, `sworn` and `foster` do not.
PLAIN_ADJECTIVES = (
    "older|elder|eldest|oldest|younger|youngest|little|big|twin|late|estranged|beloved|only|first|second|third"
    "|biological|birth|close|closest|bitter|main|chief|greatest|longtime|trusted|staunch|deceased|dead|baby"
    "|maternal|paternal|favou?rite|founding|senior|junior|current"
)
_ADJECTIVES = re.compile(rf"(?>(?:his|her|their|my|an?|{PLAIN_ADJECTIVES}) (?!cousin))*+")
_ROLE_END = re.compile(r"[,;(.]| [-–—] | and ")
# By the generations up from a relative to where the two lines meet, and down from there: the words for
# a woman, for a man and for either.
_KIN = {
    (0, 1): ("mother|mom|mum", "father|dad", "parent"),
    (1, 0): ("daughter", "son", "child|children"),
    (1, 1): ("sister", "brother", "sibling"),
    (1, 2): ("aunt|auntie", "uncle", ""),
    (2, 1): ("niece", "nephew", ""),
    (0, 2): ("grandma|granny|gran|nana", "grandpa|grandad", ""),
    (2, 2): ("", "", "cousin"),
}
_NOUNS = {
    word: (*steps, gender)
    for steps, groups in _KIN.items()
    for words, gender in zip(groups, (FEMALE, MALE, None), strict=True)
    for word in filter(None, words.split("|"))
}
_KINDS = {"half": "half", "step": "step", "foster": "foster", "adoptive": "adoptive", "adopted": "adoptive"}
_TERM = re.compile(
    rf"(?P<kind>{'|'.join(_KINDS)})?(?P<further>(?:great){{0,9}}(?:grand)??)"
    rf"(?:(?:his|her|their|my|a|first|second|third|distant)(?=cousin))?(?P<noun>{'|'.join(_NOUNS)})s?"
    r"(?P<inlaw>inlaw|bymarriage)?(?P<of>of|to)?"
)


class Kin(NamedTuple):
    """What a relative is to someone, in the measures of `kin_term`."""

    up: int
    down: int
    gender: str | None
    kind: str
    # `uncle` is what the other is; `uncle of` is what the speaker is.
    is_speaker: bool


def role_head(role: str) -> str:
    """The words that say what the tie is, in lower case."""
    words = _ROLE_END.split(role.lower(), 1)[0].strip()
    adjectives = _ADJECTIVES.match(words)
    return words[adjectives.end() if adjectives else 0 :]


@lru_cache(maxsize=4096)
def kin_named(role: str) -> Kin | None:
    """The relative that a role, a key or a relation's name speaks of."""
    if not (found := _TERM.fullmatch(field_key(role_head(role[:100].replace("_", " "))))):
        return None
    up, down, gender = _NOUNS[found["noun"]]
    further = len(found["further"]) // len("great")
    # A great father is only praise, and brothers and cousins have no generations.
    if further and (up == down or (up + down == 1 and not found["further"].endswith("grand"))):
        return None
    up, down = (up, down + further) if down > up else (up + further, down)
    kind = "in-law" if found["inlaw"] else _KINDS.get(found["kind"], "")
    return Kin(up, down, gender, kind, bool(found["of"]))
