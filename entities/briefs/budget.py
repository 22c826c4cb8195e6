"""Keeping a brief within a number of tokens, without knowing the caller's tokenizer."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from entities.briefs.lines import Brief
from entities.errors import Invalid
from entities.queries.sampling import CUT_SHORT

# Up to three letters, or any other one character but a space.
_PIECE = re.compile(r"[A-Za-z][a-z]{0,2}|[^ ]")
_CYRILLIC = re.compile("[\u0400-\u045f]")
_EAST_ASIAN = re.compile("[\u3000-\u30ff\u4e00-\u9fff]")
_MORE = "Raise max_tokens for more."


def count_tokens(text: str) -> int:
    """More than common tokenizers find. Beyond a few well-served scripts, each byte counts as a token."""
    pieces = len(_PIECE.findall(text))
    if text.isascii():
        return pieces
    further_bytes = len(text.encode(errors="replace")) - len(text)
    return pieces + further_bytes - len(_CYRILLIC.findall(text)) - len(_EAST_ASIAN.findall(text))


def tokens_in(value: object) -> int:
    return count_tokens(json.dumps(value, ensure_ascii=False))


def fit(brief: Brief, head: Mapping[str, Any], max_tokens: int) -> dict[str, Any]:
    """The reply: `head`, the most important lines that fit beside it, and what was left out."""
    lines = sorted(
        (line.rank, order, at, name, str(line))
        for order, (name, section) in enumerate(brief.sections.items())
        for at, line in enumerate(section)
    )

    def reply(count: int, *, terse: bool = False) -> dict[str, Any]:
        sections: dict[str, list[str]] = {}
        for _, _, _, name, text in sorted(lines[:count], key=lambda line: line[1:3]):
            sections.setdefault(name, []).append(text)
        dropped = Counter(name for _, _, _, name, _ in lines[count:])
        counts = ", ".join(f"{name} {dropped[name]}" for name in brief.sections if dropped[name])
        said = f"{dropped.total()} lines" if terse else counts
        left_out = [f"{said}. {_MORE}"] * bool(dropped) + [CUT_SHORT] * brief.cut
        notes = {"note": " ".join(brief.notes)} if brief.notes and not terse else {}
        return {**head, "brief": sections, **notes, "left_out": " ".join(left_out) or None}

    spent, most = 0, 0
    while most < len(lines) and (spent := spent + tokens_in(lines[most][4])) <= max_tokens:
        most += 1
    # The lines alone fill the budget, so only a few must go to make room for the rest.
    attempts = [(count, False) for count in range(most, 0, -1)] if lines else [(0, False)]
    for count, terse in (*attempts, *((count, True) for count in range(most, -1, -1))):
        if tokens_in(found := reply(count, terse=terse)) <= max_tokens:
            return found
    raise Invalid(f"max_tokens: even an empty brief takes {tokens_in(found)}. Give more.")
