"""Registers this part's pages."""

from admin_ui.lore.pages import articles, editing, history, listing, removing, rewriting, suggesting

__all__ = ["articles", "editing", "history", "listing", "removing", "rewriting", "suggesting"]
