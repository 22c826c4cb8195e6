"""The least that an ingest could do: read the notes, parse their YAML, and insert the same rows raw."""

import sqlite3
from contextlib import closing
from pathlib import Path

import yaml

from bench.harness import timed

_TABLES = ("source", "entity", "attribute", "fact", "passage", "synced_file", "search_entry", "search_term")
_ROWS_A_STATEMENT = 1000


def floor_seconds(vault: Path, filled_store: Path, empty_store: Path) -> float:
    """`filled_store` has ingested the vault, and gives the rows; `empty_store` has only the tables."""
    with closing(sqlite3.connect(filled_store)) as source:
        rows = {table: source.execute(f"SELECT * FROM {table}").fetchall() for table in _TABLES}

    def work() -> None:
        for note in vault.rglob("*.md"):
            yaml.load(note.read_text(encoding="utf-8").split("---\n")[1], yaml.CSafeLoader)
        with closing(sqlite3.connect(empty_store)) as target, target:
            target.execute("PRAGMA cache_size=-256000")
            for table, values in rows.items():
                _insert(target, table, values)

    return timed(work)


def _insert(target: sqlite3.Connection, table: str, rows: list[tuple[object, ...]]) -> None:
    marks = f"({','.join('?' * len(rows[0]))})"
    if table != "search_entry":
        target.executemany(f"INSERT INTO {table} VALUES {marks}", rows)
        return
    # The keyword index writes out its buffer after each statement, so one for each row would be a slow floor.
    for at in range(0, len(rows), _ROWS_A_STATEMENT):
        batch = rows[at : at + _ROWS_A_STATEMENT]
        values = [value for row in batch for value in row]
        target.execute(f"INSERT INTO {table} VALUES {','.join([marks] * len(batch))}", values)
