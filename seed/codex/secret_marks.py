"""The words with which authors mark a heading, a callout, a line or a run of lines as the GM's alone."""

import re
from functools import lru_cache

_GM = r"(?:[gd]m|(?:game|dungeon) ?master|spielleiter)"
WITHHELD = r"(?:info|information|notes?|agendas?|motives?|motivations?|goals?|identity|truths?|lore|plans?)"
_SECRET_TITLE = re.compile(
    rf"\b{_GM}(?:['’]?s)?[ _-]*(?:notes?|notizen|only|info|information|use|eyes|section|corner)\b"
    r"|\b(?:secrets|spoilers?|geheimnisse|secretos|segreti|segredos|meisterinformationen|sl[ -]notizen)\b"
    r"|^\W*(?:secret|[gd]m|hidden|private|geheim|secreto)\W*$|[(\[](?:secret|[gd]m|hidden)[)\]]"
    rf"|\bfor the [gd]m\b|\b(?:secret|hidden) {WITHHELD}\b|\b(?:keeper|referee)(?:['’]?s)? (?:notes|only)\b"
    r"|\bnot(?:es|as?|e) (?:du|del|do) (?:mj|[gd]m|master|mestre)\b"
    r"|\bplayers (?:do not|don['’]t) know\b|\b(?:not for|hidden from|unknown to) (?:the )?players\b",
    re.IGNORECASE,
)
SECRET_CALLOUT = re.compile(
    r"\b(?:secrets?|[gd]m(?:notes?|only|info)?|spoilers?|hidden|private|geheim|secreto)(?![a-z])"
)
# An aside anywhere in a line, or a line that is addressed to the GM.
_SECRET_ASIDE = re.compile(
    r"^[\s*+-]*+[GD]M\**+:(?!:)"
    r"|(?<!\[)[(\[]\**+(?:[GD]M(?: (?i:notes?|only|info))?|(?i:secret|spoiler))\**+:(?!:)"
    r"|\((?:secret(?:ly)?|[GD]M only)\)(?![^\[\]]{0,200}\]\])"
)
_ASIDE_WORD = re.compile("ecret|poiler|ECRET|POILER")

# Two comments can enclose the secret: `<!-- gm-only -->` ... `<!-- /gm-only -->`.
_RANGE_NAME = r"(?:[gd]m(?:[ _-]?(?:only|notes?))?|secrets?|spoilers?|private|hidden)"
RANGE_START = re.compile(
    rf"\s*(?:(?:begin|start)[ :_-]*)?(?:{_RANGE_NAME}(?:[ :_-]*(?:begin|start))?|\^\w+:.*)\s*$", re.IGNORECASE
)
RANGE_END = re.compile(
    rf"(?:%%|<!--) ?(?:(?:/|end[ :_-]?){_RANGE_NAME}|{_RANGE_NAME}[ :_-]?end|\^end) ?(?:%%|-->)",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def is_secret_title(title: str) -> bool:
    return bool(_SECRET_TITLE.search(title))


def has_secret_aside(text: str) -> bool:
    might = "GM" in text or "DM" in text or (("(" in text or "[" in text) and _ASIDE_WORD.search(text))
    return bool(might and _SECRET_ASIDE.search(text))
