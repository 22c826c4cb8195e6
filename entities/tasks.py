"""The tasks that keep jobs moving, and the graph up to date."""

from threading import BoundedSemaphore

from django.conf import settings

from entities.graph.backends import uses_neo4j
from entities.jobs import every, run_waiting_jobs, wakeups
from entities.jobs.broker import PULSE_SECONDS, record_pulse
from entities.jobs.queue import submit_nightly_jobs
from entities.jobs.wakeups import PROJECT, RUN_JOBS
from entities.writing.unfinished_world import sweep_unfinished_world
from lore_base.locks import lock

# A worker has more threads than this, so that long jobs never hold up the other tasks.
_first_slot, _further_slots = BoundedSemaphore(1), BoundedSemaphore(settings.LORE_WORKER_JOBS - 1)
_MOST_PASSES = 8


@every(5, RUN_JOBS)
def run_jobs(passes: int = 0) -> None:
    """A worker's jobs share one core, so a busy one passes the message on, in case another is idle."""
    if _run_jobs_in(_first_slot):
        return
    if settings.REDIS_URL and passes < _MOST_PASSES:
        wakeups.hand_over(RUN_JOBS, passes + 1)
    else:
        _run_jobs_in(_further_slots)


def _run_jobs_in(slots: BoundedSemaphore) -> bool:
    if is_free := slots.acquire(blocking=False):
        try:
            run_waiting_jobs()
        finally:
            slots.release()
    return is_free


every(60, "submit-nightly-jobs")(submit_nightly_jobs)
every(60, "sweep-unfinished-world")(sweep_unfinished_world)

if settings.REDIS_URL:
    every(PULSE_SECONDS, "pulse")(record_pulse)

if uses_neo4j():

    @every(None, PROJECT)
    def project_world(world_pk: int) -> None:
        from entities.graph.neo4j import project

        # Waiting for a long projection would only use up threads. The sweep catches what that one misses.
        with lock(f"project {world_pk}") as taken:
            if taken:
                project(world_pk)

    @every(5, "project-all")
    def project_every_world() -> None:
        from entities.graph.neo4j import project_all

        with lock("project all") as taken:
            if taken:
                project_all()
