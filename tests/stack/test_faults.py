"""Real workers and servers, killed and wiped while they are in use."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest
import redis
from neo4j import GraphDatabase

from entities.jobs.announcements import TOOLS_CHANGED
from seed.inference.runs import MOST_IN_A_BATCH
from tests.support.deployment import CHECKOUT, Deployment
from tests.support.listening import SHIP, tools_gained
from tests.support.processes import eventually
from tests.support.worlds import Vault, note

pytestmark = [pytest.mark.stack, pytest.mark.faults]


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    deployment = Deployment(tmp_path_factory.mktemp("deployment"))
    try:
        deployment.open()
        yield deployment
    finally:
        deployment.close()


@pytest.fixture
def stack(deployment):
    yield deployment
    print(deployment.logs())
    assert {name: process.poll() for name, process in deployment.processes.items()} == dict.fromkeys(
        ("web", "worker", "beat")
    )


class Guilds(Vault):
    """A world of its own, in which Zerelda belongs to one guild at a time."""

    def join(self, guild):
        notes = {f"{name}.md": note(type="faction") for name in ("Tanners", "Dyers")}
        return self.write({**notes, "Zerelda.md": note(type="person", member_of=f'"[[{guild}]]"')})

    def guilds(self, stack):
        asked = {
            "world_id": self.world_id,
            "subject": "Zerelda",
            "relation": "MEMBER_OF",
            "at_time": "current",
        }
        answers = {name: stack.web.call("was_true_at", **asked, object=name) for name in ("Tanners", "Dyers")}
        return [name for name, answer in answers.items() if answer["verdict"] == "yes"]

    def revisions(self, stack):
        query = "SELECT revision FROM setting WHERE slug = %s"
        return stack.sql(query, self.world_id)[0][0]


@pytest.fixture
def world(stack, tmp_path):
    vault = Guilds(tmp_path / "vault", tmp_path.name.replace("_", "-")).join("Tanners")
    assert stack.finished(stack.submit(vault))["state"] == "done"
    assert vault.guilds(stack) == ["Tanners"]
    return vault


def web_workers(stack):
    found = subprocess.run(
        ["pgrep", "-P", str(stack.processes["web"].pid), "-f", "spawn_main"], capture_output=True, text=True
    )
    return [int(pid) for pid in found.stdout.split()]


@contextmanager
def paused(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        # A web worker that is paused for long is taken for dead, and replaced.
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


def neo4j_of(stack):
    uri = urlsplit(stack.urls["LORE_NEO4J_URI"])
    return GraphDatabase.driver(f"bolt://127.0.0.1:{uri.port}", auth=(uri.username, uri.password))


def nodes_in_neo4j(stack):
    with neo4j_of(stack) as driver:
        return driver.execute_query("MATCH (n) WHERE n:World OR n:Entity RETURN count(n)").records[0][0]


def assert_same_through_each_web_worker(stack, embedded, world_id, folder):
    here = embedded.run("ingest", folder, "--world", world_id).stdout
    there = stack.lore.run("ingest", folder, "--world", world_id, "--queue").stdout
    assert there == here
    for installation in (embedded, stack.lore):
        installation.run("ingest", "--finish")

    def answers(server):
        """But for the revision, which depends on how the readers of the prose shared it out."""
        return [server.call(tool, world_id=world_id, **asked) | {"revision": 0} for tool, asked in questions]

    with embedded.serving() as server:
        listed = server.call("list_entities", world_id=world_id, limit=1000)["entities"]
        questions = [("describe_world", {}), ("list_entities", {"limit": 1000}), ("lookup", {"query": "ash"})]
        for entity in listed[:: len(listed) // 20]:
            for audience in ("gm", "player"):
                questions.append(("entity_context", {"entity": entity["id"], "audience": audience}))
            questions.append(("state_at", {"entity": entity["id"], "at_time": "current"}))
        expected = answers(server)
    assert sum("error" not in answer for answer in expected) > 55
    stack.settle()
    workers = web_workers(stack)
    assert len(workers) == 2
    for other in workers:
        with paused(other):
            assert answers(stack.web) == expected


def test_a_vault_ingested_by_a_worker_answers_as_on_the_embedded_store(stack, lore):
    assert_same_through_each_web_worker(stack, lore, "copy", CHECKOUT / "seed" / "demo" / "default")


def test_a_killed_web_worker_is_replaced(stack, world):
    first, second = web_workers(stack)
    os.kill(first, signal.SIGKILL)
    assert world.guilds(stack) == ["Tanners"]
    eventually(lambda: len(set(web_workers(stack)) - {first}) == 2)
    with paused(second):
        assert world.guilds(stack) == ["Tanners"]


@pytest.mark.parametrize(
    ("name", "command"), [("DATABASE_URL", "beat"), ("REDIS_URL", "worker"), ("LORE_NEO4J_URI", "serve")]
)
def test_a_wrong_password_stops_the_start(stack, name, command):
    url = stack.urls[name]
    wrong = url.replace(urlsplit(url).password, "not-the-password")
    done = stack.lore.run(command, check=False, **{name: wrong})
    assert done.returncode == 1
    assert done.stderr.startswith(f"{name}: ") and "not-the-password" not in done.stderr


def test_neo4j_stopped_and_wiped(stack, world):
    stack.settle()
    stack.servers("kill", "neo4j")
    assert world.guilds(stack) == ["Tanners"]
    assert stack.finished(stack.submit(world.join("Dyers")))["state"] == "done"
    assert world.guilds(stack) == ["Dyers"]
    health = stack.health()
    assert (health["http"], health["status"], health["graph"]["state"]) == (200, "degraded", "down")

    stack.servers("wipe", "neo4j")
    stack.servers("up", "neo4j")

    def caught_up():
        assert world.guilds(stack) == ["Dyers"]
        return stack.health()["graph"] == {"state": "ok", "lag": 0, "backend": "neo4j"}

    eventually(caught_up, 120)
    assert "matches" in stack.lore.run("graph", "verify").stdout


def test_a_worker_killed_mid_ingest(stack, world):
    with stack.ingest_held_before_its_commit(world.join("Dyers")) as job_id:
        running = json.loads(stack.lore.run("jobs", job_id).stdout)
        assert running["state"] == "running" and running["progress"]["stage"]
        stack.kill("worker")
    assert world.guilds(stack) == ["Tanners"]
    stack.start("worker")
    job = stack.finished(job_id)
    assert (job["state"], job["attempts"], job["result"]["changed"]) == ("done", 2, True)
    assert (world.guilds(stack), world.revisions(stack)) == (["Dyers"], 2)


def test_a_worker_killed_mid_projection(stack, world):
    stack.settle()
    held = "MATCH (n:Entity {world_id: $id})-[:SUBJECT_OF]->(f) SET f.uid = f.uid RETURN count(f)"
    progress = "MATCH (w:World {world_id: $id}) RETURN w.revision, w.begun_revision"
    with neo4j_of(stack) as driver:

        def revisions():
            return tuple(driver.execute_query(progress, id=world.world_id).records[0])

        # The projection begins, and then waits to delete a fact that this transaction holds.
        with driver.session() as session, session.begin_transaction() as holder:
            assert holder.run(held, id=world.world_id).single()[0] > 0
            assert stack.finished(stack.submit(world.join("Dyers")))["state"] == "done"
            eventually(lambda: revisions() == (1, 2))
            stack.kill("worker")
            holder.rollback()
        try:
            assert (world.guilds(stack), revisions()) == (["Dyers"], (1, 2))
        finally:
            stack.start("worker")
        stack.settle()
        assert (world.guilds(stack), revisions()) == (["Dyers"], (2, 2))
    assert "matches" in stack.lore.run("graph", "verify").stdout


def test_redis_down_when_a_job_is_accepted(stack, world):
    stack.servers("kill", "redis")
    job_id = stack.submit(world.join("Dyers"))
    assert world.guilds(stack) == ["Tanners"]
    health = eventually(lambda: (health := stack.health())["queue"]["state"] == "down" and health)
    assert (health["http"], health["status"]) == (200, "degraded")
    stack.servers("up", "redis")
    job = stack.finished(job_id)
    assert (job["state"], job["attempts"]) == ("done", 1)
    assert (world.guilds(stack), world.revisions(stack)) == (["Dyers"], 2)


def test_redis_loses_its_messages_while_no_worker_runs(stack, world):
    stack.kill("worker")
    with redis.Redis.from_url(stack.urls["REDIS_URL"]) as queue:
        queue.rpush("lore", *["a day's unread messages"] * 5000)
        job_id = stack.submit(world.join("Dyers"))
        eventually(lambda: queue.llen("lore") < 2000)
    stack.servers("wipe", "redis")
    stack.servers("up", "redis")
    eventually(lambda: stack.health()["workers"]["state"] == "silent")
    assert stack.health()["jobs"]["queued"] >= 1
    stack.start("worker")
    assert stack.finished(job_id)["state"] == "done"
    assert (world.guilds(stack), world.revisions(stack)) == (["Dyers"], 2)


def test_reveals_and_unread_prose_outlast_a_dead_worker_and_a_dead_neo4j(stack, world):
    def call(tool, **arguments):
        return stack.web.call(tool, world_id=world.world_id, **arguments)

    def knowers():
        return [
            name
            for name in ("Ila", "Brun")
            if "error" not in call("entity_context", entity="Cave", character=name)
        ]

    def is_read():
        return any(fact["relation"] == "BORN_IN" for fact in call("entity_context", entity="Ila")["facts"])

    # Too much to be read as it is written.
    prose = "Ila was born in [[Reedby]]." + "\n\nThe rain fell on the marsh all night." * (
        MOST_IN_A_BATCH // 30
    )
    world.write({"Brun.md": note(type="pc"), "Reedby.md": note(type="town")})
    world.write({"Ila.md": note(type="pc"), "Cave.md": note(type="place", visibility="gm")})
    stack.finished(stack.submit(world))
    stack.lore.run("share", "--all", "--world", world.world_id)
    stack.settle()
    stack.kill("worker")
    try:
        stack.servers("kill", "neo4j")
        assert call("reveal", what="Cave", to=["Ila"])["changed"]
        assert call("add_lore_source", title="Lay", text=prose)["changed"]
        assert (knowers(), is_read()) == (["Ila"], False)
    finally:
        stack.servers("up", "neo4j")
        stack.start("worker")
    eventually(is_read, 120)
    stack.settle()
    assert knowers() == ["Ila"]
    assert "matches" in stack.lore.run("graph", "verify").stdout


def test_postgres_killed_mid_ingest(stack, world):
    with stack.ingest_held_before_its_commit(world.join("Dyers")) as job_id:
        stack.servers("kill", "postgres")
    for _ in range(10):
        refusal = stack.web.call("describe_world", world_id=world.world_id)["error"]
        assert refusal.startswith("PostgreSQL does not answer"), refusal
    health = eventually(lambda: (health := stack.health())["http"] == 503 and health)
    assert (health["status"], health["store"]["state"]) == ("down", "down")
    assert "PostgreSQL does not answer" in stack.lore.run("doctor", check=False).stdout

    stack.servers("up", "postgres")
    assert "error" not in stack.web.call("describe_world", world_id=world.world_id)
    job = stack.finished(job_id)
    assert (job["state"], job["attempts"]) == ("done", 2)
    assert (world.guilds(stack), world.revisions(stack)) == (["Dyers"], 2)


def test_a_restart_of_postgres_between_calls_goes_unnoticed(stack, world):
    stack.servers("down", "postgres")
    stack.servers("up", "postgres")
    assert [world.guilds(stack) for _ in range(10)] == [["Tanners"]] * 10
    stack.settle()
    stack.lore.run("doctor")
    subprocess.run([sys.executable, CHECKOUT / "docker" / "health_check.py"], env=stack.lore.env, check=True)


def test_logs_hold_no_password_or_lore(stack, world):
    world.write({"lore.yaml": "calendar: Zerelda"})
    failed = stack.finished(stack.submit(world))
    assert failed["state"] == "failed" and "lore.yaml:1" in failed["error"]
    logs = stack.logs()
    assert f"job ingest {failed['public_id']} failed" in logs
    for private in (
        "Zerelda",
        "Tanners",
        "Traceback",
        *(urlsplit(url).password for url in stack.urls.values()),
    ):
        assert private not in logs


def test_with_no_redis_a_command_projects_its_own_write(stack, world):
    stack.settle()
    # Killed and not paused: a paused worker may hold the projection's lock, and the command would wait.
    stack.kill("worker")
    try:
        stack.lore.run("ingest", world.join("Dyers").folder, REDIS_URL_FILE="")
        assert "matches" in stack.lore.run("graph", "verify").stdout
    finally:
        stack.start("worker")


# Late, so that the wiped Neo4j above has little to catch up on.
def test_thellade_answers_as_on_the_embedded_store(stack, lore, corpus):
    assert_same_through_each_web_worker(stack, lore, "thellade", corpus / "thellade")


def test_a_backup_from_sqlite_then_backup_reset_and_restore_under_running_servers(stack, lore, tmp_path):
    fleet = Guilds(tmp_path / "fleet", "fleet").join("Tanners").write({"templates/ship.yaml": SHIP})
    lore.run("ingest", fleet.folder, "--world", "fleet")
    lore.run("member", "add", "maren", "--role", "editor")
    token = {"Authorization": f"Bearer {lore.run('token', 'create', '--role', 'owner').stdout.strip()}"}

    def answers(server):
        paths = ("changes", "members", "templates", "entities/heron", "entities/zerelda", "facts")
        replies = [server.send("GET", f"/api/v1/worlds/fleet/{path}", headers=token) for path in paths]
        assert {status for status, _, _ in replies} == {200}
        bodies = [json.loads(text.replace(server.url, "")) for _, _, text in replies]
        return [*bodies, server.call("list_ship", world_id="fleet")]

    def restore(backup):
        stack.lore.run("restore", backup, "--yes")
        assert answers(stack.web) == expected
        stack.settle()
        assert answers(stack.web) == expected
        # Health does not wait for the worlds that the restore replaced to leave the graph.
        eventually(lambda: "matches" in stack.lore.run("graph", "verify", check=False).stdout, 180)

    with lore.serving() as embedded:
        embedded.call("add_ship", name="Heron", masts=2)
        expected = answers(embedded)
    assert all(word in str(expected) for word in ("maren", "masts", "Heron", "add_ship"))
    lore.run("backup", "sqlite.zip")
    restore(tmp_path / "sqlite.zip")

    stack.lore.run("backup", "postgres.zip")
    assert nodes_in_neo4j(stack) > 0
    with paused(stack.processes["beat"].pid):
        stack.lore.run("reset", "--yes")
        assert nodes_in_neo4j(stack) == 0
    restore("postgres.zip")


def test_an_upload_waits_for_a_worker_and_is_done_by_it(stack, world):
    token = stack.lore.run("token", "create", "--world", world.world_id, "--role", "editor").stdout.strip()
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "text/csv"}
    table = b"subject,relation,object\nZerelda,MEMBER_OF,Dyers\n"
    stack.kill("worker")
    try:
        status, _, text = stack.web.send("POST", "/ingest/structured?name=ties.csv", table, headers)
        assert (status, world.guilds(stack)) == (202, ["Tanners"]), text
    finally:
        stack.start("worker")
    assert stack.finished(json.loads(text)["id"])["state"] == "done"
    assert world.guilds(stack) == ["Tanners", "Dyers"]


# Last, since the deployment's templates apply to every world.
def test_a_saved_template_is_announced_and_served_by_each_web_worker(stack, world):
    barge = {"barge.yaml": SHIP.replace("Ship", "Barge")}
    with redis.Redis.from_url(stack.urls["REDIS_URL"]) as client, client.pubsub() as channel:
        channel.subscribe(TOOLS_CHANGED)
        assert channel.get_message(timeout=30)["type"] == "subscribe"
        gained = tools_gained(f"{stack.web.url}/mcp", lambda: Vault(stack.folder / "templates").write(barge))
        assert channel.get_message(timeout=30)["type"] == "message"
    assert gained == {"list_barge", "get_barge", "add_barge"}
    for other, name in zip(web_workers(stack), ("Heron", "Tern"), strict=True):
        with paused(other):
            assert stack.web.call("add_barge", world_id=world.world_id, name=name, masts=2)["changed"]
            assert "Heron" in str(stack.web.call("list_barge", world_id=world.world_id))
