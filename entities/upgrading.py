"""Bringing the store's tables up to this version."""

import sqlite3
from contextlib import closing
from pathlib import Path
from time import strftime

from django.apps import apps
from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import connection

from entities import sql
from entities.errors import LoreError


def prepare_store() -> None:
    """Migrate an embedded store, after a backup. A shared one is its operator's to migrate."""
    if not _pending():
        return
    if connection.vendor != "sqlite":
        raise LoreError("The database's tables are not up to date. Run `lore migrate`.")
    # Two commands may start at once on a new store.
    with (settings.LORE_HOME / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        if _pending():
            if _applied():
                _back_up()
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _applied() -> set[tuple[str, str]]:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    return set(sql.rows("SELECT app, name FROM django_migrations"))


def _pending() -> bool:
    # File names, since loading every migration would slow each command's start.
    known = {
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path, "migrations").glob("[0-9]*.py")
    }
    applied = _applied()
    labels = {label for label, _ in known}
    if any(label in labels for label, _ in applied - known):
        raise LoreError(
            "This store was written by a newer Lore Engine. Upgrade, or set LORE_HOME to another folder."
        )
    return bool(known - applied)


def _back_up() -> None:
    folder = settings.LORE_HOME / "backups"
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / f"before-upgrade-{strftime('%Y%m%d-%H%M%S')}.sqlite3")) as copy:
        connection.connection.backup(copy)
