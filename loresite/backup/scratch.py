"""An SQLite database beside the store, which can be migrated to any release's tables."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

MigrationKey = tuple[str, str]
_ALIAS = "scratch"


@contextmanager
def scratch_database(file: Path) -> Iterator[BaseDatabaseWrapper]:
    given: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": file,
        # It is thrown away after a crash, so it need not survive one.
        "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
    }
    settings = connections.configure_settings({DEFAULT_DB_ALIAS: given})[DEFAULT_DB_ALIAS]
    scratch = connections[_ALIAS] = DatabaseWrapper(settings, _ALIAS)
    try:
        yield scratch
    finally:
        scratch.close()
        del connections[_ALIAS]


def migrate(scratch: BaseDatabaseWrapper, targets: list[MigrationKey] | None = None) -> None:
    """Bring it up to `targets`, or else to this release."""
    store = connections[DEFAULT_DB_ALIAS]
    # A data migration that names no database must change the copy, and never the store.
    connections[DEFAULT_DB_ALIAS] = scratch
    try:
        executor = MigrationExecutor(scratch)
        executor.migrate(executor.loader.graph.leaf_nodes() if targets is None else targets)
    finally:
        connections[DEFAULT_DB_ALIAS] = store


def latest_applied(loader: MigrationLoader) -> list[MigrationKey]:
    """The applied migrations that no other applied one follows."""
    nodes = loader.graph.node_map
    applied = nodes.keys() & loader.applied_migrations
    return sorted(key for key in applied if not any(child.key in applied for child in nodes[key].children))


def names_of(keys: Collection[MigrationKey]) -> list[str]:
    return sorted(f"{app}.{name}" for app, name in keys)


def known_migrations(loader: MigrationLoader) -> list[str]:
    """The names of this release's migrations, and of those that it has squashed."""
    squashed = [key for migration in loader.disk_migrations.values() for key in migration.replaces]
    return names_of([*loader.disk_migrations, *squashed])
