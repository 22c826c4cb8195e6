"""What a sync tells its caller, on the way and at the end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from consistency.violations import open_counts
from entities.access.audience import GM, PLAYER, Audience
from entities.canon import open_canon
from entities.models import Attribute, LoreEvent
from entities.phrases import fact_sentence
from entities.queries.census import Census, census
from entities.queries.history import Phrasing, differences
from entities.record.sql_backend import SqlGraph
from entities.record.unfiltered.entities import entities_changed
from entities.worlds import WorldState
from seed.models import SyncedFile
from seed.readers.drafts import Problem

# Called with the stage's name, and how many of its files are done out of how many.
Progress = Callable[[str, int, int], None]
_MOST_NAMED = 30


def no_progress(stage: str, done: int, total: int) -> None:
    pass


def stored_problems(**of_files: object) -> list[Problem]:
    """Those of the files that these filters choose, as they were last read."""
    files = SyncedFile.objects.filter(problems__isnull=False, **of_files).values_list("path", "problems")
    return [Problem(path, *one) for path, found in files for one in found or ()]


@dataclass
class Outcome:
    """Totals and stored problems are fetched when first asked for, which a watcher need not do."""

    world: WorldState
    root_pk: int | None
    changed: bool
    # The paths that were read anew, and those that are gone.
    read: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    # Problems that are not kept with a file, such as one that could not be opened.
    passing_problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    dry_run: bool = False

    @cached_property
    def totals(self) -> dict[Audience, Census]:
        # Counts come from SQL on either store, and Neo4j's driver is slow to load.
        return {one: census(open_canon(self.world, one, graph=SqlGraph())) for one in (GM, PLAYER)}

    @cached_property
    def violations(self) -> dict[str, int]:
        """How many `lore lint` lists, by severity."""
        return open_counts(self.world, mistakes_only=True)

    @cached_property
    def files(self) -> int:
        return SyncedFile.objects.filter(root__world=self.world.pk).count()

    @cached_property
    def changes(self) -> dict[str, Any]:
        return latest_changes(self.world) if self.changed else {}

    @cached_property
    def problems(self) -> list[Problem]:
        return sorted([*self.passing_problems, *stored_problems(root=self.root_pk or 0)])

    def new_problems(self) -> list[Problem]:
        read = set(self.read)
        return [one for one in self.problems if one.file in read or one in self.passing_problems]

    def __post_init__(self) -> None:
        if self.dry_run:
            # Now, before its changes are undone.
            _ = self.totals, self.violations, self.files, self.problems, self.changes

    def as_json(self) -> dict[str, Any]:
        return {
            "world_id": self.world.id,
            "revision": self.world.revision - (self.dry_run and self.changed),
            "files": self.files,
            "entities": self.totals[GM].entities,
            "facts": self.totals[GM].facts,
            "changed": self.changed,
            "problems": [problem._asdict() for problem in self.problems],
        }


def _property_in_words(name: str, kind: str, key: str, text: str) -> str:
    """Names and types are told by the lists of entities."""
    return f"{name}, {key}: {text}" if kind == Attribute.Kind.PROPERTY else ""


def latest_changes(world: WorldState) -> dict[str, Any]:
    """Of the world's latest revision, as JSON: entities counted by type, and a few names and facts."""
    number = world.revision
    event = LoreEvent.objects.get(world=world.pk, revision=number)
    told = differences([event], phrasing=Phrasing(fact_sentence, _property_in_words))[number]
    return {
        "entities": entities_changed(world.pk, number, event.touched, _MOST_NAMED),
        "before": told.before,
        "after": told.after,
        "new_calendar": number > 1 and "calendar" in event.before,
    }
