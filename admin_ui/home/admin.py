"""The home page, and "View as player"."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from admin_ui.registry import Group, Menu, page
from admin_ui.site import render_page
from admin_ui.visit import AS_PLAYER_KEY, AdminRequest
from entities.access import Role


@page("", "index", role=Role.PLAYER, menu=Menu("Home", "home", Group.TOP, 0), needs_world=False)
def home(request: AdminRequest) -> HttpResponse:
    return render_page(request, "admin_ui/home/home.html", "Home")


@page("view-as-player/", "view_as_player", role=Role.PLAYER)
@require_POST
def view_as_player(request: AdminRequest) -> HttpResponse:
    request.session[AS_PLAYER_KEY] = request.POST.get("as_player") == "yes"
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_ours else request.visit.url("index"))
