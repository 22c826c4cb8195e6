"""The pages of the three pictures."""

from functools import partial
from typing import Any

from django.forms import CharField, TypedChoiceField
from django.http import HttpResponse

from admin_ui.images.addresses import portrait_urls
from admin_ui.pictures.forms import PictureForm, StoryDateField
from admin_ui.registry import Group, Menu, page
from admin_ui.site import render_page
from admin_ui.visit import AdminRequest, Visit
from entities.access.roles import Role
from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.ontology import MENTIONS
from entities.queries.family.relatives import FAMILY_RELATIONS
from entities.record.neighbours import best_connected, relations_at
from lore_pictures.captions import relation_words
from lore_pictures.family_tree import draw_family_tree
from lore_pictures.graph import draw_graph, hue_of
from lore_pictures.graph_contents import usually_hidden, web_around
from lore_pictures.links import Links
from lore_pictures.pedigree import MOST_GENERATIONS, USUAL_GENERATIONS, pedigree_of
from lore_pictures.timeline import draw_timeline
from lore_pictures.timeline_items import annals_of_entity, annals_of_world
from timeline import Window

_GENERATIONS = range(1, MOST_GENERATIONS + 1)


@page("graph/", "graph", role=Role.PLAYER, menu=Menu("Relationships", "hub", Group.PICTURES, 10))
def graph(request: AdminRequest) -> HttpResponse:
    canon = request.visit.canon
    form = PictureForm(request, at=StoryDateField(canon, "Date", "All times"), hide=CharField(required=False))
    centre = _centre(canon, form)
    if centre is None:
        return _picture(request, "graph", "Relationships", form)
    own = set(relations_at(canon.viewer, centre))
    hidden = set(form.given("hide", "").split()) if "hide" in request.GET else usually_hidden(own)
    web = web_around(canon, centre, hidden, form.given("page", 1))
    links = _links(request.visit, form.data.get("at"))
    kinds = [
        {
            "words": relation_words(name),
            "hue": hue_of(name),
            "shown": name not in hidden,
            "toggled": " ".join(sorted(hidden ^ {name})),
        }
        for name in sorted(own | (hidden - {MENTIONS}) | {strand.tie.fact.relation for strand in web.strands})
    ]
    return _picture(
        request,
        "graph",
        f"Relationships of {centre.name}",
        form,
        entity=centre,
        graph=draw_graph(canon, web, links, form.given("at")) if web.strands else None,
        kinds=kinds if own else [],
        more=web.more,
    )


@page("timeline/", "timeline", role=Role.PLAYER, menu=Menu("Timeline", "view_timeline", Group.PICTURES, 20))
def timeline(request: AdminRequest) -> HttpResponse:
    visit = request.visit
    since = StoryDateField(visit.canon, "From", "The beginning")
    form = PictureForm(request, since=since, until=StoryDateField(visit.canon, "Until", "The end"))
    if "entity" in form.errors:
        return _picture(request, "timeline", "Timeline", form)
    entity, span = form.given("entity"), Window(form.given("since"), form.given("until"))
    if entity:
        annals = annals_of_entity(visit.canon, entity, span, form.given("page", 1))
    else:
        annals = annals_of_world(visit.canon, span)
    return _picture(
        request,
        "timeline",
        f"Timeline of {(entity or visit.world).name}",
        form,
        entity=entity,
        timeline=draw_timeline(visit.canon, annals.entries, span, _links(visit).entity),
        is_narrowed=span.dated,
        more=annals.more,
    )


@page(
    "family-tree/",
    "family_tree",
    role=Role.PLAYER,
    menu=Menu("Family tree", "family_history", Group.PICTURES, 30),
)
def family_tree(request: AdminRequest) -> HttpResponse:
    depth = partial(TypedChoiceField, choices=[(n, n) for n in _GENERATIONS], coerce=int, required=False)
    canon, form = request.visit.canon, PictureForm(request, up=depth(), down=depth())
    person = _centre(canon, form, FAMILY_RELATIONS)
    if person is None:
        return _picture(request, "family_tree", "Family tree", form)
    up, down = (form.given(way, USUAL_GENERATIONS) for way in ("up", "down"))
    pedigree = pedigree_of(canon, person, up=up, down=down, page=form.given("page", 1))
    return _picture(
        request,
        "family_tree",
        f"Family of {person.name}",
        form,
        entity=person,
        pedigree=pedigree,
        more=pedigree.more,
        tree=None if pedigree.is_empty else draw_family_tree(canon, pedigree, _links(request.visit)),
        depths=[("up", "Generations back", up), ("down", "Generations on", down)],
        generations=_GENERATIONS,
    )


def _centre(canon: Canon, form: PictureForm, relations: tuple[str, ...] = ()) -> EntityRecord | None:
    if "entity" in form.errors:
        return None
    return form.given("entity") or best_connected(canon.viewer, canon.world.stamp, relations)


def _links(visit: Visit, at: str | None = None) -> Links:
    return Links(lambda entity: visit.url("entity", entity.id, at=at), partial(portrait_urls, visit.canon))


def _picture(request: AdminRequest, name: str, title: str, form: PictureForm, **context: Any) -> HttpResponse:
    template, number = f"admin_ui/pictures/{name}.html", form.given("page", 1)
    # What the picture's own links keep.
    query = request.GET.copy()
    for dropped in ("entity_text", "page"):
        query.pop(dropped, None)
    return render_page(
        request, template, title, picture=name, form=form, query=query, page_number=number, **context
    )
