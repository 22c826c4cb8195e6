"""Plain SQL that runs on SQLite and PostgreSQL, for paths where building ORM queries would cost most."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from itertools import chain
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models.expressions import RawSQL

from lore_base.batches import batched

_ROWS_A_STATEMENT = 1000
# A longer list is worth a plan of its own.
_MOST_KEYS = 500
_BULK_CACHE_KB = 256_000
# Left to choose, PostgreSQL would plan most `keyed` queries afresh all the same.
_BEGIN_READING = (
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL plan_cache_mode = force_generic_plan"
)
_EACH = "SELECT value FROM json_each(%s)"
# Off between short writes: SQLite refuses to write while a query that began before another's write is open.
may_stream = ContextVar("may_stream", default=True)


def rows(sql: str, params: Sequence[Any] = (), *, keyed: bool = False) -> list[Any]:
    """A `keyed` query reaches its rows by their keys, so that one plan suits any values and can be kept."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    is_watched = database.force_debug_cursor or database.execute_wrappers
    if database.connection and not (is_watched or database.needs_rollback):
        # Django's cursor takes longer than most of these queries.
        with database.wrap_database_errors:
            if database.vendor == "sqlite":
                return list(database.connection.execute(_with_question_marks(sql), params))
            if keyed and not any(isinstance(one, list) and len(one) > _MOST_KEYS for one in params):
                return list(database.rows_by_kept_plan(sql, params))
    with database.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())


@lru_cache(maxsize=2048)
def _with_question_marks(sql: str) -> str:
    return re.sub("(?<!%)%s", "?", sql).replace("%%", "%")


def execute(sql: str, params: Sequence[Any] = ()) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)


def execute_many(sql: str, param_rows: Sequence[Sequence[Any]]) -> None:
    if param_rows:
        with connection.cursor() as cursor:
            cursor.executemany(sql, param_rows)


def insert(
    table: str, columns: Sequence[str], values: Sequence[Sequence[Any]], database: Any = connection
) -> None:
    names = ", ".join(f'"{column}"' for column in columns)
    if not values:
        return
    with database.cursor() as cursor:
        if database.vendor != "postgresql":
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", values)
            return
        with database.wrap_database_errors, cursor.cursor.copy(f"COPY {table} ({names}) FROM STDIN") as copy:
            for row in values:
                copy.write_row(row)


def insert_together(
    table: str, columns: Sequence[str], values: Sequence[Sequence[Any]], ending: str = ""
) -> None:
    """Like `insert`, but with many rows a statement, each of which may have an `ending`."""
    marks = f"({', '.join(['%s'] * len(columns))})"
    for batch in batched(values, _ROWS_A_STATEMENT):
        statement = f"INSERT INTO {table} ({', '.join(columns)}) VALUES {', '.join([marks] * len(batch))}"
        execute(f"{statement} {ending}", [value for row in batch for value in row])


@contextmanager
def room_for_many_rows() -> Iterator[None]:
    """With its usual cache, SQLite would write out and read back the same pages of each index many times."""
    if connection.vendor != "sqlite":
        yield
        return
    [(usual,)] = rows("PRAGMA cache_size")
    execute(f"PRAGMA cache_size = -{_BULK_CACHE_KB}")
    try:
        yield
    finally:
        # Not by Django's cursor, which refuses everything in a transaction that has failed.
        if connection.connection:
            connection.connection.execute(f"PRAGMA cache_size = {usual:d}")


