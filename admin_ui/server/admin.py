"""Registers this part's pages."""

from admin_ui.server import graph_nodes, handlers, jobs

__all__ = ["graph_nodes", "handlers", "jobs"]
