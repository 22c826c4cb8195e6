"""Type templates: their schema, storage and watcher, and the runner of their queries."""
