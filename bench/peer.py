"""Beside Basic Memory, the nearest peer that runs with no API key: the same notes, and the same client."""

import os
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from statistics import median

from bench.harness import Ratio, Store, stdio_client, taking_turns, timed
from bench.ingest import first_ingest
from bench.workshop import Workshop

_PEER = "basic-memory==0.24.1"
_CALLS = 100
_INGESTS = 3
_PEER_SETTINGS = {
    # No analytics and no self-update.
    "BASIC_MEMORY_NO_PROMOS": "1",
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_LOGFIRE_ENABLED": "false",
    "BASIC_MEMORY_FORCE_LOCAL": "true",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "DO_NOT_TRACK": "1",
    # No vectors, as on our side, and no indexing in the background while calls are timed.
    "BASIC_MEMORY_SEMANTIC_SEARCH_ENABLED": "false",
    "BASIC_MEMORY_INDEX_CHANGES": "false",
}


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    world = shop.world(notes)
    peer, env, theirs = _indexed(shop, notes)
    ingests = [first_ingest(shop, world) for _ in range(_INGESTS)]
    ours, store = median(seconds for seconds, _ in ingests), ingests[-1][1]
    target = 1 / 50 if shop.on_stack else 1 / 100
    yield Ratio(f"Ingest of {notes:,} notes, until it answers", "Basic Memory", ours, theirs, target)
    if shop.on_stack:
        store.python("-m", "bench.projection")

    people = random.Random(4).sample(world.people, min(_CALLS, len(world.people)))
    lore = [sys.executable, "manage.py", "mcp"]
    with stdio_client(lore, store.env) as own, stdio_client([peer, "mcp"], env) as other:
        calls = {
            "entity_context": [partial(own.find, who, "entity_context", entity=who) for who in people],
            "build_context": [
                partial(other.find, who, "build_context", url=_permalink(who)) for who in people
            ],
            "search_lore": [partial(own.find, who, "search_lore", query=who) for who in people],
            "search_notes": [
                partial(other.find, who, "search_notes", query=who, search_type="text") for who in people
            ],
        }
        p50 = {tool: median(times) for tool, times in taking_turns(calls).items()}
    for tool, rival in (("entity_context", "build_context"), ("search_lore", "search_notes")):
        yield Ratio(f"`{tool}`, p50 on stdio", f"Basic Memory's `{rival}`", p50[tool], p50[rival], 1 / 10)


@cache
def _indexed(shop: Workshop, notes: int) -> tuple[str, dict[str, str], float]:
    """The peer's command and environment, and how long it took. Once serves for both of our stores."""
    world, folder = shop.world(notes), shop.new_folder()
    peer = str(_install(folder / "environment"))
    # A copy, because it rewrites the notes that it reads.
    vault = shutil.copytree(world.folder, folder / "vault")
    places = {"BASIC_MEMORY_HOME": str(vault), "BASIC_MEMORY_CONFIG_DIR": str(folder / "config")}
    env = Store(folder).env | _PEER_SETTINGS | places
    # Its time does not include making an empty database, though ours does on the embedded store.
    subprocess.run([peer, "project", "list"], env=env, check=True, capture_output=True)
    theirs = timed(
        lambda: subprocess.run([peer, "reindex", "--search"], env=env, check=True, capture_output=True)
    )
    return peer, env, theirs


def _permalink(person: str) -> str:
    return f"memory://people/{person.lower().replace(' ', '-')}"


def _install(folder: Path) -> Path:
    """The peer's command. It needs Python 3.12, and so an environment of its own."""
    if given := os.environ.get("BASIC_MEMORY_COMMAND"):
        return Path(given)
    if not shutil.which("uv"):
        raise SystemExit(f"Install uv, or install {_PEER} yourself and name it in BASIC_MEMORY_COMMAND.")
    subprocess.run(["uv", "venv", "--quiet", "--python", "3.12", folder], check=True)
    install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--prerelease=allow"]
    subprocess.run([*install, "--python", str(folder), _PEER], check=True)
    return folder / "bin" / "basic-memory"
