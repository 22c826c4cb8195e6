"""The shortest chain of family ties between two whom no one word relates: "wife's sister's grandson"."""

from collections import deque
from itertools import groupby
from typing import NamedTuple

from entities.canon import Canon
from entities.graph.protocol import EntityRecord, Selection, Steps
from entities.queries.family.kin_terms import gendered, genders_of, kin_term
from entities.queries.family.relatives import FAMILY_RELATIONS, Bond, Family, loosest
from entities.queries.truth.ties import Claim


class FamilyChain(NamedTuple):
    # What the first is to the second. All are empty where nothing joins them.
    words: str
    path: tuple[EntityRecord, ...]
    claims: tuple[Claim, ...]
    cut: bool


class _Link(NamedTuple):
    start: EntityRecord
    role: str
    bond: Bond


def family_chain(canon: Canon, a: EntityRecord, b: EntityRecord) -> FamilyChain:
    routes = canon.graph.routes(canon.viewer, a.pk, b.pk, FAMILY_RELATIONS)
    if not routes.pks:
        return FamilyChain("", (), (), routes.cut)
    facts, cut = canon.facts(Selection(objects=routes.pks, relations=FAMILY_RELATIONS)), False
    if len(links := _shortest(Family(canon, facts), b, a)) != routes.length:
        # Each of those routes rests on a guess that does not stand.
        facts, _, cut = canon.graph.walk(canon.viewer, [b.pk], Steps(FAMILY_RELATIONS, FAMILY_RELATIONS))
        if not (links := _shortest(Family(canon, facts), b, a)):
            return FamilyChain("", (), (), cut)
    path = (a, *(link.start for link in reversed(links)))
    claims = tuple(link.bond.claims[0] for link in reversed(links))
    return FamilyChain("'s ".join(_words(links, genders_of(canon, path))), path, claims, cut)


def _shortest(family: Family, start: EntityRecord, goal: EntityRecord) -> list[_Link]:
    roles = {
        "parent": family.parents,
        "child": family.children,
        "sibling": family.siblings,
        "spouse": family.spouses,
        "partner": family.partners,
    }
    came: dict[int, _Link] = {}
    waiting = deque([start])
    while goal.pk not in came:
        if not waiting:
            return []
        person = waiting.popleft()
        for role, bonds in roles.items():
            for bond in bonds[person.pk]:
                if bond.to != start and bond.to.pk not in came:
                    came[bond.to.pk] = _Link(person, role, bond)
                    waiting.append(bond.to)
    links = [came[goal.pk]]
    while links[-1].start != start:
        links.append(came[links[-1].start.pk])
    return links[::-1]


def _words(links: list[_Link], genders: dict[int, str | None]) -> list[str]:
    words = []
    for role, run in groupby(links, key=lambda link: link.role):
        bonds = [link.bond for link in run]
        if role == "spouse":
            words += [gendered(role, genders[bond.to.pk]) for bond in bonds]
        elif role == "partner":
            words += [role] * len(bonds)
        elif role == "sibling":
            words += [kin_term(1, 1, genders[bond.to.pk], bond.kind) for bond in bonds]
        else:
            up, down = (0, len(bonds)) if role == "parent" else (len(bonds), 0)
            words.append(
                kin_term(up, down, genders[bonds[-1].to.pk], loosest(*(bond.kind for bond in bonds)))
            )
    return words
