"""The current world's nodes in Neo4j, read through their DjangoNode classes."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.http import Http404, HttpRequest, HttpResponse

from admin_ui.pages import page_of
from admin_ui.registry import Group, Menu, page
from admin_ui.site import render_page
from admin_ui.visit import AdminRequest
from entities.access.roles import Role
from entities.graph.backends import uses_neo4j
from entities.worlds import WorldState
from lore_base.errors import NotFound

_INTERNAL = ("uid", "pk", "world_id", "digest", "earliest", "latest")
_MENU = Menu("Neo4j nodes", "database", Group.SERVER, 20, shown=lambda visit: uses_neo4j())


@page("neo4j/", "graph_nodes", role=Role.READER, menu=_MENU)
def graph_nodes(request: AdminRequest) -> HttpResponse:
    if not uses_neo4j():
        raise NotFound("This server keeps its graph in its own store, and does not use Neo4j.")
    # Imported late, as the embedded store has no use for the driver.
    from neo4j.exceptions import DriverError, Neo4jError

    from entities.graph.neo4j.connection import GraphUnavailable

    try:
        found = _nodes(request, request.visit.world)
    except (GraphUnavailable, ImproperlyConfigured, DriverError, Neo4jError):
        found = {"is_down": True}
    return render_page(request, "admin_ui/server/graph_nodes.html", "Neo4j nodes", **found)


def _nodes(request: HttpRequest, world: WorldState) -> dict[str, Any]:
    from consistency.graph_nodes import OntologyRule, Violation
    from entities.graph.neo4j import connection, nodes, rows, uids

    kinds = (nodes.Entity, *nodes.Entity.__subclasses__(), nodes.Relation, Violation, OntologyRule)
    by_label = {kind.__label__: kind for kind in kinds}
    label = request.GET.get("label", nodes.Entity.__label__)
    if label not in by_label:
        raise Http404
    # This fails in seconds, where the classes' own connection would wait minutes.
    connection.check_connection()
    nodes.connect()
    kind, uid = by_label[label], uids.world_uid(world.pk)
    listed = page_of(request, kind.nodes.filter(uid__startswith=uid).order_by("uid"))
    columns = [name for name in kind.defined_properties(aliases=False, rels=False) if name not in _INTERNAL]
    progress = nodes.World.nodes.get_or_none(uid=uid)
    return {
        "labels": list(by_label),
        "label": label,
        "columns": columns,
        "rows": [[_text(getattr(node, name)) for name in columns] for node in listed],
        "listed": listed,
        "is_behind": progress is None or progress.stamp != rows.graph_stamp(world.stamp),
    }


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return "" if value is None else str(value)
