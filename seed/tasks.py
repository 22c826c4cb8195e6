"""Ingest, and the reading of prose, as jobs."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from entities.access.audience import PLAYER
from entities.access.roles import Caller
from entities.jobs import Attempt, every, job_kind, submit
from entities.models import Job
from lore_base.errors import NotFound
from lore_base.locks import lock
from seed.inference.background import read_every_world, read_or_leave, submit_if_unread
from seed.inference.runs import READ_PROSE
from seed.sources.earlier_uploads import Earlier, Mode
from seed.sources.uploads import (
    IMPORT,
    UPLOAD,
    Undecided,
    forget_finished_uploads,
    is_large_upload,
    preview_if_stale,
    stamp_of,
    sync_upload,
)
from seed.sync import Outcome, sync
from seed.sync.report import full_report
from seed.sync.roots import named_world

INGEST = "ingest"


def submit_ingest(
    path: Path,
    *,
    caller: Caller,
    world: str | None,
    config_file: Path | None,
    dry_run: bool,
    start: bool = True,
    finish: bool = False,
) -> Job:
    """`path` is read on the worker's machine, so this is for the operator alone."""
    arguments = {
        "path": str(path.expanduser().absolute()),
        "config": config_file and str(config_file.expanduser().absolute()),
        "dry_run": dry_run,
        "finish": finish,
    }
    world_id = named_world(world) if world else ""
    return submit(INGEST, caller=caller, world_id=world_id, arguments=arguments, start=start)


@job_kind(INGEST)
def ingest(attempt: Attempt) -> dict[str, Any]:
    path, config = Path(attempt.arguments["path"]), attempt.arguments["config"]
    if not path.exists():
        raise NotFound(
            f"The worker finds nothing at {path}. Use a path on its machine, or leave out --queue."
        )
    outcome = sync(
        path,
        caller=attempt.caller,
        world=attempt.world_id or None,
        config_file=config and Path(config),
        dry_run=attempt.arguments["dry_run"],
        progress=attempt.progress,
    )
    read_or_leave(outcome, attempt.progress, finish=attempt.arguments.get("finish", False))
    return job_result(outcome)


@job_kind(UPLOAD, is_large=is_large_upload)
def upload(attempt: Attempt) -> dict[str, Any]:
    with _in_turn(attempt):
        return job_result(sync_upload(attempt.job, attempt.caller, attempt.progress).outcome)


@job_kind(IMPORT, is_large=is_large_upload)
def previewed_upload(attempt: Attempt) -> dict[str, Any]:
    with _in_turn(attempt):
        stamp = stamp_of(attempt.world_id)
        preview_if_stale(attempt.job, stamp)
        try:
            outcome, earlier, mode = sync_upload(attempt.job, attempt.caller, attempt.progress)
        except Undecided as undecided:
            return {"earlier": _choice(undecided.earlier, None)}
    return job_result(outcome) | {
        "stamp": stamp,
        "earlier": earlier and _choice(earlier, mode),
        "world_name": outcome.world.name,
        "changes": outcome.changes,
        "public_entities": outcome.totals[PLAYER].entities,
        "violations": outcome.violations,
        "files_read": len(outcome.read),
        "files_removed": outcome.removed,
    }


def _in_turn(attempt: Attempt) -> AbstractContextManager[bool]:
    """Two uploads that ran at once would not recognise each other."""
    return lock(f"upload:{attempt.world_id}", wait=True)


def _choice(earlier: Earlier, mode: Mode | None) -> dict[str, Any]:
    return {"name": earlier.name, "is_on_disk": earlier.is_on_disk, "modes": earlier.modes, "mode": mode}


@job_kind(READ_PROSE, is_large=lambda job: True)
def read_prose(attempt: Attempt) -> dict[str, Any]:
    return {"notes": read_every_world(attempt.progress, only=attempt.job.lane)}


every(5, "submit-prose")(submit_if_unread)
every(60, "forget-uploads")(forget_finished_uploads)


def job_result(outcome: Outcome) -> dict[str, Any]:
    """What `lore ingest --json` prints, and as `report`, what it prints without."""
    return {**outcome.as_json(), "report": full_report(outcome)}
