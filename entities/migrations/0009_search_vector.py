from contextlib import suppress
from typing import Any

from django.db import DatabaseError, migrations, transaction

# No model stands for this table, so that backups leave it out. Its rows are keyed by text and never go stale.
TABLE = """CREATE TABLE search_vector (
    id {id}, model varchar(32) NOT NULL, digest varchar(32) NOT NULL, vector {vector} NOT NULL,
    UNIQUE (digest, model))"""


def create(_: Any, editor: Any) -> None:
    if editor.connection.vendor == "sqlite":
        editor.execute(TABLE.format(id="integer PRIMARY KEY AUTOINCREMENT", vector="blob"))
        return
    # An array, which pgvector can read, so that the extension may be missing or be added later.
    editor.execute(TABLE.format(id="bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY", vector="real[]"))
    with suppress(DatabaseError), transaction.atomic(editor.connection.alias):
        editor.execute("CREATE EXTENSION IF NOT EXISTS vector")


def drop(_: Any, editor: Any) -> None:
    editor.execute("DROP TABLE search_vector")


class Migration(migrations.Migration):
    dependencies = [("entities", "0008_search")]

    operations = [migrations.RunPython(create, drop)]
