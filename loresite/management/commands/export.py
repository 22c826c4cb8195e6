from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from entities.access.audience import GM, PLAYER
from lore_base.disk import writing_in
from loresite.management.base import LoreCommand, add_character_option
from seed.export import export_world
from seed.export.lorebook import make_lorebook
from seed.sync.report import progress_bar


class Command(LoreCommand):
    help = "Write a world as an Obsidian vault or a SillyTavern lorebook."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path",
            type=Path,
            nargs="?",
            metavar="PATH",
            help="a new or empty folder; for a lorebook a new file, or nothing to print it",
        )
        parser.add_argument("--format", choices=("vault", "lorebook"), default="vault", help="what to write")
        parser.add_argument("--at", metavar="DATE", help="a lorebook's date; by default, the present")
        parser.add_argument("--world", help="the world's id; by default, your only one")
        parser.add_argument(
            "--audience", choices=(GM, PLAYER), default=GM, help="player leaves out all secrets"
        )
        add_character_option(parser, "write what the player of this character may know")

    def handle(self, *args: Any, **options: Any) -> None:
        path, audience, characters = options["path"], options["audience"], options["characters"] or ()
        scope = {"audience": audience, "characters": characters, "world": options["world"]}
        edition = "with no secrets" if audience == PLAYER else "secrets included"
        if characters:
            edition = f"with only the secrets known to {', '.join(characters)}"
        if options["format"] == "lorebook":
            book = make_lorebook(at=options["at"], **scope)
            if path is None:
                self.stdout.write(book.text)
            else:
                file = book.save(path)
                self.stdout.write(f"Wrote {book.world.id} to {file}, {edition}. Entries: {book.entries:,}.")
            return
        if options["at"]:
            raise CommandError("A vault holds every date. Leave out --at, or add --format lorebook.")
        if path is None:
            raise CommandError("Name a new or empty folder for the vault.")
        with writing_in(path), progress_bar() as progress:
            world, notes, inexact = export_world(path, progress=progress, **scope)
        self.stdout.write(f"Wrote {world.id} to {path}, {edition}. Notes: {notes:,}.")
        for note in inexact:
            self.stderr.write(f"{note}: some of this note will not ingest back to the letter.")
