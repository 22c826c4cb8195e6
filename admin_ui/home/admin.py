"""The home page, and "View as player"."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from admin_ui.access.characters import posted_character
from admin_ui.client_settings import client_config, needs_token
from admin_ui.dates import understood
from admin_ui.inbox.tabs import decisions_in
from admin_ui.job_titles import job_link
from admin_ui.lore.history import in_words
from admin_ui.registry import Group, Menu, page, url_if_open
from admin_ui.site import render_page
from admin_ui.visit import AS_CHARACTER_KEY, AS_PLAYER_KEY, AdminRequest, Visit, next_address
from admin_ui.words import label
from consistency.models import Severity
from consistency.violations import open_counts
from entities.access.characters import character_ids
from entities.access.loading import current_load, refusal
from entities.access.roles import Role
from entities.models import Job
from entities.queries.census import census
from entities.queries.history import changes_of
from seed.demo import load_demo_worlds

_LISTED = 6
_ENTITY_LIST = "entities_entity_changelist"


@page("", "index", role=Role.PLAYER, menu=Menu("Home", "home", Group.TOP, 0), needs_world=False)
def home(request: AdminRequest) -> HttpResponse:
    visit = request.visit
    import_url = url_if_open(visit, "import")
    # Or a newcomer would import the vault a second time.
    if visit.user.is_superuser and (load := current_load()) and load.is_first:
        messages.info(request, refusal(load, for_player=False))
    if visit.current is None:
        return render_page(request, "admin_ui/home/no_world.html", "Welcome", import_url=import_url)
    return render_page(
        request,
        "admin_ui/home/home.html",
        visit.world.name,
        **summary_of(visit),
        import_url=import_url,
        rename_url=url_if_open(visit, "rename_world"),
        tokens_url=url_if_open(visit, "tokens"),
        config=client_config(request),
        needs_token=needs_token(request, visit.world, visit.role),
    )


@page("demo/", "load_demo", role=Role.OWNER, superuser=True, needs_world=False)
@require_POST
def load_demo(request: AdminRequest) -> HttpResponse:
    load_demo_worlds(request.visit.operator)
    messages.success(request, "The demo worlds are loaded. Your own notes will go into a world of their own.")
    return redirect("admin:index")


@page("view-as-player/", "view_as_player", role=Role.PLAYER)
@require_POST
def view_as_player(request: AdminRequest) -> HttpResponse:
    visit = request.visit
    if visit.may_view_as_player:
        request.session[AS_CHARACTER_KEY] = {
            visit.world.id: character_ids(visit.world, posted_character(request))
        }
    request.session[AS_PLAYER_KEY] = request.POST.get("as_player") == "yes"
    return redirect(next_address(request, "index"))


class Figure(NamedTuple):
    label: str
    number: int
    url: str = ""
    tone: str = ""


def summary_of(visit: Visit) -> dict[str, Any]:
    canon = visit.canon
    counted = census(canon)
    figures = [
        Figure("Entities", counted.entities, url_if_open(visit, _ENTITY_LIST)),
        Figure("Facts", counted.facts),
    ]
    summary = {
        "present": canon.present and understood(canon.calendar, canon.present),
        "figures": figures,
        "types": [
            Figure(label(name), count, url_if_open(visit, _ENTITY_LIST, type=name))
            for name, count in sorted(counted.types.items(), key=lambda counted: -counted[1])
        ],
    }
    if not visit.sees_secrets:
        return summary
    problems = open_counts(visit.world)
    for name, severity, tone in (("errors", Severity.ERROR, "bad"), ("warnings", Severity.WARN, "warn")):
        count = problems.get(severity, 0)
        inbox = url_if_open(visit, "problems", severity=severity)
        figures.append(Figure(f"Open {name}", count, inbox, tone if count else "good"))
    figures += [
        Figure(f"Open {tab}", count, url_if_open(visit, tab), "warn")
        for tab, count in decisions_in(visit.world).items()
        if count
    ]
    jobs = Job.objects.filter(world_id=visit.world.id, finished_at=None).order_by("pk")[:_LISTED]
    return summary | {
        "changes": in_words(list(changes_of(visit.world.pk).defer("before", "after")[:_LISTED])),
        "history_url": url_if_open(visit, "history"),
        "jobs": [(job, job_link(visit, job)) for job in jobs],
    }
