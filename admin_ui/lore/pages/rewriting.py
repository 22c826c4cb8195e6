"""Merging two entities, deleting one, and changing or retconning a single fact."""

from contextlib import suppress
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect

from admin_ui.lore import words
from admin_ui.lore.draft import Refused
from admin_ui.lore.entity_form import errors_beside
from admin_ui.lore.fact_form import FactRow
from admin_ui.lore.facts import NearFacts
from admin_ui.lore.markdown import entity_link
from admin_ui.lore.pages.locating import ENTITIES, entity_at, parameter
from admin_ui.lore.pickers import EntityField
from admin_ui.lore.remembering import TextField
from admin_ui.lore.saving import changes_since_opened, render_lore, saving
from admin_ui.registry import page
from admin_ui.visit import AdminRequest
from entities.access import Role
from entities.audience import PUBLIC
from entities.canon import Canon
from entities.editing.entities import delete_entity, likely_duplicates, merge_entities
from entities.editing.facts import find_fact, replace_fact, retcon
from entities.errors import NotFound
from entities.graph.protocol import EntityRecord, FactRecord
from entities.naming import field_key
from entities.queries.dependents import Dependents
from entities.queries.profiles import profiles_of
from entities.queries.ties import Claim
from timeline import Extent

_SAMPLE = 8


@page(f"{ENTITIES}<str:entity_id>/delete/", "entity_delete", role=Role.EDITOR)
def delete(request: AdminRequest, entity_id: str) -> HttpResponse:
    visit = request.visit
    entity = entity_at(visit.canon, entity_id)
    if request.method == "POST":
        # A link to a merged entity leads to its heir, which is not what this user meant to delete.
        if entity.id != entity_id:
            return redirect(visit.url("entity_delete", entity.id))
        with saving(request, "delete_entity") as save:
            delete_entity(save.editor, entity_at(save.editor.canon, entity.id))
            save.message = f"Deleted {entity.name}."
        return redirect(visit.url("entities_entity_changelist"))
    groups = NearFacts(visit.canon, entity).groups(most=_SAMPLE)
    return render_lore(request, "delete", f"Delete {entity.name}", entity=entity, groups=groups)


class MergeForm(forms.Form):
    def __init__(self, canon: Canon, entity: EntityRecord, data: Any) -> None:
        super().__init__(data)
        self._entity = entity
        self.fields["into"] = EntityField(canon, label=f"{entity.name} is the same as")

    def clean_into(self) -> EntityRecord:
        into: EntityRecord = self.cleaned_data["into"]
        if into.pk == self._entity.pk:
            raise forms.ValidationError("That is this very entity. Choose the other of the two.")
        return into


@page(f"{ENTITIES}<str:entity_id>/merge/", "entity_merge", role=Role.EDITOR)
def merge(request: AdminRequest, entity_id: str) -> HttpResponse:
    """`?into=ID` shows what the merge would do."""
    visit = request.visit
    canon = visit.canon
    entity = entity_at(canon, entity_id)
    asked = request.GET if parameter(request, "into") or parameter(request, "into_text") else None
    form, preview = MergeForm(canon, entity, request.POST or asked), None
    if form.is_valid():
        into = form.cleaned_data["into"]
        with errors_beside(form, "into"):
            if request.method == "POST":
                with saving(request, "merge_entities") as save:
                    merge_entities(save.editor, *(entity_at(save.editor.canon, e.id) for e in (entity, into)))
                    save.message = f"Merged {entity.name} into {into.name}."
                return redirect(visit.url("entity", into.id))
            preview = _merge_preview(request, entity, into)
            # A link names it by its id alone.
            form = MergeForm(canon, entity, {"into": into.id, "into_text": into.name})
    alike = [other for other in likely_duplicates(canon, [entity.name]) if other.pk != entity.pk]
    return render_lore(
        request, "merge", f"Merge {entity.name}", entity=entity, form=form, preview=preview, alike=alike
    )


