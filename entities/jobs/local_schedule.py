"""With no Redis there is no beat, so a long-lived process keeps the schedule itself."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from entities.jobs import waking
from entities.jobs.declaring import declared

_TICK_SECONDS = 1.0


@contextmanager
def keeping_schedule() -> Iterator[None]:
    """Any number of processes may do this at once on one store."""
    stop = threading.Event()
    if not settings.REDIS_URL:
        threading.Thread(target=_keep, args=[stop], name="schedule", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
        # What is under way is left for the next start, so that Ctrl-C need not wait for a long job.
        waking.abandon()


def _keep(stop: threading.Event) -> None:
    due: dict[str, float] = {}
    # The first tick waits too, so as not to slow a client's first request.
    while not stop.wait(_TICK_SECONDS):
        for name, chore in list(declared().chores.items()):
            if chore.seconds and time.monotonic() >= due.get(name, 0.0):
                due[name] = time.monotonic() + chore.seconds
                waking.hand_over(name)
