"""The cache of downloaded programs, which all of a user's stacks share."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from .accounts import Command
from .errors import StackError, last_lines
from .locking import locked


def cache_folder() -> Path:
    if chosen := os.environ.get("LORE_STACK_CACHE"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        # Root's home is closed to the user that PostgreSQL runs as.
        return Path("/var/cache/lore-stack")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "lore-stack"


def cached(name: str, recipe: str, install: Callable[[Path], None]) -> Path:
    """The folder that `install` fills, once for each recipe."""
    folder = cache_folder() / f"{name}-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}"
    # Conda programs cannot be moved once installed, so a marker tells whole from interrupted.
    marker = folder / ".installed"
    if not marker.exists():
        with locked(folder.with_name(f"{folder.name}.lock")):
            if not marker.exists():
                print(f"{name}: installing in {folder}", file=sys.stderr)
                if folder.exists():
                    shutil.rmtree(folder)
                install(folder)
                marker.touch()
    return folder


def from_conda_forge(name: str, *packages: str) -> Path:
    def install(prefix: Path) -> None:
        micromamba = shutil.which("micromamba") or shutil.which(os.environ.get("MAMBA_EXE", "micromamba"))
        if not micromamba:
            raise StackError(
                f"micromamba is needed to install {name}, and is not on PATH. Install it "
                "(https://mamba.readthedocs.io, or `brew install micromamba`) and run this again."
            )
        places = ["--root-prefix", str(cache_folder() / "micromamba"), "--prefix", str(prefix)]
        channel = ["--override-channels", "--channel", "conda-forge"]
        run_installer([micromamba, "create", "--yes", "--quiet", *places, *channel, *packages])

    return cached(name, " ".join(packages), install)


def run_installer(command: Command, **variables: str) -> None:
    """Run a tool in the caller's environment, which holds their proxies and certificates."""
    result = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | variables,
        text=True,
        errors="replace",
    )
    if result.returncode:
        raise StackError(f"{command[0]} failed:\n{last_lines(result.stdout)}")
