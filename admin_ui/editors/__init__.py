"""Editors for a world's templates, rules and calendar. Each previews before it saves."""
