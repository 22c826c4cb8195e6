"""The player characters, as a group."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from entities.canon import Canon
from entities.graph.protocol import EntityRecord, FactRecord, Selection
from entities.links import link_targets, without_links
from entities.names.keys import field_key, fold
from entities.ontology import BEING_TYPES, DEFAULT_TYPE, MENTIONS
from entities.queries.campaign.sessions import last_session
from entities.queries.shortlists import Shortlist
from entities.queries.truth.lifespans import fetch_lifespans
from entities.record.attributes import AttributeRecord, attributes_of
from entities.record.entities import linked_entities
from entities.record.names import PRESENT_NAME, namings
from entities.record.party import possibly_of_the_party
from entities.text import party_words as words
from timeline import Date, Extent, Verdict

_WORD = re.compile(r"[^\W\d_]+")
_MARKED = Shortlist(possibly_of_the_party)


class Party(NamedTuple):
    # Those who are in it now, by name.
    members: list[EntityRecord]
    # The party's own note, if it has one.
    entity: EntityRecord | None


class _Signs:
    """What one entity's note shows of it."""

    def __init__(self, said: Collection[AttributeRecord]) -> None:
        self.values: defaultdict[str, list[AttributeRecord]] = defaultdict(list)
        for one in sorted(said, key=lambda one: one.precedence):
            earlier = self.values[one.folded_key if one.kind == "property" else f"#{one.kind}"]
            if one.kind != "property" or not earlier or earlier[0].source == one.source:
                earlier.append(one)
        tags = [tag.rpartition("/")[2] for tag in self.texts("#tag")]
        self.marks = set(map(_letters, (*tags, *self.texts(*words.MARK_KEYS))))
        self.folders = [_letters(step) for one in self.values["#name"] for step in one.source.split("/")[:-1]]

    def texts(self, *keys: str) -> list[str]:
        return [without_links(one.value) for key in keys for one in self.values[key]]

    @property
    def is_marked_as_played(self) -> bool:
        given = set(map(field_key, self.texts(*words.PLAYER_KEYS, *words.FLAG_KEYS)))
        return bool(self.marks & words.CHARACTER_MARKS - {"players"} or given - words.NO_PLAYER)

    @property
    def has_left(self) -> bool:
        said = (
            word for text in self.texts(*words.STATUS_KEYS) for word in _WORD.findall(text.casefold())[:1]
        )
        is_filed_away = any(folder.startswith(tuple(words.DEPARTED)) for folder in self.folders)
        return is_filed_away or not words.DEPARTED.isdisjoint({*said, *self.marks})

    @property
    def roster(self) -> list[str] | None:
        return [one.value for one in self.values[field_key(words.ROSTER)]] or None


def party_of(canon: Canon) -> Party:
    """Who is listed in the admin or on the party's note, else in lore.yaml, else marked as played."""
    named = {one.entity.pk for one in namings(canon.viewer, words.PARTY_NAMES)}
    configured = _named(canon, canon.ontology.config.get("party", ()))
    pks = possibly_of_the_party(canon.viewer, _MARKED.of(canon)) | named | {one.pk for one in configured}
    if not pks:
        return Party([], None)
    entities = canon.graph.entities(canon.viewer, pks)
    signs = _signs_of(canon, entities)
    groups = [one for one in entities if _is_a_party(canon, one, signs[one.pk], one.pk in named)]
    chosen = [one for one in configured if one in groups or canon.ontology.is_a(one.type, "Faction")]
    groups += [one for one in chosen if one not in groups]
    ties = (
        canon.facts(Selection(objects=[one.pk for one in groups], relations=["MEMBER_OF"])) if groups else []
    )
    entity = _in_play(canon, chosen or groups, signs, ties)
    own = [tie for tie in ties if tie.object == entity and not tie.inferred]

    if entity and (roster := signs[entity.pk].roster):
        members = _named(canon, roster)
    elif not (members := [one for one in configured if one not in groups]):
        members = [tie.subject for tie in own]
        if not (members and (chosen or len(groups) > 1)):
            elsewhere = {tie.subject for tie in ties if tie.object != entity}
            members += set(_player_characters(canon, entities, signs)).difference(groups, elsewhere)
        members = members or _linked_from(canon, entity)
    members += [tie.subject for tie in own if tie.dated]
    return Party(_still_there(canon, set(members), own), entity)


def _signs_of(canon: Canon, entities: Collection[EntityRecord]) -> dict[int, _Signs]:
    said: dict[int, list[AttributeRecord]] = {entity.pk: [] for entity in entities}
    for one in attributes_of(canon.viewer, list(said)) if said else ():
        said[one.entity_pk].append(one)
    return {pk: _Signs(own) for pk, own in said.items()}


