"""What the index needs apart from writes: after an upgrade, a restore or a reset, and now and then."""

from contextlib import suppress

from django.db import connection

from entities.models.lore import UNFINISHED
from entities.worlds import find_world
from lore_base import sql
from lore_base.errors import NotFound
from lore_base.sql import Where
from lore_search.models import INDEX_VERSION


def index_outdated_worlds() -> None:
    """Those of an older release, or of its backups."""
    outdated = "id NOT IN (SELECT world_id FROM search_index WHERE version = %s)"
    query = f"SELECT slug FROM setting WHERE {outdated} AND slug <> %s"
    for (world_id,) in sql.rows(query, [INDEX_VERSION, UNFINISHED]):
        # Imported late, since every command asks and nearly none has work to do.
        from lore_search.keyword_index import index_world

        # It may have been deleted meanwhile.
        with suppress(NotFound):
            index_world(find_world(world_id))


def drop_unused_vectors() -> None:
    unused = sql.rows("SELECT digest FROM search_vector EXCEPT SELECT digest FROM search_entry")
    if unused:
        sql.delete("search_vector", Where().among("digest", [digest for (digest,) in unused]))


def forget_all_text() -> None:
    """After a flush, which knows only of models: clear what else was derived from the notes."""
    sql.execute("DELETE FROM search_vector")
    if connection.vendor == "sqlite":
        # Deleting entries only marks their words as gone.
        for table in ("search_fts", "search_field_fts"):
            sql.execute(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
