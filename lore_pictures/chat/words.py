"""What a picture shows, in lines of words. Those that matter most come first, since the list is cut."""

from collections.abc import Iterable, Iterator
from typing import Any

from entities.access.viewer import is_secret
from entities.graph.protocol import EntityRecord
from lore_pictures.family_tree import Drawing
from lore_pictures.graph import Graph
from lore_pictures.pedigree import Branch, Pedigree
from lore_pictures.slider import Change
from timeline import Verdict

_DOUBTS = {Verdict.MAYBE: "maybe", Verdict.UNKNOWN: "maybe", Verdict.PARTLY: "for a part of that time"}


def of_family(pedigree: Pedigree, tree: Drawing) -> Iterator[str]:
    # A card's remarks are about its place in the tree, so a spouse's differs from a child's.
    cards = {(card.person, card.role == "spouse"): card for card in reversed(tree.cards)}

    def told(person: EntityRecord, *, is_spouse: bool = False) -> str:
        return _marked(person.name, *cards[person, is_spouse].remarks, _secret(person))

    def onward(word: str, branch: Branch) -> Iterator[str]:
        name = branch.person.name
        spouses = [told(one, is_spouse=True) for one in branch.spouses]
        yield from _listed(f"Spouses of {name}", spouses, branch.more_spouses)
        yield from _listed(f"{word} of {name}", [told(one.person) for one in branch.onward], branch.more)

    yield told(pedigree.ancestors.person)
    yield from onward("Parents", pedigree.ancestors)
    yield from onward("Children", pedigree.descendants)
    guessed = pedigree.inferred_siblings
    siblings = [_marked(one.name, "inferred" * (one in guessed), _secret(one)) for one in pedigree.siblings]
    yield from _listed("Siblings", siblings)
    others = [_marked(one.name, word, _secret(one)) for one, word in pedigree.others]
    yield from _listed("Other relatives", others)
    for word, root in (("Parents", pedigree.ancestors), ("Children", pedigree.descendants)):
        for branch in root.onward:
            yield from onward(word, branch)


def of_graph(graph: Graph) -> Iterator[str]:
    for line in sorted(graph.lines, key=lambda line: 0 not in line.ends):
        verdict = _verdict(line.changes, graph.slider.chosen)
        if verdict is not Verdict.NO:
            marks = _DOUBTS.get(verdict), "inferred" * line.is_guess, "secret" * line.is_secret
            yield _marked(line.sentence, line.when, *marks)


def of_timeline(timeline: dict[str, Any]) -> Iterator[str]:
    for item in (item for group in timeline["groups"] for item in group["items"]):
        yield _marked(
            f"{item['label']}: {item['when']}", "inferred" * item["guess"], "secret" * item["secret"]
        )


def of_map(place: EntityRecord, drawing: dict[str, Any]) -> Iterator[str]:
    """With no date, everyone who was ever there."""
    stop = drawing["chosen"]
    ever = " (at some time)" if stop is None else ""

    def people(lead: str, stays: list[dict[str, Any]]) -> Iterator[str]:
        names = [
            _marked(one["name"], _DOUBTS.get(verdict), "inferred" * one["inferred"], "secret" * one["secret"])
            for one in stays
            if (verdict := _verdict(one["changes"], stop)) is not Verdict.NO
        ]
        return _listed(lead + ever, names)

    yield from people(f"{place.name} is ruled by", drawing["rulers"])
    for pin in sorted(drawing["pins"], key=lambda pin: not (pin["rulers"] or pin["present"])):
        if pin["name"]:
            is_absent = _verdict(pin["changes"], stop) is Verdict.NO
            name = _marked(pin["name"], "did not exist then" * is_absent, "secret" * pin["secret"])
            yield ". ".join([name, *people("Ruled by", pin["rulers"]), *people("Here", pin["present"])])


def _verdict(changes: list[Change], stop: int | None) -> Verdict:
    """With no date, nothing is left out or doubted."""
    held = [verdict for since, verdict in changes if stop is not None and since <= stop]
    return held[-1] if held else Verdict.YES


def _secret(entity: EntityRecord) -> str:
    return "secret" * is_secret(entity)


def _marked(text: str, *marks: str | None) -> str:
    return f"{text} ({said})" if (said := ", ".join(filter(None, marks))) else text


def _listed(lead: str, names: Iterable[str], more: int = 0) -> Iterator[str]:
    if said := "; ".join(names):
        yield f"{lead}: {said}" + f"; and {more:,} more" * bool(more)
