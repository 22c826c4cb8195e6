import os
import socket
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser
from django.db import close_old_connections

from entities.jobs.local_schedule import keeping_schedule
from loresite.greeting import greeting, host_in_url
from loresite.management.base import LoreCommand, add_save_option, follow_save_option
from loresite.startup import check_services
from seed.sync.background import loading
from seed.sync.run import world_id_of
from templates_engine.watcher import watching_templates


class Command(LoreCommand):
    help = "Serve the admin, /mcp and the REST API over HTTP."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load the demo worlds first")
        parser.add_argument(
            "--watch", type=Path, metavar="PATH", help="load this vault, and follow its changes"
        )
        parser.add_argument("--world", help="the world that --watch loads into")
        add_save_option(parser)
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=settings.LORE_HTTP_PORT)
        parser.add_argument(
            "--workers",
            type=int,
            default=settings.LORE_WEB_WORKERS,
            metavar="N",
            help="processes that answer",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        import uvicorn
        from uvicorn.supervisors import Multiprocess

        if options["workers"] < 1:
            raise CommandError("--workers must be 1 or more.")
        check_services()
        follow_save_option(options)
        # In the environment too, from which each worker reads its settings.
        host = settings.LORE_BOUND_HOST = os.environ["LORE_BOUND_HOST"] = options["host"]
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host_in_url(host)]
        os.environ["LORE_ALLOWED_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)
        with _listen(host, options["port"]) as listener:
            if options["demo"]:
                call_command("demo")
            vault = options["watch"]
            world_id = world_id_of(vault, options["world"]) if vault else None
            with watching_templates(), keeping_schedule(), ExitStack() as watching:
                config = uvicorn.Config(
                    "loresite.asgi:application",
                    workers=options["workers"],
                    lifespan="off",
                    log_config=None,
                    access_log=False,
                    proxy_headers=False,
                    # Long enough for a busy worker; one that dies mid-check is replaced no sooner.
                    timeout_worker_healthcheck=20,
                )
                if config.workers == 1:
                    config.load()
                port = listener.getsockname()[1]
                settings.LORE_BOUND_URL = os.environ["LORE_BOUND_URL"] = f"http://{host_in_url(host)}:{port}"
                self.stdout.write("\n".join(greeting(host, port, vault, world_id)))
                self.stdout.flush()
                # After the greeting, which writes a sign-in link and would wait for the sync.
                if world_id:
                    watching.enter_context(loading(vault, world_id))
                close_old_connections()
                if config.workers == 1:
                    uvicorn.Server(config).run([listener])
                else:
                    Multiprocess(config, [listener]).run()


def _listen(host: str, port: int) -> socket.socket:
    """Take the port before any long work, so that a clash is reported at once."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        way_out = "If Lore Engine is already running, stop it first. Or choose another --port or --host."
        raise CommandError(f"Cannot listen on {host} port {port}: {error}.\n{way_out}") from error
    # asyncio skips this for a socket made in this way, and replies would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
