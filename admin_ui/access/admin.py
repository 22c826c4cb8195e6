"""The pages for members and tokens."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from admin_ui.access.characters import characters_field, characters_text, names_typed
from admin_ui.client_settings import client_config
from admin_ui.forms import errors_as_messages, errors_on, offer_choices, posted
from admin_ui.middleware import is_local
from admin_ui.pages import page_of
from admin_ui.registry import Group, Menu, page
from admin_ui.repeats import mark_saved
from admin_ui.sign_in.links import invitation_path, invitations_to
from admin_ui.site import render_page
from admin_ui.visit import AdminRequest, Visit
from entities.access.members import add_member, find_member, list_members, remove_member
from entities.access.roles import Role
from entities.access.tokens import (
    change_characters,
    characters_of,
    create_token,
    find_token,
    list_tokens,
    revoke_token,
)
from entities.models import Member
from lore_base.errors import Conflict

ROLE_CHOICES = [
    (Role.PLAYER, "Player: reads all but secrets"),
    (Role.READER, "Reader: reads everything"),
    (Role.EDITOR, "Editor: reads and edits"),
    (Role.OWNER, "Owner: also manages access"),
]
_FIELDS = {"character": "characters"}


class InvitationForm(forms.Form):
    note = forms.CharField(label="For whom", max_length=150, help_text="A reminder. They choose their name.")
    role = forms.TypedChoiceField(choices=ROLE_CHOICES, coerce=Role)
    characters = characters_field()


class TokenForm(forms.Form):
    name = forms.CharField(
        max_length=150, help_text="Such as “Laptop”. Its edits are logged under this name."
    )
    role = forms.ChoiceField(choices=ROLE_CHOICES, initial=Role.READER)
    characters = characters_field()
    member = forms.ChoiceField(
        label="Belongs to", required=False, help_text="A member’s token ends when they leave the world."
    )
    proposes = forms.BooleanField(
        label="Proposals only", required=False, help_text="Its edits wait until a person approves them."
    )

    def __init__(self, data: Any, members: Iterable[str]) -> None:
        super().__init__(data)
        choices = [("", "The world"), *((name, name) for name in members)]
        offer_choices(self, "member", choices)


@page("members/", "members", role=Role.OWNER, menu=Menu("Members", "group", Group.ACCESS, 10))
def members(request: AdminRequest) -> HttpResponse:
    visit, form, invitation = request.visit, InvitationForm(posted(request)), None
    if form.is_valid():
        with errors_on(form, _FIELDS):
            path = invitation_path(visit.world, invited_by=visit.user, **_given(visit, form))
            mark_saved(request)
            invitation = {
                **form.cleaned_data,
                "url": request.build_absolute_uri(settings.LORE_PUBLIC_URL + path),
                "is_local": is_local(request) and not settings.LORE_PUBLIC_URL,
            }
            form = InvitationForm()
    listed = page_of(request, list_members(visit.caller, visit.world.id))
    return render_page(
        request,
        "admin_ui/access/members.html",
        "Members",
        form=form,
        invitation=invitation,
        members=listed,
        rows=[(member, characters_text(visit, member.characters)) for member in listed],
        invitations=[(one, characters_text(visit, one.characters)) for one in invitations_to(visit.world)],
        roles=list(Role),
    )


@page("members/change/", "change_member", role=Role.OWNER)
@require_POST
def change_member(request: AdminRequest) -> HttpResponse:
    visit, name = request.visit, request.POST.get("name", "")
    with errors_as_messages(request):
        if "remove" in request.POST:
            member = dismiss(visit, name)
            messages.success(
                request, f"{member.name} is no longer a member, and their tokens and invitations have ended."
            )
        else:
            member, role = find_member(visit.world, name), Role.named(request.POST.get("role", ""))
            is_typed = role is Role.PLAYER and "characters" in request.POST
            names = _posted_characters(request, member.characters) if is_typed else None
            member = change_role(visit, name, role, names)
            plays = f", and plays {text}" if (text := characters_text(visit, member.characters)) else ""
            messages.success(request, f"{member.name} now has the role {member.role}{plays}.")
        if member.user == visit.user and not visit.user.is_superuser:
            return redirect("admin:index")
    return redirect(visit.url("members"))


@page("members/invitations/<int:number>/withdraw/", "withdraw_invitation", role=Role.OWNER)
@require_POST
def withdraw_invitation(request: AdminRequest, number: int) -> HttpResponse:
    if invitations_to(request.visit.world).filter(pk=number).delete()[0]:
        messages.success(request, "The invitation is withdrawn.")
    else:
        messages.warning(request, "That invitation has been used already, or has expired.")
    return redirect(request.visit.url("members"))


@page("tokens/", "tokens", role=Role.OWNER, menu=Menu("Tokens", "key", Group.ACCESS, 20))
def tokens(request: AdminRequest) -> HttpResponse:
    caller, world, made = request.visit.caller, request.visit.world, None
    names = [member.name for member in list_members(caller, world.id)]
    form = TokenForm(posted(request), names)
    if form.is_valid():
        with errors_on(form, _FIELDS):
            made = create_token(caller, world.id, **_given(request.visit, form))
            mark_saved(request)
            form = TokenForm(None, names)
    live_first = sorted(list_tokens(caller, world.id), key=lambda token: not token.revoked_at)[::-1]
    listed = page_of(request, live_first)
    played = ([one.id for one in characters_of(token, world)] for token in listed)
    return render_page(
        request,
        "admin_ui/access/tokens.html",
        "Tokens",
        form=form,
        made=made,
        config=made and client_config(request, made.secret),
        tokens=listed,
        rows=[
            (token, characters_text(request.visit, ids)) for token, ids in zip(listed, played, strict=True)
        ],
    )


@page("tokens/<token_id>/characters/", "token_characters", role=Role.OWNER)
@require_POST
def token_characters(request: AdminRequest, token_id: str) -> HttpResponse:
    visit = request.visit
    with errors_as_messages(request):
        held = [
            one.id for one in characters_of(find_token(visit.caller, visit.world.id, token_id), visit.world)
        ]
        token = change_characters(visit.caller, visit.world.id, token_id, _posted_characters(request, held))
        names = ", ".join(one.name for one in characters_of(token, visit.world))
        messages.success(request, f"The token {token.name} now plays {names or 'no character'}.")
    return redirect(visit.url("tokens"))


def _given(visit: Visit, form: forms.Form) -> dict[str, Any]:
    return {**form.cleaned_data, "characters": names_typed(visit, form.cleaned_data["characters"])}


def _posted_characters(request: AdminRequest, held: list[str]) -> list[str]:
    return names_typed(request.visit, request.POST.get("characters", "").replace("\0", ""), held)


@page("tokens/<token_id>/revoke/", "revoke_token", role=Role.OWNER)
@require_POST
def revoke(request: AdminRequest, token_id: str) -> HttpResponse:
    token = revoke_token(request.visit.caller, token_id, request.visit.world.id)
    messages.success(request, f"The token {token.name} no longer works.")
    return redirect(request.visit.url("tokens"))


@transaction.atomic
def change_role(visit: Visit, name: str, role: Role, characters: list[str] | None = None) -> Member:
    if role is not Role.OWNER:
        _keep_an_owner(visit, name)
    return add_member(visit.caller, visit.world.id, find_member(visit.world, name).name, role, characters)


@transaction.atomic
def dismiss(visit: Visit, name: str) -> Member:
    _keep_an_owner(visit, name)
    return remove_member(visit.caller, visit.world.id, name)


def _keep_an_owner(visit: Visit, name: str) -> None:
    if visit.user.is_superuser:
        # They own every world, so this one keeps an owner whoever leaves.
        return
    world = visit.world
    # Locked, so that two owners cannot each remove the other at once.
    owners = Member.objects.select_for_update().filter(world_id=world.pk, role=Role.OWNER).order_by("pk")
    member = find_member(world, name)
    if list(owners) == [member]:
        raise Conflict(f"{member.name} is the last owner of {world.name}. Make someone else an owner first.")
