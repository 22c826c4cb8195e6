"""Where a process's writers to one world wait, so that only the first of them holds a connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from weakref import WeakValueDictionary

from django.db import connection, transaction

from lore_base.store import release_connection, store_threads

_queues: "WeakValueDictionary[str, RLock]" = WeakValueDictionary()


@contextmanager
def queued_transaction(world_id: str) -> Iterator[None]:
    """This spares PostgreSQL's pool and SQLite's sleeps between tries. The store has the real lock."""
    is_nested = connection.in_atomic_block
    # A transaction that is already open may hold that row, and so must not wait for one who wants it.
    queue = RLock() if is_nested else _queues.setdefault(world_id, RLock())
    if not queue.acquire(blocking=False):
        release_connection()
        queue.acquire()
        # Among a stream of reads it would crawl, and every later writer with it.
        store_threads().renew_turn()
    try:
        with transaction.atomic():
            yield
            if not is_nested:
                # The commit waits for the disk.
                store_threads().end_turn()
    finally:
        queue.release()
