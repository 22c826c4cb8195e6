"""The protocol's official suite, against a real server. It also fails when an expected failure passes."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.node import needs_micromamba, npm_command
from tests.support.processes import Installation

HERE = Path(__file__).parent

pytestmark = [pytest.mark.slow, needs_micromamba]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("lore"), DJANGO_SETTINGS_MODULE="loresite.settings")
    installation.command = [sys.executable, str(HERE / "serve_with_fixtures.py")]
    with installation.serving("--demo") as running:
        yield running


@pytest.mark.parametrize(
    ("version", "revision"), [("0.1.16", "2025-11-25"), ("0.2.0-alpha.12", "2026-07-28")]
)
def test_the_endpoint_conforms(server, tmp_path, version, revision):
    suite = npm_command(f"@modelcontextprotocol/conformance@{version}", "conformance")
    options = ["--url", f"{server.url}/mcp", "--suite", "all", "--spec-version", revision]
    expected = ["--expected-failures", HERE / f"expected-{revision[:4]}.yaml"]
    done = subprocess.run(
        [*suite, "server", *options, *expected],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr
    assert "✓ tools-list" in done.stdout
