"""Using the store from long-lived processes, and saying what went wrong with it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import (
    Error,
    InterfaceError,
    OperationalError,
    ProgrammingError,
    close_old_connections,
    connection,
)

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

# Django gives each request a new thread, and with it a new connection. These threads keep theirs.
_threads = ThreadPoolExecutor(max_workers=8, thread_name_prefix="store")
# Writers that wait for an ingest to end would otherwise take every thread from the readers.
_writer_threads = ThreadPoolExecutor(max_workers=4, thread_name_prefix="writer")


async def in_store_thread(function: Callable[..., Result], *arguments: Any) -> Result:
    return await _run_in(_threads, function, *arguments)


async def in_writer_thread(function: Callable[..., Result], *arguments: Any) -> Result:
    return await _run_in(_writer_threads, function, *arguments)


async def _run_in(threads: ThreadPoolExecutor, function: Callable[..., Result], *arguments: Any) -> Result:
    def run() -> Result:
        try:
            return function(*arguments)
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(threads, run)


def explain_store_error(error: Error) -> str:
    """Fit for any caller: it names no host or user."""
    cause = str(error).strip().partition("\n")[0]
    if is_outage(error):
        return next((advice for sign, advice in _REFUSALS.items() if sign in str(error)), _UNREACHABLE)
    if "full" in cause or "No space" in cause:
        return f"The store's disk is full ({cause}). Nothing was changed. Free some space and try again."
    return f"The store could not be used ({cause}). Nothing was changed."


def is_outage(error: BaseException) -> bool:
    """Whether PostgreSQL could not be talked to, as opposed to its refusing one statement."""
    if connection.vendor != "postgresql":
        return False
    if "connection option" in str(error) and isinstance(error, ProgrammingError):
        return True
    # Errors of the connection have no SQLSTATE, or one for a failed link or a server that is stopping.
    state = getattr(error.__cause__, "sqlstate", None) or "08"
    return isinstance(error, OperationalError | InterfaceError) and state.startswith(("08", "57P"))
