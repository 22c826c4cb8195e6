"""The notes of one root as they were last read, and what a text would say in the place of each."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import replace
from functools import cached_property, partial
from posixpath import basename, dirname

from entities.access.audience import PUBLIC
from entities.access.reveals import GROUPS
from entities.access.sharing import Shown
from entities.canon import Canon
from entities.links import replace_links
from entities.models import Override
from entities.names.keys import fold
from entities.ontology import MENTIONS, TEMPLATES
from entities.record import rows
from entities.record.notes import EDITS_KEY, PAGE_KEY
from entities.record.rows import ATTRIBUTES, FACTS, PASSAGES, AttributeRow, SaidRow
from entities.record.unfiltered.entities import StoredEntity, stored_entities
from entities.record.unfiltered.owners import own_names
from entities.record.unfiltered.reveals import heirs_by_id
from entities.record.unfiltered.sources import source_texts
from entities.writing import Statement
from entities.writing.overrides import VISIBILITY
from seed.config.saved_config import given_calendar
from seed.config.vault import VaultConfig
from seed.models import Root
from seed.readers.drafts import Ref
from seed.readers.notes.note import name_of
from seed.save.claims import after_merges, claims_in
from seed.save.edits import Unsavable, heirs_in
from seed.save.notes import Note, Said, Version
from seed.sync import files
from seed.sync.directory import Directory
from seed.sync.earlier_files import NOTE
from seed.sync.files import Incoming, Known
from seed.sync.identities import Identities
from seed.sync.linker import Linker
from seed.sync.roots import parse_config
from seed.sync.similarity import is_note
from seed.sync.vault_sharing import withhold_unshared
from timeline import Calendar


class Vault:
    def __init__(self, canon: Canon, root: Root, unsettled: Container[str]) -> None:
        """`unsettled` has the keys of the sources whose edited prose stays pending."""
        self.canon, self.root, self._unsettled = canon, root, unsettled
        self.world = world = canon.world
        self.entities = {one.pk: one for one in stored_entities(world.pk)}
        self.heirs = heirs_in(list(Override.objects.filter(world=world.pk, active=True).order_by("pk")))
        self._heirs_by_id = heirs_by_id(world.pk)
        # Those that have been opened, by path.
        self.notes: dict[str, Note] = {}
        self._pks = {one.id: pk for pk, one in self.entities.items()}
        self._known = {one.source_key: one for one in files.known_files(files.in_world(world.pk))}
        self._directory = Directory(world.pk, (), load_all=False)
        self._identities = Identities(world.pk, (), self._directory)
        self._new: dict[int, Note] = {}

    @cached_property
    def config(self) -> VaultConfig:
        config = parse_config(self.root.config_text).with_templates(
            self.world.ontology.config.get(TEMPLATES, {})
        )
        calendar = given_calendar(self.world)
        return replace(config, calendar=Calendar.from_config(calendar)) if calendar else config

    @cached_property
    def own_files(self) -> dict[int, Known]:
        """By entity, the file that describes it. A note comes before any other."""
        named = ((self._pks[slug], self._known.get(key)) for slug, _, key in own_names(self.world.pk))
        found = [(pk, known) for pk, known in named if known]
        return dict(sorted(found, key=lambda pair: (is_note(pair[1].path), pair[1].path)))

    @property
    def has_players(self) -> bool:
        """Whether any folder is shared, or will be previewed as if it were."""
        return self.world.sharing.is_shared or self.world.sharing.is_undecided

    def shown(self, path: str) -> Shown:
        return self.world.sharing.shown(self.root.pk, path)

    def has_note(self, entity: int) -> bool:
        return entity in self._new or entity in self.own_files

    def note_of(self, entity: int) -> Note:
        if new := self._new.get(entity):
            return new
        if known := self.own_files.get(entity):
            return self.open(known)
        raise Unsavable(f"{self.entities[entity].name} has no note in the vault.")

    def file_at(self, path: str) -> Known | None:
        return next(
            (one for one in self._known.values() if (one.root_pk, one.path) == (self.root.pk, path)), None
        )

    def note_from(self, source_pk: int) -> Note:
        [source] = source_texts(self.world.pk, pks=[source_pk])
        if known := self._known.get(source.key):
            return self.open(known)
        raise Unsavable(f"{source.path} has left the vault.")

    def open(self, known: Known) -> Note:
        if known.root_pk != self.root.pk:
            raise Unsavable(f"{known.path} is no file in {self.root.location}.")
        if not is_note(known.path):
            raise Unsavable(f"{known.path} is no Markdown note. Make the change there yourself.")
        if known.source_key in self._unsettled:
            raise Unsavable(f"It waits for the edit of the prose of {known.path}.")
        if known.path not in self.notes:
            [source] = source_texts(self.world.pk, keys=[known.source_key])
            entity = self._pks.get(files.remembered([known])[known.pk].identities.get(NOTE, ""), 0)
            self.notes[known.path] = self._note(known.path, entity, source.text, source.pk, known)
        return self.notes[known.path]

    def blank(self, path: str, entity: int) -> Note:
        """One that is not in the vault until it is added."""
        return self._note(path, entity, "", 0, None)

    def add(self, note: Note) -> None:
        self.notes[note.path] = self._new[note.entity] = note
        self.file_names[fold(name_of(note.path))] += 1
        for draft in self._parsed(note.path, note.now.text).reading.entities:
            self._directory.add(self.entities[note.entity].id, draft, note.path, draft.visibility)

    @cached_property
    def file_names(self) -> Counter[str]:
        paths = (one.path for key, one in self._known.items() if not key.startswith(PAGE_KEY))
        return Counter(fold(name_of(path)) for path in paths if is_note(path))

    @cached_property
    def edits_source(self) -> int | None:
        return next((one.pk for one in source_texts(self.world.pk, keys=[EDITS_KEY])), None)

    @cached_property
    def pages(self) -> list[int]:
        """The pks of the sources that were written in the admin for entities with no note."""
        keys = [key for key in self._known if key.startswith(PAGE_KEY)]
        return [one.pk for one in source_texts(self.world.pk, keys=keys)] if keys else []

    @cached_property
    def paths_by_type(self) -> dict[str, dict[int, str]]:
        """This root's notes, by their entities' types and pks."""
        found: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for pk, known in self.own_files.items():
            if known.root_pk == self.root.pk and is_note(known.path):
                found[self.entities[pk].type][pk] = known.path
        return found

    def target(self, entity: int, from_path: str) -> str:
        """What a link to it holds."""
        own = self._new.get(entity) or self.own_files.get(entity)
        if not (own and is_note(own.path)):
            return self.entities[entity].name
        name = name_of(own.path)
        found = [one.id for one in self._directory.find(Ref(name, "link"), from_path)]
        is_clear = self.file_names[fold(name)] == 1 and found == [self.entities[entity].id]
        return name if is_clear or basename(own.path) == own.path else f"{dirname(own.path)}/{name}"

    def knower_names(self, who: str, from_path: str) -> tuple[str, str]:
        """How a note names a character or a group who has been told: plainly, and beyond doubt."""
        if who in GROUPS.values():
            return who.strip("()"), who.strip("()")
        return self.entities[self._pks[who]].name, f"[[{self.target(self._pks[who], from_path)}]]"

    def can_know(self, who: str) -> bool:
        return who in GROUPS.values() or (who in self._pks and self.entities[self._pks[who]].in_canon)

    def written(self, text: str, from_path: str) -> str:
        """Stored text, with its links as a note has them."""

        def link(entity_id: str, label: str) -> str:
            target = self.target(self._pks[entity_id], from_path) if entity_id in self._pks else entity_id
            return f"[[{target}]]" if label in ("", target) else f"[[{target}|{label}]]"

        return replace_links(text, link)

    def _note(self, path: str, entity: int, text: str, source_pk: int, known: Known | None) -> Note:
        read = partial(self._read, path, entity, known.source_key if known else "")
        filed = files.stored_texts(self.world.pk, [known])[known.source_key] if known else ""
        heir, first = self.heirs.get(entity, entity), Version(path, text, read)
        return Note(path, self.config, heir, entity, filed, first, first, source_pk, known)

    def _parsed(self, path: str, text: str) -> Incoming:
        file = Incoming(path, 0, 0, "", text, self.config)
        if not file.parse():
            raise Unsavable(f"{path} cannot be read.")
        withhold_unshared(self.world.sharing, [file], self.root.pk, [self.root.pk] * self.has_players)
        return file

    def _read(self, path: str, entity: int, source_key: str, text: str) -> Said:
        file = self._parsed(path, text)
        faults = {problem.cause for problem in file.reading.problems if problem.severity != "info"}
        if not (file.is_note and entity):
            return Said({}, [], None, file.visibility, faults)
        draft, visibility = file.reading.entities[0], file.visibility
        draft.visibility, file.is_withheld = PUBLIC, False
        file.source_key, file.identities = source_key, {NOTE: self.entities[entity].id}
        said = self._rows(Linker(file, self.world, self._directory, self._identities).statement())
        said.append(AttributeRow(0, entity, VISIBILITY, "", visibility, False, 0, PUBLIC, 1, "", ""))
        said = [after_merges(row, self._heirs_by_id) for row in said]
        mentions = [row for row in said if isinstance(row, rows.FactRow) and row.relation == MENTIONS]
        return Said(claims_in(said, self.world.ontology), mentions, draft.type, visibility, faults)

    def _rows(self, statement: Statement) -> list[SaidRow]:
        for slug, name in statement.stubs.items():
            if slug not in self._pks:
                self._pks[slug] = pk = -len(self._pks)
                self.entities[pk] = StoredEntity(pk, slug, name, "", PUBLIC, True, False, fold(name), 0)
        ids = {end for fact in statement.facts for end in (fact.subject, fact.object) if end}
        ids.update(said.entity for said in statement.attributes)
        pks = {slug: self.heirs.get(self._pks[slug], self._pks[slug]) for slug in ids}
        return [
            *map(ATTRIBUTES.named, rows.attribute_rows(statement, 0, pks)),
            *map(FACTS.named, rows.fact_rows(statement, 0, pks, self.world.calendar)),
            *map(PASSAGES.named, rows.passage_rows(statement, 0, pks)),
        ]
