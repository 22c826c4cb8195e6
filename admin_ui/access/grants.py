"""The pages on which a user lets a chat into a world, and puts it out again."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from oauth2_provider.http import OAuth2ResponseRedirect
from oauth2_provider.settings import oauth2_settings

from admin_ui.access.admin import ROLE_CHOICES
from admin_ui.access.characters import characters_field, names_typed
from admin_ui.forms import errors_on, offer_choices, posted
from admin_ui.middleware import POLICY
from admin_ui.registry import Group, Menu, page
from admin_ui.site import render_page
from admin_ui.visit import WORLD_PARAMETER, AdminRequest, Visit
from entities.access.characters import characters_in
from entities.access.oauth.grants import grant_request_in, grants_of
from entities.access.public_address import mcp_url, offers_sign_in
from entities.access.revocations import end_tokens
from entities.access.roles import Role
from lore_base.errors import Forbidden, NotFound, NotShared


class ConsentForm(forms.Form):
    role = forms.TypedChoiceField(coerce=Role)
    proposes = forms.BooleanField(
        label="Proposals only", required=False, help_text="Its edits wait until a person approves them."
    )
    characters = characters_field()

    def __init__(self, data: Any, visit: Visit) -> None:
        own = visit.own_role
        super().__init__(data, initial={"role": Role.READER.at_most(own)})
        self._visit = visit
        offer_choices(self, "role", [choice for choice in ROLE_CHOICES if not choice[0].outranks(own)])
        if not own.writes:
            del self.fields["proposes"]
        if own is Role.PLAYER:
            # Only their own are offered, so that no guess at a name can tell them of a secret.
            del self.fields["characters"]
            if played := characters_in(visit.world, visit.character_ids):
                self.fields["characters"] = forms.MultipleChoiceField(
                    choices=[(one.id, one.name) for one in played],
                    initial=[one.id for one in played],
                    widget=forms.CheckboxSelectMultiple,
                    help_text="It sees what these characters know.",
                    error_messages={"required": "Choose at least one."},
                )

    def chosen(self) -> dict[str, Any]:
        role, characters = self.cleaned_data["role"], self.cleaned_data.get("characters", [])
        if isinstance(characters, str):
            characters = names_typed(self._visit, characters)
        elif "characters" not in self.changed_data:
            # With none of its own, it also has those that the member is given later.
            characters = []
        proposes = role.writes and self.cleaned_data["proposes"]
        return {"role": role, "proposes": proposes, "characters": characters}


@page("connect/", "connect", role=Role.PLAYER, needs_world=False)
def connect(request: AdminRequest) -> HttpResponse:
    if not offers_sign_in(request):
        raise NotFound("A chat can be connected only at the address in LORE_PUBLIC_URL.")
    visit, asked = request.visit, grant_request_in(request)
    if "refuse" in request.POST:
        return _back_to_client(asked.refuse())
    if visit.current is None:
        raise Forbidden("You have no world to connect to yet. Ask an owner of one to invite you.")
    form = ConsentForm(posted(request), visit)
    if form.is_valid():
        try:
            with errors_on(form, {"character": "characters"}):
                return _back_to_client(asked.allow(visit.user, visit.world.id, **form.chosen()))
        except NotShared:
            form.add_error(
                "role", "This world is not shared with players yet. An owner does that under Sharing."
            )
    response = render_page(
        request,
        "admin_ui/access/connect.html",
        f"Connect {asked.client_name}?",
        form=form,
        asked=asked,
        worlds=[(world, _address_for(request, world.id)) for world in visit.worlds],
    )
    # Browsers hold a form's redirects to this rule too, and the client may send the user on again.
    response["Content-Security-Policy"] = POLICY.replace("form-action 'self'; ", "")
    return response


def _address_for(request: AdminRequest, world_id: str) -> str:
    query = request.GET.copy()
    query[WORLD_PARAMETER] = world_id
    return f"?{query.urlencode()}"


def _back_to_client(address: str) -> HttpResponse:
    response: HttpResponse = OAuth2ResponseRedirect(address, oauth2_settings.ALLOWED_REDIRECT_URI_SCHEMES)
    return response


_MENU = Menu("Your chats", "forum", Group.ACCESS, 30, shown=lambda visit: bool(settings.LORE_PUBLIC_URL))


@page("chats/", "chats", role=Role.PLAYER, needs_world=False, menu=_MENU)
def chats(request: AdminRequest) -> HttpResponse:
    grants = grants_of(request.user)
    if request.method == "POST":
        end_tokens(grant for grant in grants if grant.pk == request.POST.get("grant"))
        messages.success(request, "That chat is disconnected.")
        return redirect(request.visit.url("chats"))
    address = settings.LORE_PUBLIC_URL and mcp_url()
    return render_page(request, "admin_ui/access/chats.html", "Your chats", grants=grants, address=address)
