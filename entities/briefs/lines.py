"""A brief is sections of lines, each with its citation and its rank."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from entities.audience import PUBLIC
from entities.graph.protocol import FactRecord


class Line(NamedTuple):
    text: str
    citations: tuple[str, ...]
    is_secret: bool = False
    # The lowest are kept when not all fit.
    rank: float = 0

    def __str__(self) -> str:
        text = " ".join(self.text.split())
        return f"{'SECRET: ' * self.is_secret}{text} [{'; '.join(self.citations)}]"


class Brief(NamedTuple):
    # Each in the order in which it is read.
    sections: dict[str, list[Line]]
    # Whether a read stopped at its limit, so that the world may hold more.
    cut: bool = False
    # What the records do not say, which has no line to cite.
    notes: Sequence[str] = ()


def place_in(source: str, line: int) -> str:
    return f"{source}:{line}" if line else source


def cited(text: str, *facts: FactRecord) -> Line:
    """A line is secret if anything that it rests on is."""
    citations = dict.fromkeys(f"{place_in(fact.source, fact.line)} #{fact.id}" for fact in facts)
    parts = (part for fact in facts for part in (fact, fact.subject, fact.object) if part)
    return Line(text, tuple(citations), any(part.visibility != PUBLIC for part in parts))


def ranked(lines: Iterable[Line], first: float, step: float) -> list[Line]:
    """Each line matters less than the one before, so that no long section crowds out the others."""
    return [line._replace(rank=first + at * step) for at, line in enumerate(lines)]
