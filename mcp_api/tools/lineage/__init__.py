"""Lines of descent, of rule and of place."""

# isort: off
from mcp_api.tools.lineage import family, seats, places, connections

__all__ = ["connections", "family", "places", "seats"]
