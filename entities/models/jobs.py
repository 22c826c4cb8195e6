"""Work that was accepted and will be done later. This table is the truth; Celery only wakes a worker."""

import secrets

from django.db import models
from django.db.models import Q


def new_job_id() -> str:
    return secrets.token_hex(16)


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    public_id = models.CharField(max_length=32, unique=True, default=new_job_id)
    # The world's id and no foreign key, since a job may be what creates its world. Empty for none.
    world_id = models.CharField(max_length=200, blank=True)
    kind = models.CharField(max_length=64)
    # Jobs of one kind that have no world run one at a time, unless they differ in this.
    lane = models.CharField(max_length=200, blank=True)
    arguments = models.JSONField(default=dict)
    # For nightly work, the date: each kind has one job a night, however many processes keep the schedule.
    night = models.DateField(null=True)
    actor = models.TextField()
    via = models.CharField(max_length=32)
    role = models.CharField(max_length=16)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    # Its `stage`, and how many steps of that are `done` out of the `total`.
    progress = models.JSONField(default=dict)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    attempts = models.IntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "job"
        constraints = [models.UniqueConstraint(fields=["kind", "night"], name="job_once_a_night")]
        indexes = [models.Index(fields=["id"], condition=Q(finished_at=None), name="job_unfinished")]
