"""Who reads the prose that a write left waiting: a job, or with no server, a process of its own."""

import os
import subprocess
import sys
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from entities.jobs import submit
from entities.models import Job
from entities.phrases import counted
from entities.record.unfiltered.prose import unread_sources, worlds_with_unread_prose
from entities.worlds import find_world
from seed.inference.runs import READ_PROSE, READER, is_little, read_unread
from seed.sync import Outcome, Progress

_REST_AFTER_FAILURE = timedelta(hours=1)


def read_or_leave(outcome: Outcome, progress: Progress, *, finish: bool) -> None:
    """Before an ingest's report, if it is asked for or little. Otherwise the report says that it waits."""
    if outcome.dry_run or not (waiting := unread_sources(outcome.world.pk)):
        return
    if finish or is_little(waiting):
        read_unread(outcome.world, progress)
        outcome.world = find_world(outcome.world.id)
    else:
        outcome.remarks.append(
            f"The prose of {counted(len(waiting), 'note')} is being read in the background, and will give "
            "more facts. `lore ingest --finish` waits for it."
        )


def read_every_world(progress: Progress, only: str = "") -> int:
    """Returns how many notes waited."""
    waiting = (world_id for world_id in worlds_with_unread_prose() if only in ("", world_id))
    return sum(read_unread(find_world(world_id), progress) for world_id in waiting)


def submit_if_unread() -> None:
    """A job for each world, so that workers share them. It is not the world's own, or uploads would wait."""
    if not (waiting := worlds_with_unread_prose()):
        return
    failed = Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - _REST_AFTER_FAILURE)
    jobs = Job.objects.filter(Q(finished_at=None) | failed, kind=READ_PROSE)
    seen_to = set(jobs.values_list("lane", flat=True))
    for world_id in waiting:
        if world_id not in seen_to:
            submit(READ_PROSE, caller=READER, lane=world_id)


def read_apart() -> None:
    """Start `lore ingest --finish` so that it outlives this process. It ends when nothing waits."""
    # -P keeps the working directory, which may be anyone's vault, off the module path.
    subprocess.Popen(
        [sys.executable, "-P", "-c", "from loresite.cli import main; main()", "ingest", "--finish"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
