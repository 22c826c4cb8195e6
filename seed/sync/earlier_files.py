"""The files that a world has had, and what is at stake if a new file is taken for one of them, or is not."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from entities.access.audience import GM
from entities.access.characters import played_ids
from entities.models import Override
from entities.names.keys import fold
from entities.record.notes import EDITS_KEY
from entities.record.unfiltered import owners
from entities.record.unfiltered.entities import entities_known_as, ids_marked
from entities.record.unfiltered.sources import departures, source_keys
from lore_base import sql
from seed.config.vault import VaultConfig
from seed.models import SyncRecord
from seed.sync import files
from seed.sync.files import Known
from seed.sync.similarity import Wording, is_note, is_placeholder, wording_of

# The draft key of a note's own entity.
NOTE = ""


@dataclass(eq=False)
class Earlier:
    source_key: str
    path: str
    text: str
    # Entity ids by draft key.
    ids: Mapping[str, str]
    # None for a file that left in an earlier sync.
    known: Known | None = None

    @cached_property
    def wording(self) -> Wording:
        return wording_of(self.text)


def as_last_read(world_pk: int, known: Collection[Known]) -> list[Earlier]:
    texts, remembered = files.stored_texts(world_pk, known), files.remembered(known)
    return [
        Earlier(old.source_key, old.path, texts[old.source_key], remembered[old.pk].identities, old)
        for old in known
    ]


def departed(world_pk: int) -> list[Earlier]:
    """The files that have left and not come back, latest first. The sync that took each out has its text."""
    if not (left_in := departures(world_pk)):
        return []
    records = SyncRecord.objects.filter(world=world_pk, revision__in=sql.many(set(left_in.values())))
    left = [
        (key, old)
        for revision, before in records.order_by("-revision").values_list("revision", "files_before")
        for key, old in before.items()
        if left_in.get(key) == revision
    ]
    blank = {key for key, old in left if not old["text"].strip() and not is_placeholder(old["path"])}
    emptied = _last_texts(world_pk, blank) if blank else {}
    return [Earlier(key, old["path"], emptied.get(key, old["text"]), old["ids"]) for key, old in left]


def _last_texts(world_pk: int, keys: set[str]) -> dict[str, str]:
    """By source key, what these files held before they were emptied."""
    records = SyncRecord.objects.filter(world=world_pk).order_by("revision")
    holding = [pk for pk, changed in records.values_list("pk", "source_keys") if not keys.isdisjoint(changed)]
    return {
        key: old["text"]
        for before in records.filter(pk__in=sql.many(holding)).values_list("files_before", flat=True)
        for key, old in before.items()
        if key in keys and old["text"].strip()
    }


class Stakes:
    """A world's secrets and edits, as they stand before a sync. Each part is fetched when first needed."""

    def __init__(self, world_pk: int) -> None:
        self._world_pk = world_pk

    def is_marked(self, old: Earlier, config: VaultConfig) -> bool:
        """Whether it was secret with no edit's help."""
        if NOTE not in old.ids:
            return config.is_secret(old.path)
        return old.source_key in self._marked_keys and not _is_unbegun(old)

    def is_secret(self, old: Earlier, config: VaultConfig) -> bool:
        """Whether the same text in another file might show players what they cannot see now."""
        hidden = old.ids.get(NOTE) in self.hidden_ids and not _is_unbegun(old)
        return hidden or self.is_marked(old, config) or not self.secretly_edited.isdisjoint(old.ids.values())

    def is_edited(self, old: Earlier) -> bool:
        return not self.edited_ids.isdisjoint(old.ids.values()) or old.source_key in self._overridden_keys

    def names_a_secret(self, names: Collection[str]) -> bool:
        return owners.names_a_secret(self._world_pk, names)

    def waits_for_a_note(self, name: str) -> bool:
        """Whether edits were made to an entity of this name that never had one."""
        return fold(name) in self._waiting_names

    @cached_property
    def reserved_ids(self) -> set[str]:
        """The entities whose secrecy or edits belong to a file of their own, and must not go to another."""
        if not (self.hidden_ids or self.edited_ids):
            return set()
        return {
            slug
            for slug, path in self._described
            if slug in self.hidden_ids or (slug in self.edited_ids and is_note(path))
        }

    @cached_property
    def hidden_ids(self) -> set[str]:
        return ids_marked(self._world_pk, GM)

    @cached_property
    def edited_ids(self) -> set[str]:
        """A character who is given to a player counts, since a namesake must not get that either."""
        edited = {slug for slug, _ in self._edits} | owners.overridden_ids(self._world_pk)
        return edited | played_ids(self._world_pk)

    @cached_property
    def secretly_edited(self) -> set[str]:
        return {slug for slug, visibility in self._edits if visibility == GM}

    @cached_property
    def _edits(self) -> set[tuple[str, str]]:
        return owners.spoken_of(self._world_pk, EDITS_KEY)

    @cached_property
    def _overridden_keys(self) -> set[str]:
        facts = Override.objects.filter(world=self._world_pk, active=True, kind=Override.Kind.FACT)
        pks = {int(pk) for seen in facts.values_list("seen", flat=True) for pk in seen}
        return source_keys(self._world_pk, pks) if pks else set()

    @cached_property
    def _marked_keys(self) -> set[str]:
        return owners.sources_marked_secret(self._world_pk)

    @cached_property
    def _described(self) -> set[tuple[str, str]]:
        """Each entity that a file has ever had for its own, with that file's path."""
        return {(slug, path) for slug, path, _ in owners.own_names(self._world_pk, ever=True)}

    @cached_property
    def _waiting_names(self) -> set[str]:
        if not self.edited_ids:
            return set()
        waiting = self.edited_ids - {slug for slug, _ in self._described}
        return {one.folded for one in entities_known_as(self._world_pk, waiting) if one.in_canon}


def _is_unbegun(old: Earlier) -> bool:
    return not old.text.strip() and is_placeholder(old.path)
