"""Asking for a job and following it, submitting each night's, and forgetting old ones."""

import time
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.utils import timezone

from entities.access.roles import Caller, Role
from entities.jobs import wakeups
from entities.jobs.kinds import declared
from entities.jobs.wakeups import RUN_JOBS, wake
from entities.models import Job, World
from lore_base.errors import Forbidden, Invalid, NotFound, quoted
from lore_base.store import is_outage, release_connection

_POLL_SECONDS = 0.2
_WAKE_SECONDS = 10
KEPT_FOR = timedelta(days=30)


def submit(
    kind: str,
    *,
    caller: Caller,
    world_id: str = "",
    arguments: Mapping[str, Any] | None = None,
    lane: str = "",
    start: bool = True,
) -> Job:
    """Accept a job. Once the caller's transaction commits it will be run, whatever is down just now.

    It acts in `caller`'s role and only in `world_id`. Whether that role may ask for it is yours to check.
    Without `start`, it is left for the schedule to find.
    """
    if kind not in declared().kinds:
        raise Invalid(f"No kind of job is called {quoted(kind)}. Kinds: {', '.join(declared().kinds)}.")
    # A job keeps only the role, and must not outrank whoever asked for it.
    if caller.proposes:
        raise Forbidden("A token whose writes wait for approval cannot start a job.")
    if caller.world_id not in (None, world_id):
        raise Forbidden(f"This token can start jobs only in the world {caller.world_id}.")
    job = Job.objects.create(
        kind=kind,
        world_id=world_id,
        lane=lane,
        arguments=dict(arguments or {}),
        actor=caller.name,
        via=caller.via,
        role=caller.role,
    )
    if start:
        wake(RUN_JOBS)
    return job


def find_job(job_id: str) -> Job:
    if not (job_id.isalnum() and (job := Job.objects.filter(public_id=job_id).first())):
        raise NotFound(f"There is no job {quoted(job_id)}. `lore jobs` lists the latest.")
    return job


def wait_for(job: Job, on_look: Callable[[Job], object] = lambda job: None) -> Job:
    """The job once it is done or has failed. This outlasts a restart of the database."""
    woken = time.monotonic()
    while job.finished_at is None:
        # In case no process keeps the schedule.
        if time.monotonic() - woken > _WAKE_SECONDS:
            woken = time.monotonic()
            wakeups.hand_over(RUN_JOBS)
        on_look(job)
        release_connection()
        time.sleep(_POLL_SECONDS)
        try:
            job = find_job(job.public_id)
        except DatabaseError as error:
            if not is_outage(error):
                raise
            close_old_connections()
    return job


def describe_job(job: Job) -> dict[str, Any]:
    """The job as JSON. Its result and error may quote secrets."""
    times = {"created_at": job.created_at, "started_at": job.started_at, "finished_at": job.finished_at}
    return {
        "id": job.public_id,
        "kind": job.kind,
        "world_id": job.world_id or None,
        "actor": job.actor,
        "state": job.state,
        "progress": job.progress or None,
        "attempts": job.attempts,
        **{name: moment and moment.isoformat(timespec="seconds") for name, moment in times.items()},
        "error": job.error or None,
        "result": job.result,
    }


def latest_night(now: datetime) -> date:
    """The date on which LORE_NIGHTLY_HOUR last struck."""
    return (now.astimezone(UTC) - timedelta(hours=settings.LORE_NIGHTLY_HOUR)).date()


def submit_nightly_jobs() -> None:
    now = timezone.now()
    night = latest_night(now)
    submitted = set(Job.objects.filter(night=night).values_list("kind", flat=True))
    due = [kind for kind in declared().nightly_kinds if kind not in submitted]
    if due and World.objects.exists():
        jobs = [
            Job(kind=kind, night=night, actor="schedule", via="schedule", role=Role.OWNER) for kind in due
        ]
        Job.objects.bulk_create(jobs, ignore_conflicts=True)
        Job.objects.filter(finished_at__lt=now - KEPT_FOR).delete()
        wake(RUN_JOBS)
