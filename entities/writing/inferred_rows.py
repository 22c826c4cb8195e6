"""Stores what was read from prose. An edit to a tie outranks every guess at it, from whichever note."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from entities.access.audience import PUBLIC
from entities.access.hidden_facts import telltales_in
from entities.access.redaction import parted_sentences
from entities.access.viewer import Viewer
from entities.models import Override
from entities.ontology import EXISTS, Ontology
from entities.record import rows
from entities.record.ledger import Ledger
from entities.record.passages import passages_in
from entities.record.rows import ATTRIBUTES, FACTS, FactRow, PassageRow
from entities.record.statements import Statement
from entities.record.unfiltered.overrides import active_overrides
from entities.record.unfiltered.rows import replace_rows
from entities.writing.clashes import note_seen
from entities.writing.life_sides import SIDE, without_side
from entities.writing.overrides import ENDS, FROM_PROSE, LIFESPAN, is_secret_in
from entities.writing.revision import Revision
from entities.writing.secret_edits import follow_secrecy, replacements_of
from lore_base.sql import Where
from timeline import Calendar

_Tie = tuple[str, int | None, int | None]


def restate_inferred_types(
    revision: Revision, sources: Collection[int], said: Mapping[int, Statement]
) -> None:
    """Replace the types that were read from these sources. `said` has a statement for each that gives one."""
    pks = revision.ensure_entities(list(said.values()))
    wanted = [row for source, one in said.items() for row in rows.attribute_rows(one, source, pks)]
    replace_rows(revision.ledger, ATTRIBUTES, sources, wanted, from_prose=True)


def restate_inferred_facts(
    revision: Revision, sources: Collection[int], said: Mapping[int, Statement]
) -> None:
    """As `restate_inferred_types`."""
    world, pks = revision.world, revision.ensure_entities(list(said.values()))
    wanted = [row for source, one in said.items() for row in rows.fact_rows(one, source, pks, world.calendar)]
    if overrides := _edits(world.pk):
        ties = _Ties(world.ontology, overrides, map(FACTS.named, wanted))
        for override in overrides:
            if _confirms(override.details) and any(int(source) in sources for source in override.seen):
                _follow_sentence(revision.ledger, override, ties.under(override))
        wanted = [*ties.unedited(world.calendar)]
    replace_rows(revision.ledger, FACTS, sources, wanted, from_prose=True)


def sources_of_confirmed_facts(world_pk: int) -> set[int]:
    return {int(pk) for edit in _edits(world_pk) if _confirms(edit.details) for pk in edit.seen}


def _edits(world_pk: int) -> list[Override]:
    kinds = Where().add("(kind IN ('fact', 'merge') OR kind = 'field' AND slot = %s)", LIFESPAN)
    return active_overrides(kinds.add("world_id = %s", world_pk))


def _confirms(details: Mapping[str, Any]) -> bool:
    return bool(details.get(FROM_PROSE) and details["keys"])


class _Ties:
    """Guesses by their relation and ends, and which of those the overrides are about."""

    def __init__(self, ontology: Ontology, overrides: Sequence[Override], facts: Iterable[FactRow]) -> None:
        self._ontology, self._overrides = ontology, overrides
        self._heirs: dict[int | None, int | None] = {}
        for merge in reversed([override for override in overrides if override.merged_into_id]):
            self._heirs[merge.entity_id] = self._heirs.get(merge.merged_into_id, merge.merged_into_id)
        self._facts: defaultdict[_Tie | None, list[FactRow]] = defaultdict(list)
        for fact in facts:
            self._facts[self._tie(fact.relation, fact.subject_id, fact.object_id)].append(fact)

    def under(self, override: Override) -> list[FactRow]:
        return self._facts.get(self._tie_of(override), [])

    def unedited(self, calendar: Calendar) -> list[FactRow]:
        kept = dict(self._facts)
        for override in self._overrides:
            guesses = kept.pop(tie := self._tie_of(override), [])
            if (side := override.details.get(SIDE)) is not None:
                kept[tie] = [rest for fact in guesses if (rest := without_side(fact, side, calendar))]
        return [fact for same in kept.values() for fact in same]

    def _tie_of(self, override: Override) -> _Tie | None:
        if override.kind == Override.Kind.FIELD:
            return self._tie(EXISTS, override.entity_id, None)
        return self._tie(override.slot, *override.details[ENDS]) if ENDS in override.details else None

    def _tie(self, relation: str, *ends: int | None) -> _Tie:
        first, second = (self._heirs.get(end, end) for end in ends)
        is_turned = first and second and first > second and self._ontology.relation(relation).symmetric
        return (relation, second, first) if is_turned else (relation, first, second)


def _follow_sentence(ledger: Ledger, override: Override, guesses: list[FactRow]) -> None:
    """A confirmed fact stays as secret as the sentence that it was read from."""
    before = dict(override.seen)
    for source, state in before.items():
        said = [fact for fact in guesses if fact.source_id == int(source)]
        passages = [] if said else passages_in(Viewer(ledger.world_pk), [int(source)])
        text = [
            PassageRow(p.source_pk, p.entity_pk, p.heading, p.text, p.visibility, p.line) for p in passages
        ]
        shown = [fact for fact in said if fact.visibility == PUBLIC]
        secret = is_secret_in(state, shown or said, text, override.slot)
        if secret is None and passages:
            # It may be reworded, or have gained a link to a secret, so that it is no longer read as a fact.
            telltales = telltales_in(state["says"])
            hidden, rest = parted_sentences(ledger.world_pk, passages)
            if any(map(telltales.found_in, hidden)) and not any(map(telltales.found_in, rest)):
                secret = True
        # Where the edit itself is secret, it is the edit that hides the sentence.
        if not secret or any(row.visibility == PUBLIC for row in replacements_of(override).values()):
            override.seen[source] = state | follow_secrecy(ledger, override, state, secret)
    note_seen(ledger, override, before)
