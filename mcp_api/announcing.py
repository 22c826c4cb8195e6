"""Announcing to every process what may change a list of tools. `list_changes` listens."""

from typing import Any

from django.db.models.signals import post_delete, post_save

from entities.announcements import TOOLS_CHANGED, announce
from entities.writing import Revision, revision_written
from mcp_api.models import HandlerListing, RegisteredHandler


def announce_tool_changes() -> None:
    revision_written.connect(_after_revision)
    for model in (RegisteredHandler, HandlerListing):
        post_save.connect(_after_handler, model)
        post_delete.connect(_after_handler, model)


def _after_revision(revision: Revision, **_: Any) -> None:
    if "ontology" in revision.settings_before:
        announce(TOOLS_CHANGED)


def _after_handler(**_: Any) -> None:
    announce(TOOLS_CHANGED)
