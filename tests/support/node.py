"""Node from conda-forge and packages from npm, fetched once into the cache that the stack uses."""

import os
import re
import shutil

import pytest

needs_micromamba = pytest.mark.skipif(
    os.name == "nt" or not (shutil.which("micromamba") or os.environ.get("CI")),
    reason="micromamba, on Linux or macOS, is needed to get Node and other programs",
)


def node():
    # Imported late, because the cache cannot be loaded on Windows.
    from scripts.localstack.programs import from_conda_forge

    return from_conda_forge("node", "nodejs=22") / "bin" / "node"


def path_with_node():
    """A PATH for programs that start `node` by name."""
    return f"{node().parent}{os.pathsep}{os.environ['PATH']}"


def node_modules(*packages):
    """The `node_modules` folder that holds these packages, each given as `name@version`."""
    from scripts.localstack.programs import cached, run_installer

    def install(folder):
        npm = [node().with_name("npm"), "install", "--ignore-scripts", "--no-audit", "--prefix", folder]
        run_installer([*map(str, npm), *packages], PATH=path_with_node())

    name = re.split("[/@]", packages[0])[-2]
    return cached(name, " ".join(packages), install) / "node_modules"


def npm_command(package, program):
    """The start of a command line that runs one of a package's programs."""
    return [node(), node_modules(package) / ".bin" / program]