def _letters(text: str) -> str:
    """Without the number that sorts a folder."""
    return "".join(_WORD.findall(text.casefold()))


def _named(canon: Canon, names: Iterable[str]) -> list[EntityRecord]:
    """A stored link, or a name that only one entity has."""
    names = list(names)
    linked = linked_entities(canon.viewer, names)
    found = []
    for name in names:
        if targets := link_targets(name):
            found += [linked[target] for target in targets if target in linked]
        else:
            called = namings(canon.viewer, [fold(name)], (name, name))
            best = {one.entity for one in called if one.kind == PRESENT_NAME} or {
                one.entity for one in called
            }
            found += best if len(best) == 1 else ()
    return found


def _is_a_party(canon: Canon, entity: EntityRecord, signs: _Signs, is_named_so: bool) -> bool:
    if not canon.ontology.is_a(entity.type, "Faction", DEFAULT_TYPE):
        # `PCs/Party` takes its folder's type.
        return is_named_so and canon.ontology.is_a(entity.type, "Person") and not signs.is_marked_as_played
    is_marked = bool(signs.marks & words.PARTY_MARKS or words.PARTY_FOLDERS.intersection(signs.folders[-1:]))
    return is_named_so or bool(signs.roster) or (is_marked and not signs.is_marked_as_played)


def _in_play(
    canon: Canon, groups: list[EntityRecord], signs: dict[int, _Signs], ties: list[FactRecord]
) -> EntityRecord | None:
    """Of several parties: the one with a roster, else that of the last session or of its campaign."""
    if len(groups) < 2:
        return next(iter(groups), None)
    last = last_session(canon)
    links = canon.facts(Selection([one.pk for one in last.notes], [one.pk for one in groups])) if last else []
    series = fold(last.series) if last else ""
    filed = {tie.object for tie in ties if series and f"{series}/" in fold(tie.source)}

    def rank(group: EntityRecord) -> tuple[object, ...]:
        own, is_linked = signs[group.pk], any(link.object == group for link in links)
        size = sum(tie.object == group for tie in ties)
        return not own.roster, own.has_left, not is_linked, group not in filed, -size, group.stub, group.id

    return min(groups, key=rank)


def _player_characters(
    canon: Canon, entities: list[EntityRecord], signs: dict[int, _Signs]
) -> list[EntityRecord]:
    """A vague folder counts only where nobody is marked more plainly."""
    sure, likely = [], []
    for entity in entities:
        own, is_being = signs[entity.pk], canon.ontology.is_a(entity.type, *BEING_TYPES)
        folders = set(own.folders)
        if own.marks & words.NOT_A_CHARACTER or field_key(entity.name) in (*folders, *words.CHARACTER_MARKS):
            continue
        # `Party/Ila` takes its folder's type.
        is_in_party = bool(words.PARTY_MARKS.intersection(own.folders[-1:]))
        has_player = bool(own.texts(*words.PLAYER_KEYS)) and entity.type == DEFAULT_TYPE
        if own.is_marked_as_played and (is_being or is_in_party or has_player):
            sure.append(entity)
        elif is_being and not folders & words.NOT_A_CHARACTER:
            if folders & (words.CHARACTER_MARKS - words.VAGUE_FOLDERS):
                sure.append(entity)
            elif words.VAGUE_FOLDERS.intersection(own.folders[-1:]) or own.marks & words.PARTY_MARKS:
                likely.append(entity)
        elif is_in_party and own.texts(*words.SHEET_KEYS):
            likely.append(entity)
    return sure or likely


def _linked_from(canon: Canon, party: EntityRecord | None) -> list[EntityRecord]:
    """A party's note may be no more than a list of links."""
    links = canon.facts(Selection([party.pk], relations=[MENTIONS])) if party else []
    people = [one.object for one in links if one.object and canon.ontology.is_a(one.object.type, "Person")]
    signs = _signs_of(canon, people)
    return [
        one
        for one in people
        if words.NOT_A_CHARACTER.isdisjoint({*signs[one.pk].marks, *signs[one.pk].folders})
    ]


def _still_there(canon: Canon, members: set[EntityRecord], ties: list[FactRecord]) -> list[EntityRecord]:
    now = canon.calendar.bound("now", end=False) or Date("")
    lifespans, signs = fetch_lifespans(canon, [one.pk for one in members]), _signs_of(canon, members)

    def is_there(member: EntityRecord) -> bool:
        stays = [Extent.of(canon.window(tie)) for tie in ties if tie.subject == member and tie.dated]
        has_left = (
            all(stay.verdict(now) is Verdict.NO for stay in stays) if stays else signs[member.pk].has_left
        )
        return not has_left and lifespans.of(member).stated.verdict(now) is not Verdict.NO

    return sorted(filter(is_there, members), key=lambda one: (one.name.casefold(), one.id))
