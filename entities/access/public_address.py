"""The address at which hosted chats reach this server, and sign in."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port


def mcp_url() -> str:
    """The one resource for which grants are made."""
    return f"{settings.LORE_PUBLIC_URL}/mcp"


def offers_sign_in(request: HttpRequest) -> bool:
    """Only under the public name, since some clients drop their token if they can sign in."""
    host, _ = split_domain_port(request.headers.get("host", ""))
    return host.strip("[]") == urlsplit(mcp_url()).hostname


def challenge(request: HttpRequest) -> str:
    """The `WWW-Authenticate` header of a 401 from `/mcp`."""
    if not offers_sign_in(request):
        return "Bearer"
    error = 'error="invalid_token", ' if "authorization" in request.headers else ""
    metadata = f"{settings.LORE_PUBLIC_URL}/.well-known/oauth-protected-resource/mcp"
    return f'Bearer {error}resource_metadata="{metadata}"'
