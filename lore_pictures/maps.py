"""A map as the plain data that `map_view.js` draws. It knows nothing of the page around it."""

from collections.abc import Callable
from typing import Any

from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.names.keys import fold
from entities.queries.maps.occupants import Occupants, Stay
from entities.queries.maps.pins import Pin, pins_of
from entities.queries.maps.sheets import Sheet, sheets_of
from entities.record.images import ImageRecord
from lore_pictures.slider import Slider
from timeline import Date, Extent, Window


def draw_map(
    canon: Canon, place: EntityRecord, sheet: Sheet, at: Date | None, url_of: Callable[[ImageRecord], str]
) -> dict[str, Any]:
    """Whatever changes with the date has `changes`: each stop from which a verdict holds."""
    pins = pins_of(canon, sheet)
    marked = {pin.entity.pk: pin.entity for pin in pins if pin.entity}
    occupants = Occupants(canon, marked.keys(), {place.pk, *marked})
    rulers = {pk: occupants.rulers(pk) for pk in (place.pk, *marked)}
    present = {pk: occupants.present(pk) for pk in marked}
    lives = {pk: occupants.lifespans.of(entity) for pk, entity in marked.items()}
    spans = {pk: Extent.within(Window(), life.limits) for pk, life in lives.items()}
    stays = [stay for found in (*rulers.values(), *present.values()) for stay in found]
    slider = Slider(canon, [*spans.values(), *(stay.extent for stay in stays)], at)
    smaller = sheets_of(canon, marked.keys()) if marked else {}

    def told(found: list[Stay]) -> list[dict[str, Any]]:
        return [
            {
                "id": who.id,
                "name": who.name,
                "secret": all(claim.is_secret for claim in tie.claims),
                "inferred": all(claim.fact.inferred for claim in tie.claims),
                "changes": slider.changes(extent, extent.verdict),
            }
            for who, extent, tie in sorted(found, key=lambda stay: fold(stay.who.name))
        ]

    def drawn(pin: Pin) -> dict[str, Any]:
        pk = pin.entity.pk if pin.entity else 0
        return {
            # A row's number counts the hidden rows before it, and only an editor needs it.
            "pin": None if canon.viewer.is_player else pin.row.pk,
            "at": [pin.lat, pin.long],
            "id": pin.entity and pin.entity.id,
            "name": pin.label,
            "words": pin.words if pin.entity else "",
            "secret": pin.is_secret,
            "hasMap": pk in smaller and pk != place.pk,
            "changes": slider.changes(spans[pk], lives[pk].verdict) if pk else [],
            "rulers": told(rulers.get(pk, [])),
            "present": told(present.get(pk, [])),
        }

    return {
        "bounds": sheet.bounds(),
        "layers": [
            {"name": image.name.rpartition(".")[0], "url": url_of(image), "bounds": sheet.bounds(image)}
            for image in sheet.images
        ],
        "stops": slider.texts,
        "chosen": slider.chosen,
        "rulers": told(rulers[place.pk]),
        "pins": list(map(drawn, pins)),
        "cut": occupants.cut,
    }
