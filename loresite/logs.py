"""Log lines that an operator can use and pass on: they hold no password, token or lore."""

import logging
import re
import traceback
from typing import Any

OUR_APPS = (
    "loresite",
    "admin_ui",
    "mcp_api",
    "lore_tools",
    "lore_pictures",
    "seed",
    "templates_engine",
    "consistency",
    "lore_search",
    "entities",
    "lore_base",
)
# These speak only of processes and connections. Other libraries may quote a request.
_TRUSTED = {*OUR_APPS, "celery", "kombu", "uvicorn"}
_CREDENTIALS = re.compile(r"(?<=://)[^/\s@]{1,500}@")


def configuration(level: str) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"discreet": {"()": DiscreetFormatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet", "level": level}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            **{app: {"level": level} for app in OUR_APPS},
            # What these would warn of is reported to the caller, or in our own words.
            **{name: {"handlers": [], "level": "ERROR"} for name in ("bs4", "django", "psycopg")},
            "neo4j": {"level": "CRITICAL"},
        },
    }


class DiscreetFormatter(logging.Formatter):
    """Shows where an error arose and its type, but never its text, which may quote anything."""

    def format(self, record: logging.LogRecord) -> str:
        message = " ".join(_CREDENTIALS.sub("***@", _message(record)).split())
        line = f"{self.formatTime(record)} {record.levelname} {record.name} {message}"
        error = record.exc_info[1] if record.exc_info else None
        # Celery attaches a traceback to each lost connection.
        if error and record.name.startswith("celery"):
            return f"{line} ({type(error).__name__})"
        return "\n".join([line, *_places(error)])


def _message(record: logging.LogRecord) -> str:
    if route := getattr(getattr(record, "request", None), "resolver_match", None):
        # The route and not the path, which may name an entity or carry a token.
        return f"{route.route or '/'} answered {getattr(record, 'status_code', 'with an error')}"
    if record.name.partition(".")[0] not in _TRUSTED:
        return f"reported a problem in {record.funcName}, line {record.lineno}"
    if not (record.args and isinstance(record.args, tuple)):
        return record.getMessage()
    # Lists are how Celery passes a formatted stack.
    if record.name.startswith(("celery", "kombu")):
        return str(record.msg) % tuple("" if isinstance(part, list) else part for part in record.args)
    return record.getMessage()


def _places(error: BaseException | None) -> list[str]:
    lines: list[str] = []
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        lines.append(f"  {'caused by ' if lines else ''}{type(error).__module__}.{type(error).__qualname__}")
        frames = reversed(traceback.extract_tb(error.__traceback__))
        lines += [f"    {frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
    return lines
