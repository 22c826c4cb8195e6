"""Each picture for one viewer: its markup, and what it shows in words."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from django.http import QueryDict

from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.queries.family.relatives import FAMILY_RELATIONS
from entities.queries.images import address_of, portraits_of
from entities.queries.maps.sheets import sheets_of
from entities.record.images import ImageRecord
from entities.record.neighbours import best_connected, relations_at
from lore_base.image_files import Size
from lore_pictures.captions import relation_words
from lore_pictures.chat import words
from lore_pictures.chat.view import render
from lore_pictures.family_tree import draw_family_tree
from lore_pictures.graph import draw_graph, hue_of
from lore_pictures.graph_contents import usually_hidden, web_around
from lore_pictures.links import Links
from lore_pictures.maps import draw_map
from lore_pictures.pedigree import USUAL_GENERATIONS, pedigree_of
from lore_pictures.timeline import draw_timeline
from lore_pictures.timeline_items import annals_of_entity, annals_of_world
from timeline import Date, Window

# Each is a request of its own.
_MOST_PORTRAITS = 40
_MOST_MAPS_NAMED = 10


class Asked(NamedTuple):
    entity: EntityRecord | None
    at: Date | None
    span: Window
    page: int


class Picture(NamedTuple):
    title: str
    # The one asked for, or the one chosen for want of that.
    entity: EntityRecord | None
    # Why it is empty, or what it leaves out.
    note: str = ""
    lines: tuple[str, ...] = ()
    html: str = ""
    # How many relatives, neighbours or maps are on later pages.
    more: int = 0
    # What else the address of the admin's page needs.
    query: tuple[tuple[str, object], ...] = ()


def family_tree(canon: Canon, asked: Asked) -> Picture:
    person = asked.entity or best_connected(canon.viewer, canon.world.stamp, FAMILY_RELATIONS)
    if person is None:
        return Picture("Family tree", None, "This world has no family on record.")
    title = f"Family of {person.name}"
    pedigree = pedigree_of(canon, person, up=USUAL_GENERATIONS, down=USUAL_GENERATIONS, page=asked.page)
    if pedigree.is_empty:
        return Picture(title, person, f"{person.name} has no family on record.")
    tree = draw_family_tree(canon, pedigree, _links(canon), asked.at)
    html = _html("family_tree", asked, person, pedigree.more, tree=tree, pedigree=pedigree)
    return Picture(title, person, "", tuple(words.of_family(pedigree, tree)), html, pedigree.more)


def graph(canon: Canon, asked: Asked) -> Picture:
    centre = asked.entity or best_connected(canon.viewer, canon.world.stamp, ())
    if centre is None:
        return Picture("Relationships", None, "This world has no ties on record.")
    title = f"Relationships of {centre.name}"
    web = web_around(canon, centre, usually_hidden(set(relations_at(canon.viewer, centre))), asked.page)
    if not web.strands:
        where = "on record" if asked.page == 1 else f"on page {asked.page}"
        return Picture(title, centre, f"{centre.name} has no ties {where}.")
    drawn = draw_graph(canon, web, _links(canon), asked.at)
    relations = sorted({strand.tie.fact.relation for strand in web.strands})
    kinds = [(relation_words(name), hue_of(name)) for name in relations]
    html = _html("graph", asked, centre, web.more, graph=drawn, kinds=kinds)
    return Picture(title, centre, "", tuple(words.of_graph(drawn)), html, web.more)


def timeline(canon: Canon, asked: Asked) -> Picture:
    entity, span = asked.entity, asked.span
    title = f"Timeline of {(entity or canon.world).name}"
    annals = annals_of_entity(canon, entity, span, asked.page) if entity else annals_of_world(canon, span)
    drawn = draw_timeline(canon, annals.entries, span, _link, asked.at)
    query = (("since", span.start and span.start.text), ("until", span.end and span.end.text))
    if drawn is None:
        note = "Nothing is dated between start and end." if span.dated else "Nothing here has a date."
        return Picture(title, entity, note, query=query)
    # A whole world's has no pages.
    more, left_out = (annals.more, 0) if entity else (0, annals.more)
    note = f"{left_out:,} more are left out. Narrow the dates to see them." if left_out else ""
    html = _html("timeline", asked, entity, more, timeline=drawn)
    return Picture(title, entity, note, tuple(words.of_timeline(drawn)), html, more, query)


def map_of(canon: Canon, asked: Asked) -> Picture:
    """With no entity, the map with the most pins. An entity's further maps are its further pages."""
    place = asked.entity
    if place is None or not (sheets := sheets_of(canon, [place.pk]).get(place.pk)):
        by_pk = sheets_of(canon, None)
        places = canon.graph.entities(canon.viewer, by_pk.keys()) if by_pk else []
        places = sorted(places, key=lambda one: (-len(by_pk[one.pk][0].pins), one.id))
        if not places:
            return Picture("Map", None, "This world has no maps.")
        if place:
            names = ", ".join(one.name for one in places[:_MOST_MAPS_NAMED])
            return Picture("Map", None, f"{place.name} has no map. Among those that have: {names}.")
        place, sheets = places[0], by_pk[places[0].pk]
    title = f"Map of {place.name}"
    if asked.page > len(sheets):
        return Picture(title, place, f"The last map of {place.name} is on page {len(sheets)}.")
    sheet, more = sheets[asked.page - 1], len(sheets) - asked.page
    drawing = draw_map(canon, place, sheet, asked.at, partial(_image_uri, canon, "large"))
    html = _html("map", asked, place, more, drawing=drawing, sheet=sheet)
    missing = " or ".join(use.value for use, image in sheet.layers if not image)
    notes = (
        missing and not canon.viewer.is_player and f"The vault has no image called {missing}.",
        drawing["cut"] and "These places hold too much to follow it all, so some people are left out.",
    )
    note = " ".join(one for one in notes if one)
    return Picture(title, place, note, tuple(words.of_map(place, drawing)), html, more, (("map", sheet.id),))


PICTURES: dict[str, Callable[[Canon, Asked], Picture]] = {
    "family_tree": family_tree,
    "timeline": timeline,
    "graph": graph,
    "map": map_of,
}


def _html(name: str, asked: Asked, entity: EntityRecord | None, more: int, **context: Any) -> str:
    paging = {"more": more, "page_number": asked.page, "query": QueryDict()}
    return render(name, entity=entity, at=asked.at, **paging, **context)


def _link(entity: EntityRecord) -> str:
    """A link's query holds the arguments of the next call, so it needs no web server."""
    return f"?{urlencode({'entity': entity.id})}"


def _links(canon: Canon) -> Links:
    def portraits(pks: list[int]) -> dict[int, str]:
        found = portraits_of(canon, pks)
        first = [pk for pk in pks if pk in found][:_MOST_PORTRAITS]
        return {pk: _image_uri(canon, "small", found[pk]) for pk in first}

    return Links(_link, portraits)


def _image_uri(canon: Canon, size: Size, image: ImageRecord) -> str:
    """The page reads it as a resource, since hosts limit the size of a tool's result."""
    return f"lore://{quote(canon.world.id, safe='')}/drawn/{size}/{quote(address_of(image))}"
