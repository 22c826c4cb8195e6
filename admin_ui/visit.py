"""One request's view of things: who is signed in, in which world, with which role."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from entities.access.characters import canon_for, characters_in, played_ids, playing
from entities.access.loading import check_loaded, current_load
from entities.access.roles import Caller, Role, user_key
from entities.canon import Canon, open_canon
from entities.graph.protocol import EntityRecord
from entities.models import Member
from entities.queries.campaign.party import party_of
from entities.worlds import DEFAULT_WORLD, WorldState, all_worlds, worlds_among
from lore_base.errors import Forbidden, NotFound, quoted
from lore_tools.calls import call_tool

VIA = "admin"
WORLD_PARAMETER = "world"
WORLD_FIELD = "_world"
AS_PLAYER_KEY = "as_player"
# By world: the id of the character as whom "View as player" looks.
AS_CHARACTER_KEY = "as_character"
_WORLD_KEY = "world"


@dataclass(frozen=True)
class Visit:
    user: User
    # Every world that the user may open.
    roles: dict[WorldState, Role]
    current: WorldState | None
    wants_players_view: bool = False
    # In the current world, the ids of a player's own characters, or of the one as whom a GM would look.
    character_ids: tuple[str, ...] = ()

    @property
    def worlds(self) -> list[WorldState]:
        return list(self.roles)

    @property
    def world(self) -> WorldState:
        if self.current is None:
            raise NotFound("There is no world here yet.")
        return self.current

    @property
    def own_role(self) -> Role:
        """The role that "View as player" sets aside."""
        if self.current is None:
            return Role.OWNER if self.user.is_superuser else Role.PLAYER
        return self.roles[self.current]

    @property
    def may_view_as_player(self) -> bool:
        return self.current is not None and self.own_role is not Role.PLAYER

    @property
    def as_player(self) -> bool:
        return self.wants_players_view and self.may_view_as_player

    @property
    def as_character(self) -> EntityRecord | None:
        return next(iter(characters_in(self.world, self.character_ids)), None) if self.as_player else None

    @cached_property
    def cast(self) -> tuple[EntityRecord, ...]:
        """The characters that a GM is offered to look as. Not for players."""
        party = [one.id for one in party_of(open_canon(self.world)).members]
        return characters_in(self.world, {*party, *played_ids(self.world.pk), *self.character_ids})

    @property
    def role(self) -> Role:
        return Role.PLAYER if self.as_player else self.own_role

    def may(self, role: Role) -> bool:
        return role.at_most(self.role) is role

    @property
    def may_edit(self) -> bool:
        return self.may(Role.EDITOR)

    @property
    def sees_secrets(self) -> bool:
        return self.may(Role.READER)

    @property
    def caller(self) -> Caller:
        """The user in the current world, and in no other."""
        caller = self._caller(self.own_role, self.world.id)
        if caller.is_player:
            return replace(caller, characters=self.character_ids)
        return playing(caller, self.world, self.character_ids) if self.as_player else caller

    @property
    def operator(self) -> Caller:
        """A superuser in every world, as is needed to make a new one."""
        if not self.user.is_superuser:
            raise Forbidden("Only an administrator of this server can do that.")
        return self._caller(Role.OWNER, None)

    def _caller(self, role: Role, world_id: str | None) -> Caller:
        return Caller(self.user.get_username(), VIA, role, world_id, key=user_key(self.user.pk))

    @cached_property
    def canon(self) -> Canon:
        """As it stood when the request began: after an edit, redirect."""
        return canon_for(self.caller, self.world)

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        """Run a tool in the current world."""
        return call_tool(self.caller, tool, {**arguments, "world_id": self.world.id})

    def url(self, name: str, /, *args: object, **query: object) -> str:
        """The address of the page `admin:NAME` in the current world. Empty values are left out."""
        given = {WORLD_PARAMETER: self.current and self.current.id, **query}
        kept = {key: str(value) for key, value in given.items() if value not in (None, "")}
        return reverse(f"admin:{name}", args=args, query=kept)


class AdminRequest(HttpRequest):
    user: User
    visit: Visit


def begin_visit(request: AdminRequest) -> None:
    """Set `request.visit`. The world is the form's, else the link's, else the one opened last."""
    memberships = _memberships_of(request.user)
    if current_load():
        for member in memberships.values():
            check_loaded(Caller("", VIA, Role(member.role), member.world.slug))
    roles = _roles_of(request.user, memberships)
    by_id = {world.id: world for world in roles}
    named = request.POST.get(WORLD_FIELD) or request.GET.get(WORLD_PARAMETER) or ""
    current = (
        by_id.get(named)
        or by_id.get(request.session.get(_WORLD_KEY, ""))
        or min(roles, key=lambda world: (world.is_demo, world.id != DEFAULT_WORLD), default=None)
    )
    if current and roles[current] is Role.PLAYER:
        ids = memberships[current.pk].characters
    else:
        ids = request.session.get(AS_CHARACTER_KEY, {}).get(current and current.id, ())
    request.visit = Visit(request.user, roles, current, request.session.get(AS_PLAYER_KEY, False), tuple(ids))
    if named and named not in by_id:
        raise NotFound(f"You have no world called {quoted(named)}. Choose one of yours from the menu.")
    if named and is_navigation(request) and request.session.get(_WORLD_KEY) != named:
        request.session[_WORLD_KEY] = named


def is_navigation(request: HttpRequest) -> bool:
    """Whether a person asked for the page, and not a script on it."""
    if "x-requested-with" in request.headers or request.headers.get("accept", "").startswith(
        "application/json"
    ):
        return False
    return request.headers.get("sec-fetch-mode", "navigate") == "navigate"


def next_address(request: AdminRequest, otherwise: str) -> str:
    """The form's `next`, if it leads to this server, or else the address of the page `otherwise`."""
    asked = request.POST.get("next", "")
    is_ours = asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None)
    return asked if is_ours else request.visit.url(otherwise)


def _memberships_of(user: User) -> dict[int, Member]:
    """By the pk of the world."""
    return {} if user.is_superuser else {one.world_id: one for one in Member.objects.filter(user=user)}


def _roles_of(user: User, held: dict[int, Member]) -> dict[WorldState, Role]:
    if user.is_superuser:
        return dict.fromkeys(all_worlds(), Role.OWNER)
    roles = {world: Role(held[world.pk].role) for world in worlds_among(held)}
    return {
        world: role for world, role in roles.items() if role is not Role.PLAYER or world.sharing.is_shared
    }