def refresh_statistics(*tables: str) -> None:
    """After many new rows, PostgreSQL plans badly until it has looked at them, which may take it a minute."""
    if connection.vendor == "postgresql":
        execute(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")


def many(values: Iterable[int] | Iterable[str]) -> RawSQL | list[Any]:
    """For the ORM's `__in`, when the values have no bound: SQLite takes only 32,766 parameters."""
    if connection.vendor == "postgresql":
        return list(values)
    return RawSQL(_EACH, [json.dumps(list(values))])


class Where:
    """Conditions joined by AND, with their parameters. Only constants of ours go into the SQL text."""

    def __init__(self, *conditions: str) -> None:
        self._conditions = list(conditions)
        self.params: list[Any] = []

    def add(self, condition: str, *params: Any) -> "Where":
        self._conditions.append(condition)
        self.params.extend(params)
        return self

    def among(self, column: str, values: Collection[int] | Collection[str]) -> "Where":
        """One parameter however many the values, so that no limit on variables is ever reached."""
        if len(values) == 1:
            return self.add(f"{column} = %s", *values)
        if connection.vendor == "postgresql":
            return self.add(f"{column} = ANY(%s)", list(values))
        return self.add(f"{column} IN ({_EACH})", json.dumps(list(values)))

    def narrow(self, column: str, wanted: Collection[int] | Collection[str] | int | None) -> "Where":
        """To one value or to several. None leaves the column open."""
        if isinstance(wanted, str | int):
            return self.add(f"{column} = %s", wanted)
        return self if wanted is None else self.among(column, wanted)

    def __str__(self) -> str:
        return " AND ".join(self._conditions) or "TRUE"


def select(query: str, where: Where, ending: str = "", *, keyed: bool = False) -> list[Any]:
    return rows(f"{query} WHERE {where} {ending}", where.params, keyed=keyed)


def delete(table: str, where: Where) -> None:
    execute(f"DELETE FROM {table} WHERE {where}", where.params)


def stream(query: str, where: Where) -> Iterator[Any]:
    """Like `select`, for rows that are too many to hold as objects all at once."""
    if not may_stream.get():
        yield from select(query, where)
        return
    with connection.cursor() as cursor:
        cursor.execute(f"{query} WHERE {where}", where.params)
        while batch := cursor.fetchmany(_ROWS_A_STATEMENT):
            yield from batch


def tally(columns: Sequence[str], tables: str, where: Where) -> Counter[Any]:
    """How often each value stands in these columns."""
    if connection.vendor == "sqlite":
        # SQLite groups by sorting every row, which takes longer and leaves the process larger.
        return Counter(chain.from_iterable(stream(f"SELECT {', '.join(columns)} FROM {tables}", where)))
    counts: Counter[Any] = Counter()
    for column in columns:
        counts.update(dict(select(f"SELECT {column}, COUNT(*) FROM {tables}", where, f"GROUP BY {column}")))
    return counts


def distinct(column: str, tables: str, where: Where, most: int) -> list[str]:
    """It steps from each value to the next, where DISTINCT would read every row."""
    first = f"SELECT {column} FROM {tables} WHERE {where}"
    ending = f"ORDER BY {column} LIMIT 1"
    found = rows(
        f"""WITH RECURSIVE seen(word) AS (
            SELECT ({first} {ending})
            UNION ALL SELECT ({first} AND {column} > seen.word {ending}) FROM seen WHERE seen.word IS NOT NULL
        ) SELECT word FROM seen LIMIT {most:d}""",
        where.params * 2,
    )
    return [word for (word,) in found if word]


def has_more_than(count: int, tables: str, where: Where) -> bool:
    """It reads no further than it must."""
    return bool(select(f"SELECT 1 FROM {tables}", where, f"LIMIT 1 OFFSET {count}"))


def unindexed(column: str) -> str:
    """The column, in a form that keeps SQLite from preferring an index on it to a better one.

    On PostgreSQL that form would make the planner expect few rows, and so sort a whole hub for one page.
    """
    return f"{column} + 0" if connection.vendor == "sqlite" else column


def matches_beyond_ascii(column: str) -> str:
    """The condition that a column is not all ASCII, and matches the pattern that is its one parameter."""
    if connection.vendor == "postgresql":
        return f"octet_length({column}) > length({column}) AND {column} ~ %s"
    # Django gives SQLite its REGEXP, which calls Python for each row that gets so far.
    return f"length(CAST({column} AS BLOB)) > length({column}) AND {column} REGEXP %s"


def any_of(alternatives: Iterable[Where]) -> tuple[Any, ...]:
    """The arguments for `Where.add` that make one of several conditions suffice."""
    options = list(alternatives)
    text = " OR ".join(f"({option})" for option in options)
    return (f"({text})", *(param for option in options for param in option.params))


@contextmanager
def trial(is_undone: bool = True) -> Iterator[None]:
    """A transaction whose changes hold inside the block, and are then taken back."""
    with transaction.atomic():
        yield
        transaction.set_rollback(is_undone)


@contextmanager
def snapshot() -> Iterator[None]:
    """Let several reads see one state of the store, without holding up any writer."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.in_atomic_block:
        yield
        return
    # Not `atomic`, which takes SQLite's write lock.
    if database.vendor == "postgresql":
        execute(_BEGIN_READING)
    else:
        rows("BEGIN")
    try:
        yield
    finally:
        # Nothing was written, but after a rollback psycopg would drop every kept plan.
        database.commit() if database.vendor == "postgresql" else database.rollback()
