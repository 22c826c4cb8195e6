"""Processes that the system ends if they take too much. No quadratic reader would fit the caps."""

import sys

import pytest

from tests.support.processes import LORE, Installation

_WITH_CAPS = """
import os, resource, sys
megabytes, seconds = map(int, sys.argv[1:3])
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
# macOS does not hold a process to a cap on its memory.
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
os.execv(sys.argv[3], sys.argv[3:])
"""


@pytest.fixture(scope="session")
def capped(tmp_path_factory):
    """Makes an installation each of whose processes has this much memory and CPU time."""
    pytest.importorskip("resource", reason="Windows has no rlimits")

    def install(*, megabytes, seconds, **env):
        # Else numpy sets memory aside for each of the machine's cores.
        lore = Installation(tmp_path_factory.mktemp("capped"), OPENBLAS_NUM_THREADS="1", **env).migrated()
        lore.command = [sys.executable, "-c", _WITH_CAPS, str(megabytes), str(seconds), *LORE]
        return lore

    return install
