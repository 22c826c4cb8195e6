"""Bearer tokens, each for one world and role. Only a hash of each is kept."""

import json
import secrets
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from entities.access.characters import character_ids, characters_in, shared_by
from entities.access.members import find_member
from entities.access.public_address import mcp_url
from entities.access.revocations import end_tokens, set_characters
from entities.access.roles import Caller, Role, token_key
from entities.graph.protocol import EntityRecord
from entities.models import Member, Token
from entities.worlds import WorldState, find_world, world_for, worlds_of
from lore_base import sql
from lore_base.errors import Ambiguous, Invalid, NotFound, quoted

_PREFIX = "lore_"
_LONGEST_NAME = 150
_BY_DIGEST = """
    SELECT token.id, token.name, token.role, token.proposes, setting.slug, member.role,
        CAST(token.characters AS TEXT), CAST(member.characters AS TEXT)
    FROM token
    JOIN setting ON setting.id = token.world_id
    LEFT JOIN member ON member.id = token.member_id
    LEFT JOIN auth_user ON auth_user.id = member.user_id
    WHERE token.digest = %s AND token.revoked_at IS NULL AND (token.member_id IS NULL OR auth_user.is_active)
        AND (token.resource = '' OR (token.resource = %s AND token.expires_at > %s))
"""


class NewToken(NamedTuple):
    token: Token
    # What its holder sends. It cannot be had again.
    secret: str


def create_token(
    caller: Caller,
    world_id: str | None,
    role: str,
    *,
    name: str | None = None,
    member: str | None = None,
    proposes: bool = False,
    characters: Sequence[str] = (),
) -> NewToken:
    world = world_for(caller, world_id)
    caller.must_manage()
    given = Role.named(role)
    if given is Role.PLAYER:
        world.must_be_shared()
    if proposes and not given.writes:
        raise Invalid(f"role: a {given} cannot write, and so has nothing to propose. Use the role editor.")
    name = (name or "").strip()
    if len(name) > _LONGEST_NAME or not name.isprintable():
        raise Invalid(f"name: give one line of up to {_LONGEST_NAME} printable characters.")
    token_id = secrets.token_hex(6)
    secret = f"{_PREFIX}{token_id}_{secrets.token_hex(24)}"
    with transaction.atomic():
        holder = find_member(world, member) if member else None
        if holder and given.outranks(Role(holder.role)):
            raise Invalid(
                f"role: {holder.name} has the role {holder.role}, and their token can have no more."
            )
        token = Token.objects.create(
            id=token_id,
            digest=secret_digest(secret),
            name=name or (holder.name if holder else f"{given}-{token_id}"),
            world_id=world.pk,
            role=given,
            member=holder,
            maker=caller.key,
            proposes=proposes,
            characters=_allowed_characters(world, characters, given, holder),
        )
    return NewToken(token, secret)


def _allowed_characters(
    world: WorldState, names: Sequence[str], role: Role, holder: Member | None
) -> list[str]:
    ids = character_ids(world, names, role)
    if holder and holder.role == Role.PLAYER:
        played = characters_in(world, holder.characters)
        if others := [one.name for one in characters_in(world, ids) if one not in played]:
            raise Invalid(
                f"character: {holder.name} does not play {', '.join(others)}, and their token can know no "
                "more than they do. Give the character to the member."
            )
    return ids


def change_characters(caller: Caller, world_id: str | None, token_id: str, names: Sequence[str]) -> Token:
    """Give a player's token these characters, in place of those that it had."""
    world, token = world_for(caller, world_id), find_token(caller, world_id, token_id)
    set_characters(token, _allowed_characters(world, names, token.role_in_effect, token.member))
    return token


def find_token(caller: Caller, world_id: str | None, token_id: str) -> Token:
    world = world_for(caller, world_id)
    for token in list_tokens(caller, world.id):
        if token.id == token_id:
            return token
    raise NotFound(f"id: world {world.id} has no token with the id {quoted(token_id)}.")


def characters_of(token: Token, world: WorldState) -> tuple[EntityRecord, ...]:
    """Those whose knowledge it gives."""
    members = token.member.characters if token.member and token.member.role == Role.PLAYER else None
    return characters_in(world, _in_effect(world.id, token.characters, members))


def _in_effect(world_id: str, own: list[str], members: list[str] | None) -> tuple[str, ...]:
    """A token has no character that its member, if a player, does not have."""
    if members is None:
        return tuple(own)
    return shared_by(find_world(world_id), own, members) if own else tuple(members)


def list_tokens(caller: Caller, world_id: str | None = None) -> list[Token]:
    """Oldest first, the revoked too. With no world named, those of every world that the caller reaches."""
    worlds = [world_for(caller, world_id)] if world_id else worlds_of(caller)
    caller.must_manage()
    tokens = Token.objects.filter(world_id__in=[world.pk for world in worlds])
    return list(tokens.select_related("world", "member__user").order_by("created_at", "id"))


def revoke_token(caller: Caller, which: str, world_id: str | None = None) -> Token:
    """End a token, given its id, its name or its text. Revoking it again changes nothing."""
    tokens, which = list_tokens(caller, world_id), which.strip()
    digest = secret_digest(which)
    named = [token for token in tokens if token.name == which]
    fitting = (
        [token for token in tokens if which == token.id or digest == token.digest]
        or [token for token in named if token.revoked_at is None]
        or named[-1:]
    )
    if not fitting:
        # What looks like a token may be another server's, and does not belong in a log.
        shown = "that text" if which.startswith(_PREFIX) else f"the id or name {quoted(which)}"
        raise NotFound(f"No token has {shown}. List the tokens to see their ids.")
    if len(fitting) > 1:
        ids = ", ".join(f"{token.id} ({token.role} of {token.world.slug})" for token in fitting)
        raise Ambiguous(f"Several tokens are called {quoted(which)}. Give an id: {ids}.")
    end_tokens(fitting)
    return fitting[0]


def caller_with(secret: str, *, via: str) -> Caller | None:
    """The holder of a live token. Never cached, so that revoking it takes effect at once in every worker."""
    resource = mcp_url() if via == "mcp" else ""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    found = sql.rows(_BY_DIGEST, [secret_digest(secret), resource, now], keyed=True)
    if not found:
        return None
    token_id, name, role, proposes, world_id, members_role, own, members = found[0]
    capped = Role(role).at_most(Role(members_role or role))
    played = _in_effect(
        world_id, json.loads(own), json.loads(members) if members_role == Role.PLAYER else None
    )
    return Caller(name, via, capped, world_id, bool(proposes), key=token_key(token_id), characters=played)


def secret_digest(secret: str) -> str:
    # A token or a sign-in link is 192 random bits, so a slow or salted hash would add nothing.
    return sha256(secret.encode(errors="replace")).hexdigest()
