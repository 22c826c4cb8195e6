"""Long work on SQLite, which has one write lock for the whole store, in transactions too short to notice."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from django.db import connection, transaction

from lore_base import sql
from lore_base.batches import batched
from lore_base.locks import lock

ROWS_A_WRITE = 2000
_WRITES = ("INSERT", "UPDATE", "DELETE")


def long_work(*, wait: bool = True) -> AbstractContextManager[bool]:
    """The lock to hold around `short_writes`, or to keep them from running. Take it before a transaction."""
    return lock("long work", wait=wait) if connection.vendor == "sqlite" else nullcontext(True)


@contextmanager
def short_writes() -> Iterator[None]:
    """Each write in the block commits by itself, so no reader must be able to reach what it writes.

    Others write between them, so a key that was free a moment ago may not be. A power cut may lose these
    writes until the next transaction after the block has committed.
    """
    [(usual,)] = sql.rows("PRAGMA synchronous")
    sql.execute("PRAGMA synchronous = NORMAL")
    streaming = sql.may_stream.set(False)
    try:
        with connection.execute_wrapper(_in_turns):
            yield
    finally:
        sql.may_stream.reset(streaming)
        sql.execute(f"PRAGMA synchronous = {usual:d}")


def _in_turns(execute: Callable[..., Any], statement: str, params: Any, many: bool, context: Any) -> Any:
    # One that returns rows cannot commit until they are read, and then does so unasked.
    if connection.in_atomic_block or not statement.lstrip().startswith(_WRITES) or "RETURNING" in statement:
        return execute(statement, params, many, context)
    result = None
    for part in batched(list(params), ROWS_A_WRITE) if many else [params]:
        with transaction.atomic():
            result = execute(statement, part, many, context)
    return result
