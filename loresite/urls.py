from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import include, path, re_path

from loresite.health import healthz
from mcp_api.views import mcp_endpoint


def home(request: HttpRequest) -> HttpResponse:
    return redirect("admin:index")


urlpatterns = [
    path("", home),
    re_path(r"^healthz/?$", healthz),
    re_path(r"^mcp/?$", mcp_endpoint),
    path("", include("rest_api.urls")),
    path("", include("admin_ui.urls")),
]
