"""What every `lore` command shares."""

import json
import os
import sys
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import Error as DatabaseError

from entities.access.roles import Caller, Role
from lore_base.disk import explain_file_error
from lore_base.errors import LoreError
from lore_base.scratch import clear_abandoned_folders
from lore_base.store import explain_store_error
from lore_base.store_upgrade import prepare_store
from lore_search.upkeep import index_outdated_worlds

OPERATOR = Caller("operator", "cli")


def add_character_option(parser: CommandParser, purpose: str) -> None:
    parser.add_argument(
        "--character", action="append", dest="characters", metavar="NAME", help=f"{purpose}; may be repeated"
    )


def add_save_option(parser: CommandParser) -> None:
    parser.add_argument("--save", action="store_true", help="let save_to_vault write edits into your notes")


def follow_save_option(options: dict[str, Any]) -> None:
    if options["save"]:
        # In the environment too, from which each worker reads its settings.
        settings.LORE_SAVE, os.environ["LORE_SAVE"] = True, "on"


def role_given(options: dict[str, Any]) -> str:
    """Whoever has characters is a player."""
    if not (options["role"] or options["characters"]):
        raise CommandError(f"Give --role ({', '.join(Role)}), or --character for a player.")
    return str(options["role"] or Role.PLAYER)


class LoreCommand(BaseCommand):
    """Opens the store first, and reports expected errors with no traceback."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }
    uses_store = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.uses_store:
                clear_abandoned_folders()
                prepare_store()
                index_outdated_worlds()
            return super().execute(*args, **options)
        except LoreError as error:
            raise CommandError(str(error)) from error
        except DatabaseError as error:
            raise CommandError(explain_store_error(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandError(explain_file_error(error)) from error

    def run_from_argv(self, argv: list[str]) -> None:
        # Django would put "CommandError:" before a message that reads better alone.
        self.stderr._style_func = lambda message: message.removeprefix("CommandError: ")  # type: ignore[attr-defined]
        super().run_from_argv(argv)

    def print_json(self, value: Any) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False, indent=2))

    def print_rows(self, rows: list[dict[str, Any]], *, as_json: bool, if_none: str) -> None:
        if as_json:
            self.print_json(rows)
        elif not rows:
            self.stdout.write(if_none)
        else:
            values = [[_cell(value) for value in row.values()] for row in rows]
            lines = [[key.upper() for key in rows[0]], *values]
            widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
            for line in lines:
                self.stdout.write("  ".join(map(str.ljust, line, widths)).rstrip())

    def confirm(self, question: str, *, yes: bool) -> None:
        if yes:
            return
        if not sys.stdin.isatty():
            raise CommandError(f"{question} There is no terminal to ask on; add --yes to go ahead.")
        if input(f"{question} Type yes to go ahead: ").strip().lower() != "yes":
            raise CommandError("Nothing was changed.")


def _cell(value: Any) -> str:
    if isinstance(value, list):
        value = ", ".join(value)
    return "yes" if value is True else str(value or "-")
