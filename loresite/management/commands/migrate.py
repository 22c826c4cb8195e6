from typing import Any

from django.core.management.base import CommandError
from django.core.management.commands import migrate
from django.db import Error as DatabaseError

from entities.errors import LoreError
from entities.store import explain_store_error
from entities.upgrading import upgrade_in_turn


class Command(migrate.Command):
    help = "Bring a shared database's tables up to this version."

    def run_from_argv(self, argv: list[str]) -> None:
        self.stderr.style_func = lambda message: message.removeprefix("CommandError: ")
        self._typed = True
        super().run_from_argv(argv)

    def execute(self, *args: Any, **options: Any) -> Any:
        if not hasattr(self, "_typed"):
            return super().execute(*args, **options)
        try:
            with upgrade_in_turn():
                return super().execute(*args, **options)
        except LoreError as error:
            raise CommandError(str(error)) from error
        except DatabaseError as error:
            raise CommandError(explain_store_error(error)) from error
