"""Overrides by plain SQL: each write looks for some, and the ORM is slow to build a query."""

from entities.models import Override
from lore_base.sql import Where


def active_overrides(where: Where) -> list[Override]:
    """Oldest first."""
    return list(
        Override.objects.raw(f"SELECT * FROM override WHERE active AND {where} ORDER BY id", where.params)
    )
