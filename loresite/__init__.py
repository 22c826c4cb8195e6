"""The Django project: settings, URLs and the `lore` command."""
