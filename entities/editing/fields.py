"""Setting an entity's name, properties, lifespan and other fields, over whatever its files say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from entities.audience import GM, PUBLIC
from entities.editing.editor import Editor, rows_about
from entities.errors import Invalid, quoted
from entities.fact_keys import rank_of
from entities.graph.protocol import EntityRecord
from entities.models import Attribute, Override
from entities.naming import field_key, fold
from entities.ontology import EXISTS
from entities.queries.lifespans import fetch_lifespans
from entities.queries.resolving import resolve_type
from entities.sql import Where
from entities.writing import SaidAttribute, SaidFact
from entities.writing.overriding import LIFESPAN, NAME, VISIBILITY, slot_of
from entities.writing.rows import ATTRIBUTES, FACTS, AttributeRow, FactRow, Row, Table, live_rows

Value = str | Sequence[str] | None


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


class FieldSetter:
    def __init__(self, editor: Editor, entity: EntityRecord, *, is_new: bool = False) -> None:
        self._editor = editor
        self._entity = entity
        # No file can have spoken of a new entity, so there is nothing to override.
        self._is_new = is_new
        self._attributes = {pk: AttributeRow._make(r) for pk, r in rows_about(ATTRIBUTES, entity.pk).items()}

    def set(self, fields: Fields) -> None:
        entity, editor = self._entity, self._editor
        kind = resolve_type(editor.canon, fields.type) if fields.type else None
        if entity.stub and not self._is_new:
            # Describing a stub makes it an entity of its own, which must not vanish with its last fact.
            self._put(NAME, [entity.name], entity.visibility)
            self._put("type", [entity.type], PUBLIC)
        if fields.name is not None:
            self._put(NAME, [checked_name(fields.name, "name")], entity.visibility)
        if kind:
            self._put("type", [kind], PUBLIC)
        if fields.secret is not None and (wanted := GM if fields.secret else PUBLIC) != entity.visibility:
            self._put(VISIBILITY, [wanted], GM)
        if fields.summary is not None:
            self._put("summary", [editor.linked(fields.summary)] if fields.summary else [])
        for name, values in (("alias", fields.aliases), ("tag", fields.tags)):
            if values is not None:
                self._put_list(name, values)
        always_secret = editor.canon.ontology.config.get("secret_fields", ())
        for key, value in fields.properties.items():
            self._put_property(key, value, GM if field_key(key) in always_secret else None)
        for key, value in fields.secret_properties.items():
            self._put_property(key, value, GM)
        if fields.born is not None or fields.died is not None:
            self._put_lifespan(fields.born, fields.died)

    def set_alias(self, alias: str, *, secret: bool | None, remove: bool) -> None:
        alias = checked_name(alias, "alias")
        slot = f"alias:{fold(alias)}"
        if remove and not self._in_slot(slot):
            raise Invalid(f"alias: {self._entity.name} has no alias {quoted(alias)} to remove.")
        if self._entity.stub:
            self.set(Fields())
        self._put(slot, [] if remove else [alias], None if secret is None else GM if secret else PUBLIC)

    def _put_list(self, kind: str, values: Sequence[str]) -> None:
        names = [checked_name(value.lstrip("#") if kind == "tag" else value, kind) for value in values]
        wanted = {f"{kind}:{fold(name)}": [name] for name in names}
        present = {slot_of(row) for row in self._attributes.values() if row.kind == kind}
        for slot in [*sorted(present - wanted.keys()), *wanted]:
            self._put(slot, wanted.get(slot, []))

    def _put_property(self, key: str, value: Value, visibility: str | None) -> None:
        if not field_key(key):
            raise Invalid(f"properties: {quoted(key)} cannot be a key. Use letters or digits.")
        values = [value] if isinstance(value, str) else list(value or ())
        linked = [self._editor.linked(text) for text in values if text]
        self._put(
            f"property:{field_key(key)}", linked, visibility, key=key, listed=not isinstance(value, str)
        )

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
        """With no `visibility`, a field that was secret stays so."""
        present = self._in_slot(slot)
        top = max((row.priority for row in present.values()), default=0)
        standing = [(row.value, row.visibility) for row in present.values() if row.priority == top]
        visibility = visibility or (
            GM if present and all(r.visibility != PUBLIC for r in present.values()) else PUBLIC
        )
        if standing == [(value, visibility) for value in values]:
            return
        editor = self._editor
        editor.change(
            ATTRIBUTES, [], {pk: row for pk, row in present.items() if row.source_id == editor.source_pk}
        )
        watched = self._in_slot(NAME) if slot == VISIBILITY else present
        self._override(
            slot, ATTRIBUTES, {pk: r for pk, r in watched.items() if r.source_id != editor.source_pk}, values
        )
        kind, priority = slot.partition(":")[0], Attribute.Priority.EDIT.value
        editor.say(
            attributes=[
                SaidAttribute(self._entity.id, kind, value, visibility, line, priority, key, listed)
                for line, value in enumerate(values, 1)
            ]
        )
        self._attributes = {
            pk: AttributeRow._make(r) for pk, r in rows_about(ATTRIBUTES, self._entity.pk).items()
        }

    def _put_lifespan(self, born: str | None, died: str | None) -> None:
        editor, entity = self._editor, self._entity
        lifespan = fetch_lifespans(editor.canon, [entity.pk]).of(entity)
        before = [[date.text if date else "" for date in (life.start, life.end)] for life in lifespan.lives]
        lives = [list(life) for life in before] or [["", ""]]
        if born is not None:
            lives[0][0] = editor.bound(born, "born", end=False)
        if died is not None:
            lives[-1][1] = editor.bound(died, "died", end=True)
        if (lives := [life for life in lives if any(life)]) == before:
            return
        where = Where().add("subject_id = %s AND rank = %s", entity.pk, rank_of(EXISTS))
        present = {pk: FactRow._make(row) for pk, row in live_rows(FACTS, where).items()}
        gists = [f"{entity.pk}|None||{start}|{end}" for start, end in lives]
        self._override(LIFESPAN, FACTS, dict(present), gists, "; ".join(f"{a}..{b}" for a, b in lives))

        # A date that only secrets gave stays secret, and the rest of its life stays public.
        public = {
            date for r in present.values() if r.visibility == PUBLIC for date in (r.valid_from, r.valid_until)
        }
        secret = {date for life in before for date in life if date} - public
        said = []
        for start, end in lives:
            shown = ["" if date in secret else date for date in (start, end)]
            if any(shown):
                said.append(SaidFact(entity.id, EXISTS, None, "", *shown))
            if shown != [start, end]:
                said.append(SaidFact(entity.id, EXISTS, None, "", start, end, visibility=GM))
        editor.say(facts=said)

    def _override(
        self, slot: str, table: Table, present: dict[int, Row], gists: list[str], words: str = ""
    ) -> None:
        if self._is_new:
            return
        seen: dict[str, list[str]] = {}
        for earlier in Override.objects.filter(
            entity=self._entity.pk, kind=Override.Kind.FIELD, slot=slot, active=True
        ):
            self._editor.lift(earlier)
            seen |= earlier.seen
        self._editor.override(
            Override.Kind.FIELD,
            self._entity.pk,
            {table: present},
            slot=slot,
            seen=seen,
            details={"gists": sorted(gists)},
            edit_says=words or "; ".join(gists) or "nothing",
        )
