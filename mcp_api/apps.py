"""Connects what must follow a change to the tools."""

from django.apps import AppConfig


class McpApiConfig(AppConfig):
    name = "mcp_api"

    def ready(self) -> None:
        from mcp_api.announcing import announce_tool_changes

        announce_tool_changes()
