import json
import sqlite3
import subprocess
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from django.db import OperationalError, transaction
from django.utils import timezone

from entities.access.roles import Caller, Role
from entities.jobs import find_job, job_kind, kinds, nightly, run_waiting_jobs, submit, wakeups
from entities.jobs.queue import latest_night, submit_nightly_jobs
from entities.jobs.runner import MAX_ATTEMPTS
from entities.jobs.task_runs import run_task
from entities.jobs.wakeups import hand_over
from entities.models import Job
from entities.tasks import run_jobs
from lore_base.errors import Forbidden, Invalid, NotFound
from lore_base.locks import lock
from seed.tasks import submit_ingest
from tests.support.processes import LORE, eventually, free_port
from tests.support.worlds import OWNER, Vault, note


class Killed(BaseException):
    pass


@pytest.fixture
def declared(db, monkeypatch):
    """Takes what a test declares, in place of the product's own."""
    kinds.declared()
    monkeypatch.setattr(kinds, "_declared", kinds.Declared())
    return kinds.declared()


def run(kind, **more):
    job = submit(kind, **{"caller": OWNER, **more})
    run_waiting_jobs()
    return find_job(job.public_id)


def test_a_job_gets_its_caller_and_arguments_and_keeps_its_result(declared):
    @job_kind("echo")
    def echo(attempt):
        for done in range(1000):
            attempt.progress("Counting", done, 1000)
        return {"asked": [attempt.caller.name, attempt.caller.role, attempt.world_id, attempt.arguments]}

    job = run("echo", caller=Caller("ada", "rest", Role.EDITOR), world_id="w", arguments={"n": 1})
    assert (job.state, job.attempts, job.result) == ("done", 1, {"asked": ["ada", "editor", "w", {"n": 1}]})
    assert job.created_at <= job.started_at <= job.finished_at
    run_waiting_jobs()
    assert find_job(job.public_id).attempts == 1


def test_a_worker_is_woken_only_once_the_job_is_committed(
    declared, handed_over, django_capture_on_commit_callbacks
):
    job_kind("idle")(lambda attempt: None)
    with django_capture_on_commit_callbacks(execute=True):
        with transaction.atomic():
            submit("idle", caller=OWNER)
            transaction.set_rollback(True)
        submit("idle", caller=OWNER)
        assert handed_over == []
    assert handed_over == [("run-jobs",)]


def test_a_busy_worker_offers_a_job_to_the_others_before_it_takes_a_second(declared, handed_over, settings):
    settings.REDIS_URL, events = "redis:///0", []

    @job_kind("step")
    def step(attempt):
        events.append(f"{attempt.world_id} begins")
        # Every message comes back to this worker.
        while handed_over:
            events.append("message")
            run_jobs(*handed_over.pop()[1:])
        events.append(f"{attempt.world_id} ends")

    for world_id in "ab":
        submit("step", caller=OWNER, world_id=world_id, start=False)
    run_jobs()
    assert events == ["a begins", *["message"] * 9, "b begins", "b ends", "a ends"]


def test_a_job_never_outranks_whoever_asked(declared):
    job_kind("reach")(lambda attempt: {"world": attempt.caller.world_id})
    limited = Caller("ada", "rest", Role.EDITOR, world_id="w")
    assert run("reach", caller=limited, world_id="w").result == {"world": "w"}
    for caller, world_id in ((limited, "other"), (limited, ""), (Caller("bot", "mcp", proposes=True), "w")):
        with pytest.raises(Forbidden):
            submit("reach", caller=caller, world_id=world_id)


def test_unknown_kinds_and_ids_are_refused(declared):
    with pytest.raises(Invalid, match="No kind of job is called 'nap'"):
        submit("nap", caller=OWNER)
    with pytest.raises(NotFound, match="lore jobs"):
        find_job("1\0")
    job = Job.objects.create(kind="from-a-later-version", role="owner")
    run_waiting_jobs()
    assert "Upgrade it" in find_job(job.public_id).error


