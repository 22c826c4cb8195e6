"""The command line of `scripts/stack`."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence

from .errors import StackError
from .locking import locked
from .neo4j import Neo4j
from .postgres import Postgres
from .redis import Redis
from .service import Service
from .state import HOST, load_access, state_folder

SERVICES: dict[str, type[Service]] = {kind.name: kind for kind in (Postgres, Redis, Neo4j)}

EPILOG = f"""\
services: {", ".join(SERVICES)}

environment:
  LORE_STACK_DIR    ports, passwords, data and logs (default: .stack in the checkout)
  LORE_STACK_CACHE  downloaded programs, shared between stacks
                    (default: ~/.cache/lore-stack; for root, /var/cache/lore-stack)

example:
  scripts/stack up && export $(scripts/stack env)
"""


def up(services: Sequence[Service]) -> None:
    # All start before any is awaited, so that they boot side by side.
    for service in services:
        service.start()
    for service in services:
        service.wait_until_ready()
        _report(service, f"up on {HOST}:{service.port}")


def down(services: Sequence[Service]) -> None:
    for service in services:
        service.stop()
        _report(service, "down")


def env(services: Sequence[Service]) -> None:
    for service in services:
        for name, value in service.variables().items():
            print(f"{name}={value}")


def kill(services: Sequence[Service]) -> None:
    for service in services:
        # A fault test that kills nothing would pass for the wrong reason.
        if not service.process():
            raise StackError(f"{service.name} is not running, so there is nothing to kill.")
    for service in services:
        service.kill()
        _report(service, "killed")


def wipe(services: Sequence[Service]) -> None:
    for service in services:
        service.wipe()
        _report(service, "down, and its data deleted")


def main() -> int:
    arguments = _parser().parse_args()
    # Whatever the caller's mask, PostgreSQL's user must be able to read what root installs.
    os.umask(0o022)
    try:
        _run(arguments.action, arguments.services or list(SERVICES))
    except StackError as error:
        sys.exit(f"stack: {error}")
    except OSError as error:
        sys.exit(f"stack: {error}. Check the folders in LORE_STACK_DIR and LORE_STACK_CACHE (see --help).")
    except KeyboardInterrupt:
        return 130
    return 0


def _run(action: Callable[[Sequence[Service]], None], names: Sequence[str]) -> None:
    folder = state_folder()
    with locked(folder / "stack.lock"):
        access = load_access(folder, SERVICES)
        action([kind(folder, access[name]) for name, kind in SERVICES.items() if name in names])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/stack",
        description="Run PostgreSQL, Redis and Neo4j on loopback, without Docker.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for action, count, summary in [
        (up, "*", "install what is missing, start the services (default: all) and wait for them"),
        (down, "*", "stop the services (default: all), keeping their data"),
        (env, "*", "print the services' settings (default: all) as NAME=value lines"),
        (kill, "+", "end the named services with SIGKILL, as a crash would"),
        (wipe, "+", "stop the named services and delete their data, keeping ports and passwords"),
    ]:
        command = commands.add_parser(action.__name__, help=summary, description=summary)
        command.add_argument(
            "services", nargs=count, type=_service_name, metavar="SERVICE", help=", ".join(SERVICES)
        )
        command.set_defaults(action=action)
    return parser


def _service_name(name: str) -> str:
    if name not in SERVICES:
        raise argparse.ArgumentTypeError(f"unknown service {name!r}; choose from {', '.join(SERVICES)}")
    return name


def _report(service: Service, news: str) -> None:
    print(f"{service.name}: {news}", file=sys.stderr)
