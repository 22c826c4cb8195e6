"""The pages for signing in."""

from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponseBase

from admin_ui.registry import page
from admin_ui.site import site


@page("login/", "login", role=None)
def sign_in(request: HttpRequest) -> HttpResponseBase:
    context = {**site.each_context(request), "title": "Sign in"}
    template = "admin_ui/signing_in/login.html"
    return LoginView.as_view(template_name=template, next_page="admin:index", extra_context=context)(request)


@page("password/", "password_change", role=None)
def change_password(request: HttpRequest) -> HttpResponseBase:
    return sign_in(request)
