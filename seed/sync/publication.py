"""The part of a sync that runs inside its revision."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from entities.ontology import TEMPLATES
from entities.writing import Revision
from lore_base import sql
from lore_base.sql import Where
from seed.config.vault import VaultConfig
from seed.models import Root
from seed.readers.drafts import Reading
from seed.sources.trees import ADDED
from seed.sync import files
from seed.sync.calendars import calendar_from_files
from seed.sync.directory import Directory
from seed.sync.era_hints import calendar_from, hints_in_edits
from seed.sync.files import Incoming, Known, Remembered
from seed.sync.identities import Identities
from seed.sync.linker import Linker
from seed.sync.outcome import Progress
from seed.sync.prose_edits import ProseEdits, restrain, without_identity
from seed.sync.questions import hold_back
from seed.sync.roots import merged_settings, parse_config
from seed.sync.saved_settings import CALENDAR, NAME, outranked, saved_in
from seed.sync.scan import Scan
from seed.sync.vault_sharing import files_affected, with_vaults_own_say, withhold_unshared
from templates_engine.models import TemplateOffer
from templates_engine.shapes import may_name
from timeline import Calendar

_BATCH_SIZE = 1000
# With more references than this to resolve, one query for all names beats a query for each.
_MANY_REFERENCES = 500
# The whole configuration of an added text that is the GM's. It borrows the rest, like one that has none.
ALL_SECRET = 'secret: ["**"]\n'


class Publication:
    """Writes what a scan found, with every other file that must be linked again because of it."""

    def __init__(
        self, revision: Revision, scan: Scan, progress: Progress, saved: Mapping[str, Any] | None = None
    ) -> None:
        """`saved` is to replace the settings that were saved in the admin."""
        self._revision = revision
        self._saved = saved_in(revision.world_row.ontology) if saved is None else saved
        self._world_pk = revision.world.pk
        self._scan = scan
        self._progress = progress
        roots = (
            Root.objects.filter(world=self._world_pk)
            .order_by("pk")
            .values_list("pk", "config_text", "location")
        )
        self._configs: dict[int, VaultConfig] = {pk: parse_config(text) for pk, text, _ in roots}
        self._borrowers = [
            pk
            for pk, text, location in roots
            if text in ("", ALL_SECRET) and not Path(location).is_absolute()
        ]
        self._lenders = [pk for pk, text, _ in roots if text and pk not in self._borrowers]
        # Text that came through a tool is in no folder, and was declared secret or not when it came.
        self._vaults = {pk for pk, _, location in roots if not location.startswith(ADDED)}
        self._files = list(scan.changed)

    @cached_property
    def _prose(self) -> ProseEdits:
        return ProseEdits(self._revision)

    def publish(
        self,
        root_pk: int,
        *,
        default_name: str,
        reread: bool = False,
        dropped: bool = False,
        again: Collection[Known] = (),
    ) -> None:
        """`reread` takes in all the root's unchanged files, and `again` some; `dropped` removes the root."""
        scan = self._scan
        sql.execute_many("UPDATE synced_file SET size = %s, modified = %s WHERE id = %s", scan.touched)
        if not (scan.changed or scan.gone or reread or again):
            return
        if dropped:
            del self._configs[root_pk]
        for file in filter(self._prose.lay_over, self._files):
            file.parse()
        self._lend_config(root_pk)
        self._import_calendar(root_pk)
        self._take_in(again)
        if reread:
            self._take_in(files.known_files(Where().add("root_id = %s", root_pk)))
        self._settle_templates(root_pk)
        self._settle_sharing(root_pk)
        read_hints = set().union(*(file.hints() for file in self._files))
        if self._configure(default_name, read_hints, replaced=self._known()):
            self._take_in(files.known_files(files.in_world(self._world_pk)))
        else:
            self._take_in_dependents()
        linked_hints = self._write(root_pk)
        # Only linking tells which dates belong to a secret end.
        if linked_hints != read_hints or len(self._files) > len(scan.changed):
            self._configure(default_name)

    def infer_eras(self, root_pk: int) -> None:
        """Work out the world's calendar and rules anew, though no file has changed."""
        self._lend_config(root_pk)
        self._import_calendar(root_pk)
        self._lend_templates(root_pk)
        self._configure("")
        # Rules have no bearing on how a file reads.
        if "calendar" in self._revision.settings_before:
            self._take_in(files.known_files(files.in_world(self._world_pk)))
            self._write(root_pk)

    def _lend_config(self, root_pk: int) -> None:
        """An upload or added note has no lore.yaml, so it is read with the world's, and keeps its secrets."""
        if lent := next((self._configs[pk] for pk in self._lenders if pk in self._configs), None):
            self._configs |= {
                pk: replace(lent, secret=own.secret) if own.secret else lent
                for pk in self._borrowers
                if (own := self._configs.get(pk))
            }
            for file in self._files if root_pk in self._borrowers else ():
                file.config = self._configs.get(root_pk, lent)
                file.parse()

    def _import_calendar(self, root_pk: int) -> None:
        """A saved calendar holds in every root. So does what calendar files give or add."""
        own = merged_settings(list(self._configs.values()))[1]
        filed = calendar_from_files(self._world_pk, root_pk, self._scan, own)
        if (imported := self._saved.get(CALENDAR, None if filed == own else filed)) is not None:
            calendar = Calendar.from_config(imported)
            for pk, config in self._configs.items():
                self._configs[pk] = replace(config, calendar_config=imported, calendar=calendar)
            # Only a reader that knows the months can tell `(3 Thaw 240-)` for a window.
            for file in self._files:
                file.config = self._configs[root_pk]
                file.parse()

    def _settle_templates(self, root_pk: int) -> None:
        """Bring the files' templates into force, and have every file that they bear on read by them."""
        revision, offers = self._revision, TemplateOffer.objects
        own = set(offers.filter(world=self._world_pk).values_list("key", flat=True))
        ontology = self._settings()[2]
        outdated: set[int] = set()
        if changed := any(file.reading.is_template for file in self._files) or any(
            old.source_key in own for old in self._known()
        ):
            # One that was refused for want of another may now be taken.
            self._take_in(files.known_files(files.in_world(self._world_pk).among("source_key", own)))
        is_retyped = ontology.get("types") != revision.world_row.ontology.get("types")
        if changed or (is_retyped and (own or offers.filter(world=None).exists())):
            # The validator is slow to import, and most syncs have no template in them.
            from seed.sync.templates import offer_templates
            from templates_engine.installation import settle_templates

            offer_templates(self._world_pk, root_pk, self._files, self._scan.gone)
            outdated = settle_templates(revision, ontology)
        self._lend_templates(root_pk)
        if outdated:
            self._take_in(files.known_sources(self._world_pk, outdated))
        if changed:
            from seed.sync.templates import report_refusals

            report_refusals(self._world_pk, self._files)

    def _lend_templates(self, root_pk: int) -> None:
        if not (templates := self._revision.world_row.ontology.get(TEMPLATES)):
            return
        self._configs = {pk: config.with_templates(templates) for pk, config in self._configs.items()}
        names = self._revision.world.ontology.with_former_names(templates)
        for file in self._files:
            file.config = self._configs[file.known.root_pk if file.known else root_pk]
            typed = any(draft.type in names for draft in file.reading.entities)
            if typed or may_name(f"{file.path}\n{file.text}", names):
                file.parse()

    def _settle_sharing(self, root_pk: int) -> None:
        """A vault that begins to decide for itself changes what is shown of files that have not changed."""
        before = self._revision.world.sharing
        configs = {pk: config for pk, config in self._configs.items() if pk in self._vaults}
        if (sharing := with_vaults_own_say(before, configs, self._files, root_pk)) != before:
            self._revision.share(sharing)
            self._take_in(files_affected(self._world_pk, before, sharing))
        withhold_unshared(sharing, self._files, root_pk, self._vaults)

    def _settings(self) -> tuple[str | None, dict[str, Any] | None, dict[str, Any]]:
        name, calendar, ontology = merged_settings(list(self._configs.values()))
        return (
            self._saved.get(NAME, name),
            self._saved.get(CALENDAR, calendar),
            outranked(ontology, self._saved),
        )

    def _known(self) -> list[Known]:
        return [*(file.known for file in self._files if file.known), *self._scan.gone]

    def _take_in(self, known: Collection[Known]) -> None:
        """Read files again from their stored text; their root may be far away."""
        taken = {file.pk for file in self._known()}
        known = [file for file in known if file.pk not in taken]
        texts = files.stored_texts(self._world_pk, known)
        for done, old in enumerate(known):
            self._progress("Reading again", done, len(known))
            config = self._configs[old.root_pk]
            file = Incoming(old.path, old.size, old.modified, old.digest, texts[old.source_key], config, old)
            file.source_key = old.source_key
            self._prose.lay_over(file)
            file.parse()
            self._files.append(file)

    def _configure(
        self, default_name: str, new_hints: Collection[str] = (), replaced: Collection[Known] = ()
    ) -> bool:
        """Give the world its settings. True if that changes how any file may read."""
        hints = files.stored_hints(self._world_pk, but_for=replaced)
        hints.update(new_hints, hints_in_edits(self._world_pk))
        name, calendar, ontology = self._settings()
        revision = self._revision
        if templates := revision.world_row.ontology.get(TEMPLATES):
            ontology[TEMPLATES] = templates
        name = name or (default_name if default_name and revision.ledger.number == 1 else revision.world.name)
        revision.configure(name=name, calendar=calendar_from(calendar, hints), ontology=ontology)
        return revision.reconfigured

    def _take_in_dependents(self) -> None:
        """Take in each file that uses a name which now means something else."""
        before = files.remembered(self._known())
        names: set[str] = set().union(*(before[old.pk].offers for old in self._scan.gone))
        for file in self._files:
            old = before[file.known.pk] if file.known else None
            if old is None or old.signature != file.signature():
                names |= file.offers() | (old.offers if old else set())
        dependents: set[int] = set()
        while names:
            hit = [row for row in files.wanting(self._world_pk, names) if row[0] not in dependents]
            dependents.update(pk for pk, _, _ in hit)
            # A file that adds to other entities may now add to different ones, and its own names go along.
            names = set().union(*(files.lines_of(offers) for _, joins, offers in hit if joins))
        if dependents:
            self._take_in(files.known_files(Where().among("id", dependents)))

    def _write(self, root_pk: int) -> set[str]:
        """Link and store the files, and return their era hints."""
        hints: set[str] = set()
        withhold_unshared(self._revision.world.sharing, self._files, root_pk, self._vaults)
        incoming = sorted(self._files, key=lambda file: file.path)
        for file in incoming:
            restrain(file)
        hold_back(self._world_pk, incoming)
        before: Mapping[int, Remembered] = files.remembered(self._known())
        replaced = {file.source_key for file in incoming} | {old.source_key for old in self._scan.gone}
        # First, so that the directory knows which secret names left with their files.
        self._revision.withdraw([old.source_key for old in self._scan.gone])
        files.forget(self._scan.gone)
        references = sum(len(file.reading.facts) + len(file.reading.entities) for file in incoming)
        directory = Directory(self._world_pk, replaced, load_all=references > _MANY_REFERENCES)
        identities = Identities(self._world_pk, replaced, directory)
        identities.assign(incoming, before)

        world = self._revision.world
        for start in range(0, len(incoming), _BATCH_SIZE):
            self._progress("Writing", start, len(incoming))
            batch = incoming[start : start + _BATCH_SIZE]
            linked = (Linker(file, world, directory, identities).statement() for file in batch)
            self._revision.restate(list(map(without_identity, linked)))
            hints |= files.remember(root_pk, batch)
            for file in batch:
                file.text, file.reading, file.wants = "", Reading(), set()
        return hints
