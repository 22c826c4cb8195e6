"""Builds the vectors that are missing. Each batch is saved as it is made, so the work resumes anywhere."""

import logging
import time
from collections.abc import Iterator
from threading import Lock

from entities.models.lore import UNFINISHED
from lore_base import sql
from lore_base.batches import batched
from lore_base.locks import lock
from lore_base.sql import Where
from lore_search import model_files
from lore_search.model_files import NoModel

_TEXTS_AT_ONCE = 32
# A task gives way after this long, so that a worker can stop.
_SECONDS_A_TURN = 20
_SECONDS_AFTER_FAILURE = 600

logger = logging.getLogger(__name__)
# By pk, the stamp that each world had when this process last found nothing to do in it.
_finished: dict[int, str] = {}
_resting_until = 0.0
# More threads of one process would build no faster, and would leave none for other tasks.
_building = Lock()


def _stamps() -> dict[int, str]:
    return dict(sql.rows("SELECT id, stamp FROM setting WHERE slug <> %s ORDER BY id", [UNFINISHED]))


def _lacking(model: str) -> Where:
    return Where().add(
        "NOT EXISTS (SELECT 1 FROM search_vector WHERE model = %s AND digest = x.digest)", model
    )


def count_missing(model: str) -> int:
    where = _lacking(model).among("world_id", _stamps())
    return int(sql.select("SELECT count(DISTINCT digest) FROM search_entry x", where)[0][0])


def build_vectors(files: model_files.ModelFiles) -> Iterator[int]:
    """Yields how many each batch held."""
    for world_pk in _stamps():
        yield from _build_world(files, world_pk)


def _build_world(files: model_files.ModelFiles, world_pk: int) -> Iterator[int]:
    where = _lacking(files.key).add("world_id = %s", world_pk)
    # What players read comes first, so that their wait says nothing of how much is secret.
    found = sql.select("SELECT id FROM search_entry x", where, "ORDER BY readers = 'gm', id")
    for batch in batched([pk for (pk,) in found], _TEXTS_AT_ONCE):
        from lore_search import embedding_model, vectors

        where = _lacking(files.key).among("id", batch)
        texts = dict(
            sql.select("SELECT digest, text FROM search_entry x", where, "ORDER BY readers = 'gm', id")
        )
        embedder = embedding_model.embedder_for(files)
        made = {digest: embedding_model.vector_of(embedder, text) for digest, text in texts.items()}
        # In one order, or two workers with the same texts could deadlock.
        vectors.store_vectors(files.key, dict(sorted(made.items())))
        yield len(made)


def build_for_a_while() -> None:
    """The task. It looks only at worlds that have changed, and other workers take other worlds."""
    global _resting_until
    if time.monotonic() < _resting_until or not _building.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + _SECONDS_A_TURN
        for world_pk, stamp in _stamps().items():
            if (
                _finished.get(world_pk) != stamp
                and time.monotonic() < deadline
                and _finish(world_pk, deadline)
            ):
                _finished[world_pk] = stamp
    except NoModel as error:
        _resting_until = time.monotonic() + _SECONDS_AFTER_FAILURE
        # No warning: each search says so itself, and `lore embed` gives the cause.
        logger.info("Search is by keyword only. %s", error)
    finally:
        _building.release()


def _finish(world_pk: int, deadline: float) -> bool:
    """Whether the world now has all its vectors. Nothing is downloaded until there is a passage to embed."""
    if not sql.has_more_than(0, "search_entry", Where().add("world_id = %s", world_pk)):
        return True
    with lock(f"vectors {world_pk}") as taken:
        return taken and all(
            time.monotonic() < deadline for _ in _build_world(model_files.fetch_files(), world_pk)
        )
