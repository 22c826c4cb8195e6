"""Setting an entity's name, properties, lifespan and other fields, over whatever its files say."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from entities.access.audience import GM, PUBLIC
from entities.editing.editor import Editor
from entities.graph.protocol import EntityRecord
from entities.hooks import hooks
from entities.links import without_links
from entities.models import Attribute, Override
from entities.names.keys import field_key, fold
from entities.names.lookup import resolve_type
from entities.ontology import EXISTS
from entities.phrases import fact_sentence
from entities.queries.truth.lifespans import fetch_lifespans
from entities.record.fact_keys import rank_of
from entities.record.fact_links import DATE_KEYS, from_json
from entities.record.rows import ATTRIBUTES, FACTS, AttributeRow, FactRow, Row, Table
from entities.record.unfiltered.overrides import active_overrides
from entities.record.unfiltered.rows import live_rows, rows_about
from entities.text.end_marks import ALIVE, TAG, Remark, marks_among
from entities.writing import SaidAttribute, SaidFact
from entities.writing.life_sides import END, SIDE, START, date_on
from entities.writing.overrides import LIFESPAN, NAME, VISIBILITY, slot_of
from lore_base.errors import Invalid, quoted
from lore_base.sql import Where

Value = str | Sequence[str] | None

# In a revision's log: the names of the stubs that it described, which no row holds.
STUB_NAMES = "stub_names"
# As properties these would look as if they had been set, and do nothing.
_OWN_FIELDS = ("name", "type", "summary", "aliases", "tags", "born", "died", "secret")
_FIELD_OF_KIND = {"summary": "summary", "alias": "aliases", "tag": "tags"}


@dataclass(frozen=True)
class Fields:
    """What to set. None leaves a field alone, and as a property's value removes that property."""

    name: str | None = None
    type: str | None = None
    summary: str | None = None
    aliases: Sequence[str] | None = None
    tags: Sequence[str] | None = None
    properties: Mapping[str, Value] = field(default_factory=dict)
    secret_properties: Mapping[str, Value] = field(default_factory=dict)
    born: str | None = None
    died: str | None = None
    secret: bool | None = None


def checked_name(name: str, argument: str) -> str:
    name = " ".join(name.split())
    if not name or "[[" in name:
        raise Invalid(f"{argument}: {quoted(name)} cannot be a name. Give plain text, with no link in it.")
    return name


def tags_among(texts: Iterable[str]) -> list[str]:
    """A comma parts tags, as it does in a note."""
    parts = (part.strip().lstrip("#") for text in texts for part in text.split(","))
    return list(dict.fromkeys(filter(None, parts)))


