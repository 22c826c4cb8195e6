"""Takes a backup from one snapshot of the store, without holding up any writer."""

from importlib.metadata import version
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from entities.models.lore import UNFINISHED
from lore_base import sql
from lore_base.disk import writing_in
from lore_base.errors import Invalid, LoreError, NotFound
from lore_base.scratch import scratch_folder
from loresite.backup.archive import DATABASE, Manifest, pack, read_manifest
from loresite.backup.scratch import (
    known_migrations,
    latest_applied,
    migrate,
    names_of,
    scratch_database,
)
from loresite.backup.tables import replace_tables


def save_backup(file: Path) -> Manifest:
    """Write `file` whole or not at all. The store is taken as it is, even if it awaits a migration."""
    file = file.expanduser().resolve()
    _check_place(file)
    # Beside the file, so that the last step is a rename within one disk.
    with writing_in(file.parent), scratch_folder(file.parent, ".lore-backup-") as folder:
        database, packed = Path(folder, DATABASE), Path(folder, "backup")
        manifest = _copy_store(database)
        pack(packed, manifest, database)
        packed.replace(file)
    return manifest


def _check_place(file: Path) -> None:
    if not file.parent.is_dir():
        raise NotFound(f"There is no folder {file.parent}. Create it, or name another file.")
    if file.is_dir():
        raise Invalid(f"{file} is a folder. Name a file, such as {file / 'lore-backup.zip'}.")
    # An empty file is what `mktemp` leaves.
    if file.exists() and not (file.is_file() and file.stat().st_size == 0):
        try:
            read_manifest(file)
        except LoreError:
            raise Invalid(f"{file} exists, and only a backup is replaced. Name another file.") from None


def _copy_store(database: Path) -> Manifest:
    store = connections[DEFAULT_DB_ALIAS]
    with scratch_database(database) as scratch, sql.snapshot():
        loader = MigrationLoader(store)
        applied = names_of(loader.applied_migrations)
        if "setting" not in store.introspection.table_names():
            raise NotFound("There is no store here to back up. Check LORE_HOME and DATABASE_URL.")
        if set(applied).difference(known_migrations(loader)):
            raise Invalid("This store was written by a newer Lore Engine. Upgrade to back it up.")
        latest = latest_applied(loader)
        migrate(scratch, latest)
        with transaction.atomic(scratch.alias):
            rows = replace_tables(loader.project_state(latest).apps, store, scratch)
        ids = sql.rows("SELECT slug FROM setting WHERE slug <> %s ORDER BY slug", [UNFINISHED])
        worlds = [slug for (slug,) in ids]
    return Manifest(
        version("lore-engine"), timezone.now().isoformat(timespec="seconds"), worlds, applied, rows
    )
