"""A world's background work, read-only."""

from django.db.models import QuerySet

from admin_ui.model_admin import WorldModelAdmin
from admin_ui.registry import Group, Menu, model_admin
from admin_ui.templatetags.components import ago
from admin_ui.visit import AdminRequest
from entities.access import Role
from entities.models import Job


@model_admin(Job, role=Role.READER, menu=Menu("Jobs", "pending_actions", Group.SERVER, 10))
class JobAdmin(WorldModelAdmin):
    list_display = fields = ["work", "state", "asked_by", "when", "error"]
    list_display_links = None
    change_list_template = "admin_ui/server/jobs.html"
    show_full_result_count = True
    ordering = ["-pk"]
    world_field = None

    def get_queryset(self, request: AdminRequest) -> QuerySet[Job]:
        # A job names its world, and has no key to it.
        jobs = super().get_queryset(request).filter(world_id=request.visit.world.id)
        return jobs.defer("arguments", "result")

    def work(self, job: Job) -> str:
        return job.kind.replace("_", " ").capitalize()

    def asked_by(self, job: Job) -> str:
        return job.actor

    def when(self, job: Job) -> str:
        return ago(job.created_at)
