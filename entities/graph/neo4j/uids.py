"""Each node's `uid`. It begins with its store and world, so that several stores can share one Neo4j."""

from functools import cache
from hashlib import blake2s

from django.conf import settings
from django.db import connection

from lore_base import sql


@cache
def _store_uid(database: str) -> str:
    # From where the store is and not from a row in it: a reset or restored store must still know its own
    # nodes, and a copy must not claim those of the original.
    if connection.vendor == "postgresql":
        [(place,)] = sql.rows("SELECT system_identifier FROM pg_control_system()")
    else:
        place = settings.SECRET_KEY
    return blake2s(f"{place}\0{database}".encode(), digest_size=6).hexdigest()


def store_uid() -> str:
    return _store_uid(str(connection.settings_dict["NAME"]))


def forget_store_uid() -> None:
    """The database may have been replaced under a running process."""
    _store_uid.cache_clear()


def world_uid(world_pk: int) -> str:
    """Also the beginning of the uid of every node in that world."""
    return f"{store_uid()}/{world_pk}/"


def fact_uid(world: str, rank: int, key: str, pk: int) -> str:
    """Sorts as facts are listed."""
    return f"{world}{rank:03}/{key}/{pk}"
