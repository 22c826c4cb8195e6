import threading
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from entities.management.base import OPERATOR, LoreCommand
from seed.report import full_report, progress_bar
from seed.sync import remove_root, sync
from seed.watching import Watcher


class Command(LoreCommand):
    help = "Sync a vault or a file into a world."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--world", help="the world's id; by default, the vault's name")
        parser.add_argument("--config", type=Path, metavar="FILE", help="a lore.yaml kept outside the vault")
        parser.add_argument("--dry-run", action="store_true", help="report, and save nothing")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")
        mode = parser.add_mutually_exclusive_group()
        mode.add_argument("--watch", action="store_true", help="go on syncing as files change")
        mode.add_argument("--remove", action="store_true", help="take all that PATH said out of the world")

    def handle(self, *args: Any, **options: Any) -> None:
        path, world, config, dry_run = (options[name] for name in ("path", "world", "config", "dry_run"))
        if options["watch"] and dry_run:
            raise CommandError("--watch saves each change, so it cannot go with --dry-run.")
        if options["remove"]:
            outcome = remove_root(path, caller=OPERATOR, world=world, dry_run=dry_run)
        else:
            with progress_bar() as progress:
                outcome = sync(
                    path, caller=OPERATOR, world=world, config_file=config, dry_run=dry_run, progress=progress
                )
        if options["json"]:
            self.print_json(outcome.as_json())
        else:
            self.stdout.write(full_report(outcome))
        if options["watch"]:
            self.stdout.flush()
            Watcher(path, outcome.world.id, config).follow(threading.Event())
