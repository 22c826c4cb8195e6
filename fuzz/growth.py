"""Looks for time that grows faster than the input, by repeating fragments n and 8n times."""

import gc
import time
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from fuzz.target import COUNTER, Cut, Target

STEP = 8
# Linear time gives a ratio of 8, and quadratic 64.
_SUSPECT_RATIO = 20
# Less is mostly noise.
_SHORTEST_SECONDS = 0.01


class Shape(NamedTuple):
    """A text in which each gap holds many repeats of one filler. There is a part before and after each."""

    parts: tuple[str, ...]
    fillers: tuple[str, ...]

    def text(self, characters: int) -> str:
        runs = (_repeated(filler, characters // len(self.fillers)) for filler in self.fillers)
        return self.parts[0] + "".join(run + part for run, part in zip(runs, self.parts[1:], strict=True))


class Growth(NamedTuple):
    shape: Shape
    # CPU seconds, at the two sizes.
    small: float
    large: float

    @property
    def is_suspect(self) -> bool:
        return self.large > max(_SHORTEST_SECONDS, self.small * _SUSPECT_RATIO)


def probe(target: Target, random: Random, characters: int) -> Iterator[Growth]:
    """Measures shape after shape, without end. A suspect one is measured twice more, and its best kept."""
    while True:
        shape = _shape(target, random)
        growth = _measure(target, shape, characters)
        # Each time a little longer, since some parsers remember a text.
        for extra in (50, 100):
            if growth.is_suspect:
                growth = _measure(target, shape, characters + extra)
        yield growth


def _shape(target: Target, random: Random) -> Shape:
    before, after = target.cut(random.choice(target.samples), random)
    if random.random() < 0.6:
        return Shape((before, after), (target.filler(random),))
    # Two runs, as of brackets that open and then close, or of names and then their uses.
    between, after = target.cut(after, random) if random.random() < 0.5 else Cut("", after)
    return Shape((before, between, after), (target.filler(random), target.filler(random)))


def _repeated(filler: str, characters: int) -> str:
    times = characters // len(filler)
    if COUNTER not in filler:
        return filler * times
    return "".join(filler.replace(COUNTER, f"{number:05}") for number in range(times))


def _measure(target: Target, shape: Shape, characters: int) -> Growth:
    return Growth(shape, *(_seconds(target, shape.text(size)) for size in (characters, characters * STEP)))


def _seconds(target: Target, text: str) -> float:
    # A full collection costs as much as the heap is large, whichever call sets it off.
    gc.disable()
    try:
        start = time.process_time()
        target.read(text)
        return time.process_time() - start
    finally:
        gc.enable()
