"""Sync's part in edits: reading sources again when an override is lifted, and undoing a sync."""

from collections.abc import Collection

from entities.editing.undoing import refuse_if_depended_on, undone_revisions
from entities.models import LoreEvent, Source
from entities.sql import Where
from entities.writing import Revision
from seed.models import Root, SyncRecord
from seed.sync import files
from seed.sync.applying import Place, apply_scan
from seed.sync.files import Incoming
from seed.sync.outcome import no_progress
from seed.sync.publishing import Publication
from seed.sync.roots import parse_config
from seed.sync.scanning import Scan


def read_again(revision: Revision, source_pks: Collection[int]) -> None:
    keys = list(Source.objects.filter(pk__in=source_pks).values_list("key", flat=True))
    if known := files.known_files(files.in_world(revision.world.pk).among("source_key", keys)):
        Publication(revision, Scan(), no_progress).publish(known[0].root_pk, default_name="", again=known)


def revert_sync(revision: Revision, event: LoreEvent) -> None:
    """Sync the root back to the texts that it had. The files themselves are not touched."""
    world = revision.world.pk
    record = SyncRecord.objects.filter(world=world, revision=event.revision).first()
    if record is None:
        return
    refuse_if_depended_on(event, _later_syncs(record))
    place = Place(*record.place_before) if record.place_before else None
    location = (record.place_after or record.place_before or [""])[0]
    roots = Root.objects.filter(world=world)
    root = roots.filter(pk=record.root_pk).first() or roots.filter(location=location).first()
    root = root or Root(world=revision.setting)
    if place and root.pk and record.place_after:
        # A vault that has moved stays where it is, and a configuration that this sync left alone stays too.
        same = record.place_after[1:] == list(place[1:])
        place = Place.of(root) if same else place._replace(location=root.location)

    where = Where().add("root_id = %s", root.pk).among("source_key", record.source_keys)
    known = {file.source_key: file for file in files.known_files(where)}
    scan = Scan(gone=[file for key, file in known.items() if key not in record.files_before])
    config = parse_config(place.config_text if place else "")
    for key, old in record.files_before.items():
        # With no digest, the next sync reads the real file, whatever it holds by then.
        file = Incoming(old["path"], -1, 0, "", old["text"], config, known.get(key), source_key=key)
        file.earlier_identities = old["ids"]
        file.parse()
        scan.changed.append(file)
    apply_scan(revision, root, place, scan, find_moves=False)
    if place:
        roots.filter(pk=root.pk).update(undone=True)
    else:
        # The root goes, but whoever watches its folder must not bring it straight back.
        Root.objects.create(world=revision.setting, location=location, undone=True)


def _later_syncs(record: SyncRecord) -> set[int]:
    """Those that changed the same files or configuration, and still stand."""
    undone = undone_revisions(record.world_id, record.revision)
    cancelled = {number for pair in undone.items() if pair[0] > record.revision for number in pair}
    keys = set(record.source_keys)
    locations = {place[0] for place in (record.place_before, record.place_after) if place}
    later = set()
    for other in SyncRecord.objects.filter(world=record.world_id, revision__gt=record.revision).defer(
        "files_before"
    ):
        same_root = (
            other.root_pk == record.root_pk
            or (other.place_after or other.place_before or [""])[0] in locations
        )
        reconfigured = _reconfigures(record) and _reconfigures(other)
        whole_root = not (record.place_before and record.place_after)
        if not keys.isdisjoint(other.source_keys) or (same_root and (reconfigured or whole_root)):
            later.add(other.revision)
    return later - cancelled


def _reconfigures(record: SyncRecord) -> bool:
    return (record.place_before or [""] * 3)[2] != (record.place_after or [""] * 3)[2]
