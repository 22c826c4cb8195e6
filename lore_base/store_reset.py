"""Emptying the store while it is in use."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, connection, transaction

from lore_base import sql
from lore_base.short_writes import long_work

_TIMED_OUT = "57014"
_SECONDS_BETWEEN_TRIES = 0.5


@contextmanager
def store_to_oneself() -> Iterator[None]:
    """A transaction that may empty any table.

    PostgreSQL's TRUNCATE locks tables one by one, which deadlocks with a reader who takes them in another
    order. So they are all taken first, and let go again before a deadlock would be declared, at one second.
    """
    with long_work(), transaction.atomic():
        while connection.vendor == "postgresql" and not _lock_every_table():
            time.sleep(_SECONDS_BETWEEN_TRIES)
        yield


def _lock_every_table() -> bool:
    tables = map(connection.ops.quote_name, connection.introspection.django_table_names(only_existing=True))
    try:
        with transaction.atomic():
            sql.execute("SET LOCAL statement_timeout = 500")
            sql.execute(f"LOCK TABLE {', '.join(sorted(tables))}")
            sql.execute("SET LOCAL statement_timeout = DEFAULT")
    except OperationalError as error:
        if getattr(error.__cause__, "sqlstate", None) != _TIMED_OUT:
            raise
        return False
    return True
