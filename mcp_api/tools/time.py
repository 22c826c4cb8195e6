"""What was true when."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from entities.canon import Canon
from entities.queries.reasons import lifespan_in_words, reason_for
from entities.queries.resolving import resolve_entity
from entities.queries.surroundings import Surroundings
from entities.queries.ties import Claim
from entities.queries.truth import Proposition, gather, judge, propose
from mcp_api.arguments import AsOf, Cursor, Limit, Name, Text, When
from mcp_api.paging import Page
from mcp_api.registry import tool
from mcp_api.results import (
    EntityOut,
    FactOut,
    PagedResult,
    PeriodOut,
    WorldResult,
    entity_out,
    fact_out,
    period_out,
)
from timeline import Date, Verdict, Window

RelationName = Annotated[Text, Field(description="Such as MEMBER_OF, RULES, LOCATED_IN or CHILD_OF")]


class Asked(WorldResult):
    relation: str
    subject: str
    object: str | None


def _asked(canon: Canon, proposition: Proposition) -> Asked:
    """The question in the world's own names, turned as the caller put it."""
    relation, subject, target = proposition.relation, proposition.subject.name, proposition.object
    if proposition.inverted and relation.inverse and target:
        return {
            "world_id": canon.world.id,
            "relation": relation.inverse,
            "subject": target.name,
            "object": subject,
        }
    shown = target.name if target else proposition.value or None
    return {"world_id": canon.world.id, "relation": relation.name, "subject": subject, "object": shown}


class TruthResult(Asked, PeriodOut):
    was_true: bool
    verdict: str
    reason: str
    at_time: str | None
    sources: list[str]
    confidence: float
    dated: bool
    inferred: bool
    secret: NotRequired[bool]
    via: list[FactOut]
    edges_examined: int


@tool
def was_true_at(
    canon: Canon,
    relation: RelationName,
    subject: Name,
    object: Name | None = None,
    at_time: When = "current",
    as_of: AsOf = None,
) -> TruthResult:
    """Check one fact at one time, with its sources. verdict is yes, partly, maybe (an uncertain date), no, or
    unknown (nothing is recorded, which is not the same as false)."""
    proposition = propose(canon, relation, subject, object)
    answer = judge(canon, proposition, canon.date(at_time))
    chain = answer.chain
    sources = {source for claim in answer.cited for source in claim.sources}
    sources.update(fact.source for fact in answer.evidence.lifespans.of(answer.absent).facts)
    result: TruthResult = {
        "was_true": answer.verdict.is_true,
        "verdict": answer.verdict.value,
        "reason": reason_for(canon, answer),
        **_asked(canon, proposition),
        "at_time": canon.show(answer.at),
        **period_out(canon, _shared_window(chain)),
        "sources": sorted(sources),
        "confidence": min((claim.fact.confidence for claim in chain), default=1.0 if answer.absent else 0.0),
        "dated": any(claim.window.dated for claim in chain),
        "inferred": any(claim.fact.inferred for claim in chain),
        "via": [fact_out(canon, claim) for claim in chain] if len(chain) > 1 else [],
        "edges_examined": answer.evidence.examined,
    }
    if any(claim.is_secret for claim in chain):
        result["secret"] = True
    return result


def _shared_window(chain: list[Claim]) -> Window:
    """The last start and the first end that were written on a chain's links."""
    starts = [claim.window for claim in chain if claim.window.start]
    ends = [claim.window for claim in chain if claim.window.end]
    start = max(starts, key=lambda w: (w.earliest is not None, w.earliest or 0), default=None)
    end = min(ends, key=lambda w: (w.latest is None, w.latest or 0), default=None)
    return Window(start.start if start else None, end.end if end else None)


class DuringResult(Asked, PagedResult):
    recorded: bool
    dated: bool
    periods: list[PeriodOut]
    facts: list[FactOut]


@tool
def true_during(
    canon: Canon,
    relation: RelationName,
    subject: Name,
    object: Name | None = None,
    limit: Limit = 20,
    cursor: Cursor = None,
) -> DuringResult:
    """When did a fact hold? Gives its periods, cut to the lifespans of both parties, and the facts as
    written. recorded: false means unknown, not never."""
    proposition = propose(canon, relation, subject, object)
    evidence = gather(canon, proposition)
    claims = [claim for tie in evidence.ties() for claim in tie.claims]
    shown, next_cursor = Page.of(limit, cursor).take(claims)
    return {
        **_asked(canon, proposition),
        "recorded": bool(claims),
        "dated": any(claim.window.dated for claim in claims),
        "periods": [{"valid_from": a, "valid_until": b} for a, b in evidence.extent.periods(canon.calendar)],
        "facts": [fact_out(canon, claim) for claim in shown],
        "next_cursor": next_cursor,
    }


class ChangesOut(TypedDict):
    since: str | None
    existed: str
    began: list[FactOut]
    ended: list[FactOut]


class StateResult(PagedResult):
    entity: EntityOut
    at_time: str | None
    exists: str
    reason: str
    age: int | None
    age_range: NotRequired[list[int]]
    facts: list[FactOut]
    changes: NotRequired[ChangesOut]


@tool
def state_at(
    canon: Canon,
    entity: Name,
    at_time: When = "current",
    since: When | None = None,
    as_of: AsOf = None,
    limit: Limit = 20,
    cursor: Cursor = None,
) -> StateResult:
    """One entity at one time: whether it existed (a verdict), its age, and the facts that held. With since,
    also what began and ended in between."""
    found, at, page = resolve_entity(canon, entity), canon.date(at_time), Page.of(limit, cursor)
    around = Surroundings(canon, found, expected=page.stop, mentions=False)
    lifespan = around.lifespan
    judged = ((claim, claim.extent.verdict(at)) for claim in around.claims())
    facts, next_cursor = page.take(pair for pair in judged if pair[1] is not Verdict.NO)
    ages = lifespan.age(canon.calendar, at)
    result: StateResult = {
        "world_id": canon.world.id,
        "entity": entity_out(found),
        "at_time": canon.show(at),
        "exists": lifespan.verdict(at).value,
        "reason": f"{lifespan_in_words(canon, found, lifespan)}.",
        # Given only years, the birthday may or may not have come; people mean the age reached that year.
        "age": ages[1] if ages and ages[1] - ages[0] <= 1 else None,
        "facts": [fact_out(canon, *pair) for pair in facts],
        "next_cursor": next_cursor,
    }
    if ages and ages[1] - ages[0] > 1:
        result["age_range"] = list(ages)
    if since:
        result["changes"], more = _changes(canon, around, canon.date(since, "since"), at, page)
        result["next_cursor"] = next_cursor or more
    return result


def _changes(
    canon: Canon, around: Surroundings, since: Date, at: Date, page: Page
) -> tuple[ChangesOut, str | None]:
    changes, next_cursor = page.take(around.changes(since, at))
    return {
        "since": canon.show(since),
        "existed": around.lifespan.verdict(since).value,
        "began": [fact_out(canon, change.claim) for change in changes if change.began],
        "ended": [fact_out(canon, change.claim) for change in changes if change.ended],
    }, next_cursor
