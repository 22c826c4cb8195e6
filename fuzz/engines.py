"""Looks for a text on which a target raises: with atheris, which follows coverage, or with hypothesis."""

import os
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from hypothesis import HealthCheck, given, note, seed, settings
from hypothesis import strategies as st

from fuzz.target import Target

_BATCH = 500
_HANG_SECONDS = 20


def try_examples(target: Target, count: int, from_seed: int) -> None:
    """Raises what the target does, on the simplest text that hypothesis finds."""

    @seed(from_seed)
    @settings(max_examples=count, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.randoms(use_true_random=False))
    def survives(random: Random) -> None:
        text = target.spoiled(random)
        note(f"The text: {text!r}")
        target.read(text)

    survives()


def with_hypothesis(target: Target, until: float, from_seed: int) -> None:
    """`until` is a reading of this process's CPU clock."""
    batches = 0
    while time.process_time() < until:
        try_examples(target, _BATCH, from_seed + batches)
        batches += 1
    print(f"No crash in {batches * _BATCH:,} texts.")


def with_atheris(target: Target, until: float, from_seed: int) -> None:
    """Never returns, since libFuzzer ends the process. It saves a text that fails in the temporary folder."""
    import atheris

    runs = 0

    def run(data: bytes) -> None:
        nonlocal runs
        runs += 1
        target.read(_text(data))
        if time.process_time() > until:
            print(f"No crash in {runs:,} texts.", flush=True)
            os._exit(0)

    def mutate(data: bytes, longest: int, step_seed: int) -> bytes:
        random = Random(step_seed)
        if data and random.random() < 0.3:
            return bytes(atheris.Mutate(data, longest))
        before, after = target.cut(_text(data), random)
        text = before + target.filler(random) + after if random.random() < 0.8 else target.spoiled(random)
        return text.encode("utf-8", "surrogatepass")[:longest]

    options = {
        "seed": from_seed,
        "timeout": _HANG_SECONDS,
        "verbosity": 0,
        "artifact_prefix": Path(tempfile.gettempdir()) / "lore-fuzz-",
    }
    atheris.Setup(
        [sys.argv[0], *(f"-{key}={value}" for key, value in options.items())], run, custom_mutator=mutate
    )
    atheris.Fuzz()


def _text(data: bytes) -> str:
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return data.decode("utf-8", "replace")
