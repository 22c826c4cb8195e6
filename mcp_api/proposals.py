"""Writes that wait until a person approves them."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from entities.access import Caller
from entities.errors import Conflict, Forbidden, NotFound
from entities.models import Setting, ToolWrite
from entities.worlds import World
from mcp_api.calling import call_tool


def proposals_of(world: World) -> QuerySet[ToolWrite]:
    return ToolWrite.objects.filter(world=world.pk).exclude(status=ToolWrite.Status.DONE).order_by("pk")


def view_of(proposal: ToolWrite) -> dict[str, Any]:
    return {
        "id": proposal.pk,
        "status": proposal.status,
        "tool": proposal.tool,
        "arguments": {name: value for name, value in proposal.arguments.items() if value is not None},
        "proposed_by": proposal.actor,
        "proposed_at": proposal.at.isoformat(),
        "decided_by": proposal.decided_by or None,
        "result": proposal.result,
        # None, or for a fact found in prose: quotation, source, line, model, new_entities (each a name and
        # a type), and is_stale, which says that the quotation has left the note.
        "evidence": proposal.evidence,
    }


def decide(caller: Caller, world: World, proposal_id: int, *, approve: bool) -> ToolWrite:
    """Approving makes the write now, against canon as it stands. If that fails, the proposal still waits."""
    if not caller.may_write or caller.proposes:
        raise Forbidden("Only an owner or editor whose own writes are not proposals can decide on one.")
    with transaction.atomic():
        list(Setting.objects.select_for_update().filter(pk=world.pk).values_list("pk"))
        proposal = proposals_of(world).filter(pk=proposal_id).first() if 0 < proposal_id < 2**63 else None
        if proposal is None:
            raise NotFound(f"World {world.id} has no proposal {proposal_id}.")
        if proposal.status != ToolWrite.Status.PENDING:
            raise Conflict(f"Proposal {proposal_id} was already {proposal.status}, by {proposal.decided_by}.")
        if approve:
            author = Caller(f"{proposal.actor}, approved by {caller.name}", caller.via, caller.role, world.id)
            proposal.result = call_tool(author, proposal.tool, {**proposal.arguments, "world_id": world.id})
        proposal.status = ToolWrite.Status.APPROVED if approve else ToolWrite.Status.REJECTED
        proposal.result["proposal"] = {"id": proposal.pk, "status": proposal.status}
        proposal.decided_by = caller.name
        proposal.save()
    return proposal
