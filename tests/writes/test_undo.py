import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from entities.graph.backends import uses_neo4j
from lore_base.errors import Conflict
from seed.sources.upload_trees import UploadedFile
from seed.sync import remove_root, sync_tree
from tests.support.worlds import OWNER, Vault, note


def everything(world):
    listed = world.call("list_entities")["entities"]
    return [world.call("entity_context", entity=entity["id"]) for entity in listed]


def membership(world):
    return world.call("true_during", relation="MEMBER_OF", subject="Hask", object="Guild")["facts"][0]["id"]


def undo(world, revision):
    return world.call("undo_change", revision=revision)["revision"]


CHANGES = {
    "add_entity": lambda w: w.call(
        "add_entity", name="Orm", type="Person", born=1, aliases=["O"], secret=True
    ),
    "update_entity": lambda w: w.call(
        "update_entity",
        entity="Hask",
        name="H",
        type="Deity",
        died=300,
        properties={"eyes": None},
        secret=True,
    ),
    "set_alias": lambda w: w.call("set_alias", entity="Hask", alias="Reeve"),
    "delete_entity": lambda w: w.call("delete_entity", entity="Hask"),
    "merge_entities": lambda w: w.call("merge_entities", entity="Hask", into="Ilse"),
    "add_relation": lambda w: w.call("add_relation", relation="RULES", subject="Hask", object="Court"),
    "update_relation": lambda w: w.call("update_relation", fact_id=membership(w), valid_until=260),
    "retcon": lambda w: w.call("retcon", fact_id=membership(w), reason="Never."),
    "add_lore_source": lambda w: w.call("add_lore_source", title="Ada", text=note(faction="Guild")),
    "ingest": lambda w: w.sync(
        {
            "People/Hask.md": note(born=1),
            "People/Ilse.md": None,
            "Ada.md": "",
            "lore.yaml": "secret: [Factions]",
        }
    ),
    "rename": lambda w: w.sync(
        {"People/Hask.md": None, "Cast/Reeve.md": (w.folder / "People/Hask.md").read_text()}
    ),
    "second_root": lambda w: Vault(w.folder.parent / "more").sync({"People/Ada.md": note(faction="Guild")}),
    "upload": lambda w: sync_tree(
        UploadedFile("ties.csv", b"subject,relation,object\nAda,MEMBER_OF,Guild\n", "w"), "w", caller=OWNER
    ),
    "remove_root": lambda w: remove_root(w.folder, caller=OWNER),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_revision_can_be_undone_and_redone(world, change):
    world.call("update_entity", entity="Hask", properties={"eyes": "green"})
    before = everything(world)
    CHANGES[change](world)
    after = everything(world)
    assert after != before
    undone = undo(world, 3)
    assert everything(world) == before
    with pytest.raises(Conflict, match=f"already undone, by revision {undone}"):
        undo(world, 3)
    redone = undo(world, undone)
    assert everything(world) == after
    undo(world, redone)
    assert everything(world) == before


def test_an_undone_ingest_comes_back_with_the_next_one(world):
    whole = everything(world)
    undo(world, 1)
    assert everything(world) == []
    assert everything(world.sync()) == whole


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            CHANGES["add_entity"],
            lambda w: w.call("add_relation", relation="RULES", subject="Orm", object="Court"),
        ),
        (CHANGES["add_entity"], lambda w: w.call("update_entity", entity="Orm", properties={"a": "b"})),
        (CHANGES["add_lore_source"], lambda w: w.call("set_alias", entity="Ada", alias="A")),
        (CHANGES["update_relation"], CHANGES["retcon"]),
        (CHANGES["add_relation"], CHANGES["delete_entity"]),
        (
            CHANGES["update_entity"],
            lambda w: w.call("update_entity", entity="hask", properties={"eyes": "red"}),
        ),
        (CHANGES["ingest"], lambda w: w.sync({"People/Hask.md": note(born=2)})),
    ],
)
def test_an_undo_that_a_later_change_depends_on_names_it(world, first, second):
    before = everything(world)
    first(world)
    second(world)
    with pytest.raises(Conflict, match=r"depend on it: revision 3 \("):
        undo(world, 2)
    undo(world, 3)
    undo(world, 2)
    assert everything(world) == before


def test_an_undo_leaves_unrelated_later_changes_alone(world):
    CHANGES["retcon"](world)
    world.sync({"People/Hask.md": note(born=221, faction="Guild (240-)")})
    CHANGES["set_alias"](world)
    undo(world, 2)
    assert world.verdict("Reeve", "MEMBER_OF", "Guild", "250") == "yes"
    assert world.call("state_at", entity="Hask", at_time="220")["exists"] == "no"


