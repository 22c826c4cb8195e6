"""The REST Framework views that admit a request and hand it to its operation."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any, cast

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from rest_framework.authentication import BaseAuthentication
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from entities.access.audience import PLAYER
from entities.access.authentication import caller_of
from entities.access.characters import canon_for, viewing_as
from entities.access.loading import check_loaded
from entities.access.roles import Caller
from entities.worlds import world_for
from lore_base import sql
from lore_base.errors import Forbidden, Invalid, NotFound, quoted
from lore_base.image_files import IMAGE_HEADERS, Content
from rest_api.errors import MethodNotAllowed, error_response
from rest_api.etags import etag_of, is_unchanged
from rest_api.inputs import json_body, single_values, validated
from rest_api.operations import Operation, Reply
from rest_api.pages import Pager
from rest_api.writes import Change

# What one token may see must not reach another through a cache.
_HEADERS = {
    "Cache-Control": "private, no-cache",
    "Vary": "Authorization",
    "X-Content-Type-Options": "nosniff",
}


class CallerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Caller]:
        return None, caller_of(request._request, via="rest")


class AlwaysJson(DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type


class ApiView(APIView):
    authentication_classes: Sequence[type[BaseAuthentication]] = (CallerAuthentication,)
    # Roles are checked where the work is done, alike for every way in.
    permission_classes = ()
    renderer_classes = (JSONRenderer,)
    content_negotiation_class = AlwaysJson

    @property
    def default_response_headers(self) -> dict[str, str]:
        return super().default_response_headers | _HEADERS

    def handle_exception(self, exc: Exception) -> Response:
        return error_response(exc)

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        allowed = ", ".join(self.allowed_methods)
        raise MethodNotAllowed(
            f"This route does not take {quoted(request.method or '')}. It takes {allowed}."
        )

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        return Response(status=204)


class NoRoute(ApiView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise NotFound(f"There is no route {quoted(request.path)}. /api/v1/docs lists them all.")


class OperationView(ApiView):
    """One path's operations."""

    operations: dict[str, Operation]

    @classmethod
    def of(cls, operations: Iterable[Operation]) -> type["OperationView"]:
        by_method = {found.method: found for found in operations}
        handlers = {method.lower(): cls.answer for method in by_method}
        return type(cls.__name__, (cls,), {"operations": by_method, **handlers})

    def answer(self, request: Request, **path: str) -> HttpResponseBase:
        operation = self.operations["GET" if request.method == "HEAD" else str(request.method)]
        http, reading = request._request, operation.method == "GET"
        caller = cast(Caller, request.auth)
        if caller.is_player or "world" in path:
            check_loaded(caller, path.get("world"))
        with sql.snapshot() if reading else nullcontext():
            result = operation.function(**_arguments(operation, http, caller, path))
        if isinstance(result, Reply):
            return Response(result.data, result.status, headers=result.headers)
        if not reading:
            return Response(result, operation.status)
        etag = etag_of(result.data if isinstance(result, Content) else result)
        if is_unchanged(http, etag):
            return Response(status=304, headers={"ETag": etag})
        if isinstance(result, Content):
            return HttpResponse(result.data, result.media_type, headers=IMAGE_HEADERS | {"ETag": etag})
        return Response(result, headers={"ETag": etag})


def _arguments(
    operation: Operation, request: HttpRequest, caller: Caller, path: dict[str, str]
) -> dict[str, Any]:
    wanted = operation.parameters
    values = dict(validated(operation.path_model, path))
    # First, so that every route of a world that is not the caller's is the same 404.
    world = world_for(caller, values["world"] or path["world"]) if "world" in path else None
    values |= dict(validated(operation.query_model, single_values(request.GET)))
    if world and values.get("character"):
        caller = viewing_as(caller, world, [values["character"]])
    caller = caller.seeing(caller.audience(values.get("audience")))
    if operation.gm_only and caller.audience() == PLAYER:
        raise Forbidden("This route is not open to a player.")
    if operation.managing:
        caller.must_manage()
    values |= {"request": request, "caller": caller}
    if world:
        values["world"] = world.id
        if "canon" in wanted:
            values["canon"] = canon_for(caller, world)
        if "change" in wanted:
            values["change"] = Change(operation, request, caller, world.id, values["dry_run"])
    if operation.method != "GET" and "if-match" in request.headers and not operation.conditional:
        raise Invalid("If-Match: only a write to one entity or fact can check this. Leave it out.")
    if "pager" in wanted:
        values["pager"] = Pager(request, values["limit"], values["cursor"])
    if "body" in wanted:
        body = json_body(request)
        values["body"] = validated(operation.body_model, body) if operation.body_model else body
    return {name: values[name] for name in wanted}
