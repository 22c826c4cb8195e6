"""The page of a map, and the list of a world's maps."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect

from admin_ui.forms import errors_on, parameter
from admin_ui.images.addresses import image_url
from admin_ui.lore.pages.addresses import date_asked, entity_at
from admin_ui.lore.pickers import EntityPicker, PickField
from admin_ui.pages import page_of
from admin_ui.registry import Group, Menu, page
from admin_ui.saves import Save, saving
from admin_ui.site import render_page
from admin_ui.visit import AdminRequest
from entities.access.roles import Role
from entities.editing.maps import MapSetter, move_pin
from entities.graph.protocol import EntityRecord
from entities.names.keys import fold
from entities.names.lookup import entities_called
from entities.queries.maps.pins import pins_of
from entities.queries.maps.sheets import Sheet, sheets_of
from lore_base import sql
from lore_base.errors import Conflict, Forbidden, Invalid, NotFound, quoted
from lore_pictures.maps import draw_map

_FARTHEST = 10**11


class PinForm(forms.Form):
    """With a `pin` it moves that, or with no place removes it. With none it adds one."""

    pin = forms.IntegerField(required=False, widget=forms.HiddenInput)
    lat = forms.FloatField(
        required=False, min_value=-_FARTHEST, max_value=_FARTHEST, widget=forms.HiddenInput
    )
    long = forms.FloatField(
        required=False, min_value=-_FARTHEST, max_value=_FARTHEST, widget=forms.HiddenInput
    )
    target = PickField(
        label="New pin", required=False, widget=EntityPicker(attrs={"placeholder": "A name, or any words"})
    )
    secret = forms.BooleanField(label="Keep the pin from players", required=False)


@page("map/", "map", role=Role.PLAYER, menu=Menu("Maps", "map", Group.PICTURES, 40))
def map_page(request: AdminRequest) -> HttpResponse:
    canon = request.visit.canon
    if not parameter(request, "entity"):
        return _all_maps(request)
    place = entity_at(canon, parameter(request, "entity"))
    sheets = sheets_of(canon, [place.pk]).get(place.pk, [])
    if (sheet := next((one for one in sheets if parameter(request, "map") in ("", one.id)), None)) is None:
        raise NotFound(f"{place.name} has no such map. It may have been removed.")
    form = PinForm(request.POST if request.method == "POST" else None)
    if form.is_bound and not request.visit.may_edit:
        raise Forbidden("Changing a map needs the role editor.")
    if form.is_bound and "remove_map" in request.POST:
        with saving(request, "remove_map") as save:
            MapSetter(save.editor, place).remove_map(sheet)
        return redirect(request.visit.url("entity_images", place.id))
    if form.is_valid():
        with errors_on(form):
            with saving(request, "change_pin") as save:
                _change_pin(save, place, sheet, form)
            return redirect(request.get_full_path())
    at, date_error = date_asked(request)
    with sql.snapshot():
        drawing = draw_map(canon, place, sheet, at, lambda image: image_url(canon, image))
    return render_page(
        request,
        "admin_ui/maps/map.html",
        f"Map of {place.name}",
        entity=place,
        sheet=sheet,
        sheets=sheets,
        missing=[use.value for use, image in sheet.layers if not image],
        drawing=drawing,
        form=form,
        typed=parameter(request, "at"),
        date_error=date_error,
    )


def _change_pin(save: Save, place: EntityRecord, sheet: Sheet, form: PinForm) -> None:
    given, canon = form.cleaned_data, save.editor.canon
    spot = None if None in (given["lat"], given["long"]) else (given["lat"], given["long"])
    if given["pin"] is not None:
        # As it is under the world's lock.
        sheets = [one for one in sheets_of(canon, [place.pk]).get(place.pk, ()) if one.id == sheet.id]
        pin = next((pin for one in sheets for pin in pins_of(canon, one) if pin.row.pk == given["pin"]), None)
        if pin is None:
            raise Conflict("Someone moved or removed that pin meanwhile. This is the map as it is now.")
        move_pin(save.editor, pin, spot)
        save.message = f"{'Moved' if spot else 'Removed'} the pin{f' of {pin.label}' if pin.label else ''}."
        return
    if not (spot and (pick := given["target"])):
        raise Invalid("target: say what the pin marks, and then choose its place on the map.")
    found = entities_called(canon, pick.id or pick.text)
    if len(found) > 1:
        raise Invalid(f"target: several are called {quoted(pick.text)}. Choose one from the suggestions.")
    MapSetter(save.editor, place).add_pin(
        sheet, spot, found[0] if found else pick.text, secret=given["secret"]
    )
    save.message = f"Pinned {found[0].name if found else pick.text}."


def _all_maps(request: AdminRequest) -> HttpResponse:
    canon = request.visit.canon
    sheets = sheets_of(canon, None)
    places = canon.graph.entities(canon.viewer, sheets.keys()) if sheets else []
    cards = [
        {"place": place, "sheet": sheet, "small": sheet.images and image_url(canon, sheet.images[0], "small")}
        for place in sorted(places, key=lambda place: fold(place.name))
        for sheet in sheets[place.pk]
    ]
    return render_page(request, "admin_ui/maps/maps.html", "Maps", page=page_of(request, cards))
