"""The tasks that keep jobs moving, and the graph up to date."""

from threading import BoundedSemaphore

from django.conf import settings

from entities.graph.backends import uses_neo4j
from entities.jobs import every, run_waiting_jobs
from entities.jobs.broker import PULSE_SECONDS, record_pulse
from entities.jobs.queue import submit_nightly_jobs
from entities.jobs.wakeups import PROJECT, RUN_JOBS
from entities.writing.unfinished_world import sweep_unfinished_world
from lore_base.locks import lock

# A worker has more threads than this, so that long jobs never hold up the other tasks.
_job_slots = BoundedSemaphore(settings.LORE_WORKER_JOBS)


@every(5, RUN_JOBS)
def run_jobs() -> None:
    if _job_slots.acquire(blocking=False):
        try:
            run_waiting_jobs()
        finally:
            _job_slots.release()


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
