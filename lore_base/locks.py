"""Named locks, shared by all processes that use a store. A lock ends with its holder, however that dies."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import blake2s

from django.conf import settings
from django.core.files import locks
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper

# So that the server frees the locks of a machine that vanished without closing its connections.
_NOTICE_SILENCE = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)


@contextmanager
def lock(name: str, *, wait: bool = False) -> Iterator[bool]:
    """Yields whether the lock was taken, which it always is with `wait`."""
    digest = blake2s(name.encode(), digest_size=7).hexdigest()
    take = _advisory_lock if connection.vendor == "postgresql" else _file_lock
    with take(digest, wait) as taken:
        yield taken


def side_connection() -> BaseDatabaseWrapper:
    """A connection to PostgreSQL outside the pool, and outside this thread's transaction. Close it."""
    side = connection.copy()
    del side.settings_dict["OPTIONS"]["pool"]
    return side


@contextmanager
def _advisory_lock(digest: str, wait: bool) -> Iterator[bool]:
    with closing(side_connection()) as side, side.cursor() as cursor:
        cursor.execute(_NOTICE_SILENCE)
        cursor.execute(f"SELECT pg_{'' if wait else 'try_'}advisory_lock(%s)", [int(digest, 16)])
        taken = cursor.fetchone() != (False,)
        try:
            yield taken
        finally:
            # Closing frees it too, but only a moment after the next taker may have tried.
            if taken and side.is_usable():
                cursor.execute("SELECT pg_advisory_unlock_all()")


@contextmanager
def _file_lock(digest: str, wait: bool) -> Iterator[bool]:
    folder = settings.LORE_HOME / "locks"
    folder.mkdir(exist_ok=True)
    with (folder / digest).open("ab") as file:
        taken = locks.lock(file, locks.LOCK_EX if wait else locks.LOCK_EX | locks.LOCK_NB)
        try:
            yield taken
        finally:
            # Closing would not free it while a child process that was forked meanwhile has the file.
            if taken:
                locks.unlock(file)
