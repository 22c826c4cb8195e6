"""A copy of canon in Neo4j, which finds shortest routes whenever it is up to date. See docs/graph.md.

Import this only where `entities.graph.backends.uses_neo4j()` is true.
"""

from entities.graph.neo4j.connection import GraphUnavailable, check_connection
from entities.graph.neo4j.projection import graph_status, project, project_all
