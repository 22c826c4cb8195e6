"""What an export looks like, what a player's edition leaves out, and where it may be written."""

import pytest
from django.core.management import CommandError, call_command

from seed.config.vault import VaultConfig
from seed.export import export_world
from seed.export import vault as vault_writing
from seed.export.file_names import folder_names, portable
from seed.readers.notes import read_note
from tests.support.exports import assert_round_trip, files_in, lore_of
from tests.support.worlds import Vault, note

CORVIN = """---
type: person
born: 220
father: "[[Old Tam]]"
faction: "[[Guild]] (captain, 240-285)"
relationships: [{relation: enemy_of, target: "[[Old Tam]]", secret: true}]
mood: ["%% afraid %%", dour]
---
Corvin keeps the tallies.

## Work
He counts for [[Guild|the guild]]. %% He skims. %%
"""
EXPORTED = """---
id: corvin
type: Person
born: 220
mood:
  - "%% afraid %%"
  - dour
faction: "[[Guild]] (captain, 240-285)"
father: "[[Old Tam]]"
relationships:
  - {relation: enemy_of, target: "[[Old Tam]]", secret: true}
lore_exact: true
---

Corvin keeps the tallies.

## Work

He counts for [[Guild|the guild]].

> [!gm]
> He skims.
"""


def test_a_note_is_written_as_a_person_would_write_it(vault, tmp_path):
    vault.sync({"Corvin.md": CORVIN, "Guild.md": note(type="guild")})
    files = assert_round_trip("w", tmp_path / "out")
    assert sorted(files) == ["Factions/Guild.md", "People/Corvin.md", "lore.yaml"]
    assert files["People/Corvin.md"] == EXPORTED


def test_an_export_can_be_edited_and_its_namesakes_linked(vault, tmp_path):
    vault.sync({"a/Ash.md": note(type="npc"), "b/Ash.md": note(type="town"), "Weir.md": "A town."})
    assert_round_trip("w", tmp_path / "out")
    again = Vault(tmp_path / "out", "again").sync({"Bo.md": note(location='"[[Ash (location)]]"')})
    assert again.verdict("Bo", "LOCATED_IN", "ash-location") == "yes"
    assert again.call("entity_context", entity="ash-location")["entity"]["name"] == "Ash"


def test_edits_are_exported_in_place_of_what_the_files_say(vault, tmp_path):
    vault.sync(
        {"Corvin.md": CORVIN, "Guild.md": "Salt.", "Salters.md": "Led by [[Corvin]].", "Bo.md": "[[Salters]]"}
    )
    vault.sync(
        {"Vex.md": note("A lich.", secret="true", born=1), "Gone.md": "Knows [[Bo]].", "Cy.md": "[[Gone]]"}
    )
    vault.call(
        "update_entity", entity="Corvin", name="Corvin / Heron", born="221", properties={"mood": "glad"}
    )
    vault.call("update_entity", entity="Bo", secret=True)
    vault.call("update_entity", entity="Vex", secret=False)
    vault.call("add_relation", subject="Vex", relation="RULES", object="Guild", valid_from="250")
    vault.call("merge_entities", entity="Salters", into="Guild")
    vault.call("delete_entity", entity="Gone")
    files = assert_round_trip("w", tmp_path / "out")
    assert "born: 221\nmood: glad\n" in files["People/Corvin Heron.md"]
    assert not {"Lore/Gone.md", "Lore/Salters.md"} & files.keys()


def test_what_players_had_lost_stays_secret_in_a_copy(vault, tmp_path):
    ash = "A clerk. He pays [[Cult]] at [[Weir]]. He fears [[Vex]].\n\nHe is tall. He serves [[Guild]]."
    secrets = {f"{name}.md": note(secret="true") for name in ("Cult", "Order", "Vex")}
    fields = {"member_of": '"[[Guild]]"', "motto": '"Never cross [[Vex]] twice"'}
    vault.sync({"Ash.md": note(ash, **fields), "Guild.md": "Salters.", "Weir.md": "A town.", **secrets})
    vault.call("merge_entities", entity="Cult", into="Order")
    vault.call("delete_entity", entity="Vex")
    facts = vault.call("entity_context", entity="Ash")["facts"]
    vault.call(
        "update_relation", fact_id=next(f["id"] for f in facts if f["relation"] == "MEMBER_OF"), secret=True
    )
    assert not export_world(tmp_path / "out", audience="gm", world="w").inexact
    copy = Vault(tmp_path / "out", "again").sync()

    def texts(world, audience):
        return [one["text"] for one in world.call("lore_about", entity="Ash", audience=audience)["passages"]]

    assert texts(copy, "player") == texts(vault, "player") == ["A clerk.", "He is tall."]
    assert set(texts(copy, "gm")) >= {"He pays Cult at Weir. He fears Vex.", "He serves Guild."}
    assert lore_of("again", "player")["facts"] == lore_of("w", "player")["facts"]
    assert ["twice" in str(lore_of("again", audience)) for audience in ("gm", "player")] == [True, False]


