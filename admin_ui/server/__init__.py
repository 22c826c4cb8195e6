"""What runs behind a world: its jobs, its nodes in Neo4j, and external handlers."""