class FieldSetter:
    def __init__(self, editor: Editor, entity: EntityRecord, *, is_new: bool = False) -> None:
        self._editor = editor
        self._entity = entity
        # No file can have spoken of a new entity, so there is nothing to override.
        self._is_new = is_new
        self._attributes = rows_about(ATTRIBUTES, entity.pk)
        self._secret_fields = editor.canon.ontology.config.get("secret_fields", ())

    def set(self, fields: Fields) -> None:
        entity, editor = self._entity, self._editor
        kind = resolve_type(editor.canon, fields.type) if fields.type else None
        type_name = kind or entity.type
        fields = hooks().fitted_fields(editor.canon, type_name, fields, is_new=self._is_new)
        secret_keys = {*self._secret_fields, *editor.canon.ontology.secret_keys(type_name)}
        marked = self._marked_ends(type_name)
        if entity.stub and not self._is_new:
            # Describing a stub makes it an entity of its own, which must not vanish with its last fact.
            editor.ledger.after.setdefault(STUB_NAMES, {})[entity.pk] = entity.name
            self._put(NAME, [entity.name], entity.visibility)
            self._put("type", [entity.type], PUBLIC)
        if fields.name is not None:
            self._rename(checked_name(fields.name, "name"))
        if kind:
            self._put("type", [kind], PUBLIC)
        if fields.secret:
            self._put(VISIBILITY, [GM], GM)
        elif fields.secret is not None and entity.visibility != PUBLIC:
            self._reveal()
        if fields.summary is not None:
            self._put("summary", [editor.linked(fields.summary)] if fields.summary else [])
        for name, values in (("alias", fields.aliases), ("tag", fields.tags)):
            if values is not None:
                self._put_list(name, values)
        for key, value in fields.properties.items():
            self._put_property(key, value, GM if field_key(key) in secret_keys else None)
        for key, value in fields.secret_properties.items():
            self._put_property(key, value, GM)
        if fields.born is not None or fields.died is not None:
            self._put_lifespan(fields.born, fields.died)
        if fields.secret is not None:
            # For the sections that link to it, and its own note if a sync held that back for an answer.
            made = Override.objects.filter(entity=entity.pk, slot=VISIBILITY, added_in=editor.ledger.number)
            editor.read_again(made)
        if not fields.died and (ends := self._marked_ends(type_name)) != marked:
            self._follow_marks(*("" if end == ALIVE else end for end in ends))

    def set_alias(self, alias: str, *, secret: bool | None, remove: bool) -> None:
        alias = checked_name(alias, "alias")
        slot = f"alias:{fold(alias)}"
        if remove and not self._in_slot(slot):
            raise Invalid(f"alias: {self._entity.name} has no alias {quoted(alias)} to remove.")
        if self._entity.stub:
            self.set(Fields())
        self._put(slot, [] if remove else [alias], None if secret is None else GM if secret else PUBLIC)

    def _reveal(self) -> None:
        """Said anew even if it was said before, since a file may have contested that."""
        self._editor.change(ATTRIBUTES, [], self._in_slot(VISIBILITY))
        self._attributes = rows_about(ATTRIBUTES, self._entity.pk)
        self._put(VISIBILITY, [PUBLIC], GM)

    def _rename(self, name: str) -> None:
        """The old name stays as an alias, since files may use it. A file's own name for it stays anyway."""
        old, visibility = self._entity.name, self._entity.visibility
        # An edit's secret name hides its entity, so it is secret only if that is how the entity was hidden.
        own = [row for row in self._in_slot(NAME).values() if row.source_id == self._editor.source_pk]
        self._put(NAME, [name], visibility if any(row.visibility != PUBLIC for row in own) else PUBLIC)
        if all(row.folded != fold(old) for row in self._in_slot(NAME).values()):
            self._put(f"alias:{fold(old)}", [old], visibility)

    def _put_list(self, kind: str, values: Sequence[str]) -> None:
        names = [checked_name(value, kind) for value in (tags_among(values) if kind == "tag" else values)]
        wanted = {f"{kind}:{fold(name)}": [name] for name in names}
        present = {slot_of(row) for row in self._attributes.values() if row.kind == kind}
        for slot in [*sorted(present - wanted.keys()), *wanted]:
            self._put(slot, wanted.get(slot, []))

    def _put_property(self, key: str, value: Value, visibility: str | None) -> None:
        if not field_key(key):
            raise Invalid(f"properties: {quoted(key)} cannot be a key. Use letters or digits.")
        slot = f"property:{field_key(key)}"
        if field_key(key) in _OWN_FIELDS and value and not self._in_slot(slot):
            raise Invalid(
                f"properties: {quoted(key)} is no property. Pass it as the argument {field_key(key)}."
            )
        values = [value] if isinstance(value, str) else list(value or ())
        linked = [self._editor.linked(text) for text in values if text]
        self._put(slot, linked, visibility, key=key, listed=not isinstance(value, str))
        # A field's images are no part of its value, but they go or are hidden with it.
        for row in list(self._attributes.values()) if visibility == GM or not linked else ():
            if (row.kind, row.folded_key) == (Attribute.Kind.IMAGE, field_key(key)):
                self._put(slot_of(row), [row.value] if linked else [], GM, key=row.key, listed=row.listed)

    def _in_slot(self, slot: str) -> dict[int, AttributeRow]:
        return {pk: row for pk, row in self._attributes.items() if slot_of(row) == slot}

    def _put(
        self,
        slot: str,
        values: list[str],
        visibility: str | None = None,
        *,
        key: str = "",
        listed: bool = False,
    ) -> None:
        """With no `visibility`, a field or a value that was secret stays so."""
        kind, present = slot.partition(":")[0], self._in_slot(slot)
        wanted = [
            (value, visibility or self._kept_visibility(kind, value, present.values())) for value in values
        ]
        with_note = [row.unmarked and row.priority >= Attribute.Priority.OWN for row in present.values()]
        unmarked = not visibility and bool(with_note) and all(with_note)
        self._say(slot, wanted, key=key, listed=listed, unmarked=unmarked)

    def _say(
        self, slot: str, wanted: list[tuple[str, str]], *, key: str, listed: bool, unmarked: bool = False
    ) -> None:
        """`wanted` has each value with its visibility. An `unmarked` one is hidden only with its note."""
        kind, present = slot.partition(":")[0], self._in_slot(slot)
        top = max((row.priority for row in present.values()), default=0)
        if wanted == [(row.value, row.visibility) for row in present.values() if row.priority == top]:
            return
        editor = self._editor
        editor.change(
            ATTRIBUTES, [], {pk: row for pk, row in present.items() if row.source_id == editor.source_pk}
        )
        watched = self._in_slot(NAME) if slot == VISIBILITY else present
        self._override(
            slot,
            ATTRIBUTES,
            {pk: r for pk, r in watched.items() if r.source_id != editor.source_pk},
            [without_links(value) for value, _ in wanted],
        )
        priority = Attribute.Priority.EDIT.value
        editor.say(
            attributes=[
                SaidAttribute(
                    self._entity.id, kind, value, shown, line, priority, key, listed, unmarked or None
                )
                for line, (value, shown) in enumerate(wanted, 1)
            ]
        )
        self._attributes = rows_about(ATTRIBUTES, self._entity.pk)

    def _kept_visibility(self, kind: str, value: str, present: Collection[AttributeRow]) -> str:
        if alike := [row for row in present if row.value == value] or present:
            # What is only unpublished is no secret: its entity hides the edit until it is shared.
            return GM if all(row.visibility == GM for row in alike) else PUBLIC
        return GM if _FIELD_OF_KIND.get(kind) in self._secret_fields else PUBLIC

    def _marked_ends(self, type_name: str) -> list[str]:
        """The end that its properties and tags tell of, for players and for the GM."""
        rows = (row for row in self._attributes.values() if row.kind in ("property", "tag"))
        remarks = (Remark(row.key or TAG, row.value, row.visibility) for row in rows)
        marks = marks_among(remarks, self._editor.canon.ontology.base_of(type_name))
        return [mark.end if mark else "" for mark in marks]

    def _follow_marks(self, public: str, whole: str) -> None:
        """`status: dead` ends a life in an edit as it does in a note. A dated death stands."""
        death = fetch_lifespans(self._editor.canon, [self._entity.pk]).of(self._entity).death
        if death.is_undated if death else whole:
            self._put_lifespan(None, whole, public_end=public)

    def _put_lifespan(self, born: str | None, died: str | None, public_end: str | None = None) -> None:
        editor, entity = self._editor, self._entity
        lifespan = fetch_lifespans(editor.canon, [entity.pk]).of(entity)
        before = [
            [date.text if date else "" for date in (life.start, life.end)] for life in lifespan.stated.lives
        ]
        lives = [list(life) for life in before] or [["", ""]]
        if born is not None:
            lives[0][START] = editor.bound(born, "born", end=False)
        if died is not None:
            lives[-1][END] = editor.bound(died, "died", end=True)
        lives = [life for life in lives if any(life)]
        if lives == before and public_end is None and not lifespan.guesses:
            return
        present = live_rows(FACTS, subject_id=entity.pk, rank=rank_of(EXISTS))
        edited = [side for side, date in ((START, born), (END, died)) if date is not None]
        earlier = self._standing(LIFESPAN)
        if len(before) > 1 or any(SIDE not in one.details for one in earlier):
            self._override_lives(lives, None)
        else:
            own = {pk: row for pk, row in present.items() if row.source_id == editor.source_pk}
            editor.change(FACTS, [], own)
            for side in edited:
                self._override_lives(_only([side], lives), side)
            # What no edit has spoken of is still for the files to say.
            spoken = [side for side in (START, END) if any(date_on(row, side) for row in own.values())]
            lives = _only([*edited, *spoken], lives)

        starts = self._for_players(lives, present.values(), START, edited=born is not None)
        ends = self._for_players(lives, present.values(), END, edited=died is not None)
        if ends and public_end is not None:
            ends[-1] = public_end
        said = []
        for (start, end), shown in zip(lives, zip(starts, ends, strict=True), strict=True):
            if any(shown):
                links = _date_links(shown, present.values())
                said.append(SaidFact(entity.id, EXISTS, None, "", *shown, links=links))
            if shown != (start, end):
                links = _date_links((start, end), present.values())
                said.append(SaidFact(entity.id, EXISTS, None, "", start, end, visibility=GM, links=links))
        editor.say(facts=said)

    def _override_lives(self, lives: list[list[str]], side: int | None) -> None:
        entity = self._entity
        present = live_rows(FACTS, subject_id=entity.pk, rank=rank_of(EXISTS))
        gists = [f"{entity.pk}|None||{start}|{end}" for start, end in lives]
        says = "; ".join(fact_sentence(entity.name, EXISTS, "", *life) for life in lives)
        self._override(LIFESPAN, FACTS, present, gists, says, side)

    def _for_players(
        self, lives: list[list[str]], present: Collection[FactRow], side: int, *, edited: bool
    ) -> list[str]:
        """The births or the deaths that players may see. A secret one stays secret, whatever its new date."""
        dates = [life[side] for life in lives]
        given = [(date_on(row, side), row.visibility) for row in present]
        public = {date for date, visibility in given if date and visibility == PUBLIC}
        always_secret = ("born", "died")[side] in self._secret_fields
        if not always_secret and all(date in public for date, _ in given if date):
            return dates
        if len(dates) == len(public) == 1 and dates[0] and not edited:
            return list(public)
        return [date if date in public else "" for date in dates]

    def _standing(self, slot: str) -> list[Override]:
        own = Where().add("entity_id = %s AND slot = %s", self._entity.pk, slot)
        return active_overrides(own.add("kind = %s", Override.Kind.FIELD.value))

    def _override(
        self,
        slot: str,
        table: Table[Any],
        present: Mapping[int, Row],
        gists: list[str],
        words: str = "",
        side: int | None = None,
    ) -> None:
        if self._is_new:
            return
        seen: dict[str, list[str]] = {}
        for earlier in self._standing(slot):
            if side in (None, earlier.details.get(SIDE)):
                self._editor.lift(earlier)
                seen |= earlier.seen
        self._editor.override(
            Override.Kind.FIELD,
            self._entity.pk,
            {table: present},
            slot=slot,
            seen=seen,
            details={"gists": sorted(gists)} | ({} if side is None else {SIDE: side}),
            edit_says=words or "; ".join(gists) or "nothing",
        )


def _only(sides: Collection[int], lives: list[list[str]]) -> list[list[str]]:
    parts = ([date if side in sides else "" for side, date in enumerate(life)] for life in lives)
    return [life for life in parts if any(life)]


def _date_links(dates: tuple[str, str], present: Collection[FactRow]) -> dict[str, str]:
    """The links of the dates that stay."""
    return {
        key: linked
        for row in present
        for key, old, new in zip(DATE_KEYS, (row.valid_from, row.valid_until), dates, strict=True)
        if old == new and (linked := from_json(row.links).get(key))
    }
