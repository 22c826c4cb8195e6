"""The admin, its static files, and the addresses that lead to it."""

from django.urls import path, re_path
from django.views.generic import RedirectView

from admin_ui.site import site
from admin_ui.static_files import static_file

urlpatterns = [
    re_path(r"^(?:admin)?$", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", site.urls),
    path("static/<path:name>", static_file),
]
