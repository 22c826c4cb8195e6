"""Registers this part's pages."""

from admin_ui.lore.pages import articles, editing, history, listing, rewriting, suggesting  # noqa: F401
