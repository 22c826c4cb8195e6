"""Django's settings for the store: SQLite in LORE_HOME, or the PostgreSQL that DATABASE_URL names."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import environ

_PRAGMAS = {
    "journal_mode": "WAL",
    # Else the journal stays as large as the largest ingest for as long as a server runs.
    "journal_size_limit": 8 * 1024 * 1024,
    "synchronous": "FULL",
    "cache_size": -16000,
}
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
        "ENGINE": "loresite.sqlite",
        "NAME": home / "lore.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Writers queue at BEGIN, where they can wait; at their first write they would fail.
            "transaction_mode": "IMMEDIATE",
            "timeout": 600,
            # Each player's statements name their characters, and preparing one costs more than running it.
            "cached_statements": 2048,
            "init_command": "; ".join(f"PRAGMA {name}={value}" for name, value in _PRAGMAS.items()),
        },
    }


def shared(url: str, pool_size: int) -> dict[str, Any]:
    given = environ.Env.db_url_config(url)
    pool = {"min_size": 1, "max_size": pool_size, "timeout": 10, "reconnect_timeout": 5}
    return {
        **{key: given.get(key, "") for key in ("USER", "PASSWORD", "HOST", "PORT")},
        "ENGINE": "loresite.postgres",
        "NAME": unquote(urlsplit(url).path[1:]),
        "OPTIONS": {**_CONNECTION, **given.get("OPTIONS", {}), "pool": pool},
    }
