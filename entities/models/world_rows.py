"""Which tables hold the rows of a world, in the models of any release."""

from django.db import models


def path_to_world(table: type[models.Model]) -> str | None:
    """The start of a filter on a row's world, such as `root__world__`. None if its rows have no world."""
    if table._meta.db_table == "setting":
        return ""
    paths = [
        f"{link.name}__{path}"
        for link in table._meta.local_fields
        if isinstance(link, models.ForeignKey)
        and link.related_model is not table
        and (path := path_to_world(link.related_model)) is not None
    ]
    return min(paths, key=lambda path: path.count("__"), default=None)
