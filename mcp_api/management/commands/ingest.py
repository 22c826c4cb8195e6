"""`seed`'s command with `--cognee` added, since handlers lie above that app. Django prefers this one."""

from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from mcp_api.handlers.cognee import Handover, hand_to_cognee
from seed.management.commands import ingest
from seed.report import inert, progress_bar


class Command(ingest.Command):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--cognee",
            action="store_true",
            help="send changed notes, without secrets, to the handler named cognee",
        )
        parser.add_argument(
            "--cognee-reset", action="store_true", help="have Cognee forget the world, and send every note"
        )

    def follow_up(self, world_id: str | None, options: dict[str, Any]) -> dict[str, Any]:
        reset = options["cognee_reset"]
        if not (options["cognee"] or reset):
            return {}
        # A watcher comes here at each change, and must not reset again.
        options.update(cognee=True, cognee_reset=False)
        if options["dry_run"]:
            report = Handover("This is a dry run.")
        elif world_id is None:
            report = Handover("With --no-wait, the ingest has not been done yet.")
        else:
            with progress_bar() as progress:
                report = hand_to_cognee(world_id, reset=reset, progress=progress)
        (self.stderr if options["json"] or options["no_wait"] else self.stdout).write(inert(str(report)))
        self.stdout.flush()
        return {"cognee": asdict(report)}
