"""What a watcher makes of the changes that the system reports."""

import os
import threading

import pytest
from PIL import Image

from entities.record.unfiltered.images import live_images
from entities.worlds import find_world
from lore_base.errors import Conflict
from seed.models import SyncedFile
from seed.sync import watcher
from tests.support.worlds import Vault, note

pytestmark = pytest.mark.django_db

TOWN = {
    "People/Ada.md": note("A baker.", type="npc", location='"[[Weir]]"'),
    "People/Bo.md": note("A smith who owes [[Ada]] a horse.", type="npc"),
    "Places/Weir.md": note("Wet.", type="city"),
    "Forms/Blank.md": "A form.",
    ".obsidian/templates.json": '{"folder": "Forms"}',
}
MOVED = note("A baker.", type="npc", location='"[[Quern]]"')


@pytest.fixture
def town(tmp_path):
    return Vault(tmp_path.resolve() / "town").sync(TOWN)


@pytest.fixture
def follow(town, monkeypatch):
    """Runs a watcher. Each step changes files and gives the paths to report; it returns the steps' walks."""

    def run(*steps):
        stop, walks, scandir = threading.Event(), [], os.scandir

        def watch(folder, **_):
            yield set()
            for step in steps:
                changed = step()
                walks.append(False)
                yield {(None, str(folder / path)) for path in changed}
            stop.set()

        def walk(path):
            if walks and path == str(town.folder / "Places"):
                walks[-1] = True
            return scandir(path)

        with monkeypatch.context() as patch:
            patch.setattr("watchfiles.watch", watch)
            patch.setattr(watcher, "close_old_connections", lambda: None)
            patch.setattr(os, "scandir", walk)
            watcher.Watcher(town.folder, "w").follow(stop)
        return walks

    return run


def saving(town, files, *also):
    return lambda: town.write(files) and [*files, *also]


def paths():
    return set(SyncedFile.objects.values_list("path", flat=True))


@pytest.mark.parametrize(
    ("files", "also", "walks"),
    [
        ({"People/Ada.md": MOVED}, [], False),
        ({"People/Ada.md": MOVED}, ["People/Ada.md.tmp", "People/.Ada.md.swp"], False),
        ({"People/Ada.md": MOVED, "People/Bo.md": note("Gone.", secret="true")}, [], False),
        ({"People/Ada.md": TOWN["People/Bo.md"], "People/Bo.md": TOWN["People/Ada.md"]}, [], False),
        ({"Forms/Blank.md": "Another form."}, [], False),
        ({"People/Ada.md": MOVED, "Places/Quern.md": "A mill town."}, [], True),
        ({"People/Ada.md": MOVED, "People/Bo.md": None}, [], True),
        ({"People/Ada.md": MOVED, "lore.yaml": 'ignore: ["People/Bo.md"]'}, [], True),
        ({"People/Ada.md": MOVED, ".obsidian/templates.json": "{}"}, [], True),
    ],
)
def test_a_save_leaves_nothing_for_a_whole_sync_to_find(town, follow, files, also, walks):
    assert follow(saving(town, files, *also)) == [walks]
    assert (find_world("w").revision > 1) == ("Forms/Blank.md" not in files)
    assert not town.sync().outcome.changed


def test_a_folder_that_leaves_or_comes_during_a_save_is_noticed(town, follow, tmp_path):
    def move(source, target):
        source.rename(target)
        return saving(town, {"Places/Weir.md": f"Wet, says {source.name}."}, "People")()

    inside, outside = town.folder / "People", tmp_path / "Away"
    follow(lambda: move(inside, outside))
    assert paths() == {"Places/Weir.md"}
    follow(lambda: move(outside, inside))
    assert paths() == {"Places/Weir.md", "People/Ada.md", "People/Bo.md"}


def test_a_note_that_is_saved_in_two_halves_ends_up_whole(town, follow):
    follow(saving(town, {"People/Ada.md": MOVED[:25]}), saving(town, {"People/Ada.md": MOVED}))
    assert ("Ada", "LOCATED_IN", "Quern") in town.facts("Ada")
    assert not town.sync().outcome.changed


def test_a_saved_note_gets_an_image_that_nothing_used_before(town, follow):
    Image.new("RGB", (2, 2)).save(town.folder / "ada.png")
    assert follow(saving(town, {"People/Ada.md": "![[ada.png]]"})) == [False]
    assert [image.path for image in live_images(find_world("w").pk)] == ["ada.png"]


def test_a_note_that_another_process_synced_is_not_taken_for_gone(town, follow):
    follow(lambda: town.sync({"People/Cy.md": "New."}) and saving(town, {"People/Ada.md": MOVED})())
    assert "People/Cy.md" in paths()


def test_what_was_saved_before_a_failed_sync_comes_with_the_next(town, follow, monkeypatch):
    def fail(*_, **__):
        monkeypatch.setattr(watcher, "sync_tree", sync_tree)
        raise Conflict("Not now.")

    def failing():
        monkeypatch.setattr(watcher, "sync_tree", fail)
        return saving(town, {"People/Ada.md": MOVED})()

    sync_tree = watcher.sync_tree
    follow(failing, saving(town, {"People/Bo.md": "A smith."}))
    assert ("Ada", "LOCATED_IN", "Quern") in town.facts("Ada")


def test_a_save_after_an_undo_syncs_every_note(town, follow):
    def undoing():
        town.call("undo_change", revision=find_world("w").revision)
        return saving(town, {"People/Bo.md": "A smith."})()

    follow(saving(town, {"People/Ada.md": MOVED}), undoing)
    assert ("Ada", "LOCATED_IN", "Quern") in town.facts("Ada")


def test_a_change_that_is_not_reported_is_found_while_others_keep_coming(town, follow, monkeypatch):
    monkeypatch.setattr(watcher, "_LOOK_ANYWAY_SECONDS", 0)
    follow(lambda: town.write({"People/Ada.md": MOVED}) and saving(town, {"People/Bo.md": "A smith."})())
    assert ("Ada", "LOCATED_IN", "Quern") in town.facts("Ada")
