from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from entities.access.characters import character_ids
from entities.access.loading import check_loaded
from entities.access.roles import STDIO_KEY, Caller, Role
from entities.jobs.local_schedule import keeping_schedule
from entities.worlds import all_worlds, find_world
from lore_base.errors import Ambiguous, Invalid, NotFound
from lore_base.store_upgrade import prepare_store
from lore_search.upkeep import index_outdated_worlds
from lore_tools.groups import NAMES, Groups
from loresite.management.base import LoreCommand, add_character_option, add_save_option, follow_save_option
from loresite.startup import check_services
from mcp_api.stdio import Admit, serve_stdio
from seed.sync.background import loading
from seed.sync.run import world_id_of
from templates_engine.watcher import watching_templates


class Command(LoreCommand):
    help = "Serve MCP over stdio."
    # Making or upgrading it takes seconds, for which the handshake does not wait.
    uses_store = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--watch", type=Path, metavar="PATH", help="load this vault, and follow its changes"
        )
        parser.add_argument("--world", help="the world that --watch loads into, or that of --character")
        parser.add_argument("--role", choices=[role.value for role in Role], help="owner, by default")
        add_character_option(parser, "serve a player who plays this character")
        add_save_option(parser)
        parser.add_argument("--groups", default="", help=f"list only these tools: {', '.join(NAMES)}")

    def handle(self, *args: Any, **options: Any) -> None:
        groups = Groups.named(options["groups"])
        names = options["characters"]
        role = Role(options["role"] or (Role.PLAYER if names else Role.OWNER))
        if names and role is not Role.PLAYER:
            raise Invalid(f"--character: the role {role} sees every secret. Only a player has characters.")
        follow_save_option(options)
        caller = Caller("local", "mcp", role, key=STDIO_KEY)
        with ExitStack() as running:
            serve_stdio(partial(_start, running, caller, options["watch"], options["world"], names), groups)


def _start(
    running: ExitStack, caller: Caller, vault: Path | None, world: str | None, names: list[str] | None
) -> tuple[Caller, Admit | None]:
    prepare_store()
    index_outdated_worlds()
    check_services()
    running.enter_context(watching_templates())
    running.enter_context(keeping_schedule())
    if vault is None:
        return _admitted(caller, world, names), None
    world_id = world_id_of(vault, world)
    running.enter_context(loading(vault, world_id))
    if names:
        caller = replace(caller, world_id=world_id)
    return caller, partial(_admitted_once_loaded, caller, world_id, names)


def _admitted_once_loaded(caller: Caller, world_id: str, names: list[str] | None) -> Caller:
    check_loaded(caller)
    try:
        return _admitted(caller, world_id, names)
    except (NotFound, Ambiguous):
        # Its own words offer near names, which may be secret, and this goes to the player.
        raise NotFound(
            "--character must name one entity of this world. If its note is new, ask again shortly."
        ) from None


def _admitted(caller: Caller, world_id: str | None, names: list[str] | None) -> Caller:
    if names:
        world = find_world(world_id)
        caller = replace(caller, world_id=world.id, characters=tuple(character_ids(world, names)))
    if caller.role is Role.PLAYER:
        _check_shared(caller.world_id or world_id)
    return caller


def _check_shared(world_id: str | None) -> None:
    """Each call is checked too. This tells the owner at once, where a client might show them nothing."""
    own = [find_world(world_id)] if world_id else [world for world in all_worlds() if not world.is_demo]
    if own and not any(world.sharing.is_shared for world in own):
        own[0].must_be_shared()
