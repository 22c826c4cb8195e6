"""Where an entity's article is."""

from django.urls import reverse

from admin_ui.visit import WORLD_PARAMETER


def entity_url(world_id: str, entity_id: str, at: str = "") -> str:
    """The article, seen at a date if one is given. In a template: `{% link "entity" entity.id %}`."""
    query = {WORLD_PARAMETER: world_id} | ({"at": at} if at else {})
    return reverse("admin:entity", args=[entity_id], query=query)
