from django.urls import include, path, re_path

from loresite.health import healthz
from mcp_api.oauth import pointing_to_sign_in
from mcp_api.views import mcp_endpoint

handler500 = "admin_ui.server_errors.server_error"
urlpatterns = [
    re_path(r"^healthz/?$", healthz),
    re_path(r"^mcp/?$", pointing_to_sign_in(mcp_endpoint)),
    path("", include("mcp_api.oauth")),
    path("", include("rest_api.urls")),
    path("", include("admin_ui.urls")),
]
