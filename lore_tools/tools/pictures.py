"""The admin's pictures, for a chat."""

import zlib
from base64 import b64encode
from typing import Annotated, Any, Literal, NotRequired
from urllib.parse import urlencode

from django.conf import settings
from pydantic import Field

from entities.access.characters import characters_in
from entities.access.roles import OPERATOR_KEY, STDIO_KEY, Caller
from entities.canon import Canon
from entities.names.lookup import resolve_entity
from entities.queries.events.spans import read_span
from entities.queries.maps.sheets import sheets_of
from lore_base.errors import Invalid
from lore_tools.arguments import AnyCase, Name, When
from lore_tools.registry import FOR_VIEW, tool
from lore_tools.results import EntityOut, WorldResult, entity_out, with_optional

_MOST_LINES, _MOST_CHARACTERS = 40, 4000
_LONGEST_LINE = 600


class ShowResult(WorldResult):
    title: str
    entity: EntityOut | None
    at_time: str | None
    # What the picture shows.
    lines: list[str]
    more_lines: NotRequired[int]
    next_page: NotRequired[int]
    note: NotRequired[str]
    url: str
    # How to open `url`.
    url_note: str


@tool
def show(
    canon: Canon,
    caller: Caller,
    picture: Annotated[Literal["family_tree", "timeline", "graph", "map"], AnyCase],
    entity: Name | None = None,
    at_time: When | None = None,
    start: When | None = None,
    end: When | None = None,
    page: Annotated[int, Field(ge=1, le=1000)] = 1,
) -> ShowResult:
    """Draw a picture for the user, around an entity or of the world. A graph is of relationships. start and
    end narrow a timeline. If this chat draws none, give the user the lines, and the url with its url_note."""
    # Imported late, so that listing the tools need not load the drawing code.
    from lore_pictures.chat.pictures import PICTURES, Asked

    if (start or end) and picture != "timeline":
        raise Invalid(f"{'start' if start else 'end'}: only a timeline takes this. Pass at_time instead.")
    at = canon.date(at_time) if at_time else None
    found = resolve_entity(canon, entity) if entity else None
    drawn = PICTURES[picture](canon, Asked(found, at, read_span(canon, start, end), page))
    centre, lines = drawn.entity, _first(drawn.lines)
    query = {"world": canon.world.id, "entity": centre and centre.id, **dict(drawn.query)}
    query |= {"at": picture in ("graph", "map") and at_time, "page": page > 1 and picture != "map" and page}
    result: ShowResult = {
        "world_id": canon.world.id,
        "title": drawn.title,
        "entity": entity_out(centre) if centre else None,
        "at_time": at_time,
        "lines": lines,
        "url": _admin_url(picture, query),
        "url_note": _how_to_open(caller),
    }
    for_view = {
        "picture": picture,
        # Hosts refuse a large result, and markup shrinks to a tenth.
        "html": b64encode(zlib.compress(drawn.html.encode())).decode(),
        "viewer": _viewer(canon, caller),
        "has_map": bool(sheets_of(canon, [centre.pk] if centre else None)),
    }
    left_out, next_page = len(drawn.lines) - len(lines), drawn.more and page + 1
    return with_optional(
        result,
        more_lines=left_out,
        next_page=next_page,
        note=drawn.note,
        **{FOR_VIEW: {"lore/show": for_view}},
    )


def _first(lines: tuple[str, ...]) -> list[str]:
    """As many as a model needs to talk about the picture."""
    kept, room = [], _MOST_CHARACTERS
    for line in lines[:_MOST_LINES]:
        if len(line) > _LONGEST_LINE:
            # Between two names, so that none loses its mark as a secret.
            line = f"{line[:_LONGEST_LINE].rpartition('; ')[0] or line[:_LONGEST_LINE]}…"
        if (room := room - len(line)) < 0:
            break
        kept.append(line)
    return kept


def _viewer(canon: Canon, caller: Caller) -> dict[str, str]:
    """The arguments with which a click draws for the same viewer, though the active context has changed."""
    if len(played := characters_in(canon.world, caller.characters)) == 1:
        return {"character": played[0].id}
    return {"audience": caller.audience()}


def _admin_url(picture: str, query: dict[str, Any]) -> str:
    origin = (
        settings.LORE_PUBLIC_URL or settings.LORE_BOUND_URL or f"http://127.0.0.1:{settings.LORE_HTTP_PORT}"
    )
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{origin}/admin/{picture.replace('_', '-')}/?{given}"


def _how_to_open(caller: Caller) -> str:
    signing_in = "It asks you to sign in, and shows all that your account may see."
    if caller.key in (STDIO_KEY, OPERATOR_KEY):
        return f"The link opens only while `lore serve` runs, so start that first. {signing_in}"
    if not settings.LORE_PUBLIC_URL:
        return f"Other computers may not reach the link until the server has LORE_PUBLIC_URL. {signing_in}"
    return signing_in
