"""Registers this part's pages."""

from admin_ui.editors import calendar, rules, templates

__all__ = ["calendar", "rules", "templates"]
