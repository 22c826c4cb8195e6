"""The answer to a request that failed, in a view or in saving its session."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views import defaults

from admin_ui.visit import is_navigation
from lore_base.disk import DISK_FULL, is_disk_full
from lore_base.store import explain_store_error


def server_error(request: HttpRequest) -> HttpResponseBase:
    # Django calls this while it handles the error, and passes it in no other way.
    error = sys.exception()
    if isinstance(error, OperationalError | InterfaceError):
        message = explain_store_error(error)
    elif is_disk_full(error):
        message = DISK_FULL
    else:
        return defaults.server_error(request)
    if not is_navigation(request):
        return JsonResponse({"error": message}, status=503)
    # Plain, since drawing a page needs the store.
    return HttpResponse(message, status=503, content_type="text/plain; charset=utf-8")
