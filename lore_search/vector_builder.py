"""Builds the vectors that are missing. Each batch is saved as it is made, so the work resumes anywhere."""

import logging
import time
from collections.abc import Iterator

from entities.models.lore import UNFINISHED
from lore_base import sql
from lore_base.locks import lock
from lore_base.sql import Where
from lore_search import model_files
from lore_search.model_files import NoModel

_TEXTS_AT_ONCE = 32
# A task gives way after this long, so that a worker can stop.
_SECONDS_A_TURN = 20
_SECONDS_AFTER_FAILURE = 600

logger = logging.getLogger(__name__)
# The stamps of the worlds as they were when this process last found nothing to do.
_finished: list[tuple[str]] = []
_resting_until = 0.0


def _lacking(model: str) -> Where:
    where = Where().add("x.world_id NOT IN (SELECT id FROM setting WHERE slug = %s)", UNFINISHED)
    return where.add("NOT EXISTS (SELECT 1 FROM search_vector WHERE model = %s AND digest = x.digest)", model)


def count_missing(model: str) -> int:
    return int(sql.select("SELECT count(DISTINCT digest) FROM search_entry x", _lacking(model))[0][0])


def build_vectors(files: model_files.ModelFiles) -> Iterator[int]:
    """Yields how many each batch held."""
    # What players read comes first, so that their wait says nothing of how much is secret.
    for readers in ("readers <> 'gm'", "readers = 'gm'"):
        after = 0
        while batch := sql.select(
            "SELECT id, digest, text FROM search_entry x",
            _lacking(files.key).add(f"{readers} AND id > %s", after),
            f"ORDER BY id LIMIT {_TEXTS_AT_ONCE}",
        ):
            from lore_search import embedding_model, vectors

            embedder, texts = embedding_model.embedder_for(files), {digest: text for _, digest, text in batch}
            made = {digest: embedding_model.vector_of(embedder, text) for digest, text in texts.items()}
            vectors.store_vectors(files.key, made)
            after = batch[-1][0]
            yield len(made)


def build_for_a_while() -> None:
    """The task. It downloads nothing until there is a passage to embed."""
    global _finished, _resting_until
    stamps = sql.rows("SELECT stamp FROM setting WHERE slug <> %s ORDER BY id", [UNFINISHED])
    if stamps == _finished or time.monotonic() < _resting_until:
        return
    with lock("vectors") as taken:
        if not (taken and sql.rows("SELECT 1 FROM search_entry LIMIT 1")):
            return
        deadline = time.monotonic() + _SECONDS_A_TURN
        try:
            if all(time.monotonic() < deadline for _ in build_vectors(model_files.fetch_files())):
                _finished = stamps
        except NoModel as error:
            _resting_until = time.monotonic() + _SECONDS_AFTER_FAILURE
            # No warning: each search says so itself, and `lore embed` gives the cause.
            logger.info("Search is by keyword only. %s", error)
