"""Which tables hold the rows of a world, in the models of any release."""

from django.db import models


def path_to_world(table: type[models.Model], *passed: str) -> str | None:
    """The start of a filter on a row's world, such as `root__world__`. None if its rows have no world."""
    if table._meta.db_table == "setting":
        return ""
    # By name, since a migration's models may refer to an earlier class of the same table.
    passed = (*passed, table._meta.db_table)
    paths = [
        f"{link.name}__{path}"
        for link in table._meta.local_fields
        if isinstance(link, models.ForeignKey)
        and link.related_model._meta.db_table not in passed
        and (path := path_to_world(link.related_model, *passed)) is not None
    ]
    return min(paths, key=lambda path: path.count("__"), default=None)
