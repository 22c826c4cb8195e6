"""Passing what sources say through the edits that override them, and noticing where the two clash."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db.models import Q

from entities.audience import GM
from entities.links import replace_links, write_link
from entities.models import Attribute, Clash, Entity, Override
from entities.ontology import EXISTS, MENTIONS
from entities.writing.ledger import Ledger
from entities.writing.rows import ATTRIBUTES, FACTS, PASSAGES, AttributeRow, FactRow, PassageRow, Row, Table

Said = AttributeRow | FactRow | PassageRow
Rows = dict[Table, list[Row]]

NAME, VISIBILITY, LIFESPAN = "name", "visibility", "lifespan"
_ROW_TYPES: dict[Table, Any] = {ATTRIBUTES: AttributeRow, FACTS: FactRow, PASSAGES: PassageRow}


def slot_of(row: Said) -> str:
    """The field that a row fills; empty for a relation or a passage."""
    if isinstance(row, AttributeRow):
        part = {"property": row.folded_key, "alias": row.folded, "tag": row.folded}.get(row.kind)
        return row.kind if part is None else f"{row.kind}:{part}"
    return LIFESPAN if isinstance(row, FactRow) and row.relation == EXISTS else ""


def gist(row: Said) -> str:
    """What a row says, whichever source says it."""
    if isinstance(row, FactRow):
        return "|".join(map(str, (row.subject_id, row.object_id, row.value, row.valid_from, row.valid_until)))
    return row.value if isinstance(row, AttributeRow) else row.text


def ends_of(row: Said) -> set[int]:
    return (
        {pk for pk in (row.subject_id, row.object_id) if pk} if isinstance(row, FactRow) else {row.entity_id}
    )


class _Place(NamedTuple):
    table: Table
    position: int


class Overrider:
    """Applies a world's overrides to the rows of some sources. A hidden row becomes None in its list."""

    def __init__(self, ledger: Ledger, rows: Rows, *, whole_sources: Collection[int]) -> None:
        self._ledger = ledger
        self._rows: dict[Table, list[Any]] = rows
        # The sources whose every row is here, so that a missing row means that it is no longer said.
        self._whole = set(whole_sources)
        self._by_source: dict[Table, defaultdict[int, list[int]]] = {}
        self._places: defaultdict[int, list[_Place]] = defaultdict(list)
        for table, listed in rows.items():
            columns = [table.identity.index(column) for column in table.entity_columns]
            for position, row in enumerate(listed):
                for pk in {row[column] for column in columns}:
                    self._places[pk].append(_Place(table, position))

    def apply_all(self) -> Rows:
        for override in self._overrides():
            self.apply(override)
        return {table: [row for row in listed if row] for table, listed in self._rows.items()}

    def _overrides(self) -> list[Override]:
        active = Override.objects.filter(world=self._ledger.world_pk, active=True)
        clashing = Clash.objects.filter(world=self._ledger.world_pk, status=Clash.Status.OPEN)
        wanted = Q(
            pk__in=[pk for pk, source in clashing.values_list("override", "source") if source in self._whole]
        )
        entities = set(self._places) & set(active.values_list("entity", flat=True))
        found: dict[int, Override] = {}
        while True:
            new = {o.pk: o for o in active.filter(wanted | Q(entity__in=entities)) if o.pk not in found}
            found |= new
            if not (entities := {o.merged_into_id for o in new.values() if o.merged_into_id}):
                return [found[pk] for pk in sorted(found)]

    def apply(self, override: Override) -> None:
        by_source: defaultdict[int, dict[_Place, Said]] = defaultdict(dict)
        for place in self._places.get(override.entity_id, ()):
            if raw := self._rows[place.table][place.position]:
                row = _ROW_TYPES[place.table]._make(raw)
                if override.entity_id in ends_of(row):
                    by_source[row.source_id][place] = row
        before = dict(override.seen)
        for source in by_source.keys() | (self._whole & set(map(int, override.seen))):
            if override.kind == Override.Kind.FACT:
                self._hide_fact(override, source, by_source[source])
            elif override.kind == Override.Kind.MERGE:
                self._merge(override, source, by_source[source])
            else:
                self._hide_all(override, source, by_source[source])
        if override.seen != before:
            override.save(update_fields=["seen"])

    def _hide(self, places: Iterable[_Place]) -> None:
        for place in places:
            self._rows[place.table][place.position] = None

    def _hide_all(self, override: Override, source: int, rows: dict[_Place, Said]) -> None:
        """Hide one field of an entity, or all of a deleted one."""
        deleted, slot = override.kind == Override.Kind.DELETE, override.slot
        if not deleted:
            rows = {
                p: row for p, row in rows.items() if slot_of(row) == (NAME if slot == VISIBILITY else slot)
            }
        # A note's own name stays, as links lead to it by that name. The edit's outranks it.
        if deleted or slot not in (NAME, VISIBILITY):
            self._hide(rows)
        telling = [
            row for row in rows.values() if not (isinstance(row, FactRow) and row.relation == MENTIONS)
        ]
        says = sorted({row.visibility if slot == VISIBILITY else gist(row) for row in telling})
        before = override.seen.get(str(source))
        override.seen[str(source)] = says
        if source in self._whole and says != (before or []):
            # Dropping a part of what was hidden anyway, or coming to agree with the edit, is no clash.
            news = set(says) - set(before or ())
            fresh = [r for r in telling if (r.visibility if slot == VISIBILITY else gist(r)) in news]
            agrees = says == override.details.get("gists")
            self._report(override, source, [] if agrees else fresh)

    def _hide_fact(self, override: Override, source: int, rows: dict[_Place, Said]) -> None:
        if (before := override.seen.get(str(source))) is None:
            return
        alike = {
            p: row for p, row in rows.items() if isinstance(row, FactRow) and row.relation == override.slot
        }
        hidden = set(before["hidden"])
        if source in self._whole and not any(row.key in hidden for row in alike.values()):
            # The source no longer says it. What it now says in its place is held back too.
            successors = [
                row
                for row in alike.values()
                if before["said"]
                and row.key not in before["beside"]
                and gist(row) not in override.details["gists"]
            ]
            hidden |= {row.key for row in successors}
            self._report(override, source, list(successors))
        self._hide(place for place, row in alike.items() if row.key in hidden)
        keys = {row.key for row in alike.values()}
        state = {"hidden": sorted(hidden), "beside": sorted(keys - hidden), "said": bool(keys & hidden)}
        override.seen[str(source)] = state

    def _merge(self, override: Override, source: int, rows: dict[_Place, Said]) -> None:
        assert override.merged_into_id
        override.seen[str(source)] = []
        for place, row in rows.items():
            self._rows[place.table][place.position] = _merged(row, override, override.merged_into_id)
            self._places[override.merged_into_id].append(place)
        if not override.details["secret"] and rows:
            self._relink(override, source)

    def _relink(self, override: Override, source: int) -> None:
        old, new = override.details["id"], override.details["into"]

        def redirect(target: str, label: str) -> str:
            return write_link(new if target == old else target, label)

        for table, column in ((ATTRIBUTES, "value"), (PASSAGES, "text")):
            listed, at = self._rows[table], table.identity.index(column)
            for position in self._linking(table, source):
                if row := listed[position]:
                    listed[position] = (*row[:at], replace_links(row[at], redirect), *row[at + 1 :])

    def _linking(self, table: Table, source: int) -> list[int]:
        if table not in self._by_source:
            self._by_source[table] = defaultdict(list)
            for position, row in enumerate(self._rows[table]):
                if row:
                    self._by_source[table][row[0]].append(position)
        return self._by_source[table][source]

    def _report(self, override: Override, source: int, rows: list[Said]) -> None:
        """Replace this source's open clash with one about `rows`, if there are any."""
        earlier = Clash.objects.filter(override=override, source=source, status=Clash.Status.OPEN)
        self._ledger.count("clashes_lapsed", earlier.update(status=Clash.Status.LAPSED))
        if rows:
            Clash.objects.create(
                world_id=override.world_id,
                override=override,
                source_id=source,
                line=min(row.line for row in rows),
                file_says=in_words(rows, visibility=override.slot == VISIBILITY),
                detected_in=self._ledger.number,
            )
            self._ledger.count("clashes_added", 1)


