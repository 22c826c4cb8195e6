"""What Linux can show of Windows and macOS."""

import os
import re
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest

from lore_base.errors import Invalid
from loresite.diagnosis import diagnose
from seed.export import export_world
from seed.lint import vault_folder
from seed.models import Root
from seed.sync import sync
from tests.compatibility.surface import PACKAGES
from tests.support.manual import CHECKOUT
from tests.support.node import needs_micromamba
from tests.support.worlds import OWNER, Vault, note

# As macOS spells it, with each accent apart from its letter.
DECOMPOSED = "E\u0301te\u0301"
POSIX_ONLY = re.compile(
    r"^\s*(?:import|from) (?:fcntl|resource|pwd|grp|pty|termios|uvloop)\b"
    r"|\bos\.(?:fork|killpg|setsid|nice|gete?uid|sched_\w+)\b|\bsignal\.(?:SIG(?:KILL|HUP|ALRM|USR\d)|alarm)\b",
    re.MULTILINE,
)


def test_the_product_uses_nothing_that_windows_lacks():
    files = [file for name in PACKAGES for file in (CHECKOUT / name).rglob("*.py")]
    assert [file for file in files if POSIX_ONLY.search(file.read_text("utf-8"))] == []


def test_a_vault_copied_from_a_mac_is_found_again(db, tmp_path):
    vault = Vault(tmp_path / DECOMPOSED / DECOMPOSED)
    vault.sync({f"People/{DECOMPOSED}.md": note(born=1), "Ada.md": note(allies='"[[Été]]"')})
    assert ("Ada", "ALLIED_WITH", "Été") in vault.facts("Ada")
    assert not sync(vault.folder / "People", caller=OWNER).changed
    assert vault_folder(vault.folder / "People").samefile(vault.folder)
    assert [one.level for one in diagnose() if one.part == "worlds"] == ["ok"]
    with pytest.raises(Invalid, match="never written to"):
        export_world(vault.folder / "out", audience="gm", world="w")


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_folder_with_two_spellings_is_one_root(db, tmp_path):
    # The link stands in for a disk that ignores letter case.
    Vault(tmp_path / "first").sync({"Ada.md": "A note."})
    (tmp_path / "first").rename(tmp_path / "second")
    (tmp_path / "first").symlink_to("second")
    assert sync(tmp_path / "second", caller=OWNER).world.id == "w"
    assert Root.objects.count() == 1


def test_no_exported_file_has_a_name_that_windows_reserves(vault, tmp_path):
    vault.sync({"templates/a.yaml": "type: Con\nfields: {mark: text}\n", "Job.md": note(type="Con")})
    vault.call("add_entity", name="Aux", type="Con")
    export_world(tmp_path / "out", audience="gm", world="w")
    names = {path.name for path in (tmp_path / "out").rglob("*")}
    assert names == {"lore.yaml", "templates", "_Con.yaml", "_Con", "Job.md", "_Aux.md"}


@pytest.mark.slow
def test_no_command_reads_or_writes_in_the_systems_code_page(lore, tmp_path):
    strict = {
        "PYTHONIOENCODING": "cp1252",
        "PYTHONWARNDEFAULTENCODING": "1",
        "PYTHONWARNINGS": "always::EncodingWarning",
    }
    text = note("Жила у реки.", born=1).replace("\n", "\r\n")
    vault = Vault(tmp_path / "Мир").write({"Ада.md": text, "lore.yaml": "name: Мир\r\n".encode("utf-16")})
    runs = [
        lore.run(*command, **strict)
        for command in (
            ("ingest", vault.folder),
            ("export", tmp_path / "out"),
            ("backup", tmp_path / "b.zip"),
        )
    ]
    assert "Мир" in runs[0].stdout
    assert [run.stderr for run in runs if "EncodingWarning" in run.stderr] == []
    assert "Жила у реки.\n".encode() in next((tmp_path / "out").rglob("Ада.md")).read_bytes()


def test_the_installer_loads_on_the_python_that_macos_has():
    # Before 3.10, an annotation such as `str | Path` fails as it is evaluated.
    installer = runpy.run_path(str(CHECKOUT / "scripts" / "environment.py"))
    assert installer["hand_over"].__annotations__["arguments"] == "str | Path"


@pytest.mark.parametrize(
    ("given", "served"),
    [
        ([], ["--demo"]),
        (["--port", "9"], ["--demo", "--port=9"]),
        (["--port", "9", "."], ["--watch=.", "--port=9"]),
        ([".", "--demo"], ["--demo", "--watch=."]),
        (["--watch", "."], ["--watch=."]),
    ],
)
def test_the_run_script_finds_the_vault_among_the_options(monkeypatch, given, served):
    handed = []
    installer = SimpleNamespace(CHECKOUT=CHECKOUT, install=len, hand_over=lambda *words: handed.extend(words))
    monkeypatch.setitem(sys.modules, "environment", installer)
    monkeypatch.setattr(sys, "argv", ["run", *given])
    runpy.run_path(str(CHECKOUT / "scripts" / "run"))
    assert handed[1:] == ["serve", *served]


@pytest.mark.slow
@needs_micromamba
def test_the_workflow_for_other_systems_passes_its_linter():
    from scripts.localstack.programs import from_conda_forge

    linter = from_conda_forge("actionlint", "actionlint=1.7") / "bin" / "actionlint"
    workflows = sorted(CHECKOUT.glob(".github/workflows/*.yml"))
    done = subprocess.run([linter, *workflows], capture_output=True, text=True)
    assert workflows and (done.returncode, done.stdout) == (0, "")
