"""Ties the toolkit's codes and refresh tokens to the `Token` that is their grant."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from oauth2_provider.models import RefreshToken
from oauth2_provider.oauth2_validators import OAuth2Validator, validate_resource_as_url_prefix
from oauthlib.oauth2 import InvalidGrantError

from entities.access.public_address import mcp_url
from entities.access.revocations import end_tokens
from entities.access.tokens import secret_digest
from entities.models import Token


def is_our_resource(resource: str) -> bool:
    """Clients give the address as it was typed, perhaps with `?groups=`, or else only its origin."""
    try:
        is_mcp = validate_resource_as_url_prefix(resource, [mcp_url()])
    except ValueError:
        return False
    return bool(is_mcp or resource.rstrip("/") == settings.LORE_PUBLIC_URL)


class Validator(OAuth2Validator):  # type: ignore[misc]
    def client_authentication_required(self, request: Any, *args: Any, **kwargs: Any) -> bool:
        return False

    def validate_scopes(self, client_id: str, scopes: Any, client: Any, request: Any) -> bool:
        """The user chooses what is granted, whatever the client asks for."""
        request.scopes = self.get_default_scopes(client_id, request)
        return True

    def is_within_original_scope(self, scopes: Any, refresh_token: str, request: Any) -> bool:
        return self.validate_scopes(request.client_id, scopes, request.client, request)

    def validate_refresh_token(self, refresh_token: str, client: Any, request: Any) -> bool:
        if super().validate_refresh_token(refresh_token, client, request):
            return True
        # Two parties have had a token that is used twice, and either may be the thief.
        end_tokens(_grants_of(_refresh_tokens(refresh_token).exclude(revoked=None)))
        return False

    @transaction.atomic
    def save_bearer_token(self, token: dict[str, Any], request: Any, *args: Any, **kwargs: Any) -> None:
        grant = _locked_grant(request)
        if request.resource and is_our_resource(request.resource):
            request.resource = grant.resource
        super().save_bearer_token(token, request, *args, **kwargs)
        _refresh_tokens(token["refresh_token"]).update(token_family=UUID(grant.pk.zfill(32)))
        grant.digest = secret_digest(token["access_token"])
        grant.expires_at = timezone.now() + timedelta(seconds=token["expires_in"])
        grant.save(update_fields=["digest", "expires_at"])

    @transaction.atomic
    def revoke_token(self, token: str, token_type_hint: str, request: Any, *args: Any, **kwargs: Any) -> None:
        own = RefreshToken.objects.filter(application=request.client)
        digest = secret_digest(token)
        end_tokens(
            _grants_of(own.filter(token_checksum=digest) | own.filter(access_token__token_checksum=digest))
        )
        super().revoke_token(token, token_type_hint, request, *args, **kwargs)


def _locked_grant(request: Any) -> Token:
    """Locked, so that of two requests with one code or refresh token, only the first is answered."""
    is_refresh = request.grant_type == "refresh_token"
    if is_refresh:
        grants = _grants_of(_refresh_tokens(request.refresh_token))
    else:
        grants = Token.objects.filter(pk=request.claims["token"], expires_at=None)
    grant = grants.filter(revoked_at=None, resource=mcp_url()).select_for_update().first()
    is_spent = is_refresh and not _refresh_tokens(request.refresh_token).filter(revoked=None).exists()
    if grant is None or is_spent or not request.user.is_active:
        raise InvalidGrantError("This grant has ended. Sign in again.", request=request)
    return grant


def _refresh_tokens(secret: str) -> Any:
    return RefreshToken.objects.filter(token_checksum=secret_digest(secret))


def _grants_of(refresh_tokens: Any) -> QuerySet[Token]:
    """The toolkit's id for a chain of refresh tokens is their grant's, with zeros in front."""
    families = refresh_tokens.values_list("token_family", flat=True)
    return Token.objects.filter(pk__in=[f"{family.int:012x}" for family in families])