def test_an_ingest_whose_fact_an_edit_hides_can_be_undone_and_redone(world):
    world.sync({"People/Hask.md": note("He keeps the weir.", born=220, eyes="grey", faction="[]")})
    world.sync({"People/Hask.md": note("He keeps the weir.", born=220, eyes="grey", faction="Guild (250-)")})
    CHANGES["retcon"](world)
    undone = undo(world, 3)
    undo(world, 4)
    undo(world, undone)
    assert world.verdict("Hask", "MEMBER_OF", "Guild", "255") == "yes"


PEOPLE, HOUSES = ["Ada", "Bo"], ["Oak", "Elm"]
FACTS = st.tuples(st.sampled_from(PEOPLE), st.sampled_from(HOUSES), st.sampled_from(["210", "230"]))
STEPS = st.one_of(
    st.tuples(st.sampled_from(["file", "file", "add"]), FACTS),
    st.tuples(st.sampled_from(["retcon", "move", "undo", "undo"]), st.integers(0, 30)),
)


class Model:
    """Canon is what files say, less what edits hid, and what edits added. A revision flips memberships."""

    def __init__(self):
        self.sets = {"filed": set(), "hidden": set(), "added": set()}
        self.revisions = {}
        self.history = {1: set()}

    @property
    def canon(self):
        return (self.sets["filed"] - {fact for fact, _ in self.sets["hidden"]}) | self.sets["added"]

    def apply(self, revision, flips):
        flips = [(name, fact, on) for name, fact, on in flips if (fact in self.sets[name]) != on]
        for name, fact, on in flips:
            (self.sets[name].add if on else self.sets[name].remove)(fact)
        if revision not in self.history:
            self.revisions[revision], self.history[revision] = flips, self.canon

    def notes(self):
        said = {p: sorted(f'"{h} ({y}-)"' for q, h, y in self.sets["filed"] if q == p) for p in PEOPLE}
        return {
            f"People/{person}.md": note(faction=f"[{', '.join(lines)}]") for person, lines in said.items()
        }


def memberships(world, **more):
    states = [world.call("state_at", entity=person, at_time="300", **more) for person in PEOPLE]
    return {(f["subject"], f["object"], f["valid_from"]): f["id"] for state in states for f in state["facts"]}


def take_step(world, model, kind, choice):
    if kind == "file":
        flips = [("filed", choice, choice not in model.sets["filed"])]
        model.sets["filed"] ^= {choice}
        world.sync(model.notes())
        model.sets["filed"] ^= {choice}
        model.apply(world.outcome.world.revision, flips)
    elif kind == "add":
        written = world.call(
            "add_relation", relation="MEMBER_OF", subject=choice[0], object=choice[1], valid_from=choice[2]
        )
        model.apply(written["revision"], [("added", choice, True)])
    elif kind == "undo" and model.revisions:
        target = sorted(model.revisions)[-1 - choice % len(model.revisions)]
        try:
            revision = undo(world, target)
        except Conflict:
            assert target != max(model.revisions), "the latest revision can always be undone"
            return
        model.apply(revision, [(name, fact, not on) for name, fact, on in model.revisions[target]])
        world.write(model.notes())
    elif kind != "undo" and model.canon:
        fact = sorted(model.canon)[choice % len(model.canon)]
        moved = (fact[0], HOUSES[1 - HOUSES.index(fact[1])], fact[2])
        replacement = {"object": moved[1]} if kind == "move" else None
        written = world.call(
            "retcon", fact_id=memberships(world)[fact], replacement=replacement, reason="So."
        )
        flips = [("added", fact, False), *([("added", moved, True)] if replacement else [])]
        hiding = [("hidden", (fact, written["revision"]), True)]
        in_force = fact in model.sets["filed"] and all(fact != other for other, _ in model.sets["hidden"])
        model.apply(written["revision"], flips + hiding * in_force)


@pytest.mark.slow
@pytest.mark.every_store
def test_random_writes_retcons_undos_and_syncs_match_a_naive_model(db, tmp_path_factory):
    @settings(
        max_examples=10 if uses_neo4j() else 30,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.lists(STEPS, min_size=6, max_size=14))
    def check(steps):
        with transaction.atomic():
            model = Model()
            world = Vault(tmp_path_factory.mktemp("vault")).sync(
                model.notes() | {f"Factions/{h}.md": "" for h in HOUSES}
            )
            for step in steps:
                take_step(world, model, *step)
                assert memberships(world).keys() == model.canon, f"after {step} in {steps}"
            for revision, canon in model.history.items():
                assert memberships(world, as_of=revision).keys() == canon
            transaction.set_rollback(True)

    check()
