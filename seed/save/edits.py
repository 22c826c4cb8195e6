"""A world's pending edits, in the groups of rows and overrides that are saved together or not at all."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from entities.access.reveals import ENTITY, NOTES, who_and_since
from entities.models import Override
from entities.ontology import EXISTS
from entities.phrases import listed
from entities.record.notes import EDITS_KEY
from entities.record.rows import ATTRIBUTES, TABLES, AttributeRow, FactRow, SaidRow, Table
from entities.record.unfiltered.entities import entities_by_pk, entities_known_as
from entities.record.unfiltered.reveals import heirs_by_id
from entities.record.unfiltered.rows import live_rows
from entities.record.unfiltered.sources import source_texts
from entities.worlds import WorldState
from entities.writing.clashes import in_words
from entities.writing.life_sides import SIDE
from entities.writing.overrides import ENDS, LIFESPAN, NAME, VISIBILITY
from seed.save.claims import (
    END,
    IDENTITY,
    PROSE,
    START,
    TYPE,
    Claim,
    Claims,
    Topic,
    after_merges,
    claims_in,
    tie_of,
    topic_of,
)

# The slot of an entity's deletion or merge.
GONE = "gone"
# What other edits may depend on comes first.
_FIRST = (PROSE, GONE, NAME, VISIBILITY, TYPE, "layer")


class Unsavable(Exception):
    """Why an edit stays pending."""


@dataclass(eq=False)
class Edit:
    world_pk: int
    topics: list[Topic]
    rows: dict[Table[Any], dict[int, SaidRow]] = field(default_factory=lambda: defaultdict(dict))
    overrides: list[Override] = field(default_factory=list)
    # What the notes must come to say.
    wanted: Claims = field(default_factory=dict)
    # Whether it makes an entity that no file describes.
    is_new: bool = False
    # The topics that its note form changes too, such as the tag that gives a new note its type.
    by_products: set[Topic] = field(default_factory=set)

    @property
    def topic(self) -> Topic:
        return self.topics[0]

    @property
    def entities(self) -> set[int]:
        return {pk for topic in self.topics for pk in topic.ends}

    @property
    def said(self) -> list[SaidRow]:
        return [row for rows in self.rows.values() for row in rows.values()]

    @property
    def sources(self) -> list[int]:
        """The pks of those whose words it may override."""
        return sorted({int(pk) for override in self.overrides for pk in override.seen})

    @property
    def is_secret(self) -> bool:
        return any(claim.secret for claim in self.wanted)

    @property
    def reaches_far(self) -> bool:
        """Whether it can change how other notes are read."""
        return self.topic.slot.partition(":")[0] in (*IDENTITY, GONE, "alias")

    def hides(self, source_pk: int, claim: Claim, rows: list[SaidRow]) -> bool:
        """Whether the source must stop making this claim."""
        topic = claim.topic
        for override in () if claim in self.wanted else self.overrides:
            if (state := override.seen.get(str(source_pk))) is None:
                continue
            if override.kind == Override.Kind.FACT:
                keys = {*state["hidden"], *state.get("held", ())}
                is_hidden = any(isinstance(row, FactRow) and row.key in keys for row in rows)
            elif override.kind == Override.Kind.DELETE:
                is_hidden = override.entity_id in topic.ends
            elif override.kind == Override.Kind.MERGE:
                is_hidden = topic.entity == topic.other == override.merged_into_id
            elif SIDE in override.details:
                is_hidden = topic in self.topics and claim.words[0] == (START, END)[override.details[SIDE]]
            else:
                is_hidden = topic in self.topics
            if is_hidden:
                return True
        return False

    @property
    def words(self) -> str:
        topic, said = self.topic, self.said
        if topic.is_tie or topic.slot in (GONE, LIFESPAN):
            told = self.overrides[0].edit_says if self.overrides else ""
            if words := told if topic.slot == GONE else in_words(said) or told:
                return words
        entity = entities_by_pk([topic.entity])[topic.entity]
        if topic.slot == PROSE:
            return f"The prose of {entity.name}"
        if topic.told is not None:
            return self._reveal_in_words(entity.name)
        if self.is_new:
            return f"{entity.name} is a new {entity.type}"
        kind, _, part = topic.slot.partition(":")
        keys = [row.key for row in said if isinstance(row, AttributeRow) and row.kind == "property"]
        label = [*keys, part][0] if kind == "property" else kind.replace("_", " ")
        return f"{entity.name}, {label}: {in_words(said) or f'no {part or kind}'}"

    def _reveal_in_words(self, name: str) -> str:
        kind = (self.topic.told or ENTITY).partition("|")[0]
        what = name if kind in (ENTITY, NOTES) else f"A {kind} about {name}"
        ids = {topic.slot.rpartition(":")[2] for topic in self.topics}
        names = {one.id: one.name for one in entities_known_as(self.world_pk, ids)}
        told = {who_and_since(claim.words[0])[0] for claim in self.wanted}
        parts = (
            f"{verb} {listed(sorted(names.get(who, who.strip('()')) for who in own))}"
            for verb, own in (("revealed to", told), ("taken back from", ids - told))
            if own
        )
        return f"{what} is {', and '.join(parts)}"


def heirs_in(overrides: list[Override]) -> dict[int, int]:
    """For each entity that was merged away, the one that stands for it now."""
    heirs: dict[int, int] = {}
    for merge in reversed(overrides):
        if merge.merged_into_id:
            heirs[merge.entity_id] = heirs.get(merge.merged_into_id, merge.merged_into_id)
    return heirs


def pending_edits(world: WorldState) -> list[Edit]:
    overrides = list(Override.objects.filter(world=world.pk, active=True).order_by("pk"))
    rows = list(_edited_rows(world))
    heirs = heirs_by_id(world.pk)
    topics = {row: topic_of(after_merges(row, heirs), world.ontology) for *_, row in rows}
    by_topic: dict[Topic, Edit] = {}

    def edit_of(*topics: Topic) -> Edit:
        first, *others = dict.fromkeys(
            by_topic.setdefault(topic, Edit(world.pk, [topic])) for topic in topics
        )
        for other in others:
            first.topics += other.topics
            first.overrides += other.overrides
            by_topic.update(dict.fromkeys(other.topics, first))
        return first

    ties = {row.key: topic for row, topic in topics.items() if isinstance(row, FactRow)}
    named = {row.entity_id: row for *_, row in rows if isinstance(row, AttributeRow) and row.kind == NAME}
    names = live_rows(ATTRIBUTES, entity_id=named.keys(), kind=NAME).values() if named else ()
    described = {row.entity_id for row in names if row.source_id != named[row.entity_id].source_id}
    for pk in sorted(named.keys() - described):
        edit_of(*(Topic(pk, slot) for slot in IDENTITY)).is_new = True
    overridden = list(_topics_of(world, overrides))
    told: defaultdict[tuple[int, str], list[Topic]] = defaultdict(list)
    for topic in (*topics.values(), *(one for _, one in overridden)):
        if topic.told is not None:
            told[topic.entity, topic.told].append(topic)
    for alike in told.values():
        edit_of(*alike)
    for override, topic in overridden:
        replacements = (ties[key] for key in override.details.get("keys", ()) if key in ties)
        edit_of(topic, *replacements).overrides.append(override)
    for table, pk, row in rows:
        edit_of(topics[row]).rows[table][pk] = row
    edits = list(dict.fromkeys(by_topic.values()))
    for edit in edits:
        edit.wanted = claims_in((after_merges(row, heirs) for row in edit.said), world.ontology)
        edit.overrides.sort(key=lambda override: override.kind == Override.Kind.FIELD)
    order = {slot: at for at, slot in enumerate(_FIRST)}
    # What is told must be in its note before that can say who knows it.
    return sorted(
        edits,
        key=lambda one: (
            not one.is_new,
            one.topic.told is not None,
            order.get(one.topic.slot.partition(":")[0], len(order)),
        ),
    )


def _edited_rows(world: WorldState) -> Iterator[tuple[Table[Any], int, SaidRow]]:
    for source in source_texts(world.pk, keys=[EDITS_KEY]):
        for table in TABLES:
            yield from ((table, pk, row) for pk, row in live_rows(table, source_id=source.pk).items())


def _topics_of(world: WorldState, overrides: list[Override]) -> Iterator[tuple[Override, Topic]]:
    heirs = heirs_in(overrides)
    deleted = {one.entity_id for one in overrides if one.kind == Override.Kind.DELETE}
    for override in overrides:
        entity, slot = override.entity_id, override.slot
        if override.kind == Override.Kind.FACT:
            subject, target = (heirs.get(pk, pk) for pk in override.details.get(ENDS, (entity, None)))
            yield override, tie_of(world.ontology, subject, slot, None if slot == EXISTS else target)
        elif override.kind == Override.Kind.PROSE:
            yield override, Topic(heirs.get(entity, entity), PROSE, value=override.details["source"])
        elif (
            override.kind != Override.Kind.FIELD
            or entity in deleted
            or (entity in heirs and slot in IDENTITY)
        ):
            yield override, Topic(entity, GONE)
        else:
            yield override, Topic(heirs.get(entity, entity), slot)
