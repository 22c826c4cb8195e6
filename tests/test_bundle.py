"""The MCP Bundle, checked and installed with the format's own tools, and the registry's server.json."""

import hashlib
import json
import os
import re
import runpy
import subprocess
import sys
import zipfile
from contextlib import asynccontextmanager

import anyio
import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.support.manual import CHECKOUT
from tests.support.node import needs_micromamba, node, node_modules, npm_command
from tests.support.worlds import Vault, note

SCRIPT = CHECKOUT / "scripts" / "bundle"
MCPB = "@anthropic-ai/mcpb@2.1.2"
# It carries a copy of the registry's schema, which is in no package of the registry's own. It is not run.
SCHEMA_HOLDER = "skillsaw==0.22.0"
# What a desktop client does with the manifest and the user's choices.
COMMAND_LINE = """
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
const options = { ...JSON.parse(process.argv[1]), systemDirs: {}, pathSeparator: "/" };
console.log(JSON.stringify(await getMcpConfigForManifest(options)));
"""
# A module that is imported late, and needs a package that only the tests install, fails here.
IMPORT_ALL = """
import django, importlib, importlib.metadata
django.setup()
for file in importlib.metadata.files("lore-engine"):
    if file.suffix == ".py":
        importlib.import_module(".".join(file.with_suffix("").parts).removesuffix(".__init__"))
"""


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    output_of(sys.executable, SCRIPT, "--out", out, "--repository", "https://github.com/example/lore.git")
    return next(out.glob("*.mcpb"))


@pytest.mark.parametrize(
    ("address", "repository"),
    [
        ("git@github.com:ada/lore.engine.git\n", "ada/lore.engine"),
        ("https://ada:word@github.com/ada/lore/", "ada/lore"),
        ("https://notgithub.com/ada/lore", None),
        ("/home/ada/lore", None),
    ],
)
def test_only_a_repository_on_github_is_named(address, repository):
    assert runpy.run_path(str(SCRIPT))["repository_at"](address) == repository


@pytest.mark.slow
@needs_micromamba
def test_the_registry_entry_fits_its_schema_and_the_bundle(bundle):
    from scripts.localstack.programs import cached

    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", SCHEMA_HOLDER]
    folder = cached("registry-schema", SCHEMA_HOLDER, lambda folder: output_of(*pip, "--dest", folder))
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        schema = json.loads(wheel.read("skillsaw/schemas/mcp_registry/v2025_12_11/server.schema.json"))
    entry = json.loads(bundle.with_name("server.json").read_bytes())
    jsonschema.validate(entry, schema)
    assert (entry["$schema"], entry["name"]) == (schema["$id"], "io.github.example/lore-engine")
    (package,) = entry["packages"]
    assert package["fileSha256"] == hashlib.sha256(bundle.read_bytes()).hexdigest()
    assert package["identifier"].endswith(
        f"/example/lore/releases/download/v{entry['version']}/{bundle.name}"
    )


@pytest.mark.slow
@needs_micromamba
def test_it_installs_and_answers_as_its_manifest_says(bundle, new_lore, tmp_path):
    from scripts.localstack.programs import from_conda_forge

    folder = tmp_path / "My Extensions" / "lore"
    output_of(*npm_command(MCPB, "mcpb"), "unpack", bundle, folder)
    output_of(*npm_command(MCPB, "mcpb"), "validate", folder / "manifest.json")
    manifest = json.loads((folder / "manifest.json").read_bytes())
    notes = {"Ada.md": note(publish="true", type="person"), "Spy.md": note(type="person")}
    vault = Vault(tmp_path / "Mes Étés").write(notes)
    env = {name: value for name, value in new_lore.env.items() if not name.startswith("PYTHON")}
    env["PATH"] = f"{from_conda_forge('uv', 'uv') / 'bin'}{os.pathsep}{env['PATH']}"

    @asynccontextmanager
    async def started(**chosen):
        user = {"vault": str(vault.folder), **chosen}
        given = json.dumps({"manifest": manifest, "extensionPath": str(folder), "userConfig": user})
        ask = [node(), "--input-type=module", "--eval", COMMAND_LINE, given]
        config = json.loads(output_of(*ask, cwd=node_modules(MCPB).parent))
        with anyio.fail_after(900), (tmp_path / "mcp.log").open("a") as log:
            async with Client(stdio_client(StdioServerParameters(**config, env=env), log)) as client:
                yield client

    async def names_and_tools(**chosen):
        async with started(**chosen) as client:
            while "being loaded" in (text := (await client.call_tool("list_entities", {})).content[0].text):
                await anyio.sleep(0.2)
            tools = {tool.name for tool in (await client.list_tools()).tools}
            return set(re.findall("Ada|Spy", text)), tools & {"add_entity", "save_to_vault"}

    assert anyio.run(names_and_tools) == ({"Ada", "Spy"}, {"add_entity"})
    assert anyio.run(lambda: names_and_tools(save=True))[1] == {"add_entity", "save_to_vault"}
    assert anyio.run(lambda: names_and_tools(player=True, save=True)) == ({"Ada"}, set())
    assert not re.search("INFO|WARNING|ERROR|Traceback", (tmp_path / "mcp.log").read_text("utf-8"))
    env["DJANGO_SETTINGS_MODULE"] = "loresite.settings"
    output_of(folder / ".venv" / "bin" / "python", "-c", IMPORT_ALL, env=env, cwd=tmp_path)
