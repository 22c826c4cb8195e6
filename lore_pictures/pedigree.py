"""One person's ancestors and descendants, read a generation at a time and only as far as they are drawn."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from entities.access.viewer import is_secret
from entities.canon import Canon
from entities.graph.protocol import EntityRecord, Selection, Steps
from entities.queries.family.kin_terms import kin_term
from entities.queries.family.relatives import FAMILY_RELATIONS, Family
from entities.queries.family.stated_kin import stated_kin_of
from entities.queries.truth.lifespans import Lifespans, fetch_lifespans
from entities.record.neighbours import NOBODY, neighbours_of_each

USUAL_GENERATIONS, MOST_GENERATIONS = 2, 6
MOST_OF_ONE_PERSON = 30
MOST_IN_A_GENERATION = 90
_MOST_SPOUSES = 8
_PARENTS = Steps(backward=("PARENT_OF",))
_CHILDREN = Steps(forward=("PARENT_OF",))
_COUPLES = ("SPOUSE_OF", "PARTNER_OF")
_SPOUSES = Steps(_COUPLES, _COUPLES)
_SIBLINGS = Steps(("SIBLING_OF",), ("SIBLING_OF",))


@dataclass(slots=True, eq=False)
class Branch:
    person: EntityRecord
    # Whether the person has another place in the tree, where the line goes on.
    is_repeat: bool = False
    # Parents on the way up; children on the way down.
    onward: list["Branch"] = field(default_factory=list)
    more: int = 0
    spouses: list[EntityRecord] = field(default_factory=list)
    more_spouses: int = 0

    def walk(self) -> Iterator["Branch"]:
        yield self
        for branch in self.onward:
            yield from branch.walk()


class Pedigree(NamedTuple):
    ancestors: Branch
    descendants: Branch
    siblings: list[EntityRecord]
    more_siblings: bool
    family: Family
    lifespans: Lifespans
    # Relatives such as a grandmother, whom no recorded line leads to, each with the word for them.
    others: list[tuple[EntityRecord, str]]

    @property
    def inferred_siblings(self) -> list[EntityRecord]:
        own = self.ancestors.person.pk
        return [one for one in self.siblings if not self.family.are_stated_siblings(own, one.pk)]

    @property
    def secret(self) -> set[EntityRecord]:
        """Of the relatives who are listed and not drawn."""
        return set(filter(is_secret, [*self.siblings, *(relative for relative, _ in self.others)]))

    @property
    def more(self) -> int:
        """How many of the person's own parents or children are on later pages."""
        return max(self.ancestors.more, self.descendants.more)

    @property
    def is_empty(self) -> bool:
        drawn = self.ancestors.onward or self.descendants.onward or self.descendants.spouses
        return not (drawn or self.siblings or self.others)


def pedigree_of(canon: Canon, person: EntityRecord, *, up: int, down: int, page: int = 1) -> Pedigree:
    """`page` turns through the person's own parents and children, where they are too many to draw."""
    skip = (page - 1) * MOST_OF_ONE_PERSON
    seen = {person.pk}
    ancestors = _grow(canon, person, _PARENTS, up, seen, skip)
    descendants = _grow(canon, person, _CHILDREN, down, seen, skip)
    # The youngest generation is drawn without its spouses, who would double its height.
    wed = [
        branch
        for branch in descendants.walk()
        if branch.onward or branch in (descendants, *descendants.onward)
    ]
    spouses = neighbours_of_each(
        canon.viewer, {branch.person.pk for branch in wed}, _SPOUSES, limit=_MOST_SPOUSES
    )
    for branch in (branch for branch in wed if not branch.is_repeat):
        branch.spouses, total = spouses.get(branch.person.pk, NOBODY)
        branch.more_spouses = total - len(branch.spouses)

    parents = [branch.person.pk for branch in ancestors.onward]
    broods = [
        *neighbours_of_each(canon.viewer, parents, _CHILDREN, limit=MOST_OF_ONE_PERSON).values(),
        *neighbours_of_each(canon.viewer, [person.pk], _SIBLINGS, limit=MOST_OF_ONE_PERSON).values(),
    ]
    siblings = sorted({other for brood in broods for other in brood.entities} - {person}, key=lambda e: e.id)
    more_siblings = len(siblings) > MOST_OF_ONE_PERSON or any(b.total > len(b.entities) for b in broods)

    pks = seen | {spouse.pk for branch in wed for spouse in branch.spouses}
    lifespans = fetch_lifespans(canon, pks)
    shown = pks | {sibling.pk for sibling in siblings[:MOST_OF_ONE_PERSON]}
    family = Family(canon, canon.facts(Selection(shown, shown, FAMILY_RELATIONS)), lifespans)
    others = {
        relative: kin_term(kin.up, kin.down, kin.gender, kin.kind)
        for relative, _, kin, _ in stated_kin_of(canon, [person.pk])
        if relative.pk not in pks and relative not in siblings
    }
    listed = sorted(others.items(), key=lambda other: other[0].id)[:MOST_IN_A_GENERATION]
    return Pedigree(
        ancestors, descendants, siblings[:MOST_OF_ONE_PERSON], more_siblings, family, lifespans, listed
    )


def _grow(canon: Canon, person: EntityRecord, steps: Steps, depth: int, seen: set[int], skip: int) -> Branch:
    """Nobody's line is followed twice, which is what makes cousin marriages and cycles harmless."""
    root = Branch(person)
    level = [root]
    # One generation further shows where the lines go on.
    for generation in range(depth + 1):
        share = min(MOST_OF_ONE_PERSON, MOST_IN_A_GENERATION * 3 // max(1, len(level)) + 1)
        found = neighbours_of_each(canon.viewer, [b.person.pk for b in level], steps, limit=share, skip=skip)
        if skip and not found:
            # The page being turned is on the tree's other side.
            return _grow(canon, person, steps, depth, seen, 0)
        room = MOST_IN_A_GENERATION if generation < depth else 0
        for branch in level:
            relatives, total = found.get(branch.person.pk, NOBODY)
            for relative in relatives[:room]:
                branch.onward.append(Branch(relative, is_repeat=relative.pk in seen))
                seen.add(relative.pk)
            room -= len(branch.onward)
            branch.more = max(0, total - skip - len(branch.onward))
        level = [onward for branch in level for onward in branch.onward if not onward.is_repeat]
        skip = 0
    return root
