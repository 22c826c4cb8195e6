"""The steps that every edit is made of. Each is noted in the change log, so that it can be taken back."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from entities.canon import Canon, open_canon
from entities.graph.protocol import EntityRecord
from entities.hooks import hooks
from entities.links import replace_links, write_link
from entities.models import Clash, Override
from entities.names.lookup import entities_called
from entities.ontology import MENTIONS
from entities.record import rows
from entities.record.notes import EDITS_KEY
from entities.record.rows import FACTS, FactRow, Row, Table
from entities.record.sql_backend import SqlGraph
from entities.record.unfiltered.rows import LiveRows, all_about, change_rows, live_rows, live_twin
from entities.record.unfiltered.sources import edits_source
from entities.worlds import FOR_PLAYERS
from entities.writing import Revision, Statement
from entities.writing.clashes import set_status
from entities.writing.derived_entities import settle_entities
from entities.writing.overrides import VISIBILITY, Overrider
from lore_base.errors import Invalid
from timeline import Calendar, era_hints, infer_calendar, is_not_given
from timeline.undated_ends import undated_end

EDITS_PATH = "(edits)"


def _reads(canon: Canon, text: str) -> bool:
    date = canon.calendar.bound(text, end=False)
    return bool(date and date.readable)


class Editor:
    """Edits are all said by one source of each world, and hide what files say through overrides."""

    def __init__(self, revision: Revision) -> None:
        self.revision = revision
        self.ledger = revision.ledger

    @property
    def canon(self) -> Canon:
        # SQL, since no other backend can see into this transaction.
        return open_canon(self.revision.world, graph=SqlGraph())

    @cached_property
    def source_pk(self) -> int:
        return edits_source(self.ledger, EDITS_KEY, EDITS_PATH)

    def bound(self, text: str | None, argument: str, *, end: bool) -> str:
        """A caller's date as it is to be stored; empty for an open bound."""
        if text is None or text.lower() == "open" or is_not_given(text, end=end):
            return ""
        if end and undated_end(text):
            return text
        canon = self._canon_for(text)
        canon.date(text, argument)
        date = canon.calendar.bound(text, end=end)
        if date and date.problem:
            raise Invalid(f"{argument}: {date.problem}")
        # "Now" must not drift as the story goes on.
        return canon.calendar.current_text or text if date and date.is_present else text

    def _canon_for(self, date: str) -> Canon:
        """A world's first dates give it its eras, as they would in a file."""
        canon, world_row = self.canon, self.revision.world_row
        if world_row.latest_public_date or FOR_PLAYERS in world_row.calendar:
            return canon
        inferred = infer_calendar(world_row.calendar, era_hints(date))
        if inferred == world_row.calendar or not era_hints(date):
            return canon
        return replace(canon, world=replace(canon.world, calendar=Calendar.from_config(inferred)))

    def infer_eras(self) -> None:
        hooks().eras_outdated(self.revision)

    def linked(self, text: str) -> str:
        """A caller's text with its `[[links]]` resolved, so that one to a secret is blanked for players."""

        def link(target: str, label: str) -> str:
            found = entities_called(self.canon, target)
            return write_link(found[0].id, label or target) if found else label or target

        return replace_links(text, link)

    def say(self, **said: Any) -> list[FactRow]:
        """Add the parts of a `Statement` to what edits say. Returns the facts' rows."""
        statement = Statement(EDITS_KEY, EDITS_PATH, **said)
        pks, source = self.revision.ensure_entities([statement]), self.source_pk
        facts = list(map(FACTS.named, rows.fact_rows(statement, source, pks, self.revision.world.calendar)))
        self.add(rows.ATTRIBUTES, rows.attribute_rows(statement, source, pks))
        self.add(rows.PASSAGES, rows.passage_rows(statement, source, pks))
        for fact in facts:
            # An id stands for one row, so saying a fact again with another visibility replaces it.
            same_id = live_rows(FACTS, subject_id=fact.subject_id, key=fact.key)
            self.change(FACTS, [], {pk: row for pk, row in same_id.items() if row != fact})
        self.add(FACTS, facts)
        dates = [date for fact in facts for date in (fact.valid_from, fact.valid_until) if date]
        if dates and not self.revision.world_row.latest_public_date:
            self._adopt_eras(dates)
        return facts

    def _adopt_eras(self, dates: list[str]) -> None:
        readable = [date for date in dates if _reads(self._canon_for(date), date)]
        settle_entities(self.ledger, self.revision.world.ontology)
        self.infer_eras()
        for date in readable:
            # Two dates that could each be the first may not go together.
            self.canon.date(date, "date")

    def add(self, table: Table[Any], new: Sequence[Row]) -> None:
        self.change(table, [row for row in dict.fromkeys(new) if not live_twin(table, table.named(row))], {})

    def change(self, table: Table[Any], added: list[Row], removed: Mapping[int, Row]) -> None:
        if not (added or removed):
            return
        change_rows(self.ledger, table, added, [(row, pk) for pk, row in removed.items()])
        for log, changed in ((self.ledger.after, added), (self.ledger.before, removed.values())):
            table.log(log, (row for row in changed if table.named(row).source_id == self.source_pk))

    def override(self, kind: str, entity_pk: int, within: LiveRows, **fields: Any) -> Override:
        """Make a standing order, and carry it out on `within`: the rows in canon that it may concern."""
        number = self.ledger.number
        override = Override.objects.create(
            world=self.revision.world_row,
            kind=kind,
            entity_id=entity_pk,
            added_in=number,
            changed_in=number,
            **fields,
        )
        self._note(override)
        self._enforce(override, within)
        return override

    def reinstate(self, override: Override) -> None:
        self._switch(override, active=True)
        self._enforce(override, all_about(override.entity_id))

    def lift(self, override: Override) -> None:
        """What it hid comes back once its sources are read again."""
        self._switch(override, active=False)
        set_status(self.ledger, override.clashes.filter(status=Clash.Status.OPEN), Clash.Status.LAPSED)

    def read_again(self, overrides: Collection[Override]) -> None:
        source_pks = {int(pk) for override in overrides for pk in override.seen}
        # A section whose title links to an entity is as secret as that entity.
        if marked := [override.entity_id for override in overrides if override.slot == VISIBILITY]:
            mentions = live_rows(FACTS, object_id=marked, relation=[MENTIONS])
            source_pks.update(row.source_id for row in mentions.values())
        if source_pks:
            hooks().sources_outdated(self.revision, source_pks)

    def settled(self, entity_pk: int) -> EntityRecord:
        """The entity as the changes so far leave it."""
        settle_entities(self.ledger, self.revision.world.ontology)
        return self.canon.graph.entities(self.canon.viewer, [entity_pk])[0]

    def _switch(self, override: Override, *, active: bool) -> None:
        override.active, override.changed_in = active, self.ledger.number
        override.save(update_fields=["active", "changed_in"])
        self._note(override)

    def _note(self, override: Override) -> None:
        log = self.ledger.after if override.active else self.ledger.before
        log.setdefault("overrides", []).append(override.pk)
        self.ledger.count("overrides_added" if override.active else "overrides_lifted", 1)

    def _enforce(self, override: Override, within: LiveRows) -> None:
        results = {table: list(live.values()) for table, live in within.items()}
        Overrider(self.ledger, self.revision.world.calendar, results, whole_sources=()).apply(override)
        for table, live in within.items():
            differing = [
                (pk, new) for (pk, old), new in zip(live.items(), results[table], strict=True) if new != old
            ]
            self.change(
                table, [tuple(new) for _, new in differing if new], {pk: live[pk] for pk, _ in differing}
            )
