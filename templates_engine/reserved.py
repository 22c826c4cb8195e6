"""Tool names that no template may take. Higher apps say which, since they own the tools."""

from collections.abc import Callable, Iterable

_SOURCES: list[Callable[[], Iterable[str]]] = []


def reserve_tool_names(source: Callable[[], Iterable[str]]) -> None:
    """`source` is asked each time that templates are checked."""
    if source not in _SOURCES:
        _SOURCES.append(source)


def reserved_tool_names() -> set[str]:
    return {name for source in _SOURCES for name in source()}
