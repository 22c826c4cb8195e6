"""Several worlds uploaded at once, with two Celery workers and with one. Only the stack has workers."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack

from bench.contention import end_of_jobs, upload_all, zipped
from bench.harness import Ratio, Store, running
from bench.workshop import Workshop

_WORLDS = 4


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    if not shop.on_stack:
        return
    zips = dict.fromkeys((f"world{number}" for number in range(_WORLDS)), zipped(shop, notes))
    one, two = (_seconds(shop, zips, workers) for workers in (1, 2))
    yield Ratio(f"{_WORLDS} uploads of {notes:,} notes, two workers", "One worker", two[0], one[0], None)
    yield Ratio("The same, until their prose is read", "One worker", two[1], one[1], None)


def _seconds(shop: Workshop, zips: dict[str, bytes], workers: int) -> tuple[float, float]:
    """Without Neo4j, which on a small machine would take the core that the second worker needs."""
    whole = shop.empty_store()
    store = Store(whole.home, **{name: whole.env[name] for name in ("DATABASE_URL", "REDIS_URL")})
    with ExitStack() as processes:
        # Serving starts one.
        for _ in range(workers - 1):
            processes.enter_context(running([sys.executable, "manage.py", "worker"], store.env))
        client = processes.enter_context(store.serving())
        start = time.perf_counter()
        upload_all(client, zips)
        return time.perf_counter() - start, end_of_jobs(client) - start
