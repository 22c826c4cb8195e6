"""Registers this part's pages."""

from admin_ui.transfer import exporting, importing

__all__ = ["exporting", "importing"]
