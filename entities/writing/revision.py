"""One transaction that validates, writes and logs a change to a world."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any
from uuid import uuid4

from entities.access.audience import GM
from entities.access.roles import Caller
from entities.access.sharing import Sharing
from entities.access.viewer import Viewer
from entities.canon import open_canon
from entities.hooks import hooks
from entities.models import Attribute, LoreEvent, Override, World
from entities.ontology import DEFAULT_TYPE, TEMPLATES
from entities.queries.shortlists import following
from entities.record import rows
from entities.record.ledger import Ledger
from entities.record.present import present_of
from entities.record.sql_backend import SqlGraph
from entities.record.statements import Statement
from entities.record.unfiltered.entities import create_entities, pks_of
from entities.record.unfiltered.facts import redate_facts
from entities.record.unfiltered.identities import Saying
from entities.record.unfiltered.rows import refresh_statistics, replace_rows
from entities.record.unfiltered.sources import store_sources, withdraw_sources
from entities.worlds import StoredClock, WorldState
from entities.writing.clock import current_clock, reorders
from entities.writing.derived_entities import Face, face_of, settle_entities
from entities.writing.known_rows import mark_known_rows
from entities.writing.overrides import Overrider, Rows
from entities.writing.secret_fields import conceal_secret_fields
from entities.writing.withheld_facts import withhold_facts
from entities.writing.writer_queue import queued_transaction
from lore_base.errors import Forbidden, Invalid, NotFound, quoted

_FACE_KINDS = (Attribute.Kind.NAME.value, Attribute.Kind.TYPE.value)
_FEW_ENTITIES = 400
_MANY_ROWS = 5_000
# Not the id, which an unfinished world must not be given yet.
_REVISED = [field.name for field in World._meta.fields if field.name not in ("id", "slug")]


class Revision:
    """The changes that become one revision. If they change nothing, no revision is made."""

    def __init__(self, world_row: World, caller: Caller, action: str) -> None:
        self.caller = caller
        self.action = action
        self.world_row = world_row
        self.world = WorldState.of(world_row)
        self.ledger = Ledger(world_row.pk, world_row.revision + 1)
        # The earlier values of the world's own settings, where they changed.
        self.settings_before: dict[str, Any] = {}
        self.undoes: int | None = None
        # Whether sessions have moved, and with them the facts that they date.
        self.reordered = False
        # What those who take part in the write leave for its caller, such as `violations`.
        self.notes: dict[str, Any] = {}
        self._entity_pks: dict[str, int] = {}

    @property
    def changed(self) -> bool:
        return bool(self.ledger.counts or self.settings_before or self.ledger.number == 1)

    @property
    def reconfigured(self) -> bool:
        """Whether a setting changed that may bear on any entity. A template bears only on its instances."""
        before = self.settings_before.get("ontology", self.world_row.ontology)
        untemplated = [{**config, TEMPLATES: None} for config in (before, self.world_row.ontology)]
        return "calendar" in self.settings_before or untemplated[0] != untemplated[1]

    def configure(self, *, name: str, calendar: Mapping[str, Any], ontology: Mapping[str, Any]) -> None:
        redate = calendar != self.world_row.calendar
        self._set(name=name, calendar=calendar, ontology=ontology)
        if redate:
            self.world_row.latest_public_date = ""
        self.world = WorldState.of(self.world_row)
        if redate:
            redate_facts(self.ledger, self.world.calendar)

    def share(self, sharing: Sharing) -> None:
        """It is for the caller to restate the sources that this hides or shows."""
        self._set(sharing=sharing.as_json())
        self.world = WorldState.of(self.world_row)

    def _set(self, **settings: object) -> None:
        for key, value in settings.items():
            if value != getattr(self.world_row, key):
                self.settings_before.setdefault(key, getattr(self.world_row, key))
                setattr(self.world_row, key, value)
                if self.settings_before[key] == value:
                    del self.settings_before[key]

    def restate(self, statements: Sequence[Statement]) -> None:
        """Replace all that each of these sources said. A large change may come in several batches."""
        known, sources = store_sources(self.ledger, statements)
        pks = self.ensure_entities(statements)
        attributes, facts, passages = [], [], []
        for statement in statements:
            source = sources[statement.source_key]
            attributes += rows.attribute_rows(statement, source, pks)
            facts += rows.fact_rows(statement, source, pks, self.world.calendar)
            passages += rows.passage_rows(statement, source, pks)
        self._replace(
            known, sources.values(), {rows.ATTRIBUTES: attributes, rows.FACTS: facts, rows.PASSAGES: passages}
        )

    def _replace(self, known: Collection[int], sources: Collection[int], said: Rows) -> None:
        if Override.objects.filter(world=self.world.pk, active=True).exists():
            said = Overrider(self.ledger, self.world.calendar, said, whole_sources=sources).apply_all()
        for table, wanted in said.items():
            replace_rows(self.ledger, table, known, wanted)

    def withdraw(self, source_keys: Collection[str]) -> None:
        """Take these sources, and all that they said, out of canon. They stay in history."""
        if source_keys and (pks := withdraw_sources(self.ledger, source_keys)):
            # Overrides are not told, so a file that comes back as it was is no news to them.
            for table in rows.TABLES:
                replace_rows(self.ledger, table, pks, [])

    def ensure_entities(self, statements: Sequence[Statement]) -> dict[str, int]:
        """The pk of every entity that the statements name, by id, after creating those that are new."""
        named: set[str | None] = set()
        for statement in statements:
            named.update(attribute.entity for attribute in statement.attributes)
            named.update(passage.entity for passage in statement.passages)
            named.update(fact.subject for fact in statement.facts)
            named.update(fact.object for fact in statement.facts)
        missing = self._load_pks({slug for slug in named if slug and slug not in self._entity_pks})
        if not missing:
            return self._entity_pks

        sayings: defaultdict[str, list[Saying]] = defaultdict(list)
        stub_names: dict[str, str] = {}
        for statement in statements:
            for slug, name in statement.stubs.items():
                stub_names.setdefault(slug, name)
            for said in statement.attributes:
                if said.kind in _FACE_KINDS:
                    sayings[said.entity].append(Saying(said.kind, said.value, said.priority, said.visibility))
        new = {}
        for slug in sorted(missing):
            # One that a later batch describes starts as a stub; settling gives each its final face.
            face = face_of(sayings[slug]) or Face(stub_names.get(slug, slug), DEFAULT_TYPE, GM, stub=True)
            if not face.name.strip():
                raise Invalid(f"The entity {quoted(slug)} needs a name.")
            new[slug] = face
        create_entities(self.ledger, new)
        self._load_pks(missing)
        # An override may hide all that is said of one, and then only settling takes it out of canon.
        self.ledger.touched.update(self._entity_pks[slug] for slug in missing)
        return self._entity_pks

    def _load_pks(self, slugs: set[str]) -> set[str]:
        """Remember the pks of these entities, and return the ids of those that do not exist."""
        if slugs:
            self._entity_pks.update(pks_of(self.world.pk, slugs))
        return {slug for slug in slugs if slug not in self._entity_pks}

    def wind_clock(self) -> StoredClock:
        """Make dates of the sessions that there now are. Entities must be settled."""
        clock = current_clock(self.world, self.ledger)
        self.reordered |= reorders(self.world.clock, clock)
        self.world_row.clock = clock._asdict()
        self.world = WorldState.of(self.world_row)
        return clock

    def publish(self) -> None:
        world_row = self.world_row
        if self.ledger.counts.total() >= _MANY_ROWS:
            refresh_statistics()
        settle_entities(self.ledger, self.world.ontology)
        if conceal_secret_fields(self.ledger, self.world.ontology):
            settle_entities(self.ledger, self.world.ontology)
        hooks().entities_settled(self)
        withhold_facts(self.ledger)
        clock = self.wind_clock()
        # As players see it, so that no secret moves it.
        present = present_of(Viewer.public(world_row.pk), self.world.calendar, clock.public_notes)
        world_row.latest_public_date = present.text if present else ""
        world_row.revision = self.ledger.number
        world_row.stamp = uuid4().hex
        canon = open_canon(WorldState.of(world_row), graph=SqlGraph())
        world_row.reveal_basis = mark_known_rows(self.ledger, canon, world_row.reveal_basis)
        world_row.save(update_fields=_REVISED)
        if self.ledger.seen or self.ledger.clashes:
            self.ledger.after |= {"seen": self.ledger.seen, "clashes": self.ledger.clashes}
        LoreEvent.objects.create(
            world=world_row,
            revision=world_row.revision,
            stamp=world_row.stamp,
            actor=self.caller.name,
            via=self.caller.via,
            action=self.action,
            counts=self.ledger.counts,
            touched=sorted(self.ledger.touched) if len(self.ledger.touched) <= _FEW_ENTITIES else [],
            undoes=self.undoes,
            before=self.settings_before | self.ledger.before,
            after={key: getattr(world_row, key) for key in self.settings_before} | self.ledger.after,
        )
        self.world = WorldState.of(world_row)
        hooks().revision_written(self)


def restamp(world_pk: int, revision: int) -> None:
    """For rows that changed with no new revision: no cache or graph projection may pass for them."""
    stamp, events = uuid4().hex, LoreEvent.objects.filter(world=world_pk)
    World.objects.filter(pk=world_pk).update(stamp=stamp)
    events.update(stamp="")
    events.filter(revision=revision).update(stamp=stamp)


@contextmanager
def locked(world: WorldState) -> Iterator[WorldState]:
    """A transaction in which nobody else writes to this world, and the world as it now stands."""
    with queued_transaction(world.id):
        world_row = World.objects.select_for_update().filter(pk=world.pk).first()
        if world_row is None:
            raise NotFound(f"No world is called {quoted(world.id)}.")
        yield WorldState.of(world_row)


def new_world_settings(world_id: str, is_demo: bool = False) -> dict[str, Any]:
    sharing = Sharing(everything=is_demo).as_json()
    return {"name": world_id, "is_demo": is_demo, "sharing": sharing, "stamp": uuid4().hex}


@contextmanager
def revise(
    world_id: str,
    *,
    caller: Caller,
    action: str,
    create: bool = False,
    is_demo: bool = False,
    unfinished: World | None = None,
) -> Iterator[Revision]:
    """Change a world wholly or not at all. Writers to one world take turns; readers never wait.

    `unfinished` is a row from `unfinished_world`, which nobody else can reach and so needs no transaction.
    """
    if not caller.may_write:
        raise Forbidden(f"A {caller.role} cannot change a world. Ask its owner for the editor role.")
    if not caller.reaches(world_id):
        raise NotFound(f"No world is called {quoted(world_id)}.")
    with nullcontext() if unfinished else queued_transaction(world_id):
        if create and not unfinished:
            World.objects.get_or_create(slug=world_id, defaults=new_world_settings(world_id, is_demo))
        world_row = unfinished or World.objects.select_for_update().filter(slug=world_id).first()
        if world_row is None:
            raise NotFound(f"No world is called {quoted(world_id)}.")
        revision = Revision(world_row, caller, action)
        with following(revision.world, revision.ledger):
            yield revision
            if revision.ledger.number == 1:
                hooks().world_beginning(revision)
            if revision.changed or _has_unplaced_sessions(revision):
                revision.publish()


def _has_unplaced_sessions(revision: Revision) -> bool:
    """A world from an earlier release has no clock, though its notes may be sessions."""
    return revision.world.clock is None and bool(current_clock(revision.world, revision.ledger).entries)
