"""Connects what must follow a change to the tools."""

from django.apps import AppConfig

from templates_engine.reserved import reserve_tool_names


class McpApiConfig(AppConfig):
    name = "mcp_api"

    def ready(self) -> None:
        from mcp_api.announcing import announce_tool_changes

        announce_tool_changes()
        reserve_tool_names(_core_tool_names)


def _core_tool_names() -> list[str]:
    from mcp_api.registry import all_tools

    return [tool.name for tool in all_tools()]
