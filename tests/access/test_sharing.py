"""Nothing reaches a player until the owner has shared it."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from entities.access.members import add_member
from entities.access.roles import STDIO_KEY, Caller, Role
from entities.access.tokens import create_token
from entities.worlds import find_world
from lore_base.errors import Conflict, Forbidden, NotShared
from lore_tools.calls import call_tool
from seed.sync import sync
from tests.support.api import Api
from tests.support.routes import Holder
from tests.support.worlds import OWNER, Vault, note

pytestmark = pytest.mark.usefixtures("unshared")

FILES = {
    "Welcome.md": "A marsh tale.",
    "People/Ada.md": "Ada keeps bees in the marsh. She fears [[Finale|the end]]. %% She is a spy. %%",
    "People/Foes/Moth.md": "Moth haunts the marsh.",
    "People/Cult.md": note("A marsh cult.", secret="true"),
    "Plots/Finale.md": "The marsh burns.",
}
EVERYONE = {"Welcome", "Ada", "Moth", "Finale"}


def share(*arguments):
    out = StringIO()
    call_command("share", *arguments, "--world", "w", stdout=out)
    return out.getvalue()


def seen(vault):
    return {one["name"] for one in vault.call("list_entities", audience="player", limit=100)["entities"]}


def undo_latest(vault):
    vault.call("undo_change", revision=find_world("w").revision)


@pytest.fixture
def fen(vault):
    return vault.sync(FILES)


def test_every_way_to_a_player_is_refused_until_the_world_is_shared(fen, tmp_path):
    at_stdio = Caller("local", "mcp", Role.PLAYER, key=STDIO_KEY)
    ways = [
        lambda: create_token(OWNER, "w", "player"),
        lambda: add_member(OWNER, "w", "tom", "player"),
        lambda: call_tool(at_stdio, "list_entities", {}),
        lambda: call_command("export", tmp_path / "out", "--audience", "player", stdout=StringIO()),
    ]
    for way in ways:
        with pytest.raises((NotShared, CommandError), match="lore share --all --world w"):
            way()
    assert seen(fen) == EVERYONE
    share("--all")
    for way in ways:
        way()


def test_only_shared_folders_are_seen_and_searched(fen):
    share("People")
    found = json.dumps(fen.call("search_lore", query="marsh", audience="player"))
    assert seen(fen) == {"Ada", "Moth"}
    assert [word in found for word in ("bees", "haunts", "burns", "tale", "spy")] == [True] * 2 + [False] * 3
    share(".")
    assert seen(fen) == {"Ada", "Moth", "Welcome"}


@pytest.mark.parametrize(("choice", "later"), [("People", {"Bo"}), ("--all", {"Bo", "Twist", "Top"})])
def test_a_later_folder_starts_hidden_unless_all_is_shared(fen, choice, later):
    share(choice)
    before = seen(fen)
    fen.sync({"People/New/Bo.md": "A boy.", "Act 2/Twist.md": "A twist.", "Top.md": "Loose."})
    assert seen(fen) - before == later


def test_a_note_is_seen_while_it_is_in_a_shared_folder(fen):
    share("People")
    ada, finale = FILES["People/Ada.md"], FILES["Plots/Finale.md"]
    fen.sync(
        {"People/Ada.md": None, "Plots/Ada.md": ada, "Plots/Finale.md": None, "People/Finale.md": finale}
    )
    assert seen(fen) == {"Finale", "Moth"}


@pytest.mark.parametrize("choice", ["People", "--all"])
def test_a_stopped_folder_stays_hidden_when_it_is_renamed(fen, choice):
    share(choice)
    expected = seen(fen) - {"Moth"}
    share("people/foes/", "--stop")
    assert seen(fen) == expected
    (fen.folder / "People/Foes").rename(fen.folder / "People/Others")
    assert seen(fen.sync()) == expected


def test_stopping_shuts_out_the_players_who_have_a_token(fen):
    share("--all")
    player = Holder(create_token(OWNER, "w", "player").secret)

    def statuses():
        asked = player.send("GET", "/api/v1/worlds/w/entities"), player.rpc("tools/list")
        return [reply.status_code for reply in asked]

    share("--stop")
    assert (statuses(), seen(fen)) == ([403, 403], set())
    undo_latest(fen)
    assert (statuses(), seen(fen)) == ([200, 200], EVERYONE)


def test_only_an_owner_undoes_a_choice_and_only_the_latest(fen):
    share("People")
    first = find_world("w").revision
    share("Plots")
    with pytest.raises(Forbidden):
        call_tool(Caller("ed", "test", Role.EDITOR, "w"), "undo_change", {"revision": first + 1})
    with pytest.raises(Conflict):
        fen.call("undo_change", revision=first)
    undo_latest(fen)
    assert seen(fen) == {"Ada", "Moth"}


def test_every_kind_of_file_and_every_root_is_shared_on_its_own(fen, tmp_path):
    share("People")
    fen.sync(
        {
            "Plots/ties.csv": "subject,relation,object\nAda,member_of,Night Court\nAda,sibling_of,Moth\n",
            "Plots/tree.ged": "0 HEAD\n0 @I1@ INDI\n1 NAME Heir /Lost/\n0 TRLR\n",
            "Plots/cast.csv": "name,type,motive,secret\nAda,Person,revenge,\nMoth,Person,,true\n",
        }
    )
    Vault(tmp_path / "module").sync({"People/Lich.md": "A lich."})
    about_ada = json.dumps(fen.call("entity_context", entity="Ada", audience="player"))
    assert (seen(fen), "revenge" in about_ada, "Court" in about_ada) == ({"Ada"}, False, False)
    with pytest.raises(CommandError, match="vault/People' or 'module/People"):
        share("People")
    share("module", str(fen.folder / "Plots"))
    assert seen(fen) == {"Ada", "Lich", "Finale", "Night Court", "Heir Lost"}


def test_a_link_into_an_unshared_folder_keeps_its_words(fen):
    share("People")
    assert "She fears the end." in json.dumps(fen.call("lore_about", entity="Ada", audience="player"))


def test_an_edit_does_not_carry_anything_out_of_an_unshared_folder(fen):
    fen.sync({"Plots/ties.csv": "subject,relation,object\nAda,sibling_of,Moth\n"})
    (tie,) = fen.call("entity_context", entity="Moth")["facts"]
    fen.call("update_relation", fact_id=tie["id"], valid_from="200")
    fen.call("update_entity", entity="Finale", name="The Fire", summary="It burns.")
    share("People")
    assert (seen(fen), fen.facts("Moth", audience="player")) == ({"Ada", "Moth"}, [])


def test_what_a_tool_adds_is_in_no_folder_and_shares_nothing(fen):
    fen.call("add_lore_source", title="Plots/Rumour", text=note("Eels.", publish="true"), secret=False)
    assert not find_world("w").sharing.is_shared
    share("People")
    fen.call("add_entity", name="Bo", type="Person")
    assert seen(fen) == {"Ada", "Moth", "Rumour", "Bo"}


def test_a_single_file_is_a_root_of_its_own(fen, tmp_path):
    share("People")
    (tmp_path / "Handout.md").write_text("A map.")
    sync(tmp_path / "Handout.md", caller=OWNER, world="w")
    assert "Handout" not in seen(fen)
    share("Handout.md")
    assert seen(fen) == {"Ada", "Moth", "Handout"}


@pytest.mark.parametrize("flag", ["publish", "dg-publish", "share"])
def test_an_opt_in_flag_shares_only_the_notes_that_have_it(fen, flag):
    fen.sync({"Weir.md": note("A town.", **{flag: "true"}), "cast.csv": "name,type\nBo,Person\n"})
    create_token(OWNER, "w", "player")
    assert seen(fen) == {"Weir"}
    share("--all")
    assert seen(fen) == {"Weir"}


@pytest.mark.parametrize(
    "deciding", [{"Weir.md": note(publish="true")}, {"lore.yaml": "default_visibility: gm\nname: W"}]
)
def test_a_vault_that_stops_deciding_reveals_nothing_until_it_is_shared_again(fen, deciding):
    share("--all")
    fen.sync(deciding).sync({"Weir.md": "", "lore.yaml": "name: W"}).sync({"Weir.md": None})
    assert seen(fen) == set()
    share("--all")
    assert seen(fen) == EVERYONE
    undo_latest(fen)
    assert seen(fen) == set()


def test_a_public_default_shares_the_vault_whatever_flags_it_has(fen):
    fen.sync({"Weir.md": note(publish="true")}).sync({"lore.yaml": "default_visibility: public"})
    create_token(OWNER, "w", "player")
    assert seen(fen) == {*EVERYONE, "Weir"}
    share("Plots", "--stop")
    assert seen(fen) == {*EVERYONE, "Weir"} - {"Finale"}


def test_the_demo_worlds_are_shared(demo):
    assert create_token(OWNER, "mardonar", "player").secret


def test_the_command_shows_the_folders_and_secrets_in_plain_words(fen):
    fen.sync({"People/Bo.md": "Bo joined the Cult.\n\nHe shuns any cult, the [[Cult]] too, and the Finale."})
    revision, lines = find_world("w").revision, [" ".join(line.split()) for line in share().splitlines()]
    assert "not shared" in lines[0] and find_world("w").revision == revision
    assert {". 1 - 1", "People 4 - 3", "People/. 3 - 2", "People/Foes 1 - 1", "Plots 1 - 1"} <= set(lines)
    named = [line for line in share("People").splitlines() if ".md:" in line]
    assert named == ["  People/Bo.md:1: Cult: Bo joined the Cult."]


def test_a_wrong_folder_changes_nothing(fen):
    with pytest.raises(CommandError, match="Did you mean People"):
        share("Plots", "Peple")
    assert not find_world("w").sharing.is_shared


def test_the_rest_route(fen):
    owner, path = Api.holding("owner"), "worlds/w/sharing"
    tried = owner.send("PUT", path, {"folders": ["People"]}, dry_run="true").json()
    assert (tried["entities"], owner.get(path)["shared"]) == (2, False)
    assert owner.send("PUT", path, {"folders": ["People"]}).json() == tried == owner.get(path)
    assert [one["name"] for one in tried["folders"] if one["shared"]] == ["People", "People/.", "People/Foes"]
    assert owner.send("PUT", path, {}).status_code == 400
    assert Api.holding("editor").send("PUT", path, {"all": True}).status_code == 403
    assert owner.send("DELETE", path).json()["shared"] is False


@pytest.mark.parametrize(
    ("edits", "is_shown"),
    [
        ([{"valid_until": "255"}], True),
        ([{"valid_until": "255"}, {"valid_until": "256"}], True),
        ([{"secret": True}], False),
        ([{"valid_until": "255"}, {"secret": True}], False),
    ],
)
def test_a_fact_that_was_edited_while_unshared_is_shared_with_its_note(fen, edits, is_shown):
    fen.sync({"Plots/Bo.md": note(allies='"[[Ada]] (240-250)"')})
    share("People")
    for edit in edits:
        [fact] = fen.call("entity_context", entity="Bo")["facts"]
        assert fen.call("update_relation", fact_id=fact["id"], **edit)["secret"]
    share("Plots")
    assert bool(fen.facts("Bo", audience="player")) == is_shown


def test_so_is_a_field_unless_it_is_a_secret(fen):
    fen.sync({"Plots/Bo.md": note("A cook.\n\n## GM Notes\ndebt:: large", mood="calm", vice="dice")})
    share("People")
    fields = {"properties": {"mood": "grim", "debt": "huge"}, "secret_properties": {"vice": "dice"}}
    fen.call("update_entity", entity="Bo", summary="A baker.", **fields)
    assert "Bo" not in seen(fen)
    share("Plots")
    shown = fen.call("entity_context", entity="Bo", audience="player")
    assert (shown["summary"], shown["properties"]) == ("A baker.", {"mood": "grim"})
