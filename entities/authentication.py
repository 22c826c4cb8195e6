"""Who is behind an HTTP request."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest

from entities.access import ANONYMOUS_KEY, Caller, Role
from entities.errors import Invalid, LoreError, quoted
from entities.rate_limits import count_request
from entities.store import in_store_thread
from entities.tokens import caller_with

_PROXY_HEADERS = ("forwarded", "via", "x-real-ip", "x-client-ip", "cf-connecting-ip", "true-client-ip")
_ADVICE = "Make one with `lore token create`, and send it as `Authorization: Bearer TOKEN`."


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
    """Admit a request, and count it against its token's limit: call this once for each.

    Raises `Unauthenticated` (401), `RateLimited` (429), or `Invalid` (400) for a Host that is not allowed.
    """
    if "authorization" not in request.headers:
        return _anonymous(request, via)
    _check_host(request)
    scheme, _, secret = request.headers["authorization"].strip().partition(" ")
    if scheme.lower() != "bearer" or not secret:
        raise Unauthenticated("Send the token in the header `Authorization: Bearer TOKEN`.")
    caller = caller_with(secret.strip(), via=via)
    if caller is None:
        raise Unauthenticated("This token is not known, or was revoked. Ask the world's owner for another.")
    count_request(caller)
    return caller


async def await_caller_of(request: HttpRequest, *, via: str) -> Caller:
    """`caller_of` for an async view. Only a token needs the store, and so a thread."""
    if "authorization" not in request.headers:
        return _anonymous(request, via)
    return await in_store_thread(lambda: caller_of(request, via=via))


def _check_host(request: HttpRequest) -> None:
    try:
        request.get_host()
    except DisallowedHost:
        host = quoted(request.headers.get("host", ""))
        raise Invalid(
            f"This server does not answer to the Host {host}. Add that name, without its port, to "
            "LORE_ALLOWED_HOSTS."
        ) from None


def _anonymous(request: HttpRequest, via: str) -> Caller:
    role = anonymous_role()
    if role is None:
        raise Unauthenticated(f"This server needs a token (LORE_ANONYMOUS_ROLE is none). {_ADVICE}")
    if not _is_local(request):
        raise Unauthenticated(
            f"A request without a token must be made to localhost, and not through a proxy. {_ADVICE}"
        )
    # Naming an origin lets its pages read the answers, which must not make them the operator.
    if request.headers.get("origin") in settings.LORE_CORS_ORIGINS:
        raise Unauthenticated(f"A page from an origin in LORE_CORS_ORIGINS needs a token. {_ADVICE}")
    return Caller("anonymous", via, role, key=ANONYMOUS_KEY)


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
