"""The nightly check of every world."""

from typing import Any

from consistency.runs import run_nightly
from entities.jobs import Attempt, nightly


@nightly("check")
def check_every_world(attempt: Attempt) -> dict[str, Any]:
    return {"worlds_checked": len(run_nightly())}
