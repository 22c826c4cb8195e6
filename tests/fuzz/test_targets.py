"""The fuzzing tools work, and no parser fails a short seeded run."""

from itertools import islice
from random import Random
from types import SimpleNamespace

import pytest

from fuzz import growth
from fuzz.engines import try_examples
from fuzz.target import Target
from fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser_raises_only_its_own_errors(name):
    try_examples(TARGETS[name], count=60, from_seed=0)


def test_a_crash_is_found():
    with pytest.raises(ValueError, match="invalid literal"):
        try_examples(Target(int, ["12"], ["x"]), count=60, from_seed=0)


@pytest.mark.parametrize(("power", "is_suspect"), [(1, False), (2, True)])
def test_the_probe_tells_quadratic_time_from_linear(monkeypatch, power, is_suspect):
    spent = []
    monkeypatch.setattr(growth, "time", SimpleNamespace(process_time=lambda: sum(spent)))
    target = Target(lambda text: spent.append(len(text) ** power), ["a b"], ["[[", "k§"])
    assert {found.is_suspect for found in islice(growth.probe(target, Random(0), 400), 20)} == {is_suspect}
