"""Taking jobs from the table and running them.

A world's jobs run one at a time and in order, under a lock that dies with its process. So a job that is
`running` while its lock is free was interrupted, and is simply run again.
"""

import logging
import time
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from entities.jobs import wakeups
from entities.jobs.child_process import run_apart
from entities.jobs.kinds import Attempt, declared
from entities.models import Job
from lore_base.disk import DISK_FULL, is_disk_full
from lore_base.errors import Invalid, LoreError
from lore_base.locks import lock
from lore_base.store import explain_store_error, is_outage

MAX_ATTEMPTS = 5

_Lane = tuple[tuple[str, str], ...]

logger = logging.getLogger(__name__)


def run_waiting_jobs() -> None:
    """Run jobs in this thread until none is left but those that others are running."""
    while lanes := _lanes():
        if not any(_run_first(lane, is_last=lane == lanes[-1]) for lane in lanes):
            return


def _lanes() -> list[_Lane]:
    """Filters, oldest job first, each for jobs that must run in order."""
    waiting = Job.objects.filter(finished_at=None).order_by("pk").values_list("world_id", "kind", "lane")
    lanes = (
        (("world_id", world), *([] if world else [("kind", kind), ("lane", lane)]))
        for world, kind, lane in waiting
    )
    return list(dict.fromkeys(lanes))


def _run_first(lane: _Lane, *, is_last: bool) -> bool:
    with lock(f"jobs {lane}") as taken:
        job = Job.objects.filter(*lane, finished_at=None).order_by("pk").first() if taken else None
        if job:
            if settings.REDIS_URL and not is_last:
                # Many jobs may have come with one message.
                wakeups.hand_over(wakeups.RUN_JOBS)
            _run(job)
    return job is not None


def _run(job: Job) -> None:
    if job.attempts >= MAX_ATTEMPTS:
        cause = job.error or "Its process may be running out of memory."
        _fail(job, f"The job was interrupted {job.attempts} times, and is given up. {cause}", "interrupted")
        return
    _update(job, state=Job.State.RUNNING, attempts=job.attempts + 1, started_at=timezone.now(), progress={})
    # With Redis, this is a worker, and no request waits on it.
    if not settings.REDIS_URL and (is_large := declared().sizers.get(job.kind)) and is_large(job):
        run_apart(attempt, job)
    else:
        attempt(job)


def attempt(job: Job) -> None:
    """Do the work of a job that is marked as running, and record how it ended."""
    began = time.monotonic()
    try:
        if (work := declared().kinds.get(job.kind)) is None:
            raise Invalid(f"This worker knows no job of the kind {job.kind}. Upgrade it, and submit again.")
        _update(job, state=Job.State.DONE, result=work(Attempt(job)), error="", finished_at=timezone.now())
    except (OperationalError, InterfaceError) as error:
        # The fault is the store's and not the job's, so the next sweep tries again.
        if not is_outage(error):
            _update(job, state=Job.State.QUEUED, error=explain_store_error(error))
        raise
    except (LoreError, OSError) as error:
        _fail(job, DISK_FULL if is_disk_full(error) else str(error), type(error).__name__)
    except Exception as error:
        cause = type(error).__name__
        _fail(job, f"Lore Engine met an internal error ({cause}). Its log has the place.", cause, trace=True)
    else:
        seconds = time.monotonic() - began
        logger.info("job %s %s done in %.1f s, attempt %d", job.kind, job.public_id, seconds, job.attempts)


def _fail(job: Job, error: str, cause: str, *, trace: bool = False) -> None:
    # The error may quote lore, so only its kind is logged.
    message = "job %s %s failed (%s); `lore jobs %s` says why"
    logger.warning(message, job.kind, job.public_id, cause, job.public_id, exc_info=trace)
    storable = error.replace("\0", "").encode(errors="replace").decode()
    _update(job, state=Job.State.FAILED, error=storable, finished_at=timezone.now())


def _update(job: Job, **values: Any) -> None:
    # An attempt that lost its lock in a restart of the database must not overwrite a later one's record.
    Job.objects.filter(pk=job.pk, attempts=job.attempts, finished_at=None).update(**values)
    for name, value in values.items():
        setattr(job, name, value)
