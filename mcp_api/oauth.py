"""The routes by which a client finds out how to sign in, registers, and gets and gives up its tokens."""

import json
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponseBase, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path, re_path, reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from oauth2_provider import views

from entities.access.oauth.clients import REGISTRATIONS_AN_HOUR, accepted_metadata, may_register
from entities.access.public_address import challenge, offers_sign_in
from lore_base.store import explain_store_error

View = Callable[..., HttpResponseBase]
AsyncView = Callable[[HttpRequest], Coroutine[Any, Any, HttpResponseBase]]

_LARGEST_BODY = 16 * 1024
_PARAMETERS = (
    *("grant_type", "client_id", "code", "code_verifier", "redirect_uri"),
    *("refresh_token", "resource", "token", "token_type_hint"),
)


def _error(status: int, error: str, description: str, **headers: str) -> JsonResponse:
    return JsonResponse({"error": error, "error_description": description}, status=status, headers=headers)


def pointing_to_sign_in(view: AsyncView) -> AsyncView:
    @wraps(view)
    async def pointing(request: HttpRequest) -> HttpResponseBase:
        response = await view(request)
        if response.status_code == 401:
            response["WWW-Authenticate"] = challenge(request)
        return response

    return pointing


def _public(view: View) -> View:
    @csrf_exempt
    def guarded(request: HttpRequest) -> HttpResponseBase:
        if not offers_sign_in(request):
            return _error(404, "not_found", "Signing in is offered only at the address in LORE_PUBLIC_URL.")
        if len(request.body) > _LARGEST_BODY:
            return _error(413, "invalid_request", f"Send no more than {_LARGEST_BODY} bytes.")
        try:
            return view(request)
        except DatabaseError as error:
            # A client that is told this keeps its refresh token, and tries again.
            return _error(503, "temporarily_unavailable", explain_store_error(error))

    return guarded


def _with_known_parameters(view: View) -> View:
    """The toolkit makes each parameter an attribute of its request, beside its own."""

    @require_POST
    def narrowed(request: HttpRequest) -> HttpResponseBase:
        given = {name: request.POST[name] for name in _PARAMETERS if name in request.POST}
        if request.GET or not all(value.isprintable() for value in given.values()):
            return _error(400, "invalid_request", "Send the parameters as a form, in printable characters.")
        request.POST = QueryDict(mutable=True)  # type: ignore[assignment]
        request.POST.update(given)
        return view(request)

    return narrowed


def _authorize(request: HttpRequest) -> HttpResponseBase:
    return redirect(reverse("admin:connect", query=request.GET))


def _token(request: HttpRequest) -> HttpResponseBase:
    served = settings.OAUTH2_PROVIDER["OAUTH2_GRANT_TYPES_SUPPORTED"]
    if request.POST.get("grant_type") not in served:
        return _error(
            400, "unsupported_grant_type", f"Send a form whose grant_type is {' or '.join(served)}."
        )
    response: HttpResponseBase = views.TokenView.as_view()(request)
    # The toolkit leaves this out of a refusal that comes as it saves.
    response["Content-Type"] = "application/json"
    return response


@require_POST
def _register(request: HttpRequest) -> HttpResponseBase:
    try:
        given: Any = json.loads(request.body)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        return _error(400, "invalid_client_metadata", "Send a JSON object.")
    metadata = accepted_metadata(given)
    if not metadata["redirect_uris"]:
        return _error(400, "invalid_redirect_uri", "redirect_uris needs an HTTPS or a loopback address.")
    if not may_register():
        advice = f"Up to {REGISTRATIONS_AN_HOUR} clients may register in an hour. Try again later."
        return _error(429, "temporarily_unavailable", advice, **{"Retry-After": "600"})
    request._body = json.dumps(metadata).encode()
    response = views.DynamicClientRegistrationView.as_view()(request)
    answer = {key: value for key, value in json.loads(response.content).items() if "registration_" not in key}
    return JsonResponse(answer, status=response.status_code, headers={"Cache-Control": "no-store"})


def _unchangeable(request: HttpRequest, client_id: str) -> HttpResponseBase:
    return _error(404, "not_found", "A registration cannot be read or changed. Register again.")


# The toolkit finds its routes by these names.
app_name = "oauth2_provider"
urlpatterns = [
    re_path(
        r"^\.well-known/oauth-protected-resource(?:/mcp/?)?$",
        _public(views.OAuthProtectedResourceMetadataView.as_view()),
    ),
    path(".well-known/oauth-authorization-server", _public(views.OAuthServerMetadataView.as_view())),
    path("oauth/authorize", _public(_authorize), name="authorize"),
    path("oauth/token", _public(_with_known_parameters(_token)), name="token"),
    path(
        "oauth/revoke", _public(_with_known_parameters(views.RevokeTokenView.as_view())), name="revoke-token"
    ),
    path("oauth/register", _public(_register), name="dcr-register"),
    path("oauth/register/<client_id>", csrf_exempt(_unchangeable), name="dcr-register-management"),
]
