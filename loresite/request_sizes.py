"""Stops taking in a request's body at its limit. Django would save all of it to disk before any view ran."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase


def _largest_body(*, with_file: bool) -> int:
    """In bytes. A file may come in a form with other fields."""
    megabytes = settings.LORE_MAX_REQUEST_MB + (settings.LORE_MAX_FILE_MB if with_file else 0)
    return int(megabytes * settings.MEGABYTE)


class CutBody:
    """An ASGI `receive` whose body ends just past the limit, so that the view refuses it in its own words."""

    def __init__(self, scope: Any, receive: Any) -> None:
        self._receive = receive
        self._room = _largest_body(with_file=scope["path"].rstrip("/") != "/mcp")
        self._hangs_up = (b"connection", b"close") in scope["headers"]
        self._has_more = True

    async def __call__(self) -> Any:
        if self._room < 0:
            while (message := await self._receive())["type"] == "http.request":
                pass
            return message
        message = await self._receive()
        self._has_more = message.get("more_body", False)
        self._room -= len(message.get("body", b""))
        if self._room >= 0:
            return message
        await self.skip_rest()
        return message | {"more_body": False}

    async def skip_rest(self) -> None:
        """Before a refusal. Hanging up on a client that is still sending would lose it that."""
        while self._hangs_up and self._has_more:
            self._has_more = (await self._receive()).get("more_body", False)


def refuse_large_forms(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """For the admin, where Django would take a form that was cut for one with no file, and name no limit."""

    def by_size(request: HttpRequest) -> HttpResponseBase:
        with_file = request.content_type == "multipart/form-data"
        size = int(request.headers.get("content-length") or 0)
        if not request.path.startswith("/admin/") or size <= _largest_body(with_file=with_file):
            return get_response(request)
        setting = "LORE_MAX_FILE_MB" if with_file else "LORE_MAX_REQUEST_MB"
        advice = (
            f"This is over the limit of {getattr(settings, setting):,} MB ({setting}). Go back and send less."
        )
        return HttpResponse(advice, status=413, content_type="text/plain")

    return by_size
