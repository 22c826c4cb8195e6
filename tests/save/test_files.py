"""What a save does to the files on disk, and what it leaves alone."""

import errno
import os
from pathlib import Path

import pytest

from entities.editing.editor import Editor
from entities.editing.undo import undo
from entities.models import Override
from entities.worlds import find_world
from entities.writing import revise
from lore_base.errors import Conflict, Forbidden
from seed.save import plan_save, save
from tests.support.saves import AUTHOR, answers, bytes_in, fact_id, pending, saved
from tests.support.worlds import note

TEXT = "---\nmood: calm # café\n---\nShe keeps bees.\n"


@pytest.fixture
def edited(vault):
    vault.sync({"People/Ada.md": TEXT, "Places/Weir.md": note(mood="wet")})
    for name in ("Ada", "Weir"):
        vault.call("update_entity", entity=name, properties={"mood": "grim"})
    return vault


def save_all():
    return save(find_world("w"), AUTHOR, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_note_keeps_its_encoding_and_line_ends(vault, encoding, ending):
    def encoded(text):
        return text.replace("\n", ending).encode(encoding)

    vault.sync({"People/Ada.md": encoded(TEXT)}).call("update_entity", entity="Ada", born="200")
    save_all()
    assert bytes_in(vault.folder) == {"People/Ada.md": encoded(TEXT.replace("café", "café\nborn: 200"))}


def test_what_an_encoding_cannot_hold_stays_pending(vault):
    vault.sync({"Ada.md": TEXT.encode("cp1252")}).call(
        "update_entity", entity="Ada", properties={"sign": "蜂"}
    )
    assert "encoding" in str(pending(vault))


def test_after_a_save_the_file_is_the_source(edited):
    saved(edited)
    assert not Override.objects.filter(active=True).exists()
    edited.sync({"People/Ada.md": note(mood="merry")})
    assert ("property", "ada", "mood", "merry") in answers("w", "gm")


def test_a_note_that_changed_since_it_was_read_is_left_alone_and_reported(edited):
    edited.write({"People/Ada.md": TEXT + "And wasps.\n"})
    [(_, reason)] = save_all().plan.pending
    assert "People/Ada.md has changed" in reason
    assert (edited.folder / "People/Ada.md").read_text("utf-8") == TEXT + "And wasps.\n"
    assert "grim" in (edited.folder / "Places/Weir.md").read_text()
    assert "grim # café\n---\nShe keeps bees.\nAnd wasps." in saved(edited.sync())["People/Ada.md"]


def test_an_approval_is_of_the_diff_that_was_shown(edited):
    files, digest = bytes_in(edited.folder), plan_save(find_world("w")).digest
    edited.call("update_entity", entity="Ada", born="200")
    with pytest.raises(Conflict, match="changed since you looked"):
        save(find_world("w"), AUTHOR, digest)
    assert bytes_in(edited.folder) == files


@pytest.mark.skipif(os.name == "nt", reason="Making a link takes a privilege on Windows.")
@pytest.mark.parametrize("linked", ["People", "People/Ada.md"])
def test_nothing_is_written_through_a_link(edited, tmp_path, linked):
    (outside := tmp_path / "outside").mkdir()
    (edited.folder / linked).symlink_to((edited.folder / linked).rename(outside / "moved"))
    edited.call("add_entity", name="../../Cy", type="Person")
    files = bytes_in(outside)
    assert "through a link" in str(save_all().plan.pending)
    assert bytes_in(outside) == files
    assert [one for one in tmp_path.rglob("*Cy*") if edited.folder not in one.parents] == []


@pytest.mark.parametrize("failing", [1, 2])
def test_a_full_disk_changes_nothing(edited, monkeypatch, failing):
    files, calls = bytes_in(edited.folder), []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(Conflict, match=r"disk is full.*No note was changed"):
        patch.setattr(os, "fsync", fsync)
        save_all()
    assert bytes_in(edited.folder) == files
    assert len(saved(edited)) == 2


class Killed(BaseException):
    """Nothing catches it, so the files are left as `kill -9` leaves them."""


@pytest.mark.parametrize("synced", [False, True])
@pytest.mark.parametrize("written", [0, 1, 2])
def test_a_save_that_is_cut_short_loses_nothing_and_the_next_finishes_it(
    edited, monkeypatch, written, synced
):
    edited.call("add_entity", name="Cy", type="Person", secret=True)
    edited.call("add_relation", subject="Ada", relation="LOCATED_IN", object="Weir", secret=True)
    wanted = bytes_in(edited.folder) | {one.path: one.new_data for one in plan_save(find_world("w")).changes}
    before, real, calls = [answers("w", viewer) for viewer in ("gm", "player")], Path.replace, []

    def replace(path, target):
        if len(calls) == written:
            raise Killed
        calls.append(real(path, target))

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "replace", replace)
        save_all()
    assert [answers("w", viewer) for viewer in ("gm", "player")] == before
    saved(edited.sync() if synced else edited)
    assert bytes_in(edited.folder) == wanted


def take_back(number, caller=AUTHOR):
    with revise("w", caller=caller, action="undo_change") as revision:
        undo(Editor(revision), number)


@pytest.mark.django_db(transaction=True)
def test_an_undo_gives_back_the_bytes_and_the_pending_edits(edited):
    edited.call("add_entity", name="Cy", type="Person")
    edited.call("add_relation", subject="Cy", relation="LOCATED_IN", object="Weir")
    edited.call("update_relation", fact_id=fact_id(edited, "Cy", "LOCATED_IN"), valid_until="260")
    files, before = bytes_in(edited.folder), answers("w", "gm")
    plan, revision = save_all()
    with pytest.raises(Forbidden, match="--save"):
        edited.call("undo_change", revision=revision)
    take_back(revision)
    assert bytes_in(edited.folder) == files
    assert (edited.folder / ".trash/Cy.md").exists()
    assert answers(edited.sync().world_id, "gm") == before
    assert saved(edited) == {one.path: one.new_text for one in plan.changes}


def test_an_undo_leaves_a_note_that_was_changed_after_the_save(edited):
    revision = save_all().revision
    files = bytes_in(edited.write({"Places/Weir.md": "Dry.\n"}).folder)
    with pytest.raises(Conflict, match=r"Weir\.md has changed"):
        take_back(revision)
    assert bytes_in(edited.folder) == files