def test_a_players_edition_is_that_of_the_world_without_its_secrets(vault, tmp_path):
    calendar = "name: Fen\nspecies: {human: {max_age: 90}%s}\n"
    vault.sync(
        {
            "lore.yaml": calendar % ", lich: {max_age: 900}"
            + "types: {Cabal: {}}\nrelations: {SERVES: {exclusive: true}}\n"
            + "rules: [{id: vex, predicate: born is None}]\nchecks: {vex: off}\n",
            "Ash.md": note(
                "A clerk.\n\nHe ran. He met [[Vex|the lich]].\n\n## Secrets\nHe serves [[Vex]].",
                species="human",
                born=220,
                serves='"[[Vex]]"',
                gm_notes="A spy.",
                relationships="[{relation: member_of, target: Knives, from: 30 BC, secret: true}]",
            ),
            "GM/Vex.md": note("Undead.", type="Cabal", species="lich"),
            "GM/Ash.md": "The other Ash.",
        }
    )
    clean = {"lore.yaml": calendar % "", "Ash.md": note("A clerk.\n\nHe ran.", species="human", born=220)}
    Vault(tmp_path / "clean", "clean").sync(clean)
    call_command("export", tmp_path / "player", "--world", "w", "--audience", "player")
    call_command("export", tmp_path / "whole", "--world", "clean")
    assert files_in(tmp_path / "player") == files_in(tmp_path / "whole")
    assert_round_trip("w", tmp_path / "gm")


@pytest.mark.parametrize("first", ["[[Vex]]", "Serves [[Vex]]"])
def test_players_keep_the_next_summary_where_the_first_is_blanked(vault, tmp_path, first):
    ash = note(lore_exact=f'{{summaries: ["{first}", A clerk]}}')
    vault.sync({"Ash.md": ash, "GM/Vex.md": "A lich."})
    assert "A clerk" in assert_round_trip("w", tmp_path / "out")["Lore/Ash.md"]


def test_a_stub_is_one_entity_whether_named_by_its_id_or_by_a_link(vault):
    fact = "{facts: [{relation: mentions, target: {stub: Weir, id: weir}}]}"
    vault.sync({"Ash.md": note(lore_exact=fact), "Bo.md": note(location="Weir")})
    assert sorted(lore_of("w")["entities"]) == ["ash", "bo", "weir"]


def test_secret_aliases_and_facts_between_stubs_survive(vault, tmp_path):
    loose = "{entity: false, facts: [{subject: {stub: A/B}, relation: rules, target: '[[Weir]]'}]}"
    vault.sync({"Ash.md": "%%\naliases:: The Knife\n%%", "Facts.md": note(lore_exact=loose)})
    files = assert_round_trip("w", tmp_path / "gm")
    assert "{value: The Knife, secret: true}" in files["Lore/Ash.md"]
    assert "{stub: A/B, id: a-b}" in files["Loose facts 1.md"]
    export_world(tmp_path / "player", audience="player", world="w")
    assert "Knife" not in str(files_in(tmp_path / "player"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("../../etc/passwd", "etc passwd"),
        ("C:\\Users", "C Users"),
        ("con", "_con"),
        ("COM1.txt", "_COM1.txt"),
        (".obsidian", "obsidian"),
        ("Who? [the #1]", "Who the 1"),
        ("map.png", "map.png_"),
        ("Jr. ", "Jr"),
        ("語" * 200, "語" * 33),
        ("Þóra d'Árn", "Þóra d'Árn"),
    ],
)
def test_file_names_are_portable(name, expected):
    assert portable(name) == expected


def test_no_folder_hides_its_notes_or_has_them_skipped():
    folders = folder_names(["Secret Order", "Template", "..", "people", "Ship"])
    assert folders == {
        "Secret Order": "Other",
        "Template": "Other",
        "..": "Other",
        "people": "People",
        "Ship": "Ship",
    }


def test_export_refuses_a_root_and_a_folder_in_use(vault, tmp_path):
    vault.sync({"Ash.md": "A clerk."})
    before = files_in(tmp_path)
    for folder, message in [(vault.folder / "out", "never written to"), (tmp_path, "not an empty folder")]:
        with pytest.raises(CommandError, match=message):
            call_command("export", folder)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("exists", [False, True])
def test_a_failed_export_leaves_nothing(vault, tmp_path, monkeypatch, exists):
    def disk_full(*arguments):
        raise OSError(28, "No space left on device")

    vault.sync({"Ash.md": note("A clerk.", type="person")})
    if exists:
        (tmp_path / "out").mkdir()
    before = sorted(tmp_path.rglob("*"))
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="out is full"):
        patch.setattr(vault_writing, "write_note", disk_full)
        call_command("export", tmp_path / "out")
    assert sorted(tmp_path.rglob("*")) == before
    call_command("export", tmp_path / "out")
    assert sorted(item.name for item in (tmp_path / "out").iterdir()) == ["People", "lore.yaml"]


def test_a_mistake_under_lore_exact_is_reported_and_hides_the_note():
    text = "---\nlore_exact:\n  aliases:\n    - {value: The Knife, secert: true}\n---\n"
    reading = read_note("Ash.md", text, VaultConfig())
    assert (reading.entities[0].visibility, reading.entities[0].aliases) == ("gm", [])
    assert [(problem.line, "Did you mean secret?" in problem.message) for problem in reading.problems] == [
        (4, True)
    ]
