import json
from typing import Any

from django.core.management.base import CommandError, CommandParser

from entities.management.base import OPERATOR, LoreCommand
from entities.models import ToolWrite
from entities.worlds import find_world
from mcp_api.proposals import decide, proposals_of, view_of


class Command(LoreCommand):
    help = "List the writes that wait for approval, or approve or reject them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", nargs="?", choices=["list", "approve", "reject"], default="list")
        parser.add_argument("ids", nargs="*", type=int, metavar="ID")
        parser.add_argument("--world")

    def handle(self, *args: Any, **options: Any) -> None:
        world, action = find_world(options["world"]), options["action"]
        if action == "list":
            waiting = [
                view_of(proposal) for proposal in proposals_of(world).filter(status=ToolWrite.Status.PENDING)
            ]
            lines = [
                f"{one['id']}  {one['proposed_by']}: {one['tool']} "
                f"{json.dumps(one['arguments'], ensure_ascii=False)}"
                for one in waiting
            ]
            self.stdout.write("\n".join(lines) or "No proposal is waiting.")
        elif not options["ids"]:
            raise CommandError(f"Give the ids to {action}. `lore proposals` lists them.")
        for proposal_id in options["ids"] if action != "list" else ():
            proposal = decide(OPERATOR, world, proposal_id, approve=action == "approve")
            self.stdout.write(f"Proposal {proposal.pk} is {proposal.status}.")
