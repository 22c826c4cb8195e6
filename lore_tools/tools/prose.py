"""Tools by which the connected model reads the notes, and proposes the facts that it finds."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from entities.access.roles import Caller
from entities.canon import Canon, open_canon
from entities.names.lookup import resolve_entity
from entities.record.sql_backend import SqlGraph
from entities.worlds import WorldState
from entities.writing import locked
from lore_base.errors import NotFound, quoted
from lore_tools.arguments import Arguments, Name, Text
from lore_tools.extraction.cast import Cast
from lore_tools.extraction.intake import Intake
from lore_tools.extraction.plan import Batch
from lore_tools.extraction.prompt import guide_for, text_of
from lore_tools.extraction.proposals import Finder
from lore_tools.extraction.replies import answer_in
from lore_tools.extraction.unread import batches_called, id_of, unread_batches
from lore_tools.registry import gm_tool, proposal_tool
from lore_tools.results import with_optional

_MOST_PASSAGES = 20
_MOST_FACTS = 200
_MOST_NAMES = 40


class PassageOut(TypedDict):
    id: str
    source: str
    text: str
    names: list[str]
    secret: NotRequired[bool]


class Unread(TypedDict):
    passages: list[PassageOut]
    remaining: int
    guide: NotRequired[str]


@gm_tool
def unread_passages(
    canon: Canon, entity: Name | None = None, limit: Annotated[int, Field(ge=1, le=_MOST_PASSAGES)] = 5
) -> Unread:
    """Prose that no model has read for facts, most useful first, with a guide to propose_facts."""
    batches, total = unread_batches(canon.world, resolve_entity(canon, entity) if entity else None, limit)
    passages = [_passage_out(canon, batch) for batch in batches]
    result = Unread(passages=passages, remaining=total - len(passages))
    return with_optional(result, guide=passages and guide_for(canon))


def _passage_out(canon: Canon, batch: Batch) -> PassageOut:
    names = Cast(canon, batch).known_names()[:_MOST_NAMES]
    out = PassageOut(id=id_of(batch), source=batch.path, text=text_of(batch), names=names)
    return with_optional(out, secret=batch.is_secret)


class Found(Arguments):
    quotation: Text
    subject: Text
    relation: Text
    object: Text | None = None
    subject_type: Text | None = None
    object_type: Text | None = None
    valid_from: Text | None = None
    valid_until: Text | None = None


class DroppedOut(TypedDict):
    fact: str
    reason: str


class Proposed(TypedDict):
    proposed: int
    dropped: list[DroppedOut]
    read: int
    note: NotRequired[str]


@proposal_tool
def propose_facts(
    world: WorldState,
    caller: Caller,
    passage_ids: Annotated[list[Text], Field(min_length=1, max_length=_MOST_PASSAGES)],
    facts: Annotated[list[Found], Field(max_length=_MOST_FACTS)],
) -> Proposed:
    """Hand in the facts found in unread_passages, even none, and mark those read. A person approves them."""
    with locked(world) as current:
        batches = batches_called(open_canon(current, graph=SqlGraph()), passage_ids)
        lost = ", ".join(quoted(one) for one in passage_ids if one not in batches)
        advice = f"No passage has the id {lost}; its note may have changed. Call unread_passages again."
        if not batches:
            raise NotFound(f"passage_ids: {advice}")
        intake = Intake(current, list(batches.values()), Finder(caller.name, caller.name))
        dropped = [
            DroppedOut(fact=f"{fact.subject} {fact.relation} {fact.object or ''}".strip(), reason=fault.value)
            for fact in facts
            if (fault := intake.take(answer_in(fact.model_dump())))
        ]
        intake.mark(is_done=True)
    result = Proposed(proposed=len(facts) - len(dropped), dropped=dropped, read=len(batches))
    return with_optional(result, note=lost and advice)
