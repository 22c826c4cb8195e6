import logging
import os
import re
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest
from django.core.exceptions import ImproperlyConfigured

from loresite.logs import DiscreetFormatter
from tests.support.processes import free_port
from tests.support.snapshots import CHECKOUT


@pytest.fixture
def load(monkeypatch, tmp_path):
    """The settings that these variables give."""

    def load(**variables):
        monkeypatch.setattr(os, "environ", {"LORE_HOME": str(tmp_path), **variables})
        return runpy.run_path(str(CHECKOUT / "loresite" / "settings.py"))

    return load


def test_the_manual_lists_every_variable_and_no_other():
    name = r"LORE_[A-Z0-9_]+|DATABASE_URL|REDIS_URL|TAG"
    code = "".join(file.read_text(encoding="utf-8") for file in (CHECKOUT / "loresite").glob("*.py"))
    compose = (CHECKOUT / "docker-compose.yml").read_text(encoding="utf-8")
    read = {*re.findall(rf'"({name})"', code), *re.findall(rf"\$\{{({name})", compose)}
    manual = (CHECKOUT / "docs" / "operating.md").read_text(encoding="utf-8")
    assert set(re.findall(rf"^\| `({name})` \|", manual, re.MULTILINE)) == read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://lore:hunter2@db/lore"),
        ("DATABASE_URL", "lore:hunter2@db/lore"),
        ("DATABASE_URL", "postgresql://lore:hunter2@db"),
        ("DATABASE_URL", "postgresql://lore:hunter2@db:port/lore"),
        ("DATABASE_URL", "postgresql://lore:hunter2/x@db/lore"),
        ("DATABASE_URL", "postgresql://lore:12/hunter2@db"),
        ("DATABASE_URL", "postgresql://lore:hunter2#@db/lore"),
        ("DATABASE_URL", "postgresql://lore:hunter2@[db/lore"),
        ("DATABASE_URL_FILE", "no-such-file"),
        ("REDIS_URL", "amqp://:hunter2@queue"),
        ("REDIS_URL", "redis://:hunter2@queue/first"),
        ("LORE_NEO4J_URI", "http://neo4j:hunter2@graph:7474"),
        ("LORE_GRAPH_BACKEND", "pickle"),
        ("LORE_LOG_LEVEL", "loud"),
        ("LORE_NIGHTLY_HOUR", "24"),
        ("LORE_WORKER_JOBS", "0"),
    ],
)
def test_a_wrong_value_names_its_variable_and_hides_its_password(load, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name}") as raised:
        load(**{name: value})
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("key", ["$hunter2", r"a\$b$", "$LORE_HOME"])
def test_a_key_is_taken_as_it_is_written(load, tmp_path, key):
    (tmp_path / "key").write_text(f"{key}\r\n", encoding="utf-8-sig")
    assert load(LORE_SECRET_KEY=key, LORE_SECRET_KEY_FILE="absent")["LORE_SECRET_KEY"] == key
    assert load(LORE_SECRET_KEY=" ", LORE_SECRET_KEY_FILE=str(tmp_path / "key"))["LORE_SECRET_KEY"] == key


def test_a_blank_variable_is_not_set(load):
    assert load(LORE_HTTP_PORT=" ", LORE_HTTP_PORT_FILE="")["LORE_HTTP_PORT"] == 8765


@pytest.mark.parametrize("content", [b"\n", "hunter2".encode("utf-16")])
def test_a_file_with_no_text_does_not_fall_back_to_the_default(load, tmp_path, content):
    (tmp_path / "url").write_bytes(content)
    with pytest.raises(ImproperlyConfigured, match=r"^DATABASE_URL_FILE names a file that is empty"):
        load(DATABASE_URL_FILE=str(tmp_path / "url"))


def test_neo4j_needs_its_address(load):
    with pytest.raises(ImproperlyConfigured, match=r"^LORE_NEO4J_URI must look like bolt://"):
        load(LORE_GRAPH_BACKEND="neo4j")


