"""Bringing the store's tables up to this version."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import strftime

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction

from lore_base import sql
from lore_base.errors import LoreError
from lore_base.locks import lock
from lore_base.scratch import scratch_folder

# What the migrations make of an empty SQLite file. Running them takes longer than a first ingest does.
NEW_STORE = Path(__file__).with_name("new_store.sql")


def prepare_store() -> None:
    """Migrate an embedded store, after a backup. A shared one is its operator's to migrate."""
    if not has_pending_migrations():
        return
    if connection.vendor != "sqlite":
        raise LoreError("The database's tables are not up to date. Run `lore migrate`.")
    with upgrade_in_turn():
        if not connection.introspection.table_names():
            _make_tables()
        if has_pending_migrations():
            call_command("migrate", verbosity=0, interactive=False)


def _make_tables() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in NEW_STORE.read_text(encoding="utf-8").split(";\n\n"):
            cursor.execute(statement)


@contextmanager
def upgrade_in_turn() -> Iterator[None]:
    """Wait for any other process that is migrating, and back an embedded store up if it will change."""
    with lock("migrate", wait=True):
        if has_pending_migrations() and connection.vendor == "sqlite" and _applied():
            _back_up()
        yield


def _applied() -> set[tuple[str, str]]:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    return set(sql.rows("SELECT app, name FROM django_migrations"))


def migration_names() -> set[tuple[str, str]]:
    # File names, since loading every migration would slow each command's start.
    return {
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path, "migrations").glob("[0-9]*.py")
    }


def has_pending_migrations() -> bool:
    known, applied = migration_names(), _applied()
    labels = {label for label, _ in known}
    if any(label in labels for label, _ in applied - known):
        other = "LORE_HOME to another folder" if connection.vendor == "sqlite" else "another DATABASE_URL"
        raise LoreError(f"This store was written by a newer Lore Engine. Upgrade, or set {other}.")
    return bool(known - applied)


def _back_up() -> None:
    folder = settings.LORE_HOME / "backups"
    folder.mkdir(exist_ok=True)
    folder.chmod(0o700)
    name = f"before-upgrade-{strftime('%Y%m%d-%H%M%S')}.sqlite3"
    # Half a copy must not pass for a backup.
    with scratch_folder(folder, ".lore-upgrade-") as scratch:
        with connection.wrap_database_errors, closing(sqlite3.connect(scratch / name)) as copy:
            connection.connection.backup(copy)
        (scratch / name).replace(folder / name)
