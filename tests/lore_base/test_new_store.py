"""A new embedded store is made from a file of SQL, and must be what the migrations would have made."""

import sqlite3
from contextlib import closing
from pathlib import Path

from lore_base.store_upgrade import NEW_STORE
from tests.support.processes import Installation
from tests.support.snapshots import assert_current

# Django fills these as it needs them, and SQLite its own.
_SELF_FILLING = ("django_content_type", "auth_permission", "django_migrations")


def _as_sql(lore):
    """In the order of their making, by which SQLite chooses between indexes that are as good."""
    with closing(sqlite3.connect(Path(lore.env["LORE_HOME"], "lore.sqlite3"))) as store:
        made = store.execute(
            """SELECT type, name, sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_*'
            AND NOT (type = 'table' AND name GLOB '*_fts_*') ORDER BY rowid"""
        ).fetchall()
        for kind, name, statement in made:
            if kind == "table" and name not in _SELF_FILLING and "VIRTUAL" not in statement:
                assert not store.execute(f'SELECT * FROM "{name}"').fetchall(), f"a migration fills {name}"
        applied = store.execute("SELECT app, name FROM django_migrations ORDER BY app, name").fetchall()
    rows = ",\n".join(f"('{app}', '{name}', CURRENT_TIMESTAMP)" for app, name in applied)
    record = f"INSERT INTO django_migrations (app, name, applied) VALUES\n{rows}\n"
    heading = "-- Written by tests/lore_base/test_new_store.py.\n"
    return heading + ";\n\n".join([*(statement for *_, statement in made), record])


def test_a_new_store_is_what_the_migrations_make(new_lore, tmp_path_factory):
    migrated = _as_sql(Installation(tmp_path_factory.mktemp("migrated")).migrated())
    assert_current(f"lore_base/{NEW_STORE.name}", migrated)

    new_lore.run("jobs")

    assert _as_sql(new_lore) == migrated
    assert not Path(new_lore.env["LORE_HOME"], "backups").exists()
