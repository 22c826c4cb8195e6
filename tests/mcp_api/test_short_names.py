"""Parts of names, as a model passes them on from the table."""

import pytest

from entities.errors import Ambiguous, NotFound
from mcp_api.prompts import get_prompt
from mcp_api.short_names import call_with_short_names
from tests.support.worlds import OWNER, Vault, note

FILES = {
    "People/Admiral Ada Moth.md": note(location='"[[Salt & Tar Inn]]"'),
    "People/Bram Moth.md": "Bram bakes.",
    "People/Bram Spy.md": note(secret="true"),
    "Places/Salt & Tar Inn.md": note("An inn.", type="place"),
}


@pytest.fixture(autouse=True)
def fen(vault):
    return vault.sync(FILES)


def ask(tool, **arguments):
    return call_with_short_names(OWNER, tool, arguments)


def test_a_read_takes_part_of_a_name_and_says_so(fen):
    found = ask("scene_context", location="the salt and tar", characters=[" Admiral Moth", "Bram Moth"])
    assert found.pop("read_as") == {"the salt and tar": "Salt & Tar Inn", "Admiral Moth": "Admiral Ada Moth"}
    whole = {"location": "Salt & Tar Inn", "characters": ["Admiral Ada Moth", "Bram Moth"]}
    assert found == ask("scene_context", **whole) == fen.call("scene_context", **whole)
    assert "read_as" in get_prompt(OWNER, "play_character", {"character": "Ada"}).messages[1].content.text


@pytest.mark.parametrize("name", ["Moth", "Bram", "Ad", "Ada Smith", "the"])
def test_a_shared_cut_or_foreign_word_is_not_guessed_at(name):
    with pytest.raises(NotFound, match="nothing in world w is called"):
        ask("state_at", entity=name)


def test_a_secret_namesake_does_not_exist_for_players():
    assert ask("state_at", entity="Bram", audience="player")["read_as"] == {"Bram": "Bram Moth"}
    with pytest.raises(NotFound) as error:
        ask("state_at", entity="Spy", audience="player")
    assert "Bram" not in str(error.value)


def test_a_write_needs_the_whole_name():
    with pytest.raises(NotFound, match="Near names: Admiral Ada Moth"):
        ask("delete_entity", entity="Ada")


def test_a_whole_name_in_another_world_is_pointed_to(tmp_path):
    Vault(tmp_path / "other", "default").sync({"People/Tom Tar.md": "Tom.", "People/Bram Lee.md": "Bram."})
    with pytest.raises(NotFound, match=r"world_id of one that has 'Bram Spy': w\.$"):
        ask("state_at", entity="Bram Spy")
    with pytest.raises(NotFound) as error:
        ask("state_at", entity="Bram Spy", audience="player")
    assert "world_id" not in str(error.value)


def test_namesakes_are_told_apart_by_their_notes(fen):
    fen.sync({"People/North/Dello.md": "One.", "People/South/Dello.md": "Another."})
    with pytest.raises(Ambiguous, match=r"\) in People/(North|South)/Dello.md; Dello .*\) in People/"):
        ask("state_at", entity="Dello")
