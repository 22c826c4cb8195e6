"""The upkeep of hosted chats' grants."""

from django.conf import settings

from entities.jobs import every

if settings.LORE_PUBLIC_URL:

    @every(3600, "tidy-grants")
    def tidy() -> None:
        from entities.access.oauth.grants import tidy_grants

        tidy_grants()
