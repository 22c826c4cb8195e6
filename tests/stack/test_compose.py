"""docker-compose.yml as Compose itself reads it. No image is built."""

import json
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.support.deployment import CHECKOUT, start_service
from tests.support.processes import Server, eventually, free_port
from tests.support.worlds import Vault, note

pytestmark = pytest.mark.stack

STACK = {"web", "worker", "beat", "setup", "secrets", "postgres", "redis", "neo4j"}


@pytest.fixture
def compose(tmp_path):
    # Imported late, because it cannot be loaded on Windows.
    from scripts.localstack.programs import from_conda_forge

    prefix = from_conda_forge("compose", "docker-compose")
    program = next(file for file in prefix.rglob("docker-compose") if file.is_file())
    # A copy, away from the developer's .env.
    file = shutil.copy(CHECKOUT / "docker-compose.yml", tmp_path)

    def services(*arguments, **env):
        command = [program, "--file", file, *arguments, "config", "--format", "json"]
        done = subprocess.run(command, env={"HOME": str(tmp_path), **env}, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["services"]

    return services


def published(services):
    ports = [(name, port) for name, service in services.items() for port in service.get("ports", [])]
    return [(name, port["host_ip"], port["published"], port["target"]) for name, port in ports]


def test_plain_up_starts_the_stack_and_publishes_only_the_web_port(compose):
    services = compose()
    assert set(services) == STACK
    assert published(services) == [("web", "127.0.0.1", "8765", 8765)]
    assert services["web"]["environment"]["LORE_ANONYMOUS_ROLE"] == "demo"


def test_the_profile_starts_the_single_container_instead(compose):
    services = compose("--profile", "embedded")
    assert set(services) == {"embedded"}
    assert published(services) == [("embedded", "127.0.0.1", "8765", 8765)]
    assert services["embedded"]["environment"]["LORE_ANONYMOUS_ROLE"] == "demo"


def test_port_tag_and_vault_are_chosen_in_the_environment_or_a_file(compose, tmp_path):
    (tmp_path / ".env").write_text("LORE_HTTP_PORT=9000\nLORE_MAX_NOTE_MB=3\n")
    services = compose(TAG="dev", LORE_VAULT=str(tmp_path / "My Notes"))
    assert published(services) == [("web", "127.0.0.1", "9000", 9000)]
    worker = services["worker"]
    assert worker["image"] == services["secrets"]["image"] == "lore-engine:dev"
    given = [worker["environment"][name] for name in ("LORE_HTTP_PORT", "LORE_MAX_NOTE_MB", "LORE_VAULT")]
    assert given == ["9000", "3", "/vault"]
    [vault] = [volume for volume in worker["volumes"] if volume["target"] == "/vault"]
    assert (vault["type"], vault["source"], vault["read_only"]) == ("bind", str(tmp_path / "My Notes"), True)


def make_secrets(folder):
    folder.mkdir(exist_ok=True)
    subprocess.run([sys.executable, CHECKOUT / "docker" / "make_secrets.py", folder], check=True)
    return {file.name: file.read_text() for file in folder.iterdir()}


def test_passwords_are_made_once_and_every_file_that_a_service_reads_is_among_them(compose, tmp_path):
    made = make_secrets(tmp_path / "one")
    assert make_secrets(tmp_path / "one") == made
    assert not set(make_secrets(tmp_path / "two").values()) & set(made.values())
    assert urlsplit(made["database-url"]).password == made["postgres-password"]
    assert made["redis.conf"].split() == ["requirepass", urlsplit(made["redis-url"]).password]
    assert made["neo4j-auth"] == f"neo4j/{urlsplit(made['neo4j-uri']).password}"
    for service in compose().values():
        for name, value in service.get("environment", {}).items():
            if name.endswith("_FILE"):
                assert value.removeprefix("/secrets/") in made
            else:
                assert "PASSWORD" not in name and "AUTH" not in name and "@" not in value


@pytest.mark.parametrize(
    ("with_vault", "named", "world_id"),
    [(False, "", "default"), (True, "", "my-notes"), (True, "own", "own")],
)
def test_the_commands_load_the_demo_or_a_vault(lore, tmp_path, with_vault, named, world_id):
    vault = Vault(tmp_path / "My Notes").write({"Ada.md": note(type="person")})
    port = free_port()
    env = {"LORE_VAULT": str(vault.folder) if with_vault else "", "LORE_WORLD": named}
    assert start_service(lore, "setup", **env, LORE_HOME=str(tmp_path / "setup")).wait() == 0
    assert world_id in lore.run("doctor", LORE_HOME=str(tmp_path / "setup")).stdout

    server = Server(start_service(lore, "embedded", **env, LORE_HTTP_PORT=str(port)), port)
    try:
        eventually(server.is_up)
        eventually(lambda: "error" not in server.call("describe_world", world_id=world_id))
    finally:
        server.process.terminate()
        server.process.wait(30)
