"""Which notes a revision may have made read otherwise. Each is known by its source's pk."""

from collections.abc import Collection, Iterable

from entities.access.viewer import Viewer
from entities.models import Attribute, Override
from entities.names.common_words import is_common
from entities.ontology import BEING_TYPES, ENTITY_TYPES
from entities.record.ledger import Ledger
from entities.record.notes import EDITS_KEY
from entities.record.rows import ATTRIBUTES
from entities.record.search_entries import matching
from entities.record.unfiltered.entities import entities_by_pk, stored_entities
from entities.record.unfiltered.overrides import active_overrides
from entities.record.unfiltered.owners import sources_about
from entities.record.unfiltered.prose import attributes_replaced, sources_describing
from entities.record.unfiltered.rows import live_rows
from entities.record.unfiltered.sources import source_texts
from entities.writing.overrides import LIFESPAN
from lore_base import sql
from lore_base.batches import batched
from lore_search.terms import telling_terms
from seed.inference.marks import says_alive

_NAMES = (Attribute.Kind.NAME.value, Attribute.Kind.ALIAS.value)
_THINGS = frozenset(ENTITY_TYPES).difference(BEING_TYPES)
_CHOICES_AT_ONCE = 200


def outdated_by(ledger: Ledger) -> set[int]:
    """Those that changed, and those that speak of someone whose name, type or secrecy did."""
    if ledger.number == 1:
        return set(ledger.sources)
    entities = stored_entities(ledger.world_pk, changed_in=ledger.number)
    # Only people go by one word of their name, so `Session 4` leaves alone the notes that say "session".
    things = {one.pk for one in entities if one.added_in == ledger.number and one.type in _THINGS}
    changed = {entity.pk for entity in entities} - things
    names, whole_names = set[str](), set[str]()
    for pk, kind, key, value in attributes_replaced(ledger):
        if kind in _NAMES:
            (whole_names if pk in things else names).add(value)
        elif says_alive(kind, key, value):
            changed.add(pk)
    on_facts = active_overrides(sql.Where("kind = 'fact'").among("entity_id", ledger.touched))
    # A fact that an edit hides takes its sentences along.
    edited = {override.entity_id for override in on_facts if override.details["keys"]}
    if ledger.counts["overrides_lifted"]:
        for override in Override.objects.filter(
            world=ledger.world_pk, active=False, changed_in=ledger.number
        ):
            if override.kind == Override.Kind.FACT or override.slot == LIFESPAN:
                changed.add(override.entity_id)
    own = sources_describing(edited) if edited else set()
    own |= (sources_about(things) if things else set()) | _holding(ledger.world_pk, whole_names)
    # The edits have no prose to read, and too many rows to look through in each write.
    edits = {source.pk for source in source_texts(ledger.world_pk, keys=[EDITS_KEY])}
    return (ledger.sources | own | speaking_of(ledger.world_pk, changed, names)) - edits


def speaking_of(world_pk: int, entity_pks: Collection[int], more_names: Iterable[str] = ()) -> set[int]:
    """Those that may mention one of these entities or names, or that say something of one."""
    names, found = set(more_names), set()
    if entity_pks:
        names.update(entity.name for entity in entities_by_pk(entity_pks).values() if not entity.stub)
        names.update(row.value for row in live_rows(ATTRIBUTES, entity_id=entity_pks, kind=_NAMES).values())
        found = sources_about(entity_pks)
    # A first name or a surname may stand alone.
    words = (word for name in names for word in name.split() if not is_common(word))
    return found | _holding(world_pk, names.union(words))


def _holding(world_pk: int, phrases: Iterable[str]) -> set[int]:
    found: set[int] = set()
    choices = sorted({tuple(terms) for phrase in phrases if (terms := telling_terms(phrase))})
    for some in batched(choices, _CHOICES_AT_ONCE):
        found.update(pk for (pk,) in matching(Viewer(world_pk), "p.source_id", some))
    return found
