"""Downloading a world as a zipped vault."""

from contextlib import ExitStack
from tempfile import TemporaryFile

from django.contrib import messages
from django.http import FileResponse, HttpResponseBase

from admin_ui.registry import Group, Menu, page
from admin_ui.site import render_page
from admin_ui.visit import AdminRequest
from entities.access import Role
from entities.audience import GM, PLAYER, Audience
from seed.export.zipping import export_zip

_MOST_NAMED = 10


@page("export/", "export", role=Role.READER, menu=Menu("Export", "download", Group.SHAPE, 20))
def export(request: AdminRequest) -> HttpResponseBase:
    if request.method != "POST":
        return render_page(request, "admin_ui/transfer/export.html", "Export")
    audience: Audience = GM if request.POST.get("audience") == GM else PLAYER
    with ExitStack() as unless_sent:
        stream = unless_sent.enter_context(TemporaryFile())
        world, _, inexact = export_zip(stream, audience=audience, world=request.visit.world.id)
        unless_sent.pop_all()
    if inexact:
        named = ", ".join(inexact[:_MOST_NAMED]) + (" and more" if len(inexact) > _MOST_NAMED else "")
        messages.warning(
            request, f"In your export, parts of these will not import back to the letter: {named}."
        )
    stream.seek(0)
    edition = "with-secrets" if audience == GM else "for-players"
    return FileResponse(stream, as_attachment=True, filename=f"{world.id}-{edition}.zip")
