"""Django's settings for the store: SQLite in LORE_HOME, or the PostgreSQL that DATABASE_URL names."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

_CONNECTION = {
    "application_name": "lore",
    "connect_timeout": 3,
    # A server that vanishes without a word is noticed in 20 seconds, and not in two hours.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 2,
}


def embedded(home: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home / "lore.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Writers queue at BEGIN, where they can wait; at their first write they would fail.
            "transaction_mode": "IMMEDIATE",
            "timeout": 600,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-16000",
        },
    }


def shared(url: str, pool_size: int) -> dict[str, Any]:
    import environ

    if not _is_well_formed(url):
        # The URL is not repeated, since it holds the password.
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgresql://user:password@host:5432/database, with any "
            "/ ? # @ or % in the password percent-encoded. Leave it unset to use the embedded store."
        )
    given = environ.Env.db_url_config(url)
    pool = {"min_size": 1, "max_size": pool_size, "timeout": 10, "reconnect_timeout": 5}
    return {
        **{key: given.get(key, "") for key in ("USER", "PASSWORD", "HOST", "PORT")},
        "ENGINE": "loresite.postgres",
        "NAME": unquote(urlsplit(url).path[1:]),
        "OPTIONS": {**_CONNECTION, **given.get("OPTIONS", {}), "pool": pool},
    }


def _is_well_formed(url: str) -> bool:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        return False
    name = parts.path[1:]
    return (
        parts.scheme in ("postgres", "postgresql")
        and bool(name)
        and not (parts.fragment or "@" in name or "/" in name or "@" in parts.query)
    )
