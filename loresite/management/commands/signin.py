from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from admin_ui.sign_in.links import sign_in_path
from loresite.management.base import LoreCommand


class Command(LoreCommand):
    help = "Print a link that signs in to the admin and sets a password. It works once, within an hour."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", help="the user; by default the administrator")
        url = settings.LORE_PUBLIC_URL or f"http://127.0.0.1:{settings.LORE_HTTP_PORT}"
        parser.add_argument("--url", default=url, help="the server's address")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(options["url"].rstrip("/") + sign_in_path(options["name"]))