def test_a_database_url_chooses_pooled_postgresql(load, tmp_path):
    assert load()["DATABASES"]["default"]["NAME"] == tmp_path / "lore.sqlite3"
    url = "postgres://gm:p%40ss%2F+word@db:6543/my%20lore?sslmode=require"
    (tmp_path / "url").write_text(f"{url}\n")
    database = load(DATABASE_URL=url, LORE_DATABASE_CONNECTIONS="7")["DATABASES"]["default"]
    given = [database[key] for key in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert given == ["gm", "p@ss/+word", "db", 6543, "my lore"]
    assert (database["OPTIONS"]["sslmode"], database["OPTIONS"]["pool"]["max_size"]) == ("require", 7)
    assert load(DATABASE_URL_FILE=str(tmp_path / "url"))["DATABASE_URL"] == url


def python(code, **env):
    inherited = {name: value for name, value in os.environ.items() if name != "LORE_TEST_STACK"}
    done = subprocess.run(
        [sys.executable, "-c", code], env=inherited | env, cwd=CHECKOUT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_tests_ignore_a_developers_services_and_starting_loads_none_of_their_libraries():
    code = """
import django, sys
from django.conf import settings
django.setup()
import entities.jobs, seed.tasks
print(settings.DATABASES["default"]["ENGINE"], settings.LORE_GRAPH_BACKEND, settings.REDIS_URL)
print(*{"celery", "kombu", "neo4j", "psycopg", "redis"} & set(sys.modules))
"""
    theirs = {"DATABASE_URL": "postgresql:///real", "REDIS_URL": "redis:///0", "LORE_GRAPH_BACKEND": "neo4j"}
    assert python(code, DJANGO_SETTINGS_MODULE="tests.settings", **theirs) == [
        "loresite.sqlite",
        "sql",
    ]


def test_on_the_stack_a_service_test_may_not_skip(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import pytest\n"
        "def test_plain(): pytest.skip()\n"
        "@pytest.mark.stack\ndef test_service(): pytest.skip()\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.support.no_skips", tmp_path]
    env = os.environ | {
        "LORE_TEST_STACK": "1",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONPATH": str(CHECKOUT),
    }
    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 skipped" in done.stdout


@pytest.mark.slow
def test_an_absent_database_is_named_and_a_worker_needs_redis(lore):
    url = f"postgresql://lore:hunter2@127.0.0.1:{free_port()}/lore"
    refusal = lore.run("serve", check=False, DATABASE_URL=url).stderr
    assert refusal.startswith("PostgreSQL does not answer") and "DATABASE_URL" in refusal
    assert lore.run("worker", check=False).stderr.startswith("This needs REDIS_URL.")


def logged(name, message, *arguments, **fields):
    record = logging.makeLogRecord({"name": name, "msg": message, "args": arguments, **fields})
    return DiscreetFormatter().format(record)


def test_a_logged_error_shows_its_types_and_places_but_not_its_text():
    try:
        try:
            {}["Zerelda"]
        except KeyError as error:
            raise ValueError("Zerelda again") from error
    except ValueError:
        text = logged("entities.jobs", "it failed", exc_info=sys.exc_info())
    assert "Zerelda" not in text
    assert all(part in text for part in ("it failed", "ValueError", "caused by builtins.KeyError", __file__))


def test_logs_hide_passwords_paths_and_what_libraries_quote():
    assert logged("celery.worker", "lost %s", "redis://:hunter2@queue/0").endswith("lost redis://***@queue/0")
    assert "Zerelda" not in logged("mcp.server", "Invalid request: Zerelda")
    request = SimpleNamespace(resolver_match=SimpleNamespace(route="entities/<id>"))
    text = logged("django.request", "Error: %s", "/entities/zerelda", request=request, status_code=500)
    assert text.endswith("entities/<id> answered 500")
