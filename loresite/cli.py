"""The `lore` command: Django's `manage.py`, with help that shows Lore Engine's own commands."""

import atexit
import gc
import io
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, ManagementUtility, get_commands, load_command_class


class LoreUtility(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        command = super().fetch_command(subcommand)
        # What is loaded by now stays to the end, so no search for cycles need look at it.
        gc.freeze()
        gc.enable()
        return command

    def main_help_text(self, commands_only: bool = False) -> str:
        own = {name: app for name, app in sorted(get_commands().items()) if not app.startswith("django")}
        if commands_only:
            return "\n".join(own)
        lines = [f"  {name:<17}{load_command_class(app, name).help}" for name, app in own.items()]
        return "\n".join(
            ["usage: lore COMMAND ...", "", *lines, "", "`lore COMMAND --help` shows its options."]
        )


def main() -> None:
    # Searching for cycles, while modules load and again at the exit, would be a third of a short command.
    gc.disable()
    atexit.register(gc.freeze)
    # Not a default: a variable left over from another Django project must not redirect us.
    os.environ["DJANGO_SETTINGS_MODULE"] = "loresite.settings"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.argv[1:] in (["--version"], ["version"]):
        from importlib.metadata import version

        print(version("lore-engine"))
        return
    try:
        django.setup()
        from entities.jobs.wakeups import finish_handing_over

        LoreUtility(["lore", *sys.argv[1:]]).execute()
        sys.stdout.flush()
        finish_handing_over()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
