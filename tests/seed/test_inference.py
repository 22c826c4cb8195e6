"""Facts that are read from prose: what they say, who sees them, and how they follow their notes."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from entities.editing.editor import Editor
from entities.editing.inferences import judge_inferred
from entities.jobs import run_waiting_jobs
from entities.models import Entity, Fact, Job, Source
from entities.worlds import find_world
from entities.writing import revise
from lore_base import sql
from lore_base.errors import Invalid
from seed.inference import cast, notes, runs, views
from seed.inference.background import submit_if_unread
from seed.sync.outcome import no_progress
from tests.support.processes import eventually
from tests.support.worlds import OWNER, Vault, note

ADA = "People/Ada.md"
CAST = {
    **{f"People/{name}.md": "" for name in ("Ada", "Bo", "Cy", "Cole", "Tom", "Edda")},
    **{f"Places/{name}.md": "" for name in ("Weir", "Fen", "Isle")},
    **{f"Factions/{name}.md": "" for name in ("Guild", "Maw")},
    "Gods/Orm.md": note(type="deity"),
    "Items/Chess.md": "",
}
MEMBER = "Ada is a member of [[Guild]]."


def guesses(**wanted):
    found = Fact.objects.filter(inferred=True, removed_in=None, object__isnull=False, **wanted)
    return sorted(map(" ".join, found.values_list("subject__name", "relation", "object__name")))


def public_guesses():
    return guesses(visibility="public", subject__visibility="public", object__visibility="public")


def judge(confirm):
    with revise("w", caller=OWNER, action="judge") as revision:
        keys = Fact.objects.filter(inferred=True, removed_in=None).values_list("key", flat=True)
        assert judge_inferred(Editor(revision), list(keys), confirm=confirm)


@pytest.fixture
def world(vault):
    return vault.write(CAST)


@pytest.fixture
def no_room(monkeypatch):
    """Nothing is read inside a write, and each note is a batch."""
    monkeypatch.setattr(runs, "MOST_IN_A_WRITE", 0)
    monkeypatch.setattr(runs, "MOST_IN_A_BATCH", 1)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (ADA, f"{MEMBER} Her brother [[Bo]] left.", ["Ada MEMBER_OF Guild", "Ada SIBLING_OF Bo"]),
        (ADA, "She is the eldest daughter of [[Bo]] and Tom.", ["Bo PARENT_OF Ada", "Tom PARENT_OF Ada"]),
        (ADA, "Ada's father, King [[Bo]], died.", ["Bo PARENT_OF Ada"]),
        (ADA, "Ada, a smith, lives in [[Weir]].", ["Ada LOCATED_IN Weir"]),
        (ADA, "## Family\n- [[Bo]] — younger brother\n- [[Cy]] — her brother's wife", ["Ada SIBLING_OF Bo"]),
        (
            ADA,
            "She was the queen of [[Fen]] and the mother of Cole.",
            ["Ada PARENT_OF Cole", "Ada RULES Fen"],
        ),
        (ADA, "Ada was born in [[Weir]] and lives in [[Fen]].", ["Ada BORN_IN Weir", "Ada LOCATED_IN Fen"]),
        (ADA, "Ada lives in [[Weir]] and the king of [[Fen]] fears her.", ["Ada LOCATED_IN Weir"]),
        (ADA, "- Daughter of [[Tom]]", ["Tom PARENT_OF Ada"]),
        (ADA, "- [[Edda]]\n  - Daughter of [[Tom]]", ["Tom PARENT_OF Edda"]),
        (ADA, "### [[Cy]]\nShe is a member of [[Guild]].", ["Cy MEMBER_OF Guild"]),
        (ADA, "Her cook:\n- Daughter of [[Tom]]", []),
        (ADA, "She was never an ally of [[Bo]].", []),
        (ADA, "She once met the sister of [[Bo]].", []),
        (ADA, "Ada's brother is a member of [[Guild]].", []),
        (ADA, "Ada is a member of [[Guild]], or so rumour has it.", []),
        (ADA, note(MEMBER, lore_exact="true"), []),
        (ADA, note(MEMBER, faction="Guild (240-250)"), []),
        ("Places/Weir.md", "A small port in [[Fen]].", ["Weir LOCATED_IN Fen"]),
        ("Factions/Maw.md", "The Maw is a grim cult devoted to [[Orm]].", ["Maw WORSHIPS Orm"]),
        ("Factions/Maw.md", "> The Maw is a cult devoted to [[Orm]].\n> — Bram", []),
        ("Factions/Maw.md", "The Maw is a club devoted to [[Chess]].", []),
        ("Factions/Maw.md", "## Members\n- [[Ada]]\n  - [[Chess]]", ["Ada MEMBER_OF Maw"]),
    ],
)
def test_what_is_read(world, path, text, expected):
    world.sync({path: text})
    assert guesses() == expected


@pytest.mark.parametrize("audience", ["gm", "player"])
def test_a_fact_cites_its_sentence_and_says_that_it_is_inferred(world, audience):
    world.sync({ADA: f"Ada smokes eels. {MEMBER} She hums."})
    answer = world.call("was_true_at", subject="Ada", relation="MEMBER_OF", object="Guild", audience=audience)
    assert answer["inferred"] and 0.5 <= answer["confidence"] < 1 and "Inferred" in answer["reason"]
    [fact] = world.call("true_during", subject="Ada", relation="MEMBER_OF", object="Guild")["facts"]
    cited = str(world.call("cite", fact_id=fact["id"], audience=audience))
    assert "Ada is a member of Guild." in cited and "eels" not in cited


def test_a_fact_follows_its_sentence_and_the_names_in_it(world):
    world.sync({ADA: "Ada is a member of the Eelers."})
    assert guesses() == []
    world.sync({"Factions/Eelers.md": ""})
    assert guesses() == ["Ada MEMBER_OF Eelers"]
    world.sync({ADA: "Hm.\n\nAda is a member of the Eelers."})
    assert Fact.objects.get(inferred=True, removed_in=None).line == 3
    world.sync({"Factions/Eelers.md": None})
    assert guesses() == [] and "Eelers" not in str(world.call("list_entities", limit=100))
    world.call("set_alias", entity="Guild", alias="Eelers")
    assert guesses() == ["Ada MEMBER_OF Guild"]
    world.sync({ADA: None})
    assert guesses() == []


@pytest.mark.parametrize(
    "files",
    [
        {ADA: f"## Secrets\n{MEMBER}"},
        {ADA: "Ada is a member of [[Guild]], to the joy of [[Bo]].", "People/Bo.md": note(secret="true")},
        {ADA: "Ada is a member of the Eelers.", "Factions/Guild.md": "## Secrets\naliases:: Eelers"},
        {
            "Places/Weir.md": "[[Ada]] greets [[Orm]]. She is a member of [[Guild]].",
            "Gods/Orm.md": note(secret="true"),
        },
    ],
)
def test_a_fact_is_as_secret_as_all_that_it_leans_on(world, files):
    world.sync(files)
    assert guesses() == ["Ada MEMBER_OF Guild"] and public_guesses() == []


def test_a_secret_namesake_takes_nothing_from_players(world):
    world.sync({ADA: "Ada's father is Odo.", "People/Odo Marsh.md": ""})
    world.sync({"People/Odo Vyr.md": note(secret="true")})
    assert public_guesses() == ["Odo Marsh PARENT_OF Ada"]


@pytest.mark.parametrize("is_read_at_once", [True, False])
def test_an_edit_that_hides_a_name_hides_its_sentence_at_once(world, request, is_read_at_once):
    world.sync({ADA: "Ada is a member of [[Guild]], to the joy of [[Bo]]."})
    assert public_guesses() == ["Ada MEMBER_OF Guild"]
    if not is_read_at_once:
        request.getfixturevalue("no_room")
    world.call("update_entity", entity="Bo", secret=True)
    assert public_guesses() == []


def test_a_rejection_lasts_until_it_is_undone(world):
    world.sync({ADA: MEMBER})
    judge(confirm=False)
    rejection = find_world("w").revision
    world.sync({ADA: None, "People/Old/Ada.md": MEMBER})
    world.sync({"People/Old/Ada.md": note("She joined the Guild in 200.", faction="Maw")})
    world.sync({"Factions/Guild.md": "## Members\n- [[Ada]]"})
    assert guesses() == [] and world.verdict("Ada", "MEMBER_OF", "Maw") == "yes"
    world.call("undo_change", revision=rejection)
    assert guesses() == ["Ada MEMBER_OF Guild"] * 2


def test_a_confirmed_fact_stays_as_secret_as_its_sentence(world):
    world.sync({ADA: MEMBER})
    judge(confirm=True)
    for text, verdict in ((f"## Secrets\n{MEMBER}", "unknown"), (MEMBER, "yes")):
        world.sync({ADA: text})
        assert world.verdict("Ada", "MEMBER_OF", "Guild", audience="player") == verdict


def test_prose_does_not_bring_back_what_a_retcon_removed(world):
    world.sync({ADA: note(MEMBER, faction="Guild")})
    [fact] = world.call("true_during", subject="Ada", relation="MEMBER_OF", object="Guild")["facts"]
    world.call("retcon", fact_id=fact["id"], reason="Never.")
    world.sync({ADA: note(f"{MEMBER} She hums.", faction="Guild")})
    assert world.verdict("Ada", "MEMBER_OF", "Guild") == "unknown"


def test_a_guess_neither_stretches_nor_cuts_stated_dates(world):
    world.sync({ADA: note("Ada died in 245.", faction="Guild (240-250)"), "Factions/Guild.md": MEMBER})
    verdicts = [world.verdict("Ada", "MEMBER_OF", "Guild", year) for year in ("230", "248", "260")]
    assert verdicts == ["no", "yes", "no"]


@pytest.mark.parametrize(
    ("fields", "year", "exists", "inferred"),
    [
        ({}, "190", "no", True),
        ({"born": 180}, "190", "yes", False),
        ({"born": 180}, "170", "no", False),
        ({"born": 180}, "280", "no", True),
        ({"born": 275}, "280", "yes", False),
        ({"died": 290}, "280", "yes", False),
        ({"status": "alive"}, "280", "yes", True),
    ],
)
def test_prose_gives_only_the_dates_that_no_field_does(world, fields, year, exists, inferred):
    world.sync({ADA: note("Ada was born in 200. She died in 270.", **fields)})
    answer = world.call("was_true_at", subject="Ada", relation="EXISTS", at_time=year)
    assert (answer["verdict"], answer["inferred"]) == (exists, inferred)
    claim = {"subject": "Ada", "relation": "EXISTS", "at_time": year}
    assert ("contradicted" in str(world.call("check_claims", claims=[claim])["claims"])) == (
        exists == "no" and not inferred
    )


def test_an_edit_to_a_birth_does_not_make_a_guessed_death_stated(world):
    world.sync({ADA: "Ada died in 270."})
    world.call("update_entity", entity="Ada", born="200")
    assert not Fact.objects.filter(inferred=False, valid_until="270")


def test_a_tie_that_is_told_as_past_is_over(world):
    world.sync({ADA: "Ada was once a member of [[Guild]]."})
    assert world.verdict("Ada", "MEMBER_OF", "Guild") == "no"


def test_dates_in_prose_leave_the_calendar_and_the_present_alone(world):
    world.sync({"People/Bo.md": note(born=300), ADA: note(faction="Guild")})
    before = world.call("describe_world")["calendar"]
    world.sync({ADA: note("Ada was born in 412.", faction="Guild"), "People/Cy.md": "Cy was born in 12 XQ."})
    assert world.call("describe_world")["calendar"] == before
    assert [world.verdict("Ada", "MEMBER_OF", "Guild", at) for at in ("400", "current")] == ["no", "yes"]


def test_a_type_is_inferred_only_where_nothing_gives_one(world):
    def entity(**more):
        return world.call("entity_context", entity="Quern", **more)["entity"]

    world.sync({"Quern.md": "Quern is a mill town."})
    assert (entity()["id"], entity()["type"]) == ("quern", "Location")
    world.sync({"Quern.md": note("Quern is a mill town.", type="faction")})
    assert entity()["type"] == "Faction"
    world.sync({"Quern.md": "%% Quern is a mill town. %%"})
    assert entity(audience="player")["type"] == "Lore"


def test_much_prose_is_read_afterwards_and_the_reading_resumes(world, no_room):
    world.sync({ADA: MEMBER, "People/Bo.md": "Bo lives in [[Weir]]."})
    assert guesses() == []

    def interrupt(stage, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        runs.read_unread(world.outcome.world, interrupt)
    assert guesses() == ["Ada MEMBER_OF Guild"]
    assert runs.read_unread(world.outcome.world, no_progress) == 1
    assert guesses() == ["Ada MEMBER_OF Guild", "Bo LOCATED_IN Weir"]
    with pytest.raises(Invalid, match="reject"):
        world.call("undo_change", revision=2)
    world.call("undo_change", revision=1)
    assert guesses() == []


def test_a_new_thing_leaves_alone_the_notes_that_share_only_a_word_of_its_name(world, monkeypatch):
    world.sync({ADA: f"{MEMBER} She missed a session.", "People/Bo.md": "Bo has the Quern Stone."})
    monkeypatch.setattr(runs, "MOST_IN_A_WRITE", 0)
    world.call("add_entity", name="Session Four", type="Lore")
    world.call("add_entity", name="Quern Stone", type="Item")
    assert [one.path for one in Source.objects.filter(unread=True)] == ["People/Bo.md"]
    assert guesses() == ["Ada MEMBER_OF Guild"]


def test_a_server_reads_what_waits_in_one_job(world, no_room, monkeypatch):
    monkeypatch.setattr("entities.jobs.runner.run_apart", lambda work, job: work(job))
    world.sync({ADA: MEMBER})
    submit_if_unread()
    submit_if_unread()
    run_waiting_jobs()
    submit_if_unread()
    assert [job.result for job in Job.objects.all()] == [{"notes": 1}]
    assert guesses() == ["Ada MEMBER_OF Guild"] and not Source.objects.filter(unread=True)


def test_each_worlds_prose_is_a_job_that_any_worker_may_take(world, no_room, monkeypatch, tmp_path):
    def while_another_worker_looks(work, job):
        run_waiting_jobs()
        work(job)
        finished.append(job.lane)

    finished = []
    monkeypatch.setattr("entities.jobs.runner.run_apart", while_another_worker_looks)
    world.sync({ADA: MEMBER})
    submit_if_unread()
    Vault(tmp_path / "other", "other").sync({ADA: MEMBER, "Guild.md": ""})
    submit_if_unread()
    run_waiting_jobs()
    assert finished == ["other", "w"] and not Source.objects.filter(unread=True)
    assert [job.result for job in Job.objects.order_by("pk")] == [{"notes": 1}, {"notes": 1}]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("changed_while", [None, "types", "facts"])
def test_much_prose_is_read_with_no_lock_held(world, no_room, monkeypatch, changed_while):
    monkeypatch.setattr(runs, "MOST_IN_A_BATCH", 10**6)
    world.sync({ADA: MEMBER, "Dara.md": "Dara is a woman who lives in [[Weir]]."})
    held, snapshot, steps = [], sql.snapshot, iter(["types", "facts"])

    @contextmanager
    def then_changed():
        with snapshot():
            yield
        if next(steps, "") == changed_while:
            world.sync({ADA: "Ada is a member of [[Maw]]."})

    read = views.read_note
    monkeypatch.setattr(views, "read_note", lambda *a: held.append(connection.in_atomic_block) or read(*a))
    monkeypatch.setattr(runs, "sql", SimpleNamespace(snapshot=then_changed))
    runs.read_unread(find_world("w"), no_progress)
    assert guesses() == [f"Ada MEMBER_OF {'Maw' if changed_while else 'Guild'}", "Dara LOCATED_IN Weir"]
    assert Entity.objects.get(name="Dara").type == "Person" and not Source.objects.filter(unread=True)
    assert held and any(held) == bool(changed_while)


def test_one_changed_note_is_all_that_is_read(world, monkeypatch):
    read, findings, costs = [], notes._findings, []
    monkeypatch.setattr(notes, "_findings", lambda view, cast: read.append(view) or findings(view, cast))
    for count in (2, 40):
        world.sync({f"People/Smith {n}.md": "He is a member of [[Guild]]." for n in range(count)} | {ADA: ""})
        # The first small sync after a large one may index the world's names.
        world.sync({ADA: "She is a smith."})
        read.clear()
        with CaptureQueriesContext(connection) as queries:
            world.sync({ADA: MEMBER})
        costs.append(len(queries))
        assert [view.entity_id for view in read] == ["ada"]
    # On the stack, the count varies by a query from run to run.
    assert costs[1] <= costs[0] + 2


@pytest.mark.slow
@pytest.mark.parametrize("flags", [["--finish"], []])
def test_lore_ingest_sees_to_it_that_all_is_read(lore, tmp_path, flags):
    folder = tmp_path / "notes"
    (folder / "Factions").mkdir(parents=True)
    (folder / "Factions/Guild.md").write_text("Eels. " * (runs.MOST_IN_A_WRITE // 5))
    (folder / "Ada.md").write_text(note(MEMBER, type="person"))
    assert ("in the background" in lore.run("ingest", folder, *flags).stdout) == (not flags)
    asked = {"world_id": "notes", "subject": "Ada", "relation": "MEMBER_OF", "object": "Guild"}
    eventually(lambda: lore.call("was_true_at", **asked)["was_true"])


def test_a_name_is_found_in_each_form_as_it_comes_and_goes(world):
    world.sync(
        {ADA: "Ada lives in Weir.", "People/King Aldric Vyr the Bold.md": "", "Places/Old Mill.md": ""}
    )
    world.sync({ADA: "Ada lives in the Old Mill. Her father is Vyr."})
    assert guesses() == ["Ada LOCATED_IN Old Mill", "King Aldric Vyr the Bold PARENT_OF Ada"]
    world.sync({"People/Bo.md": note(aliases="[Quill]")})
    world.sync({ADA: "Her father is Quill."})
    assert guesses() == ["Bo PARENT_OF Ada"]
    world.sync({"People/Bo.md": "", "People/Cy.md": note(aliases="[Quill]")})
    assert guesses() == ["Cy PARENT_OF Ada"]
    world.sync({"People/Osric Vyr.md": ""})
    world.sync({ADA: "Her father is Vyr. Her brother is Osric."})
    assert guesses() == ["Ada SIBLING_OF Osric Vyr"]


def test_a_small_sync_loads_only_the_names_that_its_words_may_be(world, monkeypatch):
    world.sync({ADA: MEMBER, "People/Osric the Zorn.md": ""})
    world.sync({ADA: "Ada is a smith."})
    loaded, load = [], cast.names_with_notes
    monkeypatch.setattr(cast, "names_with_notes", lambda pks: loaded.extend(load(pks)) or load(pks))
    with CaptureQueriesContext(connection) as queries:
        world.sync({ADA: "Ada lives in Weir, by the zorn."})
    assert guesses() == ["Ada LOCATED_IN Weir"]
    assert sorted(name.text for name in loaded) == ["Ada", "Weir"]
    assert not [one for one in queries if "DISTINCT a.value" in one["sql"] and "a.world_id" in one["sql"]]
