"""What sync remembers, so that the next one reads only what changed."""

from django.db import models

from entities.models import Job, World
from entities.models.lore import UNFINISHED

# Only so much of a file's hints, since PostgreSQL limits the size of an index entry.
HINTS_INDEXED = 400


class Root(models.Model):
    """A folder or file that a world is synced from."""

    world = models.ForeignKey(World, models.CASCADE, related_name="roots")
    location = models.TextField()
    # Set when the configuration came from `--config`, which then holds for later syncs too.
    config_path = models.TextField(blank=True)
    config_text = models.TextField(blank=True)
    reader_version = models.IntegerField(default=0)
    # Counts syncs, so that one can tell that another has overtaken it.
    generation = models.IntegerField(default=0)
    # Set by an undo, which a watcher leaves standing until a file changes.
    undone = models.BooleanField(default=False)

    class Meta:
        db_table = "root"

    @classmethod
    def of_every_world(cls) -> "models.QuerySet[Root]":
        return cls.objects.exclude(world__slug=UNFINISHED)


class SyncedFile(models.Model):
    root = models.ForeignKey(Root, models.CASCADE, related_name="files")
    source_key = models.CharField(max_length=32)
    path = models.TextField()
    size = models.BigIntegerField()
    modified = models.BigIntegerField()
    digest = models.CharField(max_length=32)
    # A digest of how its entities can be referred to. While that stands, no other file needs relinking.
    signature = models.CharField(max_length=32)
    # These three hold one item a line: era hints, the names that it defines, and those that it uses.
    hints = models.TextField(blank=True)
    offers = models.TextField(blank=True)
    wants = models.TextField(blank=True)
    joins = models.BooleanField(default=False)
    # Entity ids by draft key.
    identities = models.JSONField(default=dict)
    problems = models.JSONField(null=True)
    # The settings of the calendar that it holds, if it is a calendar file.
    calendar = models.JSONField(null=True)
    # What it holds, where edits of prose make the text of its source differ from that.
    file_text = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        db_table = "synced_file"
        indexes = [
            models.Index(fields=["root", "source_key"], name="synced_file_key"),
            models.Index(
                fields=["root"], name="synced_file_calendar", condition=models.Q(calendar__isnull=False)
            ),
            models.Index(
                "root",
                models.Func("hints", 1, HINTS_INDEXED, function="substr", output_field=models.TextField()),
                name="synced_file_hints",
            ),
        ]


class Question(models.Model):
    """Something about a file that only a person can tell. It stays with the file, wherever that goes."""

    class Kind(models.TextChoices):
        RETURNED = "returned"
        COPY = "copy"
        UNMARKED = "unmarked"
        CUT = "cut"

    world = models.ForeignKey(World, models.CASCADE, related_name="questions")
    source_key = models.CharField(max_length=32)
    kind = models.CharField(max_length=16, choices=Kind)
    asked_in = models.IntegerField()
    # The file that it may be, or may be a copy of.
    other_key = models.CharField(max_length=32, blank=True)
    other_path = models.TextField(blank=True)
    # What a file that was cut short holds now.
    text = models.TextField(blank=True)
    # Set when the answer was to keep the file secret. Any other answer removes the question.
    answered = models.BooleanField(default=False)

    class Meta:
        db_table = "question"


class Upload(models.Model):
    """A file that came over HTTP, kept until its job has finished."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="upload")
    content = models.BinaryField()

    class Meta:
        db_table = "upload"


class SyncRecord(models.Model):
    """What one revision's sync replaced: all that is needed to sync back."""

    world = models.ForeignKey(World, models.CASCADE, related_name="syncs", db_index=False)
    revision = models.IntegerField()
    # Not a foreign key, since the removal of a root is recorded too.
    root_pk = models.BigIntegerField()
    # The root's location, configuration path and configuration; null where there was, or is, no root.
    place_before = models.JSONField(null=True)
    place_after = models.JSONField(null=True)
    source_keys = models.JSONField()
    # The path, text, entity ids and questions of each file that was changed or removed, by source key.
    files_before = models.JSONField()

    class Meta:
        db_table = "sync_record"
        constraints = [models.UniqueConstraint(fields=["world", "revision"], name="sync_record_revision")]
