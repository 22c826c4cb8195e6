"""One save is one revision. What came of it is shown once, on the page that follows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpResponse

from admin_ui.lore import words
from admin_ui.lore.history import Change, in_words
from admin_ui.site import render_page
from admin_ui.visit import AdminRequest
from entities.access import Role
from entities.canon import Canon
from entities.editing.editor import Editor
from entities.graph.protocol import EntityRecord
from entities.queries.history import changes_of
from entities.writing import revise

_OUTCOME = "lore_outcome"
_MOST_SHOWN = 10


@dataclass
class Save:
    editor: Editor
    message: str = "Saved."
    # What deserves a second look, though it breaks no rule.
    remarks: list[str] = field(default_factory=list)


@contextmanager
def saving(request: AdminRequest, action: str) -> Iterator[Save]:
    visit = request.visit
    with revise(visit.world.id, caller=visit.caller, action=action) as revision:
        save = Save(Editor(revision))
        yield save
    violations = revision.notes.get("violations", [])[:_MOST_SHOWN]
    request.session[_OUTCOME] = {
        "world": visit.world.id,
        "revision": revision.world.revision if revision.changed else None,
        "message": save.message if revision.changed else "Nothing was changed.",
        "remarks": save.remarks,
        "violations": [{**found, "details": words.plainly(found["details"])} for found in violations],
        "count": revision.notes.get("violation_count", 0),
    }


def render_lore(request: AdminRequest, template: str, title: str, /, **context: Any) -> HttpResponse:
    """A page of this part, with the outcome of the save that led to it."""
    return render_with_outcome(request, f"lore/{template}", title, **context)


def render_with_outcome(request: AdminRequest, template: str, title: str, /, **context: Any) -> HttpResponse:
    """For any part's page that extends `lore/base.html`."""
    visit = request.visit
    outcome = request.session.pop(_OUTCOME, None)
    edits = visit.may(Role.EDITOR)
    context |= {"may_edit": edits, "is_gm": visit.may(Role.READER)}
    if edits and outcome and outcome["world"] == visit.world.id:
        context["outcome"] = outcome
    return render_page(request, f"admin_ui/{template}.html", title, **context)


def changes_since_opened(request: AdminRequest, canon: Canon, entity: EntityRecord) -> list[Change]:
    """What others did to the entity after the revision that the form names as `seen`."""
    seen = request.POST.get("seen", "")
    since = min(int(seen), canon.world.revision) if seen.isdecimal() and len(seen) < 10 else 0
    if since == canon.world.revision:
        return []
    return in_words(
        list(changes_of(canon.world.pk, entity, since).defer("before", "after")[:_MOST_SHOWN]), entity
    )
