"""A program written against any release keeps working."""

import json

import pytest

from tests.compatibility.breaks import surface_breaks
from tests.compatibility.releases import RELEASES, SURFACE, read_json
from tests.compatibility.surface import surface


def test_a_release_is_recorded():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_all_that_the_release_offered_still_works(release):
    old = read_json(release / SURFACE)
    assert all(old.values())
    today = json.loads(json.dumps(surface(also=old["python"])))
    assert surface_breaks(old, today) == []
