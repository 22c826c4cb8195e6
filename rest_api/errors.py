"""Every failure as JSON, with its status, its cause and the field at fault."""

import logging
import re

from django.core.exceptions import SuspiciousOperation
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError
from django.http import UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from rest_framework.response import Response
from typing_extensions import TypedDict

from entities.access.authentication import Unauthenticated
from entities.access.rate_limits import RateLimited
from lore_base.disk import DISK_FULL, is_disk_full
from lore_base.errors import Ambiguous, Conflict, Forbidden, LoreError, NotFound, TooLarge
from lore_base.store import explain_store_error, is_outage
from lore_tools.handlers import HandlerFailed

logger = logging.getLogger(__name__)


class MethodNotAllowed(LoreError):
    pass


class PreconditionFailed(LoreError):
    pass


class UnsupportedType(LoreError):
    pass


class ErrorOut(TypedDict):
    code: str
    detail: str
    field: str | None


_ANSWERS: dict[type[LoreError], tuple[int, str]] = {
    Ambiguous: (400, "ambiguous"),
    Unauthenticated: (401, "unauthenticated"),
    Forbidden: (403, "forbidden"),
    NotFound: (404, "not_found"),
    MethodNotAllowed: (405, "method_not_allowed"),
    Conflict: (409, "conflict"),
    PreconditionFailed: (412, "precondition_failed"),
    TooLarge: (413, "too_large"),
    UnsupportedType: (415, "unsupported_media_type"),
    RateLimited: (429, "rate_limited"),
    HandlerFailed: (502, "handler_failed"),
    LoreError: (400, "invalid"),
}
# A message about one argument starts with its name.
_FIELD = re.compile(r"([\w.-]{1,100}): ")
_SECONDS_BEFORE_RETRYING_THE_STORE = 5


def error_response(error: Exception) -> Response:
    if isinstance(error, LoreError):
        status, code = next(answer for kind, answer in _ANSWERS.items() if isinstance(error, kind))
        return _refusal(status, code, str(error), _advice_headers(error))
    if isinstance(error, MultiPartParserError | SuspiciousOperation | UnreadablePostError):
        return _refusal(400, "invalid", f"The request could not be read. {error}")
    if isinstance(error, DatabaseError) and (
        isinstance(error, OperationalError | InterfaceError) or is_outage(error)
    ):
        retry = {"Retry-After": str(_SECONDS_BEFORE_RETRYING_THE_STORE)}
        return _refusal(503, "store_unavailable", explain_store_error(error), retry)
    if is_disk_full(error):
        return _refusal(503, "store_unavailable", DISK_FULL)
    logger.error("A request failed", exc_info=error)
    cause = type(error).__name__
    return _refusal(500, "internal", f"Lore Engine met an internal error ({cause}). Its log has the place.")


def _advice_headers(error: LoreError) -> dict[str, str]:
    if isinstance(error, RateLimited):
        return {"Retry-After": str(error.retry_after)}
    return {"WWW-Authenticate": "Bearer"} if isinstance(error, Unauthenticated) else {}


def _refusal(status: int, code: str, message: str, headers: dict[str, str] | None = None) -> Response:
    # A message may quote half a surrogate pair, which UTF-8 cannot carry.
    detail = message.encode(errors="replace").decode()
    field = _FIELD.match(detail)
    return Response(
        ErrorOut(code=code, detail=detail, field=field[1] if field else None), status, headers=headers
    )
