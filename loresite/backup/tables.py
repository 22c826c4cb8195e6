"""Copies every table from one database to another of either kind, a few rows at a time."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

from entities.models.lore import UNFINISHED
from entities.models.world_rows import path_to_world
from lore_base import sql

Table = type[models.Model]


# Few, since one row may hold a whole source file.
_ROWS_AT_ONCE = 200
_SAME_EVERYWHERE = (
    *("AutoField", "BigAutoField", "SmallIntegerField", "IntegerField", "BigIntegerField"),
    *("BooleanField", "FloatField", "CharField", "TextField"),
)


def tables_of(apps: Apps, database: BaseDatabaseWrapper) -> list[Table]:
    """The models that have a table in this database, those of many-to-many fields too."""
    return [
        model for model in apps.get_models(include_auto_created=True) if model._meta.can_migrate(database)
    ]


def replace_tables(apps: Apps, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> dict[str, int]:
    """Make `target` hold only the rows of `source`, and count them by table. Call it in a transaction."""
    tables, given = tables_of(apps, target), tables_of(apps, source)
    names = [table._meta.db_table for table in tables]
    target.ops.execute_sql_flush(
        target.ops.sql_flush(no_style(), names, reset_sequences=True, allow_cascade=True)
    )
    counts = {table._meta.db_table: _copy(table, source, target) for table in tables if table in given}
    target.ops.execute_sql_flush(target.ops.sequence_reset_sql(no_style(), tables))
    return counts


def _copy(table: Table, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> int:
    # Plain inserts, since saving a model would stamp `auto_now` columns afresh.
    fields = [field for field in table._meta.local_fields if field.concrete and not field.generated]
    adapters = {at: adapt for at, field in enumerate(fields) if (adapt := _adapter(field, target))}
    found = _whole(table, source).order_by().values_list(*(field.attname for field in fields))
    name, columns = target.ops.quote_name(table._meta.db_table), [str(field.column) for field in fields]
    count, rows = 0, map(list, found.iterator(_ROWS_AT_ONCE))
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        for row in batch:
            for at, adapt in adapters.items():
                row[at] = adapt(row[at])
        sql.insert(name, columns, batch, target)
        count += len(batch)
    return count


def _whole(table: Table, source: BaseDatabaseWrapper) -> "models.QuerySet[Any]":
    """Its rows, less those of a world that is still being written."""
    rows = table._base_manager.using(source.alias)
    path = path_to_world(table)
    return rows.all() if path is None else rows.exclude(**{f"{path}slug": UNFINISHED})


def _adapter(field: "models.Field[Any, Any]", target: BaseDatabaseWrapper) -> Callable[[Any], Any] | None:
    """What turns a value into the target's form, if anything need."""
    stored = field.target_field if isinstance(field, models.ForeignKey) else field
    if stored.get_internal_type() in _SAME_EVERYWHERE and not hasattr(stored, "from_db_value"):
        return None
    if isinstance(field, models.JSONField) and not field.null:
        # Here None can only be JSON's own null.
        return lambda value: field.get_db_prep_value(value, target)
    return lambda value: field.get_db_prep_save(value, target)
