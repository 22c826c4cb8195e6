"""The YAML loader, under the name by which the readers know it."""

from entities.yaml_text import (
    MAX_ALIAS_VALUES,
    MAX_DEPTH,
    Document,
    Duplicate,
    Node,
    YamlError,
    load_yaml,
    quoted,
)

__all__ = [
    "MAX_ALIAS_VALUES",
    "MAX_DEPTH",
    "Document",
    "Duplicate",
    "Node",
    "YamlError",
    "load_yaml",
    "quoted",
]
