"""Reading a test world's violations."""

from consistency.models import RuleFailure, Violation
from consistency.runs import run_full_check
from entities.worlds import find_world

FINDERS = ("find_contradictions", "find_anachronisms", "find_orphans", "find_ontology_violations")


def found(vault, rule_id=None, **arguments):
    results = (vault.call(tool, limit=1000, **arguments)["violations"] for tool in FINDERS)
    return [v for violations in results for v in violations if rule_id in (None, v["rule_id"])]


def stored(world_id):
    columns = ("key", "rule_id", "severity", "status", "details", "entity_ids", "fact_ids")
    violations = Violation.objects.filter(world__slug=world_id).exclude(status="resolved")
    failures = RuleFailure.objects.filter(world__slug=world_id).values_list("rule_id", "unit", "message")
    return sorted(violations.values_list(*columns)), sorted(failures)


def assert_a_full_run_agrees(world_id="w"):
    incremental = stored(world_id)
    run_full_check(find_world(world_id), "tester")
    assert incremental == stored(world_id)
