"""What a graph store must answer. Every call is shaped for a batch, and filters secrets itself."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, Protocol

from entities.access.viewer import Viewer
from entities.record.fact_links import SENTENCES_KEY, Dates, Words
from entities.record.log_entries import LOG_ENTRY

MAX_WALK_DEPTH = 100
MAX_WALK_NODES = 100_000


class EntityRecord(NamedTuple):
    pk: int
    id: str
    name: str
    type: str
    visibility: str
    stub: bool


class FactRecord(NamedTuple):
    id: str
    subject: EntityRecord
    relation: str
    object: EntityRecord | None
    value: str
    valid_from: str | None
    valid_until: str | None
    qualifiers: Mapping[str, str]
    confidence: float
    inferred: bool
    # Its own; it is also secret when either end is.
    visibility: str
    source: str
    line: int
    # Set where links in the value or the qualifiers were turned into labels. For players it holds no secret.
    stored: Words | None = None

    @property
    def words(self) -> Words:
        """The value and the qualifiers with their links, for an edit or an export."""
        return self.stored or Words(self.value, self.qualifiers)

    @property
    def sentences(self) -> list[str]:
        """Those that it was read from, if it was."""
        return self.stored.links.get(SENTENCES_KEY, "").splitlines() if self.stored else []

    @property
    def ends(self) -> tuple[EntityRecord, ...]:
        return (self.subject, self.object) if self.object else (self.subject,)

    @property
    def dates(self) -> Dates:
        return self.valid_from, self.valid_until

    @property
    def dated(self) -> bool:
        return bool(self.valid_from or self.valid_until)


class Selection(NamedTuple):
    """Facts by end, relation and window. None leaves a part open; with both ends open it is a scan."""

    subjects: Collection[int] | None = None
    objects: Collection[int] | None = None
    relations: Collection[str] | None = None
    without: Collection[str] = ()
    # Only facts whose window may touch these ticks; either may be None.
    during: tuple[int | None, int | None] | None = None
    # Only the first so many, by rank and then id.
    limit: int | None = None
    # Leaves out the facts whose subject has one of these types.
    not_from: Collection[str] = ()

    @property
    def left_out(self) -> Collection[str]:
        """Log entries may be thousands, and come only when `relations` names them."""
        return (*self.without, LOG_ENTRY) if self.relations is None else self.without


class Steps(NamedTuple):
    """The relations that a walk follows from subject to object, and from object to subject."""

    forward: Collection[str] = ()
    backward: Collection[str] = ()
    inferred: bool = True


class Walk(NamedTuple):
    # The steps that leave each entity reached in fewer steps than the depth asked, by rank and then id.
    facts: list[FactRecord]
    # Steps from the nearest start, by entity pk.
    depths: dict[int, int]
    # Whether a limit on walks, and not the depth asked, left something out.
    cut: bool


class Routes(NamedTuple):
    # Empty if none was found.
    pks: set[int]
    length: int = 0
    cut: bool = False


class GraphBackend(Protocol):
    name: str

    def entities(
        self, viewer: Viewer, pks: Collection[int] | None = None, types: Collection[str] | None = None
    ) -> list[EntityRecord]:
        """The entities that are in canon now, by id. With no `pks` it is a scan."""

    def facts(self, viewer: Viewer, *selections: Selection) -> list[list[FactRecord]]:
        """For each selection, its facts by rank and then id."""

    def walk(
        self, viewer: Viewer, starts: Collection[int], steps: Steps, depth: int = MAX_WALK_DEPTH
    ) -> Walk:
        """All that can be reached from `starts`. It ends on cycles."""

    def routes(self, viewer: Viewer, a: int, b: int, relations: Collection[str]) -> Routes:
        """Who lies on the shortest routes from `a` to `b`, by these relations either way, at any time."""
