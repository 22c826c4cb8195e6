"""The steps that every edit is made of. Each is noted in the change log, so that it can be taken back."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from entities.canon import Canon, open_canon
from entities.editing.signals import sources_outdated
from entities.errors import Invalid
from entities.graph.protocol import EntityRecord
from entities.graph.sql_backend import SqlGraph
from entities.links import replace_links, write_link
from entities.models import Clash, Override, Source
from entities.queries.resolving import entities_called
from entities.sql import Where
from entities.writing import Revision, Statement, rows
from entities.writing.overriding import Overrider
from entities.writing.rows import FACTS, TABLES, Row, Table
from entities.writing.settling import settle_entities
from timeline import is_not_given

EDITS_KEY = "edits"
EDITS_PATH = "(edits)"


def rows_about(table: Table, entity_pk: int, *conditions: Any) -> dict[int, Row]:
    """The rows in canon that have this entity at an end. `conditions` are the arguments of `Where.add`."""
    found: dict[int, Row] = {}
    for column in table.entity_columns:
        where = Where().add(f"{column} = %s", entity_pk)
        found |= rows.live_rows(table, where.add(*conditions) if conditions else where)
    return found


def live_twin(table: Table, row: Row) -> dict[int, Row]:
    """The row in canon, if any, by which the same source says the same."""
    width = len(table.identity)
    where = Where().add(f"{table.entity_columns[0]} = %s AND source_id + 0 = %s", row[1], row[0])
    alike = rows.live_rows(table, where)
    return {pk: other for pk, other in alike.items() if other[:width] == tuple(row[:width])}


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
        defaults = {"kind": Source.Kind.EDIT, "path": EDITS_PATH, "added_in": self.ledger.number}
        return Source.objects.get_or_create(world=self.revision.setting, key=EDITS_KEY, defaults=defaults)[
            0
        ].pk

    def bound(self, text: str | None, argument: str, *, end: bool) -> str:
        """A caller's date as it is to be stored; empty for an open bound."""
        if text is None or text.lower() == "open" or is_not_given(text, end=end):
            return ""
        canon = self.canon
        canon.date(text, argument)
        date = canon.calendar.bound(text, end=end)
        if date and date.problem:
            raise Invalid(f"{argument}: {date.problem}")
        # "Now" must not drift as the story goes on.
        return canon.calendar.current_text or text if date and date.is_present else text

    def linked(self, text: str) -> str:
        """A caller's text with its `[[links]]` resolved, so that one to a secret is blanked for players."""

        def link(target: str, label: str) -> str:
            found = entities_called(self.canon, target)
            return write_link(found[0].id, label or target) if found else label or target

        return replace_links(text, link)

    def say(self, **said: Any) -> list[Row]:
        """Add the parts of a `Statement` to what edits say. Returns the facts' rows."""
        statement = Statement(EDITS_KEY, EDITS_PATH, **said)
        pks, source = self.revision.ensure_entities([statement]), self.source_pk
        facts = rows.fact_rows(statement, source, pks, self.revision.world.calendar)
        self.add(rows.ATTRIBUTES, rows.attribute_rows(statement, source, pks))
        self.add(rows.PASSAGES, rows.passage_rows(statement, source, pks))
        for fact in facts:
            # An id stands for one row, so saying a fact again with another visibility replaces it.
            same_id = rows.live_rows(FACTS, Where().add("subject_id = %s AND key = %s", fact[1], fact[3]))
            self.change(FACTS, [], {pk: row for pk, row in same_id.items() if row != fact})
        self.add(FACTS, facts)
        return facts

    def add(self, table: Table, new: list[Row]) -> None:
        self.change(table, [row for row in dict.fromkeys(new) if not live_twin(table, row)], {})

    def change(self, table: Table, added: list[Row], removed: dict[int, Row]) -> None:
        if not (added or removed):
            return
        rows.change_rows(self.ledger, table, added, [(row, pk) for pk, row in removed.items()])
        for log, changed in ((self.revision.after, added), (self.revision.before, removed.values())):
            if own := [list(row) for row in changed if row[0] == self.source_pk]:
                log.setdefault(table.name, []).extend(own)

    def override(
        self, kind: str, entity_pk: int, within: dict[Table, dict[int, Row]], **fields: Any
    ) -> Override:
        """Make a standing order, and carry it out on `within`: the rows in canon that it may concern."""
        number = self.ledger.number
        override = Override.objects.create(
            world=self.revision.setting,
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
        self._enforce(override, {table: rows_about(table, override.entity_id) for table in TABLES})

    def lift(self, override: Override) -> None:
        """What it hid comes back once its sources are read again."""
        self._switch(override, active=False)
        override.clashes.filter(status=Clash.Status.OPEN).update(status=Clash.Status.LAPSED)

    def read_again(self, overrides: Collection[Override]) -> None:
        if source_pks := {int(pk) for override in overrides for pk in override.seen}:
            sources_outdated.send(Editor, revision=self.revision, source_pks=source_pks)

    def settled(self, entity_pk: int) -> EntityRecord:
        """The entity as the changes so far leave it."""
        settle_entities(self.ledger, self.revision.world.ontology)
        return self.canon.graph.entities(self.canon.scope, [entity_pk])[0]

    def _switch(self, override: Override, *, active: bool) -> None:
        override.active, override.changed_in = active, self.ledger.number
        override.save(update_fields=["active", "changed_in"])
        self._note(override)

    def _note(self, override: Override) -> None:
        log = self.revision.after if override.active else self.revision.before
        log.setdefault("overrides", []).append(override.pk)
        self.ledger.count("overrides_added" if override.active else "overrides_lifted", 1)

    def _enforce(self, override: Override, within: dict[Table, dict[int, Row]]) -> None:
        results = {table: list(live.values()) for table, live in within.items()}
        Overrider(self.ledger, results, whole_sources=()).apply(override)
        for table, live in within.items():
            differing = [
                (pk, new) for (pk, old), new in zip(live.items(), results[table], strict=True) if new != old
            ]
            self.change(
                table, [tuple(new) for _, new in differing if new], {pk: live[pk] for pk, _ in differing}
            )
