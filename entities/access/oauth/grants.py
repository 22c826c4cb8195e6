"""A member's grant to a client: asking for it, making it, and ending it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from oauth2_provider.exceptions import OAuthToolkitError
from oauth2_provider.models import clear_expired, refresh_token_expire_timedelta
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauthlib.common import add_params_to_uri

from entities.access.authentication import is_loopback
from entities.access.oauth.clients import forget_unused_clients
from entities.access.oauth.validator import is_our_resource
from entities.access.public_address import mcp_url
from entities.access.revocations import end_tokens
from entities.access.roles import Caller, Role, user_key
from entities.access.tokens import create_token
from entities.models import Token
from lore_base.errors import Invalid, quoted

_AGAIN = "Remove this server from your chat's connectors, and add it again."


@dataclass(frozen=True)
class GrantRequest:
    """A client's sound request for a grant."""

    request: HttpRequest
    scopes: list[str]
    credentials: dict[str, Any]

    @property
    def client_name(self) -> str:
        """Its own word, which nothing vouches for."""
        return str(self.credentials["request"].client.name) or "An unnamed program"

    @property
    def destination(self) -> str | None:
        """The host that gets the grant, or None for a program on the user's own computer."""
        parts = urlsplit(self.credentials["redirect_uri"])
        host: str = parts.hostname or ""
        return None if parts.scheme != "https" or is_loopback(host) else host

    @transaction.atomic
    def allow(self, user: User, world_id: str, role: Role, proposes: bool, characters: Sequence[str]) -> str:
        """The address that takes the code to the client."""
        # Anyone may make a token of their own, and `create_token` holds it to their membership.
        token, _ = create_token(
            Caller(user.username, "oauth", world_id=world_id, key=user_key(user.pk)),
            world_id,
            role,
            name=f"{self.client_name} ({user.username[:80]})",
            member=None if user.is_superuser else user.username,
            proposes=proposes,
            characters=characters,
        )
        token.resource = mcp_url()
        token.save(update_fields=["resource"])
        given = {**self.credentials, "resource": [token.resource], "claims": {"token": token.pk}}
        address, *_ = get_oauthlib_core().create_authorization_response(
            self.request, self.scopes, given, True
        )
        return str(address)

    def refuse(self) -> str:
        answer = {
            "error": "access_denied",
            "state": self.credentials["state"],
            "iss": settings.LORE_PUBLIC_URL,
        }
        given = [(name, value) for name, value in answer.items() if value]
        return str(add_params_to_uri(self.credentials["redirect_uri"], given))


def grant_request_in(request: HttpRequest) -> GrantRequest:
    """A fault is told to the user and not sent on, since anyone may register an address to send it to."""
    if any(len(value) > 2000 or "\0" in value for _, values in request.GET.lists() for value in values):
        raise Invalid(f"This request to connect is garbled. {_AGAIN}")
    try:
        scopes, credentials = get_oauthlib_core().validate_authorization_request(request)
    except OAuthToolkitError as error:
        fault = error.oauthlib_error.description or error.oauthlib_error.error
        raise Invalid(f"This request to connect cannot be used: {fault.rstrip('.')}. {_AGAIN}") from error
    challenge = credentials["code_challenge"]
    if credentials["code_challenge_method"] != "S256" or len(challenge) != 43 or not challenge.isascii():
        raise Invalid("This program cannot connect safely: it must use PKCE with the method S256.")
    for resource in request.GET.getlist("resource"):
        if not is_our_resource(resource):
            raise Invalid(f"This program asks for {quoted(resource)}. Give it the address {mcp_url()}.")
    return GrantRequest(request, scopes, credentials)


def grants_of(user: User) -> QuerySet[Token]:
    collected = _live().filter(maker=user_key(user.pk)).exclude(expires_at=None)
    return collected.select_related("world", "member").order_by("-created_at")


def tidy_grants() -> None:
    """End those that were never collected or have lapsed, and forget what no grant needs."""
    now = timezone.now()
    never_collected = Q(expires_at=None, created_at__lt=now - timedelta(hours=1))
    end_tokens(_live().filter(never_collected | Q(expires_at__lt=now - refresh_token_expire_timedelta())))
    clear_expired()
    forget_unused_clients()


def _live() -> QuerySet[Token]:
    return Token.objects.filter(revoked_at=None).exclude(resource="")
