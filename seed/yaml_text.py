"""The YAML loader, under the name by which the readers know it."""

from entities.yaml_text import Document, Duplicate, Node, YamlError, load_yaml, quoted

__all__ = ["Document", "Duplicate", "Node", "YamlError", "load_yaml", "quoted"]
