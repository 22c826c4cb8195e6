"""Who is behind an HTTP request."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

from entities.access import Caller, Role
from entities.errors import LoreError

_PROXY_HEADERS = ("forwarded", "via", "x-real-ip", "x-client-ip", "cf-connecting-ip", "true-client-ip")


class Unauthenticated(LoreError):
    pass


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def anonymous_role() -> Role | None:
    name = settings.LORE_ANONYMOUS_ROLE or ("owner" if is_loopback(settings.LORE_BOUND_HOST) else "none")
    return None if name == "none" else Role(name)


def caller_of(request: HttpRequest, *, via: str) -> Caller:
    if "authorization" in request.headers:
        raise Unauthenticated("This token is not known. From the server's own machine, send none.")
    role = anonymous_role()
    if role is None:
        raise Unauthenticated("This server answers no request without a token (LORE_ANONYMOUS_ROLE is none).")
    if not _is_local(request):
        raise Unauthenticated("A request without a token must be made to localhost, and not through a proxy.")
    return Caller("anonymous", via, role)


def _is_local(request: HttpRequest) -> bool:
    """A web page or a tunnel can reach a loopback port too, but not without showing in these headers."""
    headers = {name.lower(): value for name, value in request.headers.items()}
    if any(name in _PROXY_HEADERS or name.startswith("x-forwarded-") for name in headers):
        return False
    addresses = [f"//{headers.get('host', '')}", *([headers["origin"]] if "origin" in headers else [])]
    try:
        parts = [urlsplit(address) for address in addresses]
        return all(is_loopback(part.hostname or "") and part.username is None for part in parts)
    except ValueError:
        return False
