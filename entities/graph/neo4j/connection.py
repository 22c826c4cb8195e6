"""Talking to Neo4j, with time limits, and saying why it could not be done."""

import atexit
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from neo4j import READ_ACCESS, WRITE_ACCESS, Driver, GraphDatabase, Query, Session
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from lore_base.errors import LoreError

# How long a reader waits before it turns to SQL. A projection waits as long as the server says it is alive.
READ_SECONDS = 2.0
_CONNECT_SECONDS = 5.0
_SCHEMES = [scheme + tls for scheme in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")]
_NO_SUCH_DATABASE = "Neo.ClientError.Database.DatabaseNotFound"


class GraphUnavailable(LoreError):
    """Neo4j is down or failing. Trying again later may work."""


class Address(NamedTuple):
    url: str
    auth: tuple[str, str] | None
    database: str | None


@cache
def address_of(uri: str) -> Address:
    # No message repeats the URI, since it holds the password.
    wrong = ImproperlyConfigured(
        "LORE_NEO4J_URI must look like bolt://user:password@host:7687, "
        "with any / ? # @ or % in the password percent-encoded."
    )
    try:
        parts = urlsplit(uri)
        port = parts.port or 7687
    except ValueError:
        raise wrong from None
    database = parts.path.strip("/")
    if parts.scheme not in _SCHEMES or not parts.hostname or parts.query or parts.fragment or "@" in database:
        raise wrong
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    auth = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return Address(f"{parts.scheme}://{host}:{port}", auth, database or None)


@cache
def _driver(address: Address, patient: bool, pid: int) -> Driver:
    """One for each process, since a forked worker must not share its parent's sockets."""
    seconds = _CONNECT_SECONDS if patient else READ_SECONDS
    opened = GraphDatabase.driver(
        address.url,
        auth=address.auth,
        connection_timeout=seconds,
        connection_acquisition_timeout=seconds,
        # A projection must not trip over a connection to a server that has since restarted.
        liveness_check_timeout=1.0 if patient else 30.0,
        max_transaction_retry_time=0,
        notifications_min_severity="OFF",
        telemetry_disabled=True,
    )
    atexit.register(lambda: opened.close() if os.getpid() == pid else None)
    return opened


def address() -> Address:
    return address_of(settings.LORE_NEO4J_URI)


def driver(*, patient: bool) -> Driver:
    return _driver(address(), patient, os.getpid())


@contextmanager
def session(*, patient: bool = True) -> Iterator[Session]:
    database, mode = address().database, WRITE_ACCESS if patient else READ_ACCESS
    with (
        explained(),
        driver(patient=patient).session(database=database, default_access_mode=mode, fetch_size=-1) as opened,
    ):
        yield opened


@contextmanager
def explained() -> Iterator[None]:
    """Raises `ImproperlyConfigured` for what only the operator can mend, and else `GraphUnavailable`."""
    url = address().url
    try:
        yield
    except AuthError as error:
        raise ImproperlyConfigured(
            f"LORE_NEO4J_URI: Neo4j at {url} refused the user name or password."
        ) from error
    except Neo4jError as error:
        if error.code == _NO_SUCH_DATABASE:
            raise ImproperlyConfigured(f"LORE_NEO4J_URI: Neo4j at {url} has no such database.") from error
        # Only the code: the server's message may quote lore.
        raise GraphUnavailable(f"Neo4j at {url} failed with {error.code}.") from error
    except (DriverError, OSError) as error:
        raise _silent(url) from error
    except ValueError as error:
        if not isinstance(error.__cause__, OSError):
            raise
        # The driver's word for a failed look-up. A stopped container's name vanishes, so it is not fatal.
        raise GraphUnavailable(f"Neo4j at {url} was not found. Check the host in LORE_NEO4J_URI.") from error


def _silent(url: str) -> GraphUnavailable:
    return GraphUnavailable(f"Neo4j at {url} does not answer. Check that it is running.")


def read(query: str, /, **parameters: Any) -> list[Any]:
    """A query's rows, in one round trip, or a quick failure."""
    url, answer = address().url, Future[list[Any]]()

    def ask() -> None:
        try:
            with session(patient=False) as opened:
                found = list(opened.run(Query(query, timeout=READ_SECONDS), parameters))
            answer.set_result(found)
        except Exception as error:
            answer.set_exception(error)

    # The driver gives a frozen server minutes, and has no option for less. So a thread does the waiting.
    threading.Thread(target=ask, name="neo4j-read", daemon=True).start()
    try:
        return answer.result(READ_SECONDS)
    except TimeoutError:
        raise _silent(url) from None


def run(query: str, /, **parameters: Any) -> list[Any]:
    """A query's rows, however long it takes. It is a transaction of its own."""
    with session() as opened:
        return list(opened.run(query, parameters))


def check_connection() -> None:
    """Raise `ImproperlyConfigured` on a wrong URI or password, and `GraphUnavailable` if Neo4j is down."""
    read("RETURN 1")
