"""Writes that wait until a person approves them."""

from typing import Annotated, Any, Literal, cast

from pydantic import Field
from typing_extensions import TypedDict

from entities.access import Caller
from entities.canon import Canon
from entities.errors import Invalid, NotFound
from entities.models import ToolWrite
from entities.worlds import world_for
from mcp_api import proposals
from rest_api.inputs import Input
from rest_api.operations import Number, operation
from rest_api.paging import Page, Pager

_LIST = "worlds/<world>/proposals"
_Force = Annotated[bool, Field(description="Approve a fact even if its quotation has left the note")]


class NewEntityItem(TypedDict):
    name: str
    type: str


class EvidenceItem(TypedDict):
    quotation: str
    source: str
    line: int
    model: str
    new_entities: list[NewEntityItem]
    is_stale: bool


class ProposalItem(TypedDict):
    id: int
    status: str
    tool: str
    arguments: dict[str, Any]
    proposed_by: str
    proposed_at: str
    decided_by: str | None
    result: dict[str, Any]
    evidence: EvidenceItem | None


class Decisions(Input):
    approve: list[Number] = Field(default=[], max_length=200)
    reject: list[Number] = Field(default=[], max_length=200)
    force: _Force = False


class Undecided(TypedDict):
    id: int
    error: str


class Decided(TypedDict):
    decided: list[ProposalItem]
    failed: list[Undecided]


def _item(proposal: ToolWrite) -> ProposalItem:
    return cast(ProposalItem, proposals.view_of(proposal))


@operation("GET", _LIST, gm_only=True)
def list_proposals(
    canon: Canon, pager: Pager, status: Literal["pending", "approved", "rejected", "all"] = "pending"
) -> Page[ProposalItem]:
    """List proposals, oldest first"""
    (after,) = pager.after(int) or (0,)
    found = proposals.proposals_of(canon.world).filter(pk__gt=after)
    found = found if status == "all" else found.filter(status=status)
    return pager.page(found[: pager.limit + 1], lambda one: (one.pk,), lambda taken: map(_item, taken))


@operation("POST", f"{_LIST}/decide")
def decide_proposals(caller: Caller, world: str, body: Decisions) -> Decided:
    """Approve and reject several proposals

    Each is decided by itself. Those that could not be are listed in `failed`.
    """
    found = world_for(caller, world)
    if both := set(body.approve) & set(body.reject):
        raise Invalid(f"reject: proposal {min(both)} is also in approve. Nothing was decided.")
    outcomes = [
        *proposals.decide_each(caller, found, body.approve, approve=True, force=body.force),
        *proposals.decide_each(caller, found, body.reject, approve=False),
    ]
    return {
        "decided": [_item(one.proposal) for one in outcomes if one.proposal],
        "failed": [{"id": one.id, "error": one.problem} for one in outcomes if not one.proposal],
    }


@operation("GET", f"{_LIST}/<id>", gm_only=True)
def read_proposal(canon: Canon, id: Number) -> ProposalItem:
    """Read a proposal"""
    if proposal := proposals.proposals_of(canon.world).filter(pk=id).first():
        return _item(proposal)
    raise NotFound(f"id: world {canon.world.id} has no proposal {id}.")


@operation("POST", f"{_LIST}/<id>/approve")
def approve_proposal(caller: Caller, world: str, id: Number, force: _Force = False) -> ProposalItem:
    """Make a proposed write now

    If canon has changed so that it fails, the proposal still waits.
    """
    return _item(proposals.decide(caller, world_for(caller, world), id, approve=True, force=force))


@operation("POST", f"{_LIST}/<id>/reject")
def reject_proposal(caller: Caller, world: str, id: Number) -> ProposalItem:
    """Turn a proposal down"""
    return _item(proposals.decide(caller, world_for(caller, world), id, approve=False))
