"""Where a picture leads, and where its images are."""

from collections.abc import Callable
from typing import NamedTuple

from entities.graph.protocol import EntityRecord


class Links(NamedTuple):
    # Where an entity's name leads.
    entity: Callable[[EntityRecord], str]
    # By entity pk, the addresses of the portraits that these have.
    portraits: Callable[[list[int]], dict[int, str]]
