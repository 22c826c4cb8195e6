"""Mistakes in a world, and whether a draft would add to them."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from typing_extensions import TypedDict

from consistency.models import Label, Status
from consistency.reading import (
    FailedRule,
    ViolationOut,
    described,
    failed_rules,
    open_counts,
    violation_with_id,
    violations_in,
    violations_with_ids,
)
from entities.access import Caller
from entities.canon import Canon
from entities.errors import Ambiguous, Invalid
from entities.queries.resolving import resolve_entity
from entities.worlds import World
from mcp_api.arguments import AnyCase, Cursor, Limit, Name, Text, When
from mcp_api.paging import Page
from mcp_api.registry import gm_tool, tool
from mcp_api.results import EntityOut, FactOut, PagedResult, WorldResult, entity_out, fact_out
from timeline import Date

# The rules are imported where they are used, so that a call to any other tool starts without them.

MAX_DRAFT_LENGTH = 20_000
MAX_CLAIMS = 100
_MOST_LISTED = 10


def _severity(value: Any) -> Any:
    word = value.strip().lower() if isinstance(value, str) else value
    return "warn" if word == "warning" else word


SeverityArgument = Annotated[Literal["any", "error", "warn"], BeforeValidator(_severity)]
StatusArgument = Annotated[Literal["open", "accepted", "resolved", "any"], AnyCase]


class ViolationsResult(PagedResult):
    violations: list[ViolationOut]
    count: int
    failed_rules: NotRequired[list[FailedRule]]


def _finder(label: Label, name: str, description: str) -> None:
    def find(
        canon: Canon,
        severity: SeverityArgument = "any",
        status: StatusArgument = "open",
        entity: Name | None = None,
        limit: Limit = 10,
        cursor: Cursor = None,
    ) -> ViolationsResult:
        page = Page.of(limit, cursor)
        found = violations_in(canon.world, None if status == "any" else status).filter(label=label)
        if severity != "any":
            found = found.filter(severity=severity)
        if entity:
            found = found.filter(involvements__entity=resolve_entity(canon, entity).pk)
        count = found.count()
        result: ViolationsResult = {
            "world_id": canon.world.id,
            "violations": described(canon.world, list(found[page.start : page.stop])),
            "count": count,
            "next_cursor": str(page.stop) if count > page.stop else None,
        }
        if failed := failed_rules(canon.world):
            result["failed_rules"] = failed
        return result

    find.__name__, find.__doc__ = name, description
    gm_tool(find)


_finder(
    Label.CONTRADICTION,
    "find_contradictions",
    "Facts that cannot all be true: overlapping memberships, conflicting dates, cycles, two rulers at once.",
)
_finder(
    Label.ANACHRONISM,
    "find_anachronisms",
    "Things out of order in time: acts outside a lifespan, impossible parents, effects before causes.",
)
_finder(Label.ORPHAN, "find_orphans", "People, items, places and events that nothing is linked to.")
_finder(
    Label.ONTOLOGY_VIOLATION,
    "find_ontology_violations",
    "Breaches of the world's own rules, and relations between the wrong types.",
)


class RunResult(WorldResult):
    revision: int
    errors: int
    warnings: int
    new_count: int
    fixed_count: int
    new: list[ViolationOut]
    fixed: list[ViolationOut]
    failed_rules: list[FailedRule]


@tool
def run_consistency_check(world: World, caller: Caller) -> RunResult:
    """Run every rule over the whole world: open counts, and what is new or fixed. Each write is already
    checked, so to read violations use the find tools."""
    from consistency.runs import run_full_check

    world, _, (opened, resolved) = run_full_check(world, caller.name)
    counts = open_counts(world)
    return {
        "world_id": world.id,
        "revision": world.revision,
        "errors": counts.get("error", 0),
        "warnings": counts.get("warn", 0),
        "new_count": len(opened),
        "fixed_count": len(resolved),
        "new": described(world, violations_with_ids(world, opened[:_MOST_LISTED])),
        "fixed": described(world, violations_with_ids(world, resolved[:_MOST_LISTED])),
        "failed_rules": failed_rules(world),
    }


class ViolationResult(WorldResult, ViolationOut):
    pass


class LineOut(TypedDict):
    file: str
    line: int
    text: str


class ExplanationResult(ViolationResult):
    rule: str
    predicate: str | None
    facts: list[FactOut]
    lines: list[LineOut]
    fixes: list[str]


@gm_tool
def explain_violation(canon: Canon, id: Text) -> ExplanationResult:
    """One violation in full: its rule, the arithmetic, the facts, the lines that state them, and ways to fix
    it."""
    from consistency.explaining import facts_behind, lines_at, rule_with_id

    violation = violation_with_id(canon.world, id)
    [shown] = described(canon.world, [violation])
    rule, stands = rule_with_id(canon, violation.rule_id), violation.status != Status.RESOLVED
    accept = (
        ["If it is intended, accept it with resolve_violation."] if violation.status == Status.OPEN else []
    )
    return {
        "world_id": canon.world.id,
        **shown,
        "rule": (rule.description or rule.predicate) if rule else "This rule has been removed.",
        "predicate": (rule and rule.predicate) or None,
        "facts": [fact_out(canon, claim) for claim in facts_behind(canon, violation.fact_ids)],
        "lines": [
            LineOut(file=file, line=line, text=text)
            for file, line, text in lines_at(canon, shown["locations"] if stands else [])
        ],
        "fixes": [*rule.fixes, *accept] if rule and stands else [],
    }


def _status(value: Any) -> Any:
    if isinstance(value, str) and value.strip().lower() == Status.RESOLVED:
        raise ValueError("a violation is resolved by changing its facts; to keep them, use accepted")
    return value


@tool
def resolve_violation(
    world: World,
    caller: Caller,
    id: Text,
    status: Annotated[Literal["accepted", "open"], AnyCase, BeforeValidator(_status)] = "accepted",
    note: Annotated[Text, Field(description="Why it is intended")] = "",
) -> ViolationResult:
    """Accept a violation as intended, which survives later checks, or reopen it. To mend one, change its
    facts instead."""
    from consistency.accepting import set_status

    [shown] = described(world, [set_status(world, caller, id, Status(status), note)])
    return {"world_id": world.id, **shown}


class ClaimIn(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    subject: Text
    relation: Text
    object: Text | None = None
    at_time: Text | None = None


class ClaimOut(TypedDict):
    subject: str
    relation: str
    object: str | None
    at_time: str | None
    verdict: str
    reason: str
    rule_id: NotRequired[str]
    severity: NotRequired[str]
    facts: list[FactOut]
    sources: list[str]


class FlagOut(TypedDict):
    problem: str
    entity: EntityOut
    text: str
    details: str
    sources: list[str]


class ClaimsResult(WorldResult):
    ok: bool
    at_time: str | None
    claims: list[ClaimOut]
    entities: list[EntityOut]
    flags: list[FlagOut]
    # What `ok` does not vouch for.
    note: NotRequired[str]


Draft = Annotated[
    str, Field(max_length=MAX_DRAFT_LENGTH), AfterValidator(lambda text: text.replace("\0", " "))
]


@tool
def check_claims(
    canon: Canon,
    claims: Annotated[list[ClaimIn], Field(max_length=MAX_CLAIMS)] | None = None,
    text: Draft | None = None,
    at_time: When | None = None,
) -> ClaimsResult:
    """Test a draft before anyone hears it. Give both: claims, the facts it asserts, each judged supported,
    contradicted or new (with no at_time: was it ever so?); and text, to flag those named who are dead,
    unborn or gone, and secrets given away. Use audience gm: player finds no secrets."""
    from consistency.drafts import absences, disclosures
    from consistency.mentions import mentions_in

    if not (claims or text):
        raise Invalid("claims: give claims, or a draft as text, or both.")
    scene = canon.date(at_time) if at_time else None
    rulings = [_ruling(canon, index, claim, scene) for index, claim in enumerate(claims or ())]
    mentions = mentions_in(canon, text or "")
    at = scene or (canon.present if text else None)
    flags = [*(absences(canon, mentions, at) if at else ()), *disclosures(canon, text or "", mentions)]
    named = dict.fromkeys(entity for mention in mentions for entity in mention.entities)
    result: ClaimsResult = {
        "world_id": canon.world.id,
        "ok": not flags and not any("rule_id" in ruling for ruling in rulings),
        "at_time": canon.show(at),
        "claims": rulings,
        "entities": list(map(entity_out, named)),
        "flags": [
            FlagOut(problem=problem, entity=entity_out(entity), text=words, details=details, sources=sources)
            for problem, entity, words, details, sources in flags
        ],
    }
    if not claims:
        result["note"] = "What the text asserts was not checked: pass it as claims."
    return result


def _ruling(canon: Canon, index: int, claim: ClaimIn, scene: Date | None) -> ClaimOut:
    from consistency.claims import rule_on

    try:
        at = canon.date(claim.at_time) if claim.at_time else None
        ruling = rule_on(canon, claim.relation, claim.subject, claim.object, at, scene)
    except (Ambiguous, Invalid) as error:
        raise type(error)(f"claims.{index}.{error}") from None
    asked = ruling.proposition
    ends = [asked.subject.name, asked.object.name if asked.object else ""][:: -1 if asked.inverted else 1]
    facts = ruling.facts[:_MOST_LISTED]
    out: ClaimOut = {
        "subject": ends[0],
        "relation": (asked.inverted and asked.relation.inverse) or asked.relation.name,
        "object": ends[1] or None,
        "at_time": canon.show(ruling.at),
        "verdict": ruling.standing.value,
        "reason": ruling.reason,
        "facts": [fact_out(canon, fact) for fact in facts],
        "sources": sorted({source for fact in facts for source in fact.sources}),
    }
    if ruling.rule_id:
        out["rule_id"], out["severity"] = ruling.rule_id, ruling.severity
    return out