@pytest.mark.parametrize(
    ("outcome", "error"),
    [(Invalid("Zerelda is\0 twice dead"), "Zerelda is twice dead"), (KeyError("Zerelda"), "(KeyError)")],
)
def test_a_failure_is_kept_and_holds_up_no_other_job(declared, caplog, outcome, error):
    def fail(attempt):
        raise outcome

    job_kind("fail")(fail)
    job_kind("idle")(lambda attempt: None)
    failed = submit("fail", caller=OWNER, world_id="w")
    assert run("idle", world_id="w").state == "done"
    failed.refresh_from_db()
    assert (failed.state, failed.attempts, error in failed.error) == ("failed", 1, True)
    assert not [message for message in caplog.messages if "Zerelda" in message]


@pytest.mark.parametrize("interruption", [Killed, OperationalError])
def test_an_interrupted_job_runs_again_but_not_for_ever(declared, interruption):
    def die(attempt):
        raise interruption

    job_kind("die")(die)
    job = submit("die", caller=OWNER)
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(interruption):
            run_waiting_jobs()
    run_waiting_jobs()
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("failed", MAX_ATTEMPTS)
    assert f"interrupted {MAX_ATTEMPTS} times" in job.error


def test_a_worlds_jobs_run_in_order_and_other_worlds_do_not_wait(declared):
    events = []

    @job_kind("step")
    def step(attempt):
        events.append(f"{attempt.arguments['name']} begins")
        # As a second worker would, while this job is running.
        run_waiting_jobs()
        events.append(f"{attempt.arguments['name']} ends")

    for world_id, name in (("a", "a1"), ("a", "a2"), ("b", "b1")):
        submit("step", caller=OWNER, world_id=world_id, arguments={"name": name})
    run_waiting_jobs()
    assert events == ["a1 begins", "b1 begins", "b1 ends", "a1 ends", "a2 begins", "a2 ends"]


def test_a_lock_has_one_holder_at_a_time(db):
    with lock("x") as first, lock("x") as second, lock("y") as other:
        assert (first, second, other) == (True, False, True)
    with lock("x") as again:
        assert again


def test_each_night_gets_one_job_and_missed_nights_one_between_them(declared, vault, monkeypatch):
    nightly("check")(lambda attempt: None)
    submit_nightly_jobs()
    assert not Job.objects.exists()
    vault.sync({"Ada.md": note(type="person")})
    start = datetime(2031, 5, 1, 3, tzinfo=UTC)
    nights = []
    for hours in (0, 1, 23.9, 24, 24 * 9 + 12, 24 * 9 + 13, 24 * 35):
        monkeypatch.setattr(timezone, "now", lambda hours=hours: start + timedelta(hours=hours))
        submit_nightly_jobs()
        run_waiting_jobs()
        nights.append([job.night.day for job in Job.objects.order_by("pk")])
    assert nights == [[1], [1], [1], [1, 2], [1, 2, 10], [1, 2, 10], [10, 5]]


def test_the_night_turns_at_the_set_hour(settings):
    settings.LORE_NIGHTLY_HOUR = 22
    assert [latest_night(datetime(2031, 5, 2, hour, tzinfo=UTC)).day for hour in (21, 22)] == [1, 2]


def test_a_failing_task_is_logged_once_and_so_is_its_recovery(declared, caplog):
    caplog.set_level("INFO", "entities")
    outcomes = [Invalid("It is away."), Invalid("It is away."), None, None]

    @kinds.every(5, "flaky")
    def flaky():
        if error := outcomes.pop(0):
            raise error

    # In a thread, as tasks are, since one closes its connections.
    thread = threading.Thread(target=lambda: [run_task("flaky") for _ in range(4)])
    thread.start()
    thread.join()
    assert caplog.messages == ["flaky failed: It is away.", "flaky works again"]


