"""Static files, served from the installed packages, so that there is nothing to collect."""

from mimetypes import MimeTypes
from pathlib import Path

from django.contrib.staticfiles import finders
from django.core.exceptions import SuspiciousFileOperation
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotFound
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

# A table of our own: on Windows the shared one takes its types from the registry, where `.js` is often wrong.
_TYPES = MimeTypes()
_TYPES.add_type("font/woff2", ".woff2")


@require_safe
def static_file(request: HttpRequest, name: str) -> HttpResponseBase:
    file = _find(name)
    if file is None:
        return HttpResponseNotFound("There is no such file.\n", content_type="text/plain")
    stat = file.stat()
    etag = f'"{stat.st_mtime_ns:x}-{stat.st_size:x}"'
    kind = _TYPES.guess_type(file.name)[0] or "application/octet-stream"
    # Read whole: they are small, and ASGI cannot stream from a plain file object.
    response = get_conditional_response(request, etag) or HttpResponse(file.read_bytes(), content_type=kind)
    response["ETag"] = etag
    response["Cache-Control"] = "max-age=300"
    response["X-Content-Type-Options"] = "nosniff"
    return response


def _find(name: str) -> Path | None:
    try:
        found = finders.find(name)
        return Path(found) if found and Path(found).is_file() else None
    except (SuspiciousFileOperation, OSError, ValueError):
        return None
