"""Splits prose into sentences, in one pass. Where it is unsure, it keeps the words together."""

import re
from collections.abc import Iterator
from itertools import pairwise

from entities.links import LINK

# What comes before the words of a line: its indent, and a list item's bullet or number.
_LEAD = re.compile(r"[ \t>]*+(?:(?:[-*+•]|\d{1,4}[.)])[ \t]++(?:\[.\] )?)?")
_LABEL = re.compile(r"(?![a-z])(?:[^\s:.,!?]++ ?){1,4}:[*_]*+(?:\s|$)")
_HEADING = re.compile(r"#{1,6} ")
_ENCLOSED = re.compile(r'(?<!\w)"[^"]*+"|“[^“”]*+”|«[^«»]*+»|「[^「」]*+」|\([^()]*+\)')
_STOPS = ".!?…。！？"
_CLOSERS = "\"'”’»」』）)]*_"
_NO_STOPS = str.maketrans(_STOPS + "\n", "x" * (len(_STOPS) + 1))
_END = re.compile(
    rf"(?P<stops>[{_STOPS}]++)(?>[{re.escape(_CLOSERS)}]|\[\^\w{{1,20}}\])*+(?P<space>\s*+)",
)
_LAST_WORD = re.compile(r"[^\W\d_]++(?>\.[^\W\d_]++)*+\Z")
_LONGEST_ABBREVIATION = 8
_ABBREVIATIONS = frozenset(
    {"mr", "mrs", "ms", "mx", "dr", "prof", "st", "ste", "mt", "ft", "fr", "br", "sr", "jr", "rev", "hon"}
    | {"capt", "cpt", "cmdr", "col", "gen", "lt", "sgt", "maj", "adm", "gov", "mme", "mlle"}
    | {"e.g", "i.e", "a.k.a", "aka", "cf", "vs", "viz", "ca", "approx", "incl", "esp"}
)
# These are words too, or may end a sentence.
_BEFORE_NUMBERS = frozenset({"no", "vol", "ch", "pp", "fig", "fl", "est", "abt", "bef", "aft", "lvl"})


def sentences(text: str) -> list[str]:
    """The pieces add up to the text: each has the space that follows it, and any bullet before it.

    A list item ends a sentence, and so does a line such as `Born: 200`. A table's row or a heading is one.
    """
    masked = LINK.sub(lambda link: "X" * len(link[0]), text) if "[[" in text else text
    cuts = [0]
    for start, stop, is_one in _blocks(masked):
        if not is_one:
            start += len(lead_of(masked[start:stop]))
            cuts += (start + end for end in _ends(masked[start:stop]))
        cuts.append(stop)
    return [text[start:stop] for start, stop in pairwise(cuts) if start < stop]


def lead_of(line: str) -> str:
    """The indent, and the bullet or number of a list item."""
    found = _LEAD.match(line)
    return found[0] if found else ""


def _blocks(text: str) -> Iterator[tuple[int, int, bool]]:
    """The spans that no sentence crosses, and whether each is a row or a heading."""
    start = at = 0
    is_one = is_entry = ended = False
    for line in text.split("\n"):
        lead = lead_of(line)
        words = line[len(lead) :]
        stands_alone = "|" in words or bool(_HEADING.match(words))
        opens_entry = bool(lead.strip(" \t>") or _LABEL.match(words))
        runs_on = not is_entry or bool(lead) or words[:1].islower()
        if words and (ended or stands_alone or opens_entry or not runs_on):
            yield start, at, is_one
            start, is_one, is_entry = at, stands_alone, opens_entry
        ended = stands_alone or not words
        at += len(line) + 1
    yield start, len(text), is_one


def _ends(block: str) -> Iterator[int]:
    for found in _END.finditer(_ENCLOSED.sub(_without_inner_stops, block)):
        following = block[found.end() : found.end() + 1]
        if not following or following.islower() or not (found["space"] or found["stops"][-1] in "。！？"):
            continue
        if found["stops"] != "." or not _is_abbreviation(block, found.start(), following):
            yield found.end()


def _without_inner_stops(enclosed: re.Match[str]) -> str:
    inside = enclosed[0].rstrip(_STOPS + _CLOSERS)
    return inside.translate(_NO_STOPS) + enclosed[0][len(inside) :]


def _is_abbreviation(block: str, stop: int, following: str) -> bool:
    before = block[max(0, stop - _LONGEST_ABBREVIATION - 1) : stop]
    if not (found := _LAST_WORD.search(before)):
        return False
    word = found[0].lower()
    is_initial = len(word.rpartition(".")[2]) == 1 and not before[: found.start()].endswith(("'", "’"))
    return is_initial or word in _ABBREVIATIONS or (word in _BEFORE_NUMBERS and following.isdigit())
