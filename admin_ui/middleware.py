"""What the admin adds to Django's own security middleware."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, HttpResponseForbidden
from django.http.request import split_domain_port
from django.template.loader import render_to_string

from entities.access.authentication import is_loopback

Handler = Callable[[HttpRequest], HttpResponseBase]

# The theme's Alpine.js evaluates its attributes, and its colours are an inline style.
POLICY = "; ".join(
    [
        "default-src 'self'",
        "script-src 'self' 'unsafe-eval'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


def content_security_policy(get_response: Handler) -> Handler:
    def with_policy(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.path.startswith("/admin/"):
            response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return with_policy


def is_local(request: HttpRequest) -> bool:
    """Whether it came to an address that leads here only from this computer."""
    return is_loopback(split_domain_port(request.get_host())[0].strip("[]"))


def https_beyond_loopback(get_response: Handler) -> Handler:
    """Django's HTTPS settings hold for all hosts or none. This lifts them where plain HTTP is allowed."""

    def by_host(request: HttpRequest) -> HttpResponseBase:
        # A program with a token is held to the API's terms.
        has_token = request.headers.get("authorization", "").lower().startswith("bearer ")
        if has_token or not request.path.startswith("/admin/"):
            response = get_response(request)
            del response["Strict-Transport-Security"]
            return response
        needs_https = settings.LORE_ADMIN_HTTPS == "required" and not is_local(request)
        if needs_https and not request.is_secure():
            # Not a redirect, which would loop behind a proxy that does not say what it was asked.
            return HttpResponseForbidden(render_to_string("admin_ui/needs_https.html"))
        response = get_response(request)
        if not needs_https:
            del response["Strict-Transport-Security"]
        # A browser's Origin tells of TLS even where the proxy does not.
        is_secure = request.is_secure() or request.headers.get("origin", "").startswith("https://")
        for cookie in response.cookies.values():
            cookie["secure"] = is_secure
        return response

    return by_host