def _merge_preview(request: AdminRequest, entity: EntityRecord, into: EntityRecord) -> dict[str, Any]:
    canon = request.visit.canon
    tried = request.visit.call("merge_entities", entity=entity.id, into=into.id, dry_run=True)
    profiles = profiles_of(canon, [entity, into])

    def listed(value: str | list[str]) -> str:
        return value if isinstance(value, str) else ", ".join(value)

    kept = {field_key(key): listed(value) for key, value in profiles[into.pk].properties.items()}
    brought = [(key, listed(value)) for key, value in profiles[entity.pk].properties.items()]
    return {
        "into": into,
        "link": entity_link(canon, into),
        "names": [entity.name, *profiles[entity.pk].aliases],
        "properties": [(words.label(key), text, kept.get(field_key(key), text)) for key, text in brought],
        "groups": NearFacts(canon, entity).groups(most=_SAMPLE),
        "hides": entity.visibility == PUBLIC != into.visibility,
        "violations": [
            {**found, "details": words.plainly(found["details"])} for found in tried["violations"]
        ],
    }


class ReasonForm(forms.Form):
    reason = TextField("Why was it never so?", rows=2, help_text="The reason is kept in the world’s history.")


@page(f"{ENTITIES}<str:entity_id>/fact/<slug:fact_id>/", "entity_fact", role=Role.EDITOR)
def fact(request: AdminRequest, entity_id: str, fact_id: str) -> HttpResponse:
    """`entity_id` is the end from whose article the user came, and to which they return."""
    canon = request.visit.canon
    entity = entity_at(canon, entity_id)
    try:
        old = find_fact(canon, fact_id)
    except NotFound:
        if not request.POST:
            raise NotFound(
                "This fact has been changed or removed. Open it again from its entity’s page."
            ) from None
        old = None
    row = FactRow(request.POST or None, canon=canon, initial=_showing(canon, old) if old else {})
    why = ReasonForm(request.POST or None)
    if old and row.is_valid() and why.is_valid() and _rewrite(request, old, row, why):
        return redirect(request.visit.url("entity", entity.id))
    return render_lore(
        request,
        "fact",
        "Change a fact",
        entity=entity,
        fact=old,
        sentence=old and words.fact_sentence(old),
        row=row,
        why=why,
        seen=request.POST.get("seen", canon.world.revision),
        others=[] if old else changes_since_opened(request, canon, entity),
        hanging=_sentences(Dependents(canon, old).affected(), old) if old else [],
    )


def _showing(canon: Canon, fact: FactRecord) -> dict[str, Any]:
    window = canon.window(fact)
    return FactRow.showing(Claim((fact,), window, Extent.of(window)), fact.relation, fact.object)


def _sentences(claims: list[Claim], besides: FactRecord) -> list[str]:
    return [
        words.fact_sentence(claim.fact) for claim in claims if besides.id not in (f.id for f in claim.facts)
    ]


def _rewrite(request: AdminRequest, old: FactRecord, row: FactRow, why: ReasonForm) -> bool:
    reason, removes = why.cleaned_data["reason"], row.cleaned_data["remove"]
    is_retcon = "retcon" in request.POST or bool(reason)
    if is_retcon and not reason:
        why.add_error("reason", "Say why canon is rewritten.")
    elif is_retcon and not row.has_changed():
        row.add_error(None, "Change a part of the fact, or tick Remove.")
    else:
        with (
            suppress(Refused),
            errors_beside(row, None),
            saving(request, "retcon" if is_retcon else "update_relation") as save,
        ):
            editor = save.editor
            old = find_fact(editor.canon, old.id)
            dependents = Dependents(editor.canon, old)
            wording = None if removes else row.wording(editor, old.subject, old)
            if row.errors:
                raise Refused
            new = retcon(editor, old, wording, reason) if is_retcon else replace_fact(editor, old, wording)
            if is_retcon:
                save.message = "Canon is rewritten."
                save.remarks = [
                    f"This hung on it: {said}" for said in _sentences(dependents.affected(), new or old)
                ]
    return not (row.errors or why.errors)
