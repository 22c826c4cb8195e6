"""Checks and upgrades a backup in a scratch copy, then loads it into the store in one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader

from entities.models import World
from entities.writing.revision import restamp
from lore_base.scratch import scratch_folder
from lore_base.store_reset import store_to_oneself
from lore_search.upkeep import index_outdated_worlds
from loresite.backup.archive import DATABASE, Manifest, damaged, read_manifest, too_new, unpack_database
from loresite.backup.ended_access import ended_access_kept
from loresite.backup.scratch import known_migrations, migrate, scratch_database
from loresite.backup.tables import replace_tables


@dataclass(frozen=True, slots=True)
class Backup:
    """A sound backup, with this release's tables."""

    manifest: Manifest
    database: BaseDatabaseWrapper

    def restore(self) -> None:
        """Replace all that the store holds, but revive no access that was ended."""
        with store_to_oneself(), ended_access_kept():
            replace_tables(apps, self.database, connections[DEFAULT_DB_ALIAS])
            for pk, revision in World.objects.values_list("pk", "revision"):
                restamp(pk, revision)
            index_outdated_worlds()


@contextmanager
def open_backup(file: Path) -> Iterator[Backup]:
    """Refuses a file that cannot be restored. The store is not touched."""
    file = file.expanduser()
    manifest = read_manifest(file)
    if set(map(str, manifest.migrations)).difference(known_migrations(MigrationLoader(None))):
        raise too_new(file)
    with scratch_folder(settings.LORE_HOME, "restore-") as folder:
        unpack_database(file, Path(folder, DATABASE))
        with scratch_database(Path(folder, DATABASE)) as scratch:
            if fault := _fault_in(scratch, manifest):
                raise damaged(file, fault)
            migrate(scratch)
            yield Backup(manifest, scratch)


def _fault_in(database: BaseDatabaseWrapper, manifest: Manifest) -> str | None:
    try:
        tables = database.introspection.table_names()
        if "setting" not in manifest.rows or not manifest.rows.keys() <= set(tables):
            return "tables are missing"
        with database.cursor() as cursor:
            for table, count in manifest.rows.items():
                cursor.execute(f"SELECT COUNT(*) FROM {database.ops.quote_name(table)}")
                if cursor.fetchone() != (count,):
                    return f"the table {table} does not have the {count} rows that were saved"
    except DatabaseError as error:
        return str(error)
    return None
