"""The active context: the world, date, audience and character that a caller's reads take by default."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from entities.access.audience import PLAYER, Audience
from entities.access.characters import canon_for, playing, viewing_as
from entities.access.roles import OPERATOR_KEY, STDIO_KEY, Caller
from entities.canon import Canon
from entities.worlds import WorldState, world_for, worlds_of
from lore_base import sql
from lore_base.errors import Invalid, LoreError, NotFound
from timeline import DateError


class Context(NamedTuple):
    """A date is kept as it was given, so that `current` moves on with the world."""

    world_id: str | None = None
    at_time: str | None = None
    audience: Audience | None = None
    # An entity's id in that world.
    character: str | None = None

    def applied_to(self, caller: Caller, world_id: str | None = None) -> Caller:
        """Outside its character's world, they see what every player does."""
        if not self.character:
            return caller.seeing(caller.audience(self.audience))
        with suppress(LoreError):
            if (world := self.world(caller, world_id)).id == self.world_id:
                return playing(caller, world, [self.character])
        return caller.seeing(PLAYER)

    def world(self, caller: Caller, named: str | None) -> WorldState:
        """The world named, else this context's while it lasts, else the caller's default."""
        if self.world_id and not named:
            try:
                return world_for(caller, self.world_id)
            except NotFound:
                pass
        return world_for(caller, named)

    def date_in(self, canon: Canon) -> str | None:
        """This context's date, if it is of that world and its calendar still reads it."""
        if not self.at_time or canon.world.id != self.world_id:
            return None
        try:
            canon.calendar.parse(self.at_time)
        except DateError:
            return None
        return self.at_time


NO_CONTEXT = Context()
_of_this_process: dict[str, Context] = {}


def context_of(caller: Caller) -> Context:
    if not _is_stored(caller):
        return _of_this_process.get(caller.key, NO_CONTEXT)
    query = "SELECT world_id, at_time, audience, character_id FROM active_context WHERE caller_key = %s"
    found = sql.rows(query, [caller.key], keyed=True)
    return Context(*(part or None for part in found[0])) if found else NO_CONTEXT


def change_context(caller: Caller, given: Context, clear: Collection[str]) -> Context:
    """Set the parts given, clear those named, and keep the rest unless it has gone stale."""
    before = context_of(caller)
    kept = before._replace(**dict.fromkeys(clear))
    if given.audience or "audience" in clear:
        kept = kept._replace(character=None)
    # A date or a character means nothing without its world, so giving one fixes the world too.
    if given.world_id or given.at_time or given.character:
        world: WorldState | None = kept.world(caller, given.world_id)
    else:
        world = next((found for found in worlds_of(caller) if found.id == kept.world_id), None)
    after = Context(audience=given.audience or kept.audience)
    if world:
        canon = canon_for(caller, world)
        if given.at_time:
            canon.date(given.at_time)
        after = Context(world.id, given.at_time or kept.date_in(canon), after.audience)
        if given.character:
            after = after._replace(character=viewing_as(caller, world, [given.character]).characters[0])
    if kept.character and not given.character:
        # Leaving the character's world must not bring the GM's secrets back unasked.
        stays = after.world_id == before.world_id
        after = after._replace(character=kept.character) if stays else after._replace(audience=PLAYER)
    if after != before:
        _keep(caller, after)
    return after


def _keep(caller: Caller, context: Context) -> None:
    if _is_stored(caller):
        sql.execute(
            """INSERT INTO active_context (caller_key, world_id, at_time, audience, character_id)
            VALUES (%s, %s, %s, %s, %s) ON CONFLICT (caller_key) DO UPDATE
            SET world_id = excluded.world_id, at_time = excluded.at_time, audience = excluded.audience,
            character_id = excluded.character_id""",
            [caller.key, *(part or "" for part in context)],
        )
    elif caller.key == STDIO_KEY:
        _of_this_process[caller.key] = context
    else:
        raise Invalid("`lore call` keeps no context. Pass world_id, at_time and audience with each call.")


def _is_stored(caller: Caller) -> bool:
    """Over HTTP, any worker may get the next request."""
    return caller.key not in (STDIO_KEY, OPERATOR_KEY)
