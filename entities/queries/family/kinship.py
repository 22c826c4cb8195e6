"""What one person is to another: by blood, by adoption and by marriage."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from entities.canon import Canon
from entities.graph.protocol import EntityRecord, Selection
from entities.names.keys import fold
from entities.queries.family.ancestry import shared_ancestry
from entities.queries.family.chains import family_chain
from entities.queries.family.descent import Descent, Meeting, Pedigree
from entities.queries.family.kin_terms import gendered, genders_of, kin_term, parent_gender
from entities.queries.family.relatives import Bond, Family
from entities.queries.family.stated_kin import stated_kin
from entities.queries.truth.lifespans import ends_of, fetch_lifespans
from entities.queries.truth.ties import Claim
from entities.text.role_words import UNDONE_MARRIAGE
from timeline import Extent, Window, certainly_before

# A spouse's relatives have a name as far out as first cousins.
_MOST_IN_LAW_STEPS = 4


class Relationship(NamedTuple):
    """What the first person is to the second."""

    name: str
    # blood, half, adoptive, foster, step, marriage or in-law; indirect where English has no word for it.
    kind: str
    steps: int
    path: tuple[EntityRecord, ...]
    claims: tuple[Claim, ...]
    ancestors: tuple[EntityRecord, ...] = ()

    @property
    def is_inferred(self) -> bool:
        return any(claim.fact.inferred for claim in self.claims)


class Kinship:
    def __init__(self, canon: Canon, a: EntityRecord, b: EntityRecord) -> None:
        self._canon = canon
        self._a, self._b = a, b
        pair = [a.pk, b.pk]
        husbands, wives, parents, between = canon.graph.facts(
            canon.viewer,
            Selection(subjects=pair, relations=["SPOUSE_OF"]),
            Selection(objects=pair, relations=["SPOUSE_OF"]),
            Selection(objects=pair, relations=["PARENT_OF"]),
            Selection(pair, pair),
        )
        self._stated = [one for one in stated_kin(canon, between) if (one.relative, one.other) == (a, b)]
        marriages = [*husbands, *wives]
        ours, theirs = ({one.pk, *ends_of(f for f in marriages if one in f.ends)} for one in (a, b))
        married = ours | theirs
        ancestry, self._cut = shared_ancestry(canon, ours, theirs)
        elders, kin = ends_of(parents), married | ends_of(ancestry)
        siblings, remarriages = canon.graph.facts(
            canon.viewer,
            Selection(kin, kin, ["SIBLING_OF"]),
            Selection(elders, elders, ["SPOUSE_OF"]),
        )
        self._lifespans = fetch_lifespans(canon, married | elders)
        facts = [*marriages, *ancestry, *siblings, *remarriages]
        self._family = Family(canon, facts, self._lifespans)
        self._pedigree = Pedigree(self._family)
        self._descent = Descent(self._pedigree, a, b)
        said = (one.kin.gender for one in self._stated if one.kin.gender)
        self._gender = genders_of(canon, [a])[a.pk] or next(said, None)

    @property
    def cut(self) -> bool:
        return self._cut or self._descent.cut

    @property
    def has_cycle(self) -> bool:
        return self._descent.has_cycle

    def __iter__(self) -> Iterator[Relationship]:
        """Every distinct relationship, nearest first.

        One misread sentence opens many false ways through a family, so a way that leads through a guess
        counts only if it is the nearest.
        """
        if self._a == self._b:
            return
        close = list(self._descent.meetings(_MOST_IN_LAW_STEPS))
        by_marriage: dict[tuple[str, tuple[EntityRecord, ...]], Relationship] = {}
        for each in (*self._marriage(), *self._in_laws(close), *self._stepsiblings(close)):
            # A parent's spouse in prose is as likely the other parent.
            if not (each.kind == "step" and each.is_inferred):
                by_marriage.setdefault((each.name, each.path), each)
        others = [*by_marriage.values(), *self._only_stated({each.name for each in by_marriage.values()})]
        by_descent = map(self._by_descent, self._descent.meetings())
        named = heapq.merge(by_descent, sorted(others, key=_steps), key=_steps)
        if nearest := next(named, None):
            yield nearest
            yield from (each for each in named if len(each.path) == 2 or not each.is_inferred)
            return
        chain = family_chain(self._canon, self._a, self._b)
        self._cut |= chain.cut
        if chain.claims:
            yield Relationship(chain.words, "indirect", len(chain.claims), chain.path, chain.claims)

    def _by_descent(self, meeting: Meeting) -> Relationship:
        as_parent = parent_gender(meeting.claims[0]) if meeting.up == 0 else None
        name = kin_term(meeting.up, meeting.down, as_parent or self._gender, meeting.kind)
        steps = meeting.up + meeting.down
        return Relationship(
            name, meeting.kind or "blood", steps, meeting.path, meeting.claims, meeting.ancestors
        )

    def _only_stated(self, named: set[str]) -> Iterator[Relationship]:
        """Those that a role names, and that the people between do not already show."""
        for _, _, (up, down, gender, kind, _), claim in self._stated:
            # `cousin` does not say how near.
            is_cousin = min(up, down) > 1
            name = "cousin" if is_cousin else kin_term(up, down, gender or self._gender, kind)
            meetings = self._descent.meetings(None if is_cousin else up + down)
            is_shown = kind != "in-law" and any(
                min(one.up, one.down) > 1 if is_cousin else (one.up, one.down) == (up, down)
                for one in meetings
            )
            if not is_shown and name not in named:
                named.add(name)
                yield Relationship(name, kind or "blood", up + down, (self._a, self._b), (claim,))

    def _marriage(self) -> Iterator[Relationship]:
        for bond in self._family.spouses[self._a.pk]:
            if bond.to == self._b:
                name = self._former(bond) + gendered("spouse", self._gender)
                yield Relationship(name, "marriage", 1, (self._a, self._b), bond.claims)

    def _former(self, marriage: Bond) -> str:
        """A marriage that death ended is not a former one."""
        last, present = marriage.claims[-1], self._canon.present
        end = last.window.end
        if end is None or end.is_present or (present and certainly_before(present, end)):
            return ""
        if fold(last.qualifiers.get("role", "")) in UNDONE_MARRIAGE:
            return "former "
        deaths = (self._lifespans.of(spouse).death for spouse in (last.fact.subject, last.fact.object))
        return "former " if all(death is None or certainly_before(end, death) for death in deaths) else ""

    def _spouses_to_try(self) -> Iterator[tuple[Bond | None, Bond | None]]:
        """Each other spouse of the first, each of the second, and pairs of them who are siblings."""
        pair = (self._a, self._b)
        own, others = ([bond for bond in self._family.spouses[x.pk] if bond.to not in pair] for x in pair)
        yield from ((mine, None) for mine in own)
        yield from ((None, theirs) for theirs in others)
        for mine in own:
            siblings = self._family.siblings_of(mine.to.pk)
            yield from ((mine, theirs) for theirs in others if theirs.to.pk in siblings)

    def _in_laws(self, close: list[Meeting]) -> Iterator[Relationship]:
        """The nearest tie through each spouse. One's own parent is not also one's step-parent."""
        a, b = self._a, self._b
        lineal = {(known.up, known.down) for known in close if 0 in (known.up, known.down)}
        for mine, theirs in self._spouses_to_try():
            marriages = [bond for bond in (mine, theirs) if bond]
            descent = Descent(self._pedigree, mine.to if mine else a, theirs.to if theirs else b)
            meeting = next(descent.meetings(_MOST_IN_LAW_STEPS), None)
            if meeting is None or (mine and theirs and (meeting.up, meeting.down) != (1, 1)):
                continue
            if (meeting.up, meeting.down) in lineal:
                continue
            is_step = meeting.up == 0 if mine else meeting.down == 0
            if is_step and not self._lasted_into_life(marriages[0], b if mine else a):
                continue
            kind = "step" if is_step else "in-law"
            name = kin_term(meeting.up, meeting.down, self._gender, kind)
            yield Relationship(
                next(filter(None, map(self._former, marriages)), "") + name,
                kind,
                meeting.up + meeting.down + len(marriages),
                (*([a] if mine else []), *meeting.path, *([b] if theirs else [])),
                (*(mine.claims if mine else ()), *meeting.claims, *(theirs.claims if theirs else ())),
            )

    def _stepsiblings(self, close: list[Meeting]) -> Iterator[Relationship]:
        if any(known.up == known.down == 1 for known in close):
            return
        a, b, family = self._a, self._b, self._family
        for mine in family.parents[a.pk]:
            for marriage in family.spouses[mine.to.pk]:
                theirs = next((bond for bond in family.parents[b.pk] if bond.to == marriage.to), None)
                if theirs and self._lasted_into_life(marriage, a) and self._lasted_into_life(marriage, b):
                    name = self._former(marriage) + kin_term(1, 1, self._gender, "step")
                    claims = (mine.claims[0], *marriage.claims, theirs.claims[0])
                    yield Relationship(name, "step", 3, (a, mine.to, theirs.to, b), claims)

    def _lasted_into_life(self, marriage: Bond, child: EntityRecord) -> bool:
        """A father's first wife, who died before one was born, was never one's stepmother."""
        life = Extent.within(Window(), self._lifespans.of(child).limits)
        return any((claim.extent & life).is_possible for claim in marriage.claims)


def _steps(relationship: Relationship) -> int:
    return relationship.steps
