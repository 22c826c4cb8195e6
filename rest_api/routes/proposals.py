"""Writes that wait until a person approves them."""

from typing import Any, Literal, cast

from typing_extensions import TypedDict

from entities.access import Caller
from entities.canon import Canon
from entities.errors import NotFound
from entities.models import ToolWrite
from entities.worlds import world_for
from mcp_api import proposals
from rest_api.operations import Number, operation
from rest_api.paging import Page, Pager

_LIST = "worlds/<world>/proposals"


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


@operation("GET", f"{_LIST}/<id>", gm_only=True)
def read_proposal(canon: Canon, id: Number) -> ProposalItem:
    """Read a proposal"""
    if proposal := proposals.proposals_of(canon.world).filter(pk=id).first():
        return _item(proposal)
    raise NotFound(f"id: world {canon.world.id} has no proposal {id}.")


@operation("POST", f"{_LIST}/<id>/approve")
def approve_proposal(caller: Caller, world: str, id: Number) -> ProposalItem:
    """Make a proposed write now

    If canon has changed so that it fails, the proposal still waits.
    """
    return _item(proposals.decide(caller, world_for(caller, world), id, approve=True))


@operation("POST", f"{_LIST}/<id>/reject")
def reject_proposal(caller: Caller, world: str, id: Number) -> ProposalItem:
    """Turn a proposal down"""
    return _item(proposals.decide(caller, world_for(caller, world), id, approve=False))
