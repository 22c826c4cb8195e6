"""PostgreSQL keeps the plans of reads by key, and they give what freshly planned ones do."""

import pytest
from django.db import DataError

from entities.record import search_entries
from lore_base import sql
from tests.support.worlds import note

pytestmark = pytest.mark.stack
NOTES = {f"Eel {number}.md": note(f"[[Weir]] has {number} eels.") for number in range(5)} | {"Weir.md": ""}


def test_plans_outlast_a_read_and_miss_no_write(transactional_db, vault):
    def runs():
        return sql.rows("SELECT sum(generic_plans), sum(custom_plans) FROM pg_prepared_statements")[0]

    vault.sync(NOTES)
    for _ in range(3):
        vault.call("entity_context", entity="Weir")
    kept, planned = runs()
    assert len(vault.call("entity_context", entity="Weir")["facts"]) == 5
    assert runs()[0] > kept + 5 and runs()[1] == planned

    vault.sync({"Pike.md": note("It guards [[Weir]].")})
    assert len(vault.call("entity_context", entity="Weir")["facts"]) == 6


def test_a_failed_read_leaves_the_connection_fit(transactional_db):
    with pytest.raises(DataError, match="division"), sql.snapshot():
        sql.rows("SELECT 1 / %s", [0], keyed=True)
    assert sql.rows("SELECT 1 / %s", [1], keyed=True) == [(1,)]


@pytest.mark.parametrize("many", [1, 5, 6])
def test_common_words_are_found_as_rare_ones_are(vault, monkeypatch, many):
    vault.sync(NOTES)
    as_rare = vault.call("search_lore", query="eels")
    monkeypatch.setattr(search_entries, "_MANY", many)
    assert vault.call("search_lore", query="eels") == as_rare and len(as_rare["passages"]) == 5
