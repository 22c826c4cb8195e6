"""Who is behind an HTTP request."""

from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest

from entities.access.rate_limits import count_request
from entities.access.roles import ANONYMOUS_KEY, DEMO_KEY, SERVER_KEY, Caller, Role
from entities.access.server_token import is_server_token
from entities.access.tokens import caller_with
from entities.worlds import world_for
from lore_base.errors import Forbidden, Invalid, LoreError, quoted
from lore_base.store import in_store_thread

_PROXY_HEADERS = ("forwarded", "via", "x-real-ip", "x-client-ip", "cf-connecting-ip", "true-client-ip")
_ADVICE = (
    "Send the one that `lore serve` prints, or one from `lore token create`, as "
    "`Authorization: Bearer TOKEN`."
)
DEMO_READER = Caller("anonymous", "", Role.READER, key=DEMO_KEY)


class Unauthenticated(LoreError):
    pass


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def anonymous_caller() -> Caller | None:
    """Who a local request with no token is. A proxy can make any request look local, hence the default."""
    if settings.LORE_PUBLIC_URL:
        # The whole internet now comes from loopback.
        return None
    name = settings.LORE_ANONYMOUS_ROLE or ("demo" if is_loopback(settings.LORE_BOUND_HOST) else "none")
    if name == "none":
        return None
    return DEMO_READER if name == "demo" else Caller("anonymous", "", Role(name), key=ANONYMOUS_KEY)


def caller_of(request: HttpRequest, *, via: str) -> Caller:
    """Admit a request, and count it against its token's limit: call this once for each.

    Raises `Unauthenticated` (401), `NotShared` (403), `RateLimited` (429), or `Invalid` (400) for a
    Host that is not allowed.
    """
    if "authorization" not in request.headers:
        return _anonymous(request, via)
    _check_host(request)
    scheme, _, secret = request.headers["authorization"].strip().partition(" ")
    if scheme.lower() != "bearer" or not secret:
        raise Unauthenticated("Send the token in the header `Authorization: Bearer TOKEN`.")
    if is_server_token(secret.strip()):
        return Caller("operator", via, key=SERVER_KEY)
    caller = caller_with(secret.strip(), via=via)
    if caller is None:
        raise Unauthenticated("This token is not known, or was revoked. Ask the world's owner for another.")
    count_request(caller)
    if caller.is_player:
        # Here too, since an external handler's tools open no world.
        world_for(caller, None)
    return caller


async def await_caller_of(request: HttpRequest, *, via: str) -> Caller:
    """`caller_of` for an async view. Only a token needs the store, and so a thread."""
    if "authorization" not in request.headers:
        return _anonymous(request, via)
    return await in_store_thread(lambda: caller_of(request, via=via))


def check_origin(request: HttpRequest) -> None:
    """Refuse a web page that is neither ours nor listed, whatever token it has."""
    origin = request.headers.get("origin")
    if (
        origin is None
        or origin.lower() in settings.LORE_CORS_ORIGINS
        or origin == (settings.LORE_PUBLIC_URL or None)
    ):
        return
    with suppress(DisallowedHost):
        # Either scheme, since a proxy with TLS need not say that it has it.
        if origin.lower() in (f"{scheme}://{request.get_host().lower()}" for scheme in ("http", "https")):
            return
    raise Forbidden(
        f"The Origin {quoted(origin)} may not call this server. To let it, add it to LORE_CORS_ORIGINS."
    )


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
    caller = anonymous_caller()
    if caller is None:
        why = "LORE_PUBLIC_URL is set" if settings.LORE_PUBLIC_URL else "LORE_ANONYMOUS_ROLE is none"
        raise Unauthenticated(f"This server needs a token ({why}). {_ADVICE}")
    if not _is_local(request):
        raise Unauthenticated(
            f"A request without a token must be made to localhost, and not through a proxy. {_ADVICE}"
        )
    if _is_cross_site(request):
        raise Unauthenticated(f"A page from another origin needs a token. {_ADVICE}")
    return replace(caller, via=via)


def _is_local(request: HttpRequest) -> bool:
    """As far as the headers show. A page whose name was pointed at a loopback address shows in `Host`."""
    names = map(str.lower, request.headers)
    if any(name in _PROXY_HEADERS or name.startswith("x-forwarded-") for name in names):
        return False
    try:
        host = urlsplit(f"//{request.headers.get('host', '')}")
        return is_loopback(host.hostname or "") and host.username is None
    except ValueError:
        return False


def _is_cross_site(request: HttpRequest) -> bool:
    """Whether a browser sent it for a page that is not ours. Another port of this machine is not ours."""
    own = f"{request.scheme}://{request.headers['host']}".lower()
    site = request.headers.get("sec-fetch-site", "none")
    return request.headers.get("origin", own).lower() != own or site not in ("same-origin", "none")
