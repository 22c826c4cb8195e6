from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from entities.access import STDIO_KEY, Caller, Role
from entities.jobs.local_schedule import keeping_schedule
from entities.management.base import LoreCommand
from entities.startup import check_services
from mcp_api.groups import NAMES, Groups
from mcp_api.stdio import serve_stdio
from seed.watching import watching
from templates_engine.watching import watching_templates


class Command(LoreCommand):
    help = "Serve MCP over stdio."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--watch", type=Path, metavar="PATH", help="load this vault, and follow its changes"
        )
        parser.add_argument("--world", help="the world that --watch loads into")
        parser.add_argument("--role", choices=[role.value for role in Role], default=Role.OWNER.value)
        parser.add_argument("--groups", default="", help=f"list only these tools: {', '.join(NAMES)}")

    def handle(self, *args: Any, **options: Any) -> None:
        groups = Groups.named(options["groups"])
        check_services()
        with watching_templates(), watching(options["watch"], options["world"]), keeping_schedule():
            serve_stdio(Caller("local", "mcp", Role(options["role"]), key=STDIO_KEY), groups)
