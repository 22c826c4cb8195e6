from typing import Any

import django.db.models.deletion
from django.db import migrations, models

# Each term and link, with the world's pk before it.
WORDS = """replace(' ' || trim({row}.terms || ' ' || {row}.links),
    ' ', ' ' || CAST({row}.world_id AS text) || '_')"""
CREATE = {
    "sqlite": [
        """CREATE VIRTUAL TABLE search_fts USING
        fts5(words, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_'")""",
        f"""CREATE TRIGGER search_entry_added AFTER INSERT ON search_entry BEGIN
        INSERT INTO search_fts (rowid, words) VALUES (new.id, {WORDS.format(row="new")}); END""",
        f"""CREATE TRIGGER search_entry_removed AFTER DELETE ON search_entry BEGIN
        INSERT INTO search_fts (search_fts, rowid, words)
        VALUES ('delete', old.id, {WORDS.format(row="old")}); END""",
    ],
    "postgresql": [
        f"""ALTER TABLE search_entry ADD lexemes tsvector GENERATED ALWAYS AS
        (array_to_tsvector(string_to_array(ltrim({WORDS.format(row="search_entry")}), ' '))) STORED""",
        "CREATE INDEX search_entry_lexemes ON search_entry USING gin (lexemes) WITH (fastupdate = off)",
    ],
}
DROP = {"sqlite": ["DROP TABLE search_fts"], "postgresql": []}


def running(statements: dict[str, list[str]]) -> Any:
    def run(_: Any, editor: Any) -> None:
        for statement in statements[editor.connection.vendor]:
            editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [
        ("entities", "0007_file_name"),
    ]

    operations = [
        migrations.CreateModel(
            name="SearchIndex",
            fields=[
                (
                    "world",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="entities.setting",
                    ),
                ),
                ("version", models.IntegerField()),
            ],
            options={
                "db_table": "search_index",
            },
        ),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "readers",
                    models.CharField(
                        choices=[("all", "All"), ("gm", "Gm"), ("player", "Player")], max_length=32
                    ),
                ),
                ("lines_before", models.IntegerField()),
                ("digest", models.CharField(max_length=32)),
                ("terms", models.TextField()),
                ("links", models.TextField(blank=True)),
                ("text", models.TextField()),
                (
                    "passage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="entities.passage"
                    ),
                ),
                (
                    "world",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="entities.setting"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "search entries",
                "db_table": "search_entry",
            },
        ),
        migrations.CreateModel(
            name="SearchTerm",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "world_id", "term", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("term", models.CharField(max_length=100)),
                ("gm_count", models.BigIntegerField()),
                ("player_count", models.BigIntegerField()),
                (
                    "world",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="entities.setting",
                    ),
                ),
            ],
            options={
                "db_table": "search_term",
            },
        ),
        migrations.RunPython(running(CREATE), running(DROP)),
    ]
