"""The change log: who changed what, when, and by which way. Not for players."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from django.db.models import QuerySet
from rapidfuzz.distance import Prefix

from entities.access.audience import GM, PUBLIC
from entities.access.reveals import EVERYONE, FACT, FIELD, KNOWN_TO, PARTY, PASSAGE, who_and_since
from entities.graph.protocol import EntityRecord
from entities.links import without_links
from entities.models import Attribute, LoreEvent, Override, Retcon
from entities.phrases import fact_phrase, opening_of, parts_of
from entities.record.unfiltered.entities import entities_known_as
from entities.record.unfiltered.history import (
    changed_attributes,
    changed_facts,
    changed_passages,
    revisions_about,
)
from lore_base import sql

_SHOWN = 8
# Beyond this many rows a revision is only counted, unless one entity is asked about.
_MOST_DESCRIBED = 200
_REVEALED = {FACT: "A fact about {}", PASSAGE: "A passage of {}", FIELD: "A field of {}"}


@dataclass(slots=True)
class Difference:
    """A few of the things that one revision took out of canon and put in."""

    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    reason: str = ""


class Phrasing(NamedTuple):
    """How rows are put in words. A row whose words are empty is left out."""

    # Takes the subject, relation, object, start and end.
    fact: Callable[[str, str, str, str, str], str] = fact_phrase
    # Takes the entity's name, and the attribute's kind, key and text.
    attribute: Callable[[str, str, str, str], str] = lambda name, kind, key, text: (
        f"{name} {key or kind}: {text}"
    )


_EXACT = Phrasing()


class _Said(NamedTuple):
    # Empty for a row whose coming and going is not told.
    words: str
    # What it is called where its secrecy changes.
    name: str
    # The whole of what those may only open with.
    text: str
    visibility: str

    @property
    def gist(self) -> tuple[str, str]:
        return self.name, self.text


def changes_of(world_pk: int, entity: EntityRecord | None = None, since: int = 0) -> QuerySet[LoreEvent]:
    """The revisions after `since`, newest first."""
    events = LoreEvent.objects.filter(world=world_pk, revision__gt=since).order_by("-revision")
    if entity is None:
        return events
    return events.filter(revision__in=sql.many(revisions_about(entity.pk)))


def differences(
    events: Collection[LoreEvent], entity: EntityRecord | None = None, phrasing: Phrasing = _EXACT
) -> dict[int, Difference]:
    """By revision. With `entity`, only what concerns it."""
    found = {event.revision: Difference() for event in events}
    if not events:
        return found
    world_pk = next(iter(events)).world_id
    retcons = Retcon.objects.filter(world=world_pk, revision__in=found)
    for number, reason in retcons.values_list("revision", "reason"):
        found[number].reason = reason
    _add_prose(found, events, entity)
    small = [event for event in events if entity or sum(event.counts.values()) <= _MOST_DESCRIBED]
    pks = {entity.pk} if entity else {pk for event in small for pk in event.touched}
    numbers = {event.revision for event in small}
    if not (pks and numbers):
        return found
    gone: defaultdict[int | None, list[_Said]] = defaultdict(list)
    new: defaultdict[int | None, list[_Said]] = defaultdict(list)
    for added, removed, said in _changed_rows(world_pk, pks, numbers, phrasing, as_object=entity is not None):
        if added != removed:
            new[added].append(said)
            gone[removed].append(said)
    for number in numbers:
        _tell(found[number], gone[number], new[number])
    return found


def _tell(told: Difference, gone: list[_Said], new: list[_Said]) -> None:
    """What only changed its secrecy is told once, and first."""
    # In the order that lets the most open of a thing's sayings stand.
    before, after = ({one.gist: one for one in sorted(side, key=_openness)} for side in (gone, new))
    turned = {
        gist: f"{one.name} ({_secrecy(before[gist].visibility, one.visibility)})"
        for gist, one in after.items()
        if one.name and gist in before and before[gist].visibility != one.visibility
    }
    told.after += list(dict.fromkeys(turned.values()))[:_SHOWN]
    for lines, side, others in ((told.before, gone, new), (told.after, new, gone)):
        alike = {one.words: one.text for one in others}
        changed = (one for one in side if one.words and one.gist not in turned)
        lines += (
            _with_difference(one, alike.get(one.words, one.text))
            for one in islice(changed, max(0, _SHOWN - len(lines)))
        )


def _openness(said: _Said) -> bool:
    return said.visibility == PUBLIC


def _secrecy(before: str, after: str) -> str:
    if GM in (before, after):
        return "now secret" if after == GM else "no longer secret"
    return "now shared with players" if after == PUBLIC else "no longer shared with players"


def _with_difference(said: _Said, other_text: str) -> str:
    """Two long texts that open alike are each given from where they part, too."""
    if said.text == other_text:
        return said.words
    parting = said.text.rfind(" ", 0, Prefix.similarity(said.text, other_text))
    return f"{said.words}… {opening_of(said.text[parting + 1 :])}"


def _add_prose(
    found: dict[int, Difference], events: Collection[LoreEvent], entity: EntityRecord | None
) -> None:
    """The lines that edits of prose took out and put in. An undo has them the other way round."""
    undos = {event.undoes: event.revision for event in events if event.undoes}
    edits = Override.objects.filter(
        world=next(iter(events)).world_id, kind=Override.Kind.PROSE, added_in__in=sql.many({*found, *undos})
    )
    edits = edits.filter(entity=entity.pk) if entity else edits
    for number, lines in edits.order_by("pk").values_list("added_in", "details"):
        if number in found:
            found[number].before += lines["removed"]
            found[number].after += lines["added"]
        if number in undos:
            found[undos[number]].before += lines["added"]
            found[undos[number]].after += lines["removed"]


def _changed_rows(
    world_pk: int, pks: set[int], numbers: set[int], phrasing: Phrasing, *, as_object: bool
) -> Iterator[tuple[int, int | None, _Said]]:
    """When each row about these entities entered and left canon, if these revisions did it."""
    for fact, added, removed in changed_facts(world_pk, pks, numbers, as_object=as_object):
        words = phrasing.fact(*parts_of(fact), fact.valid_from or "", fact.valid_until or "")
        yield added, removed, _Said(words, words, "", fact.visibility)
    attributes = changed_attributes(pks, numbers)
    told = {who_and_since(value)[0] for *_, kind, _, value in attributes if kind == KNOWN_TO}
    knowers = entities_known_as(world_pk, told)
    names = {PARTY: "the party", EVERYONE: "everyone"} | {one.id: one.name for one in knowers}
    for added, removed, visibility, name, kind, key, value in attributes:
        if kind == KNOWN_TO:
            who, since = who_and_since(value)
            what = _REVEALED.get(key.partition("|")[0], "{}").format(name)
            words = f"{what} is revealed to {names.get(who, who)}{since and f', since {since}'}"
        else:
            words = phrasing.attribute(name, kind, key, opening_of(value))
        is_name = kind == Attribute.Kind.NAME
        yield added, removed, _Said(words, name if is_name else words, without_links(value), visibility)
    for added, removed, visibility, name, text in changed_passages(pks, numbers):
        yield added, removed, _Said("", f"{name}: “{opening_of(text)}”", text, visibility)
