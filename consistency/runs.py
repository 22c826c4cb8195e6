"""When checks run: with each write, on demand, and every night."""

import logging
from collections.abc import Collection
from contextlib import nullcontext
from datetime import datetime
from typing import NamedTuple

from django.db import OperationalError, connection, transaction
from django.utils import timezone

from consistency.changes import units_to_recheck
from consistency.checker import Checker
from consistency.models import CheckRun, RuleFailure, Status, Violation
from consistency.rule_names import UNKNOWN_NAME, name_fault
from consistency.violation_updates import Difference, store
from consistency.violations import described, violations_with_ids
from entities.canon import open_canon
from entities.record.sql_backend import SqlGraph
from entities.worlds import WorldState, all_worlds, find_world
from entities.writing import Revision, locked
from lore_base import sql

logger = logging.getLogger(__name__)

# As the unit and rule of a failure: the check itself broke, so what is stored may be out of date.
_EVERYTHING = "all"
_MOST_NOTED = 1000
_TRIES_WITHOUT_LOCK = 2


class _Check(NamedTuple):
    checker: Checker
    # What is wrong with each rule that was set aside, by its id.
    unknown: dict[str, str]
    started_at: datetime


class FullRun(NamedTuple):
    world: WorldState
    record: CheckRun
    difference: Difference


def run_full_check(world: WorldState, actor: str, trigger: str = CheckRun.Trigger.DEMAND) -> FullRun:
    """It holds up writers only to record what it found, unless they keep changing the world under it."""
    for _ in range(_TRIES_WITHOUT_LOCK):
        with sql.snapshot():
            check = _check_all(_checker(seen := find_world(world.id)))
        with locked(world) as current:
            if current == seen:
                return _record(check, actor, trigger)
    with locked(world) as current:
        return _record(_check_all(_checker(current)), actor, trigger)


def run_nightly() -> list[CheckRun]:
    """A recorded full run of every world. One that fails is logged, and the others still run."""
    records = []
    for world in all_worlds():
        try:
            records.append(run_full_check(world, "nightly", CheckRun.Trigger.NIGHTLY).record)
        except OperationalError:
            raise
        except Exception:
            logger.exception("The nightly check of %s failed.", world.id)
    return records


def check_revision(revision: Revision) -> None:
    """Recheck what a write touched, and note the violations that it opened. It never stops the write."""
    world = revision.world
    revision.notes |= {"violations": [], "violation_count": 0}
    try:
        # An unfinished world is in no transaction, and one here would hold the store for the whole check.
        with transaction.atomic() if connection.in_atomic_block else nullcontext():
            opened = _check_changes(revision)
            shown = described(world, violations_with_ids(world, opened[:_MOST_NOTED]))
            revision.notes |= {"violations": shown, "violation_count": len(opened)}
    except OperationalError:
        # The store is at fault, as with a full disk, and may have ended the write's own transaction.
        raise
    except Exception as error:
        logger.exception("Revision %s of %s could not be checked.", world.revision, world.id)
        message = f"Revision {world.revision} could not be checked: {error!r}"
        RuleFailure.objects.create(world_id=world.pk, rule_id=_EVERYTHING, unit=_EVERYTHING, message=message)


def _check_changes(revision: Revision) -> list[str]:
    checker = _checker(revision.world)
    query = "SELECT rule_id FROM rule_failure WHERE world_id = %s AND unit IN (%s, %s)"
    failed = {rule_id for (rule_id,) in sql.rows(query, [revision.world.pk, _EVERYTHING, UNKNOWN_NAME])}
    # A write may give the world a name that a rule reads, or take its last use away.
    every = "ontology" in revision.settings_before
    is_stale = failed != _unknown_names(checker, None if every else failed).keys()
    units = None if is_stale else units_to_recheck(revision, checker)
    if units is None:
        return _record(_check_all(checker), revision.caller.name, CheckRun.Trigger.WRITE).difference.opened
    checker.set_aside(failed)
    return store(checker, checker.check_units(units)).opened if units else []


def _unknown_names(checker: Checker, with_kinds: Collection[str] | None = None) -> dict[str, str]:
    """What is wrong, by the rule's id. `with_kinds` narrows the rules whose kinds are looked up."""
    canon = checker.lore.canon
    faults = {
        rule.id: name_fault(canon, rule.predicate, with_kinds=with_kinds is None or rule.id in with_kinds)
        for rule in checker.rules
        if rule.predicate
    }
    return {rule_id: fault for rule_id, fault in faults.items() if fault}


def _checker(world: WorldState) -> Checker:
    return Checker(open_canon(world, graph=SqlGraph()))


def _check_all(checker: Checker) -> _Check:
    started_at = timezone.now()
    checker.set_aside(unknown := _unknown_names(checker))
    checker.check_world()
    return _Check(checker, unknown, started_at)


def _record(check: _Check, actor: str, trigger: str) -> FullRun:
    checker, unknown, started_at = check
    world = checker.lore.canon.world
    difference = store(checker, None)
    RuleFailure.objects.bulk_create(
        RuleFailure(world_id=world.pk, rule_id=rule_id, unit=UNKNOWN_NAME, message=fault)
        for rule_id, fault in unknown.items()
    )
    record = CheckRun.objects.create(
        world_id=world.pk,
        trigger=trigger,
        actor=actor,
        revision=world.revision,
        started_at=started_at,
        finished_at=timezone.now(),
        opened=len(difference.opened),
        resolved=len(difference.resolved),
        still_open=Violation.objects.filter(world=world.pk, status=Status.OPEN).count(),
        failures=len(checker.failures) + len(unknown),
    )
    return FullRun(world, record, difference)