def test_requests_made_while_a_task_runs_count_as_one_and_never_wait(monkeypatch):
    began, release, runs = threading.Event(), threading.Event(), []

    def send(*request):
        runs.append(request)
        began.set()
        release.wait()
        raise ConnectionError

    monkeypatch.setattr(wakeups, "import_string", lambda _: send)
    hand_over("project", 7)
    began.wait()
    for _ in range(50):
        hand_over("project", 7)
    release.set()
    wakeups.finish_handing_over()
    assert runs == [("project", 7)] * 2


@pytest.mark.stack
def test_a_write_asks_for_its_projection(neo4j, vault, handed_over, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        vault.sync({"Ada.md": note(type="person")}, dry_run=True)
        vault.sync()
    assert handed_over == [("project", vault.outcome.world.pk)]


def test_an_ingest_job_acts_in_its_callers_role(vault):
    vault.write({"Ada.md": note(type="person")})
    options = {"world": "w", "config_file": None, "dry_run": False}
    jobs = [
        submit_ingest(vault.folder, caller=Caller("a", "rest", role), **options)
        for role in (Role.READER, Role.EDITOR)
    ]
    run_waiting_jobs()
    refused, done = (find_job(job.public_id) for job in jobs)
    assert "A reader cannot change a world" in refused.error
    assert (done.result["world_id"], done.result["entities"]) == ("w", 1)


@pytest.mark.slow
def test_a_queued_ingest_reports_as_a_direct_one(lore, tmp_path):
    vault = Vault(tmp_path / "notes").write({"Zoë.md": note(born="some day")})
    direct = lore.run("ingest", vault.folder, "--dry-run").stdout
    assert lore.run("ingest", "notes", "--dry-run", "--queue").stdout == direct
    failed = lore.run("ingest", "nowhere", "--queue", check=False)
    assert failed.returncode == 1 and "leave out --queue" in failed.stderr
    assert [line.split()[-1] for line in lore.run("jobs").stdout.splitlines()] == ["STATE", "failed", "done"]


@pytest.mark.slow
def test_the_next_start_finishes_what_a_killed_process_left(lore, tmp_path):
    vault = Vault(tmp_path / "notes").write({f"P{n}.md": note(f"Knows [[P{n // 2}]].") for n in range(4000)})
    job_id = lore.run("ingest", vault.folder, "--queue", "--no-wait").stdout.strip()

    def state():
        with closing(sqlite3.connect(lore.folder / "home" / "lore.sqlite3")) as store:
            return store.execute("SELECT state FROM job WHERE public_id = ?", [job_id]).fetchone()[0]

    assert state() == "queued"
    # Not waited for, since the job may be over before the server first answers.
    with lore.start("serve", "--port", free_port()) as server:
        try:
            eventually(lambda: state() == "running")
        finally:
            server.kill()
    assert (state(), lore.call("list_worlds")) == ("running", {"worlds": []})

    with subprocess.Popen(
        [*LORE, "mcp"], env=lore.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as stdio:
        eventually(lambda: state() == "done")
        assert (stdio.communicate(timeout=30)[0], stdio.returncode) == (b"", 0)
    job = json.loads(lore.run("jobs", job_id).stdout)
    assert (job["attempts"], job["result"]["revision"], job["result"]["files"]) == (2, 1, 4000)


@pytest.mark.slow
def test_a_server_checks_its_worlds_for_the_night_that_it_missed(lore, tmp_path):
    lore.run("ingest", Vault(tmp_path / "notes").write({"Ada.md": note(type="person")}).folder)
    with lore.serving(LORE_LOG_LEVEL="info"):
        eventually(lambda: " done in " in (lore.folder / "serve.log").read_text())
    [job] = json.loads(lore.run("jobs", "--json").stdout)
    assert (job["kind"], job["actor"], job["result"]) == ("check", "schedule", {"worlds_checked": 1})
