"""Indexes the worlds that have no index: those of an older release, or of its backups."""

from entities import sql

# Raise it when the same passage would give other entries. Each world is then indexed again.
INDEX_VERSION = 1


def index_outdated_worlds() -> None:
    outdated = "SELECT id FROM setting WHERE id NOT IN (SELECT world_id FROM search_index WHERE version = %s)"
    for (world_pk,) in sql.rows(outdated, [INDEX_VERSION]):
        # Imported late, since every command asks and nearly none has work to do.
        from entities.search.indexing import index_world

        index_world(world_pk)
