"""`POST /admin/templates/reload`, for staff who are signed in, and for owners."""

from django.contrib.auth.models import User
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from entities.access.authentication import caller_of
from entities.access.roles import Role
from entities.models import Member
from entities.worlds import WorldState, all_worlds, worlds_among, worlds_of
from lore_base.errors import Forbidden
from rest_api.views import ApiView
from templates_engine.folder import reload_folder
from templates_engine.report import report_on

PATH = "admin/templates/reload"


class ReloadTemplates(ApiView):
    """The folder is the whole server's, but the answer tells only of the caller's own worlds."""

    def post(self, request: Request) -> Response:
        if staff := _staff_member(request):
            reload_folder()
            return Response(report_on(_worlds_of_staff(staff)))
        caller = caller_of(request._request, via="rest")
        if not caller.may_manage:
            raise Forbidden("Only staff and a world's owners can reload templates. Use an owner's token.")
        reload_folder()
        return Response(report_on(worlds_of(caller)))

    def perform_authentication(self, request: Request) -> None:
        """Left to `post`. REST Framework's own would forget the session's user."""


def _staff_member(request: Request) -> User | None:
    if "authorization" in request.headers:
        return None
    try:
        user, _ = SessionAuthentication().authenticate(request) or (None, None)
    except PermissionDenied as error:
        raise Forbidden(f"{error.detail} Send it as the header X-CSRFToken.") from None
    return user if isinstance(user, User) and (user.is_staff or user.is_superuser) else None


def _worlds_of_staff(user: User) -> list[WorldState]:
    own = set(Member.objects.filter(user=user).exclude(role=Role.PLAYER).values_list("world_id", flat=True))
    return all_worlds() if user.is_superuser else worlds_among(own)