def _merged(row: Said, override: Override, into: int) -> Said | None:
    # What was hidden because the merged entity was secret must not come out under a public name.
    if override.details["secret"]:
        row = row._replace(visibility=GM)
    if isinstance(row, PassageRow):
        return row._replace(entity_id=into)
    if isinstance(row, AttributeRow):
        if row.kind in (Attribute.Kind.TYPE, Attribute.Kind.VISIBILITY):
            return None
        kind = Attribute.Kind.ALIAS.value if row.kind == NAME else row.kind
        return row._replace(entity_id=into, kind=kind, priority=Attribute.Priority.ADDITION.value)
    subject, target = (into if pk == override.entity_id else pk for pk in (row.subject_id, row.object_id))
    assert subject
    return (
        None
        if subject == target and row.relation == MENTIONS
        else row._replace(subject_id=subject, object_id=target)
    )


def in_words(rows: Collection[Said], *, visibility: bool = False) -> str:
    if visibility:
        return "secret" if any(row.visibility == GM for row in rows) else "public"
    rows = list(rows)[:5]
    pks = {pk for row in rows if isinstance(row, FactRow) for pk in ends_of(row)}
    names = dict(Entity.objects.filter(pk__in=pks).values_list("pk", "name"))

    def words(row: Said) -> str:
        if not isinstance(row, FactRow):
            return replace_links(gist(row), lambda _, label: label)[:200]
        window = f"({row.valid_from}..{row.valid_until})" if row.valid_from or row.valid_until else ""
        parts = (
            names[row.subject_id],
            row.relation,
            names[row.object_id] if row.object_id else row.value,
            window,
        )
        return " ".join(filter(None, parts))

    return "; ".join(map(words, rows))
