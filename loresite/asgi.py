"""The ASGI application. Programs' requests skip the admin's middleware, each of which costs a thread hop."""

import os
import re
from importlib import import_module
from typing import Any

import django
from django.conf import settings

from admin_ui.static_files import static_files
from loresite import admin_settings
from loresite.mcp_handler import McpHandler
from loresite.request_sizes import CutBody

_FOR_PROGRAMS = re.compile(r"/(mcp|api|ingest|healthz)(/|$)")


def __getattr__(name: str) -> Any:
    """`application` is made when a server asks for it, since that sets Django up."""
    if name != "application":
        raise AttributeError(name)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "loresite.settings")
    django.setup(set_prefix=False)
    from loresite.spooling import SpoolingHandler

    for_people = SpoolingHandler()
    # A handler reads this setting once, as it is made, and takes its list in no other way.
    whole = settings.MIDDLEWARE
    settings.MIDDLEWARE = [one for one in whole if one not in admin_settings.MIDDLEWARE]
    try:
        for_programs, for_mcp = SpoolingHandler(), McpHandler()
    finally:
        settings.MIDDLEWARE = whole
    static = static_files()
    # Now, and not in the first request.
    import_module("loresite.urls")

    async def application(scope: Any, receive: Any, send: Any) -> None:
        path = scope.get("path", "")
        if path in ("/mcp", "/mcp/") and scope["type"] == "http":
            handler: Any = for_mcp
        elif path.startswith(settings.STATIC_URL):
            handler = static
        else:
            handler = for_programs if _FOR_PROGRAMS.match(path) else for_people
        await handler(scope, CutBody(scope, receive), send)

    return application
