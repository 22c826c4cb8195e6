"""What `lore doctor` looks at. Nothing here changes the store."""

import os
import platform
import shutil
from collections.abc import Callable, Iterator
from datetime import timedelta
from importlib.metadata import version
from typing import Literal, NamedTuple

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from entities.graph.backends import uses_neo4j
from entities.jobs.broker import has_pulse
from entities.models import Job
from entities.worlds import all_worlds
from lore_base import sql
from lore_base.errors import LoreError
from lore_base.store import explain_store_error
from lore_base.store_upgrade import has_pending_migrations
from lore_tools.handlers.config_file import read_config
from lore_tools.handlers.refresh import probe
from lore_tools.handlers.registration import all_handlers
from seed.models import Root
from seed.sources.locations import path_at

_LOW_DISK_MB = 500

Level = Literal["ok", "warning", "error"]
Verdict = tuple[Level, str]


class Finding(NamedTuple):
    part: str
    level: Level
    message: str


def diagnose() -> Iterator[Finding]:
    versions = (
        f"Lore Engine {version('lore-engine')} on Python {platform.python_version()}, {platform.system()}."
    )
    yield Finding("version", "ok", versions)
    yield _look("home", _home)
    yield (store := _look("store", _store))
    yield _look("queue", _queue)
    if store.level == "ok":
        yield from (_look("graph", _graph), _look("jobs", _jobs), _look("worlds", _worlds))
        yield from _handlers()


def _look(part: str, check: Callable[[], Verdict]) -> Finding:
    try:
        return Finding(part, *check())
    except DatabaseError as error:
        return Finding(part, "error", explain_store_error(error))
    except (LoreError, ImproperlyConfigured, OSError) as error:
        return Finding(part, "error", str(error))


def _home() -> Verdict:
    home = settings.LORE_HOME
    if not os.access(home, os.W_OK):
        return "error", f"{home} cannot be written to. Mend its permissions, or set LORE_HOME."
    free_mb = shutil.disk_usage(home).free // settings.MEGABYTE
    if free_mb < _LOW_DISK_MB:
        return "warning", f"{home} has only {free_mb} MB free. Free some space."
    return "ok", f"{home}, with {free_mb:,} MB free."


def _store() -> Verdict:
    pending = has_pending_migrations()
    release = ".".join(map(str, connection.get_database_version()))
    name = f"{connection.display_name} {release}"
    if connection.vendor == "postgresql":
        if pending:
            return "error", f"{name}: the tables are not up to date. Run `lore migrate`."
        return "ok", f"{name}, database {connection.settings_dict['NAME']}."
    if sql.rows("PRAGMA quick_check(1)") != [("ok",)]:
        return "error", f"{connection.settings_dict['NAME']} is damaged. Restore a backup, or ingest anew."
    if pending:
        return "warning", f"{name}: the tables are not up to date. The next command will see to that."
    return "ok", f"{name}, intact."


def _queue() -> Verdict:
    if not settings.REDIS_URL:
        return "ok", "No Redis: `lore serve` and `lore mcp` run jobs and keep the schedule."
    if not has_pulse():
        return (
            "error",
            "Redis answers, but no scheduled work is being done. Run `lore worker` and `lore beat`.",
        )
    return "ok", "Redis answers, and beat and a worker are running."


def _graph() -> Verdict:
    if not uses_neo4j():
        return "ok", "Read straight from the store."
    from entities.graph.neo4j import graph_status

    status = graph_status()
    if "error" in status:
        return "error", f"{status['error']} Meanwhile the store answers."
    if behind := [f"{world} by {lag}" for world, lag in status["lag"].items() if lag]:
        return "warning", f"Neo4j is behind, in revisions: {', '.join(behind)}. Meanwhile the store answers."
    return "ok", "Neo4j is up to date."


def _jobs() -> Verdict:
    unfinished = Job.objects.filter(finished_at=None).count()
    day_ago = timezone.now() - timedelta(days=1)
    if failed := Job.objects.filter(state=Job.State.FAILED, finished_at__gt=day_ago).count():
        return "warning", f"{unfinished} unfinished, and {failed} failed in the last day. See `lore jobs`."
    return "ok", f"{unfinished} unfinished."


def _handlers() -> Iterator[Finding]:
    """Warnings at worst, since all else works without them."""
    for problem in read_config().problems:
        yield Finding("handler", "warning", problem)
    for status in probe(all_handlers()):
        name = status.handler.name
        if status.error:
            yield Finding("handler", "warning", f"{status.error} `lore handler list` has its address.")
        elif status.left_out:
            yield Finding("handler", "warning", f"{name} answers. Left out {'; '.join(status.left_out)}.")
        else:
            yield Finding("handler", "ok", f"{name} answers.")


def _worlds() -> Verdict:
    locations = (path_at(root.location) for root in Root.of_every_world().filter(world__is_demo=False))
    # A shared store's vaults may well be on other machines.
    missing = [str(path) for path in locations if path.is_absolute() and not path.exists()]
    if missing and connection.vendor == "sqlite":
        return "warning", f"Not found any more: {', '.join(missing)}. Ingest each from its new place."
    listed = ", ".join(f"{world.id} (revision {world.revision})" for world in all_worlds())
    return "ok", f"{listed}." if listed else "None yet. Run `lore ingest PATH` or `lore demo`."
