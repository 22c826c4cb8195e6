"""Using the store from long-lived processes, and saying what went wrong with it."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

from django.db import (
    Error,
    InterfaceError,
    OperationalError,
    ProgrammingError,
    close_old_connections,
    connection,
)

from lore_base.store_threads import StoreThreads

Result = TypeVar("Result")

_UNREACHABLE = (
    "PostgreSQL does not answer. Try again shortly; if this lasts, check that it runs where DATABASE_URL "
    "says. A change that was under way is either wholly saved or not at all."
)
# By words of the message, which is all that a refused connection has.
_REFUSALS = {
    "authentication failed": "DATABASE_URL: PostgreSQL refused the user name or password.",
    "no password supplied": "DATABASE_URL: PostgreSQL wants a password.",
    "pg_hba.conf": "DATABASE_URL: PostgreSQL's pg_hba.conf does not admit this user from this machine.",
    "does not exist": "DATABASE_URL: PostgreSQL has no such database or user. Create it, or mend the URL.",
    "connection option": "DATABASE_URL has an option after its ? that PostgreSQL does not know.",
    "SSL was required": "DATABASE_URL asks for TLS, which PostgreSQL does not offer.",
    "too many clients": "PostgreSQL has no connection to spare. Lower LORE_DATABASE_CONNECTIONS.",
    "couldn't get a connection": "Every connection to PostgreSQL is busy (LORE_DATABASE_CONNECTIONS).",
}
_FULL = ("SQLITE_FULL", "53100")
# By the start of SQLite's name for the error, or of PostgreSQL's SQLSTATE.
_FAULTS = {
    _FULL: "The store's disk is full. Nothing was changed. Free some space and try again.",
    # All that is said of a quota, and of a disk that is too full for SQLite's shared memory.
    ("SQLITE_IOERR", "58030"): (
        "The store's disk refused a read or a write. Nothing was changed. Check its free space and quota, "
        "and try again."
    ),
    ("SQLITE_BUSY", "40P01"): "Another change was holding the store. Nothing was changed. Try again.",
}


@cache
def store_threads() -> StoreThreads:
    """Django gives each request a new thread, and with it a new connection. These threads keep theirs."""
    # While one call waits for PostgreSQL, another can use the processor.
    return StoreThreads(lanes=2 if connection.vendor == "postgresql" else 1)


async def in_store_thread(function: Callable[..., Result], *arguments: Any, writes: bool = False) -> Result:
    def run() -> Result:
        try:
            return function(*arguments)
        finally:
            close_old_connections()

    return await store_threads().run(run, writes=writes)


def release_connection() -> None:
    """Before a long wait. Requests outnumber the pool's connections, and readers need some."""
    if is_released := connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()
    store_threads().end_turn(has_place=not is_released)


def explain_store_error(error: Error) -> str:
    """Fit for any caller: it names no host or user."""
    if is_outage(error):
        return next((advice for sign, advice in _REFUSALS.items() if sign in str(error)), _UNREACHABLE)
    for code in _codes_of(error):
        if advice := next((advice for codes, advice in _FAULTS.items() if code.startswith(codes)), None):
            return advice
    cause = str(error).strip().partition("\n")[0]
    return f"The store could not be used ({cause}). Nothing was changed."


def is_store_full(error: BaseException) -> bool:
    return any(code in _FULL for code in _codes_of(error))


def _codes_of(error: BaseException | None) -> Iterator[str]:
    """Earlier errors count: SQLite may end a transaction by itself, and then a rollback fails too."""
    while error:
        if code := getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None):
            yield code
        error = error.__cause__ or error.__context__


def is_outage(error: BaseException) -> bool:
    """Whether PostgreSQL could not be talked to, as opposed to its refusing one statement."""
    if connection.vendor != "postgresql":
        return False
    if "connection option" in str(error) and isinstance(error, ProgrammingError):
        return True
    # Errors of the connection have no SQLSTATE, or one for a failed link or a server that is stopping.
    state = getattr(error.__cause__, "sqlstate", None) or "08"
    return isinstance(error, OperationalError | InterfaceError) and state.startswith(("08", "57P"))
