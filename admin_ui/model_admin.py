"""The base of every ModelAdmin: the current world's rows, by role, and read-only until told otherwise."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from unfold.admin import ModelAdmin

from admin_ui.registry import Access
from admin_ui.visit import WORLD_PARAMETER, AdminRequest


class WorldModelAdmin(ModelAdmin):  # type: ignore[misc]
    """It does not hide secrets: one that players may open must narrow `get_queryset` itself."""

    access: Access
    # The lookup that leads to the world's key; None for a model that belongs to no world.
    world_field: str | None = "world_id"
    show_full_result_count = False

    def get_queryset(self, request: AdminRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = super().get_queryset(request)
        return rows.filter(**{self.world_field: request.visit.world.pk}) if self.world_field else rows

    def changelist_view(self, request: AdminRequest, extra_context: Any = None) -> HttpResponse:
        # The list would take it for a filter.
        query = request.GET.copy()
        query.pop(WORLD_PARAMETER, None)
        request.GET = query  # type: ignore[assignment]
        response: HttpResponse = super().changelist_view(request, extra_context)
        return response

    def has_view_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return self.access.admits(request.visit)

    def has_module_permission(self, request: AdminRequest) -> bool:
        return False

    def has_add_permission(self, request: AdminRequest) -> bool:
        return False

    def has_change_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: AdminRequest, obj: Any = None) -> bool:
        return False
