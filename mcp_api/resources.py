"""Worlds and entities as resources, which a user can attach to a chat: `lore://world` and `lore://world/id`."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from typing import cast
from urllib.parse import quote, unquote

import mcp_types as types

from entities.access.characters import canon_for
from entities.access.loading import check_loaded
from entities.access.roles import Caller
from entities.queries.entity_lists import list_entities
from entities.queries.images import content_of, image_at
from entities.worlds import world_for, worlds_of
from lore_base import sql
from lore_base.errors import Conflict, NotFound, quoted
from lore_base.image_files import SIDES, Size
from lore_pictures.chat.view import view_html
from lore_tools.calls import call_tool
from lore_tools.context import context_of
from lore_tools.pages import Page

# The page in which a chat shows pictures, as MCP Apps has it. Hosts find it by its tool, so it is not listed.
VIEW_URI, VIEW_TYPE = "ui://lore-engine/show", "text/html;profile=mcp-app"
_SCHEME = "lore://"
_JSON = "application/json"
_PAGE_SIZE = 1000
_MOST_FACTS = 100
_MOST_IMAGE_BYTES = 1_000_000

ENTITY_TEMPLATE = types.ResourceTemplate(
    uri_template=_SCHEME + "{world}/{id}",
    name="entity",
    title="An entity",
    description="A person, place or thing, with its cited facts and what the notes say of it.",
    mime_type=_JSON,
)
IMAGE_TEMPLATE = types.ResourceTemplate(
    uri_template=_SCHEME + "{world}/images/{name}",
    name="image",
    title="An image",
    description="One of an entity's `images`, by its name. Its `url` can be read as a resource too.",
)
_IMAGE = re.compile(rf"(?:{_SCHEME}|/api/v1/worlds/)([^/]+)/images/(.+)")
_DRAWN_IMAGE = re.compile(rf"{_SCHEME}([^/]+)/drawn/(small|large)/(.+)")


def list_resources(caller: Caller, cursor: str | None) -> types.ListResourcesResult:
    page = Page.of(_PAGE_SIZE, cursor)
    try:
        check_loaded(caller)
    except Conflict:
        # A client asks as it connects, and would show an error as a broken server.
        return types.ListResourcesResult(resources=[])
    with sql.snapshot():
        found, next_cursor = page.take(_everything(caller, page.stop))
    resources = [
        types.Resource(uri=_address(*parts), name=name, description=description, mime_type=_JSON)
        for parts, name, description in found
    ]
    return types.ListResourcesResult(resources=resources, next_cursor=next_cursor)


def read_resource(caller: Caller, uri: str) -> types.ReadResourceResult:
    if uri == VIEW_URI:
        return types.ReadResourceResult(contents=[_view()])
    if drawn := _DRAWN_IMAGE.fullmatch(uri):
        return types.ReadResourceResult(contents=[_drawn_image(caller, uri, *map(unquote, drawn.groups()))])
    if image := _IMAGE.fullmatch(uri):
        return types.ReadResourceResult(contents=[_image(caller, uri, *map(unquote, image.groups()))])
    world_id, _, entity = (unquote(part) for part in uri.removeprefix(_SCHEME).partition("/"))
    if not (uri.startswith(_SCHEME) and world_id):
        raise NotFound(f"There is no resource {quoted(uri)}. Write {_SCHEME}world or {_SCHEME}world/id.")
    if entity:
        asked = {"world_id": world_id, "entity": entity}
        found = call_tool(caller, "entity_context", {**asked, "limit": _MOST_FACTS})
        found["passages"] = call_tool(caller, "lore_about", asked)["passages"]
    else:
        found = call_tool(caller, "describe_world", {"world_id": world_id})
    text = json.dumps(found, ensure_ascii=False)
    return types.ReadResourceResult(
        contents=[types.TextResourceContents(uri=uri, mime_type=_JSON, text=text)]
    )


def _image(caller: Caller, uri: str, world_id: str, address: str) -> types.BlobResourceContents:
    """No larger than a model takes in."""
    check_loaded(caller, world_id)
    with sql.snapshot():
        world = world_for(caller, world_id)
        canon = canon_for(context_of(caller).applied_to(caller, world.id), world)
        image = image_at(canon, address)
        is_small = max(image.width, image.height) <= SIDES["large"] and image.size <= _MOST_IMAGE_BYTES
        data, media_type = content_of(canon, image, "full" if is_small else "large")
    return types.BlobResourceContents(uri=uri, mime_type=media_type, blob=b64encode(data).decode())


def _drawn_image(
    caller: Caller, uri: str, world_id: str, size: str, address: str
) -> types.BlobResourceContents:
    """The active context does not apply, as the picture that names it may be for another audience."""
    check_loaded(caller, world_id)
    with sql.snapshot():
        canon = canon_for(caller, world_for(caller, world_id))
        data, media_type = content_of(canon, image_at(canon, address), cast(Size, size))
    return types.BlobResourceContents(uri=uri, mime_type=media_type, blob=b64encode(data).decode())


def _view() -> types.TextResourceContents:
    meta = {"ui": {"prefersBorder": True}}
    return types.TextResourceContents(uri=VIEW_URI, mime_type=VIEW_TYPE, text=view_html(), _meta=meta)


def _everything(caller: Caller, expected: int) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """The parts of each address, with a name and a description. The user's own worlds come first."""
    worlds = sorted(worlds_of(caller), key=lambda world: world.is_demo)
    yield from (((world.id,), world.name, "A world's calendar, types and relations") for world in worlds)
    context = context_of(caller)
    for world in worlds:
        canon = canon_for(context.applied_to(caller, world.id), world)
        for entity, _ in list_entities(canon, expected=expected):
            yield (world.id, entity.id), entity.name, f"{entity.type} in {world.name}"


def _address(*parts: str) -> str:
    return _SCHEME + "/".join(quote(part, safe="") for part in parts)
