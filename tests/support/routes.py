"""The REST API as the URL conf has it, and a client that is no more than a token and a Host."""

import json
import re
from typing import NamedTuple
from urllib.parse import quote

from django.test import Client
from django.urls import URLResolver, get_resolver
from django.urls.resolvers import RoutePattern

_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


class Route(NamedTuple):
    method: str
    # Such as `api/v1/worlds/<world>/entities/<id>`.
    path: str
    # None for a page that is no operation, such as the docs.
    operation: object

    def __str__(self):
        return f"{self.method} {self.path.removeprefix('api/v1/')}"

    @property
    def parameters(self):
        return _PARAMETER.findall(self.path)

    def url(self, **values):
        return "/" + _PARAMETER.sub(lambda found: quote(str(values[found[1]])), self.path)


def rest_routes():
    routes = {}
    for path, view in _views(get_resolver(), ""):
        if path.startswith(("api/", "ingest")):
            path = _PARAMETER.sub(r"<\1>", path).rstrip("/")
            for method, operation in _operations(view).items():
                routes[method, path] = Route(method, path, operation)
    return list(routes.values())


def other_paths():
    """Those of neither the API nor the admin, which have tables of their own."""

    def paths(resolver, prefix=""):
        for entry in resolver.url_patterns:
            path = prefix + str(entry.pattern)
            yield from paths(entry, path) if isinstance(entry, URLResolver) else [path]

    return {path for path in paths(get_resolver()) if not re.match(r"[\^(?:]*(api|ingest|admin)", path)}


def _views(resolver, prefix):
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            yield from _views(entry, prefix + str(entry.pattern))
        elif isinstance(entry.pattern, RoutePattern):
            yield prefix + str(entry.pattern), entry.callback
        else:
            # No URL can be made from a regular expression, so none may hide a route.
            is_ours = re.search("api|ingest", prefix + str(entry.pattern))
            assert not is_ours or entry.callback.view_class.__name__ == "NoRoute", entry


def _operations(view):
    if not (kind := getattr(view, "view_class", None)):
        return {"GET": None}
    methods = [name.upper() for name in ("get", "post", "put", "patch", "delete") if hasattr(kind, name)]
    return getattr(kind, "operations", None) or dict.fromkeys(methods)


class Holder:
    """Someone with a token, or with none."""

    def __init__(self, token=None, **headers):
        signed = {"Authorization": f"Bearer {token}"} if token else {}
        self.client = Client(headers={"Host": "localhost", **signed, **headers})

    def send(self, method, url, body=None, query=None):
        data = "" if body is None else json.dumps(body)
        return self.client.generic(method, url, data, "application/json", query_params=query)

    def rpc(self, method, **params):
        return self.send("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
