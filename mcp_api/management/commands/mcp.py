from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from entities.access import Caller, Role
from entities.management.base import LoreCommand
from mcp_api.stdio import serve_stdio
from seed.watching import watching


class Command(LoreCommand):
    help = "Serve MCP over stdio."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--watch", type=Path, metavar="PATH", help="load this vault, and follow its changes"
        )
        parser.add_argument("--world", help="the world that --watch loads into")
        parser.add_argument("--role", choices=[role.value for role in Role], default=Role.OWNER.value)

    def handle(self, *args: Any, **options: Any) -> None:
        with watching(options["watch"], options["world"]):
            serve_stdio(Caller("local", "mcp", Role(options["role"])))
