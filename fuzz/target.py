"""What is fuzzed: a parser, texts that it reads well, and fragments of its language to spoil them with."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

# Stands for a number that differs in each repeat of a fragment, so that keys and names do too.
COUNTER = "§"

_TOKEN = re.compile(r"\w+|\W")
_ANYWHERE = (
    *" \t\n\r\0\\\"'.,:;-_/()[]{}0a",
    *("A", "é", "İ", "ß", "²", "٣", "Ⅷ", "中", "😀", "\xa0", "\u2028", "\ufeff", "\ufdfa", "\ud800"),
    # Combining marks out of their canonical order, and a letter that decomposes into such marks.
    *("\u0301\u0316", "\u0f73", "9" * 30, COUNTER),
)


class Cut(NamedTuple):
    """A text with a gap in it."""

    before: str
    after: str


@dataclass(frozen=True)
class Target:
    # Returns normally if the text was read, or was refused with the parser's own error.
    read: Callable[[str], object]
    samples: Sequence[str]
    fragments: Sequence[str]

    def cut(self, text: str, random: Random) -> Cut:
        tokens = _TOKEN.findall(text)
        start = random.randint(0, len(tokens))
        return Cut("".join(tokens[:start]), "".join(tokens[start + random.choice((0, 0, 1, 1, 3)) :]))

    def filler(self, random: Random) -> str:
        """A few fragments, or a stretch of a sample."""
        if random.randint(0, 3) == 3:
            tokens = _TOKEN.findall(random.choice(self.samples))
            start = random.randint(0, len(tokens) - 1)
            return "".join(tokens[start : start + random.randint(1, 12)])
        kinds = (self.fragments, self.fragments, _ANYWHERE)
        return "".join(random.choice(random.choice(kinds)) for _ in range(random.choice((1, 1, 2, 3))))

    def spoiled(self, random: Random) -> str:
        text = random.choice(self.samples)
        for _ in range(random.randint(1, 4)):
            before, after = self.cut(text, random)
            text = before + self.filler(random) * random.choice((0, 1, 1, 1, 2, 70)) + after
        return text
