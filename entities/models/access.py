"""Who may use a world. None of this is lore, so it has no revisions."""

from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from entities.access.roles import Role

_ROLES = [(role.value, role.value) for role in Role]


class Member(models.Model):
    """A user's role in one world."""

    world = models.ForeignKey("World", models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=_ROLES)
    # The ids of a player's characters.
    characters = models.JSONField(default=list, blank=True)
    added_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        db_table = "member"
        constraints = [models.UniqueConstraint(fields=["world", "user"], name="member_user")]

    @property
    def name(self) -> str:
        return self.user.get_username()


class Token(models.Model):
    # Public: it is listed, and is the start of the token's text.
    id = models.CharField(primary_key=True, max_length=16)
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=150)
    world = models.ForeignKey("World", models.CASCADE, related_name="tokens")
    role = models.CharField(max_length=16, choices=_ROLES)
    # Deleted with the membership, so that adding the user again does not revive it.
    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens", null=True, blank=True)
    # The key of the caller who made it, and so may know its text.
    maker = models.CharField(max_length=64, blank=True, default="")
    proposes = models.BooleanField(default=False)
    # The ids of a player's characters. With none, it has its member's.
    characters = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)
    # Only a grant made through OAuth has these: the one address where it holds, and when its text lapses.
    resource = models.TextField(blank=True, default="")
    expires_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        db_table = "token"

    @property
    def role_in_effect(self) -> Role:
        """Its own role, or its member's if that has since become narrower."""
        return Role(self.role).at_most(Role(self.member.role if self.member else self.role))


class Revocation(models.Model):
    """A token was ended, a member's role narrowed, or a character taken from either.

    It has no foreign key, as it outlives a restore.
    """

    id = models.UUIDField(primary_key=True, default=uuid4)
    at = models.DateTimeField(default=timezone.now)
    token = models.CharField(max_length=16, blank=True)
    world = models.TextField(blank=True)
    member = models.CharField(max_length=150, blank=True)
    # What the member was left with; empty if they were removed.
    role = models.CharField(max_length=16, blank=True)
    # The id of a character, if that is all that was taken.
    character = models.TextField(blank=True, default="")

    class Meta:
        db_table = "revocation"


class ActiveContext(models.Model):
    """The defaults of one caller's reads, kept as given: the world or the date may since have gone."""

    caller_key = models.CharField(primary_key=True, max_length=64)
    world_id = models.TextField(blank=True)
    at_time = models.TextField(blank=True)
    audience = models.CharField(max_length=32, blank=True)
    character_id = models.TextField(blank=True, default="")

    class Meta:
        db_table = "active_context"
