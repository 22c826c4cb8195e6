"""What a client may say of itself, when it registers or in its metadata document."""

import re
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.urls import reverse
from django.utils import timezone
from oauth2_provider.cimd import CIMDError, SafeMetadataFetcher
from oauth2_provider.models import Application
from oauth2_provider.settings import oauth2_settings

from entities.access.authentication import is_loopback

REGISTRATIONS_AN_HOUR = 60
_LONGEST_NAME = 60
# In ASCII, so that letters of another script cannot pass for a well-known name. The toolkit would split one
# at a space, and a browser reads a backslash as a slash.
_PLAIN_ADDRESS = re.compile(r"[!-\[\]-~]+")


def accepted_metadata(given: dict[str, Any]) -> dict[str, Any]:
    """The part that we serve. The toolkit would refuse a client that can also do more, as most can.

    Anyone may register, so a client's secret would prove nothing: all are public, and PKCE binds the code.
    """
    name, addresses = given.get("client_name"), given.get("redirect_uris")
    printable = "".join(filter(str.isprintable, name)) if isinstance(name, str) else ""
    return {
        "client_id": given.get("client_id"),
        "client_name": printable.strip()[:_LONGEST_NAME],
        "redirect_uris": list(filter(_is_safe, addresses)) if isinstance(addresses, list) else [],
        "grant_types": ["authorization_code", "refresh_token"],
        "token_endpoint_auth_method": "none",
    }


def _is_safe(address: object) -> bool:
    if not isinstance(address, str) or not _PLAIN_ADDRESS.fullmatch(address):
        return False
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    if parts.scheme == "http" and not is_loopback(parts.hostname or ""):
        return False
    return parts.scheme in oauth2_settings.ALLOWED_REDIRECT_URI_SCHEMES and "@" not in parts.netloc


def may_register() -> bool:
    """One count for all, since behind a tunnel everyone has the same address."""
    recent = Application.objects.filter(
        registration_source=Application.RegistrationSource.DCR,
        created__gt=timezone.now() - timedelta(hours=1),
    )
    return bool(recent.count() < REGISTRATIONS_AN_HOUR)


def forget_unused_clients() -> None:
    old = Application.objects.filter(created__lt=timezone.now() - timedelta(days=1))
    old.filter(refreshtoken=None, grant=None).delete()


class DocumentFetcher(SafeMetadataFetcher):  # type: ignore[misc]
    """The toolkit's connects only to public addresses, and follows no redirect."""

    def fetch(self, client_id: str) -> tuple[dict[str, Any], int]:
        document, seconds = super().fetch(client_id)
        # ChatGPT's prefers a signed assertion, and lists `none` as its other way.
        others = document.get("token_endpoint_auth_methods_supported")
        ways = [document.get("token_endpoint_auth_method", "none"), *(others if type(others) is list else ())]
        if "none" not in ways:
            raise CIMDError("the client must be able to go without authentication")
        return accepted_metadata(document), seconds


class OnlyForConsent:
    """The consent page needs a signed-in user, so a stranger cannot make the server fetch anything."""

    def has_permission(self, request: Any, client_id: str) -> bool:
        return bool(urlsplit(request.uri).path == reverse("admin:connect"))
