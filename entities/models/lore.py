"""The record of every world. Only `entities.writing` changes it.

Nothing that a source said is deleted: a row notes the revisions in which it entered and left canon.
"""

from typing import Any

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Q

from entities.access.audience import PUBLIC
from entities.names.keys import MAX_NAME_LENGTH
from entities.text.present_keys import PRESENT_KEYS

# The id of a world until it is whole: see `entities.writing.unfinished_world`. No name gives this id.
UNFINISHED = "(unfinished)"


class OrdinalField(models.CharField):
    """Text that sorts by code point in every database, so that pages come in one order everywhere."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        collation = ' COLLATE "C"' if connection.vendor == "postgresql" else ""
        return f"{super().db_type(connection)}{collation}"


def _part_of(model: str, related_name: str, **options: Any) -> Any:
    # Each model's own indexes cover its foreign keys; a second one would only slow ingest.
    return models.ForeignKey(model, models.CASCADE, related_name=related_name, db_index=False, **options)


def knowers_column() -> Any:
    """Derived from reveals, as `entities.access.viewer.list_knowers` writes it."""
    return models.TextField(null=True)


class _WholeWorlds(models.Manager["World"]):
    def get_queryset(self) -> models.QuerySet["World"]:
        return super().get_queryset().exclude(slug=UNFINISHED)


class World(models.Model):
    """A world."""

    slug = OrdinalField(max_length=200, unique=True)
    name = models.TextField()
    is_demo = models.BooleanField(default=False)
    revision = models.IntegerField(default=0)
    # New with each revision, and never repeated after a reset or a rollback: the key of every cache.
    stamp = models.CharField(max_length=32)
    calendar = models.JSONField(default=dict)
    ontology = models.JSONField(default=dict)
    # The present as the notes give it: the date that one states, or else the story's latest.
    latest_public_date = models.TextField(blank=True)
    # Its sessions or chapters, as `entities.writing.clock` works them out.
    clock = models.JSONField(default=dict)
    # As `entities.access.sharing.Sharing` writes it.
    sharing = models.JSONField(default=dict)
    # As `entities.writing.known_rows.Basis` writes it. Null while nothing is revealed.
    reveal_basis = models.JSONField(null=True)

    objects = _WholeWorlds()

    class Meta:
        db_table = "setting"


class Source(models.Model):
    class Kind(models.TextChoices):
        FILE = "file"
        UPLOAD = "upload"
        EDIT = "edit"

    world = _part_of("World", "sources")
    # Fixed at creation, so that its facts keep their ids when the file moves.
    key = models.CharField(max_length=32)
    kind = models.CharField(max_length=16, choices=Kind)
    path = models.TextField()
    added_in = models.IntegerField()
    removed_in = models.IntegerField(null=True)
    text = models.TextField(blank=True)
    # The length of the passages that facts are inferred from, and whether that is still to be done.
    prose_size = models.IntegerField(default=0)
    unread = models.BooleanField(default=False)

    class Meta:
        db_table = "source"
        indexes = [
            models.Index(fields=["world"], name="source_unread", condition=Q(unread=True)),
            models.Index(fields=["path", "world"], name="source_path"),
        ]
        constraints = [models.UniqueConstraint(fields=["world", "key"], name="source_key")]


class Entity(models.Model):
    """An identity. Its other columns are derived from its attributes, or for a stub from its facts."""

    world = _part_of("World", "entities")
    slug = OrdinalField(max_length=200)
    name = models.TextField()
    folded = OrdinalField(max_length=MAX_NAME_LENGTH)
    type = models.CharField(max_length=200)
    visibility = models.CharField(max_length=32)
    known_to = knowers_column()
    stub = models.BooleanField()
    added_in = models.IntegerField()
    removed_in = models.IntegerField(null=True)
    changed_in = models.IntegerField()

    class Meta:
        db_table = "entity"
        verbose_name_plural = "entities"
        constraints = [models.UniqueConstraint(fields=["world", "slug"], name="entity_slug")]
        indexes = [
            models.Index(fields=["world", "folded", "slug"], name="entity_name"),
            models.Index(fields=["world", "type", "folded", "slug"], name="entity_type"),
            models.Index(fields=["world", "changed_in"], name="entity_change"),
            models.Index(fields=["world"], name="entity_stub", condition=Q(stub=True)),
            models.Index(fields=["world"], name="entity_secret", condition=~Q(visibility=PUBLIC)),
        ]


class Said(models.Model):
    """Something that one source says, on both sides of a revision."""

    world = _part_of("World", "%(class)ss")
    source = _part_of("Source", "%(class)ss")
    line = models.IntegerField()
    visibility = models.CharField(max_length=32, default=PUBLIC)
    # Set where it is hidden only because its note is, so that it is revealed with its note.
    unmarked = models.BooleanField(null=True)
    known_to = knowers_column()
    added_in = models.IntegerField()
    removed_in = models.IntegerField(null=True)

    class Meta:
        abstract = True


class Attribute(Said):
    class Kind(models.TextChoices):
        NAME = "name"
        TYPE = "type"
        ALIAS = "alias"
        TAG = "tag"
        SUMMARY = "summary"
        PROPERTY = "property"
        # Known to links only.
        FILE_NAME = "file_name"
        # Only an edit says this outright; a source says it by the visibility of the name.
        VISIBILITY = "visibility"
        # A use of an image file, by a field or, with no key, by an embed.
        IMAGE = "image"
        # A map's image, one of its settings, and one of its pins. The key is the map's id.
        LAYER = "layer"
        MAP = "map"
        PIN = "pin"
        # See `entities.access.reveals`.
        KNOWN_TO = "known_to"

    class Priority(models.IntegerChoices):
        """Whose word counts when sources disagree."""

        INFERRED = -1
        ADDITION = 0
        OWN = 1
        EDIT = 2

    entity = _part_of("Entity", "attributes")
    kind = models.CharField(max_length=16, choices=Kind)
    priority = models.SmallIntegerField(choices=Priority)
    key = models.TextField(blank=True)
    folded_key = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    listed = models.BooleanField(default=False)
    # Empty for what is never searched by value.
    folded = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    value = models.TextField()

    class Meta:
        db_table = "attribute"
        indexes = [
            models.Index(fields=["entity", "kind"], name="attribute_entity"),
            models.Index(fields=["source"], name="attribute_source"),
            models.Index(fields=["world", "kind", "folded"], name="attribute_value"),
            models.Index(
                fields=["world"], name="attribute_present", condition=Q(folded_key__in=PRESENT_KEYS)
            ),
        ]


class Fact(Said):
    # The fact's id. Facts of one relation between the same two ends share its first part.
    key = models.CharField(max_length=32)
    subject = _part_of("Entity", "facts")
    relation = models.CharField(max_length=200)
    # The relation's place in the order in which facts are listed.
    rank = models.SmallIntegerField()
    object = _part_of("Entity", "incoming_facts", null=True)
    value = models.TextField(blank=True)
    # The author's words; empty is an open bound.
    valid_from = models.TextField(blank=True)
    valid_until = models.TextField(blank=True)
    # Those words under today's calendar, in ticks: the window's outer edges, and its later date.
    earliest = models.BigIntegerField(null=True)
    latest = models.BigIntegerField(null=True)
    dated_at = models.BigIntegerField(null=True)
    qualifiers = models.JSONField(default=dict)
    # Its words with their links resolved: see `entities.record.fact_links`.
    links = models.JSONField(null=True)
    confidence = models.FloatField(default=1.0)
    inferred = models.BooleanField(default=False)
    # The last revision to touch the row in any way, which is what a projection follows.
    changed_in = models.IntegerField()

    class Meta:
        db_table = "fact"
        indexes = [
            models.Index(fields=["subject", "rank", "object"], name="fact_subject"),
            models.Index(fields=["object", "rank", "key"], name="fact_object"),
            models.Index(fields=["source"], name="fact_source"),
            models.Index(fields=["world", "rank", "key"], name="fact_relation"),
            models.Index(fields=["world", "changed_in"], name="fact_change"),
            models.Index(fields=["world", "dated_at"], name="fact_date", condition=Q(dated_at__isnull=False)),
            models.Index(fields=["world"], name="fact_secret", condition=~Q(visibility=PUBLIC)),
        ]


class Passage(Said):
    entity = _part_of("Entity", "passages")
    heading = models.TextField(blank=True)
    text = models.TextField()

    class Meta:
        db_table = "passage"
        indexes = [
            models.Index(fields=["entity"], name="passage_entity"),
            models.Index(fields=["source"], name="passage_source"),
        ]


class LoreEvent(models.Model):
    """One revision in the append-only change log.

    `before` and `after` hold the world's own settings, and the rows that an edit took away and put in, with
    their columns by name. For what files say, they are the rows whose `removed_in` and `added_in` name
    this revision.
    """

    world = _part_of("World", "events")
    revision = models.IntegerField()
    # The world's stamp at this revision, by which a projection tells this history from another.
    stamp = models.CharField(max_length=32, blank=True, default="")
    at = models.DateTimeField(auto_now_add=True)
    actor = models.TextField()
    via = models.CharField(max_length=32)
    action = models.CharField(max_length=64)
    counts = models.JSONField(default=dict)
    # The pks of the entities that it changed, where those are few.
    touched = models.JSONField(default=list)
    undoes = models.IntegerField(null=True)
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)

    class Meta:
        db_table = "lore_event"
        constraints = [models.UniqueConstraint(fields=["world", "revision"], name="lore_event_revision")]
        indexes = [
            models.Index(
                fields=["world", "revision"], name="lore_event_undo", condition=Q(undoes__isnull=False)
            )
        ]
