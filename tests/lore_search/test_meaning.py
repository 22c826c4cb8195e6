"""Search by meaning, and what happens while it cannot be had."""

from contextlib import nullcontext

import huggingface_hub
import pytest
from django.db import connection

from entities.worlds import find_world
from lore_base import sql
from lore_search import embedding_model, model_files, vector_builder, vectors
from lore_search.model_files import NoModel
from lore_search.upkeep import drop_unused_vectors
from tests.support.embedding import FILES
from tests.support.processes import eventually
from tests.support.worlds import Vault, note

NOTES = {
    "Ada.md": note("Keeps bees.", type="npc"),
    "Hive.md": note("Wild bees.", type="place"),
    "Mill.md": "Grain.",
}


def sources(result):
    return {passage["source"] for passage in result["passages"]}


@pytest.mark.parametrize("pgvector", [True, False])
def test_a_synonym_is_found(vault, model, monkeypatch, pgvector):
    if pgvector:
        assert vectors.has_pgvector() == (connection.vendor == "postgresql")
    else:
        monkeypatch.setattr(vectors, "has_pgvector", lambda: False)
    vault.sync(NOTES)
    model.build()
    result = vault.call("search_lore", query="apiarist")
    assert (sources(result), result["mode"]) == ({"Ada.md", "Hive.md"}, "keyword and meaning")
    assert "note" not in result
    assert sources(vault.call("search_lore", query="apiarist", type="Person")) == {"Ada.md"}


def test_only_changed_text_is_embedded_and_results_say_what_is_missing(vault, model):
    vault.sync(NOTES)
    result = vault.call("search_lore", query="grain")
    assert (sources(result), result["mode"]) == ({"Mill.md"}, "keyword")
    assert "lore embed" in result["note"]
    model.build()
    vault.sync({"Mill.md": "\n\nGrain.\n\nAnd a queen.", "Hive.md": None})
    assert "1 of 3" in vault.call("search_lore", query="queen")["note"]
    assert model.build() == ["And a queen."]
    drop_unused_vectors()
    assert sql.rows("SELECT count(*) FROM search_vector") == [(3,)]
    assert sources(vault.call("search_lore", query="sovereign")) == {"Mill.md"}


def test_building_resumes(vault, model, monkeypatch):
    monkeypatch.setattr(vector_builder, "_TEXTS_AT_ONCE", 2)
    vault.sync(NOTES)
    next(vector_builder.build_vectors(FILES))
    assert vector_builder.count_missing(FILES.key) == len(model.build()) == 1


def test_the_task_looks_only_at_worlds_that_changed_and_that_no_other_worker_has(
    vault, model, monkeypatch, tmp_path
):
    asked, busy = [], set()
    monkeypatch.setattr(model_files, "fetch_files", model_files.local_files)
    monkeypatch.setattr(vector_builder, "_resting_until", 0)
    monkeypatch.setattr(
        vector_builder, "lock", lambda name: nullcontext(asked.append(name) or name not in busy)
    )
    vault.sync({"Mill.md": "Grain."})
    Vault(tmp_path / "other", "other").sync({"Hive.md": "Bees."})
    busy.add(f"vectors {find_world('w').pk}")
    vector_builder.build_for_a_while()
    assert (model.embedded, len(asked)) == (["Bees."], 2)
    busy.clear()
    for _ in range(2):
        vector_builder.build_for_a_while()
    assert (model.embedded, len(asked)) == (["Bees.", "Grain."], 3)


def test_a_search_never_downloads_and_a_failed_download_is_not_repeated_at_once(
    vault, settings, monkeypatch, caplog
):
    tries = []
    caplog.set_level("INFO", "lore_search")

    def offline(*file):
        tries.append(file)
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    monkeypatch.setattr(vector_builder, "_resting_until", 0)
    monkeypatch.setattr(vector_builder, "lock", lambda name: nullcontext(True))
    settings.LORE_EMBEDDING_MODEL = "nobody/nothing"
    result = vault.sync(NOTES).call("search_lore", query="grain")
    assert (sources(result), tries) == ({"Mill.md"}, [])
    assert "not downloaded" in result["note"]
    vector_builder.build_for_a_while()
    vector_builder.build_for_a_while()
    assert len(tries) == 1
    assert "could not be downloaded" in caplog.text


def test_a_setting_that_names_no_model(vault, settings, tmp_path):
    vault.sync(NOTES)
    for value, words in [(tmp_path, "folder with no model"), (tmp_path / "gone", "not a folder")]:
        settings.LORE_EMBEDDING_MODEL = str(value)
        result = vault.call("search_lore", query="grain")
        assert sources(result) == {"Mill.md"}
        assert words in result["note"]
        assert str(tmp_path) not in result["note"]
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("broken")
    settings.LORE_EMBEDDING_MODEL = str(tmp_path)
    with pytest.raises(NoModel, match="could not be loaded"):
        embedding_model.embedder_for(model_files.local_files())


@pytest.mark.slow
def test_the_real_model(lore, tmp_path):
    Vault(tmp_path / "vault").write(NOTES | {"Orm.md": "He hammers iron into swords at his forge."})
    lore.env["LORE_EMBEDDING_MODEL"] = ""
    imports = lore.run("ingest", "vault", PYTHONPROFILEIMPORTTIME="1").stderr
    of_a_call = lore.run("call", "list_worlds", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "lore_search" in imports
    assert not [name for name in ("onnxruntime", "huggingface_hub") if name in imports + of_a_call]
    # An ingest needs it to read prose.
    assert "numpy" not in of_a_call
    with lore.serving() as server:
        # The note goes with the last vector. Secret passages are embedded after the others.
        eventually(lambda: "note" not in server.call("search_lore", query="blacksmith"), 300)
        found = server.call("search_lore", query="blacksmith")["passages"]
    assert found[0]["source"] == "Orm.md"
    assert "0 built" in lore.run("embed").stdout
    assert lore.call("search_lore", query="honey")["mode"] == "keyword and meaning"
