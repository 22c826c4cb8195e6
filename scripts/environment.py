"""The checkout's own virtual environment, installed from the pinned requirements when they change."""

# So that an older Python, such as the one that macOS has, gets as far as being told so.
from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
VENV = CHECKOUT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def install(requirements: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything is installed
        sys.exit(
            f"Lore Engine needs Python 3.11 or later, and {sys.executable} is {sys.version.split()[0]}. "
            f"Install a newer one, and name it, as in `python3.13 {sys.argv[0]}`."
        )
    wanted = (CHECKOUT / requirements).read_bytes() + (CHECKOUT / "pyproject.toml").read_bytes()
    digest = hashlib.sha256(wanted + bytes(CHECKOUT)).hexdigest()
    stamp = VENV / f"{requirements}.installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text("ascii") == digest:
        return
    print(
        f"Installing {requirements} into {VENV}. This takes a minute or two, once.",
        file=sys.stderr,
        flush=True,
    )
    if (
        not PYTHON.exists()
        or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode
    ):
        advice = "On Debian and Ubuntu, install python3-venv first."
        _step(
            [sys.executable, "-m", "venv", "--clear", VENV], f"No virtual environment could be made. {advice}"
        )
    pip: list[str | Path] = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    _step([*pip, "-r", CHECKOUT / requirements], "The packages could not be installed; pip says why above.")
    _step([*pip, "--no-deps", "-e", CHECKOUT], "Lore Engine could not be installed; pip says why above.")
    stamp.write_text(digest, "ascii")


def _step(command: list[str | Path], failure: str) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(failure)


def hand_over(*arguments: str | Path) -> None:
    """Become the environment's Python, so that signals reach it directly."""
    if os.name != "nt":
        os.execv(PYTHON, (PYTHON, *arguments))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(subprocess.run([PYTHON, *arguments]).returncode)
