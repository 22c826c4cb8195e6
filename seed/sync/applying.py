"""Applying a scan to its root, with a record of what it replaced so that it can be undone."""

from typing import Any, NamedTuple

from entities.writing import Revision
from seed.formats import READER_VERSION
from seed.models import Root, SyncRecord
from seed.sync import files
from seed.sync.moves import match_moves
from seed.sync.outcome import Progress, no_progress
from seed.sync.publishing import Publication
from seed.sync.scanning import Scan


class Place(NamedTuple):
    """Where a root is, and how it is configured."""

    location: str
    config_path: str = ""
    config_text: str = ""

    @classmethod
    def of(cls, root: Root) -> "Place":
        return cls(root.location, root.config_path, root.config_text)


def apply_scan(
    revision: Revision,
    root: Root,
    place: Place | None,
    scan: Scan,
    *,
    name: str = "",
    find_moves: bool = True,
    progress: Progress = no_progress,
) -> None:
    """Save `root`, which may be new, at `place`; with no place, remove it. `name` is for a new world."""
    before = Place.of(root) if root.pk else None
    reread = place is None or (root.config_text, root.reader_version) != (place.config_text, READER_VERSION)
    if place:
        root.location, root.config_path, root.config_text = place
    root.reader_version, root.undone = READER_VERSION, False
    root.generation += 1
    root.save()
    if find_moves:
        match_moves(revision.world.pk, scan)
    replaced = _as_they_were(revision.world.pk, scan)
    Publication(revision, scan, progress).publish(
        root.pk, default_name=name, reread=reread, dropped=not place
    )

    if revision.changed and (scan.changed or scan.gone or place != before):
        SyncRecord.objects.create(
            world=revision.setting,
            revision=revision.ledger.number,
            root_pk=root.pk,
            place_before=before,
            place_after=place,
            source_keys=sorted({*replaced, *(file.source_key for file in scan.changed)}),
            files_before=replaced,
        )
    if place is None:
        root.delete()


def _as_they_were(world_pk: int, scan: Scan) -> dict[str, dict[str, Any]]:
    known = [*(file.known for file in scan.changed if file.known), *scan.gone]
    texts, remembered = files.stored_texts(world_pk, known), files.remembered(known)
    return {
        old.source_key: {
            "path": old.path,
            "text": texts[old.source_key],
            "ids": remembered[old.pk].identities,
        }
        for old in known
    }
