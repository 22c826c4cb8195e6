"""Access that ended after a backup was made stays ended when it is restored."""

from collections.abc import Iterator
from contextlib import contextmanager

# Until this is imported, Django would leave the toolkit's tables out of a reset.
import oauth2_provider.models  # noqa: F401
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone

from admin_ui.models import SignInLink
from entities.access.revocations import end_tokens, narrow_member, set_characters
from entities.access.roles import Role
from entities.models import Member, Revocation, Token

# A token, or else a world and a member, as a revocation names them.
_Whose = tuple[str, str, str]


@contextmanager
def ended_access_kept() -> Iterator[None]:
    """Around whatever replaces the store's rows, and in its transaction."""
    revocations = list(Revocation.objects.order_by("at"))
    roles = {(one.world.slug, one.name): one.role for one in Member.objects.select_related("world", "user")}
    played = {(whose, one) for whose, holder in _holders().items() for one in holder.characters}
    passwords = {(user.username, user.date_joined): user.password for user in User.objects.all()}
    links = set(SignInLink.objects.values_list("digest", flat=True))
    sessions = set(Session.objects.values_list("pk", flat=True))
    digests = set(Token.objects.values_list("digest", flat=True))
    yield

    known = set(Revocation.objects.values_list("pk", flat=True))
    later = Revocation.objects.bulk_create(one for one in revocations if one.pk not in known)
    _take_characters({((one.token, one.world, one.member), one.character) for one in later} - played)
    ended = [one for one in later if not one.character]
    revoked = {one.token for one in ended}
    end_tokens(token for token in Token.objects.all() if token.pk in revoked)
    # A grant that has been refreshed since would bring back a spent refresh token. Its chat signs in again.
    end_tokens(token for token in Token.objects.exclude(resource="") if token.digest not in digests)
    _narrow_members({(one.world, one.member): roles.get((one.world, one.member), one.role) for one in ended})

    for user in User.objects.all():
        password = passwords.get((user.username, user.date_joined), user.password)
        User.objects.filter(pk=user.pk).update(password=password)
    # These leave no trace when they end, so only those that the store still held are known to stand.
    now = timezone.now()
    SignInLink.objects.exclude(digest__in=links).filter(expires_at__gt=now).update(expires_at=now)
    Session.objects.exclude(pk__in=sessions).filter(expire_date__gt=now).update(expire_date=now)


def _holders() -> dict[_Whose, Member | Token]:
    members = Member.objects.select_related("world", "user")
    return {
        **{(token.pk, "", ""): token for token in Token.objects.all()},
        **{("", member.world.slug, member.name): member for member in members},
    }


def _take_characters(taken: set[tuple[_Whose, str]]) -> None:
    for whose, holder in _holders().items():
        if (left := [one for one in holder.characters if (whose, one) not in taken]) != holder.characters:
            set_characters(holder, left)


def _narrow_members(roles_left: dict[tuple[str, str], str]) -> None:
    for member in Member.objects.select_related("world", "user"):
        left = roles_left.get((member.world.slug, member.name), member.role)
        if not left:
            narrow_member(member, None)
        elif Role(member.role).outranks(Role(left)):
            narrow_member(member, Role(left))
