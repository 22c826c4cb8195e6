"""Whom a world's reveals have reached, and what each reveal gives them."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from entities.access.audience import PUBLIC
from entities.access.reveals import ENTITY, EVERYONE, NOTES, PARTY, Reveal
from entities.access.viewer import ANYONE
from entities.canon import Canon
from entities.models import World
from entities.queries.campaign.party import party_of
from entities.record.unfiltered.entities import StoredEntity, entities_by_pk, pks_of
from entities.record.unfiltered.identities import lost_names, sayings_of
from entities.record.unfiltered.known import file_pks, own_sources
from entities.record.unfiltered.reveals import addresses_in, heirs_by_id, reveals_about

Knowers = frozenset[int]
NOBODY: Knowers = frozenset()
ALL: Knowers = frozenset({ANYONE})


def both(first: Knowers, second: Knowers) -> Knowers:
    return second if ANYONE in first else first if ANYONE in second else first & second


class Basis(NamedTuple):
    """All that decides whom a reveal reaches, beside its own words."""

    # The pks that each `Reveal.who` stands for.
    knowers: dict[str, list[int]]
    # The dates of the reveals that are yet to come.
    waiting: list[str]

    @classmethod
    def stored(cls, json: dict[str, Any] | None) -> "Basis":
        return cls(**json) if json else cls({}, [])

    @classmethod
    def of(cls, canon: Canon) -> "Basis":
        if not (addresses := addresses_in(canon.world.pk)):
            return cls({}, [])
        heirs = heirs_by_id(canon.world.pk)
        ids = {who: {who} for who in {heirs.get(who, who) for who, _ in addresses} - {EVERYONE}}
        party = party_of(canon)
        for who in ids.keys() & {PARTY, party.entity.id if party.entity else PARTY}:
            ids[who] = {member.id for member in party.members}
        pks = pks_of(canon.world.pk, set().union(*ids.values()))
        knowers = {who: sorted(pks[one] for one in its if one in pks) for who, its in ids.items()}
        dates = sorted({since for _, since in addresses if since})
        return cls(knowers | {EVERYONE: [ANYONE]}, [date for date in dates if is_to_come(canon, date)])

    def reached_by(self, reveal: Reveal) -> Knowers:
        return NOBODY if reveal.since in self.waiting else frozenset(self.knowers.get(reveal.who, ()))

    def may_differ_from(self, earlier: "Basis") -> bool:
        """Whether a reveal that both know may now reach others."""
        common = self.knowers.keys() & earlier.knowers.keys()
        is_regrouped = any(self.knowers[who] != earlier.knowers[who] for who in common)
        return is_regrouped or self.waiting != earlier.waiting or not earlier.knowers.keys() <= common


def basis_in(world_pk: int) -> Basis:
    return Basis.stored(World._base_manager.values_list("reveal_basis", flat=True).get(pk=world_pk))


def knowers_in(world_pk: int) -> list[int]:
    """All whom some reveal is for."""
    return sorted({pk for pks in basis_in(world_pk).knowers.values() for pk in pks})


def is_to_come(canon: Canon, since: str) -> bool:
    """A date that cannot be read may be a session that has yet to be played."""
    date = canon.calendar.bound(since, end=False)
    return date is None or not date.readable or canon.calendar.is_to_come(date)


class Grants:
    """What has been revealed of some entities."""

    def __init__(self, world_pk: int, basis: Basis, entity_pks: Collection[int]) -> None:
        self.entities = entities_by_pk(entity_pks)
        # By entity and then key.
        self.given: dict[int, dict[str, Knowers]] = defaultdict(dict)
        for reveal in reveals_about(world_pk, entity_pks).values():
            if knowers := basis.reached_by(reveal):
                self.given[reveal.entity_pk][reveal.key] = self.of(reveal.entity_pk, reveal.key) | knowers
        self._notes = self._revealed_notes(world_pk)
        self._loose_stubs = _loose_among([one for one in self.entities.values() if one.stub])

    def of(self, entity_pk: int, key: str) -> Knowers:
        return self.given[entity_pk].get(key, NOBODY) if entity_pk in self.given else NOBODY

    def is_hidden(self, entity_pk: int) -> bool:
        return self.entities[entity_pk].visibility != PUBLIC

    def of_entity(self, pk: int) -> Knowers:
        """Those to whom it is as a public one is."""
        return self.of(pk, ENTITY) if self.is_hidden(pk) else ALL

    def of_name(self, pk: int) -> Knowers:
        """Those who were told of it, or of a duplicate that has been merged into it."""
        keys = [key for key in self.given.get(pk, ()) if key == ENTITY or key.startswith(NOTES)]
        return NOBODY.union(*(self.of(pk, key) for key in keys))

    def of_note(self, entity_pk: int, source_pk: int) -> Knowers:
        """Those who may read what this source says of it, less the secrets marked there."""
        return self._notes.get((entity_pk, source_pk), NOBODY)

    def of_end(self, entity_pk: int, source_pk: int) -> Knowers:
        """Those from whom this end does not hide a fact of this source."""
        if entity_pk in self._loose_stubs:
            return ALL
        return self.of_entity(entity_pk) | self.of_note(entity_pk, source_pk)

    def _revealed_notes(self, world_pk: int) -> dict[tuple[int, int], Knowers]:
        whole = [pk for pk, keys in self.given.items() if ENTITY in keys]
        merged = [(pk, key) for pk, keys in self.given.items() for key in keys if key.startswith(NOTES)]
        own = own_sources(world_pk, whole) if whole else {}
        notes = {(pk, source): self.of(pk, ENTITY) for pk in whole for source in own[pk]}
        for pk, key in merged:
            for source in file_pks(world_pk, key.split("|")[1:]).values():
                notes[pk, source] = notes.get((pk, source), NOBODY) | self.of(pk, key)
        return notes


def _loose_among(stubs: list[StoredEntity]) -> set[int]:
    """Those that are hidden only because every fact that names them is."""
    pks = {stub.pk for stub in stubs if stub.visibility != PUBLIC}
    return pks - lost_names(pks).keys() - sayings_of(pks).keys() if pks else set()
