"""Django puts a large body on disk before any view runs, and would answer a failure there with a bare 500."""

from typing import IO, Any

from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponse, JsonResponse

from lore_base.disk import DISK_FULL, is_disk_full
from rest_api.errors import ErrorOut

_NOT_KEPT = (
    "The server could not put this request in its temporary folder. Check that folder's free space, quota "
    "and permissions, and try again."
)


class _NotSpooled(Exception):
    pass


class SpoolingHandler(ASGIHandler):
    async def read_body(self, receive: Any) -> IO[bytes]:
        try:
            return await super().read_body(receive)
        except OSError as error:
            raise _NotSpooled(DISK_FULL if is_disk_full(error) else _NOT_KEPT) from None

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().handle(scope, receive, send)
        except _NotSpooled as refusal:
            await receive.skip_rest()
            await self.send_response(_refusal(scope["path"], str(refusal)), send)


def _refusal(path: str, message: str) -> HttpResponse:
    if path.startswith("/admin/"):
        return HttpResponse(message, status=503, content_type="text/plain; charset=utf-8")
    return JsonResponse(ErrorOut(code="store_unavailable", detail=message, field=None), status=503)
