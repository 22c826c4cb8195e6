"""Finds the passages that may speak of a topic's parties, and tells where a text really names them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.links import LINK, without_links
from entities.names.keys import fold
from entities.names.matcher import Doubt, key_words, words_in
from entities.names.mentions import Mention, Names, short_names
from entities.queries.knowledge.quotations import holds
from entities.record.names import names_of
from entities.record.passages import PassageRecord, passages_by_pk
from entities.record.search_entries import Choices, matching
from entities.text.words import WORD
from lore_search.evidence.topics import Topic
from lore_search.terms import STANDINGS, link_term, owner_term, telling_terms

_MOST_NAMES = 20
_MOST_TERMS = 8
# Words with capitals that stand together, as in `Tower of the Moon`.
_CAPITALS = re.compile(r"[^\W\d_a-z][\w'’-]*+(?: (?>of |the |de |van |von )*+[^\W\d_a-z][\w'’-]*+){0,7}")


class Party(NamedTuple):
    entity: EntityRecord | None
    names: list[str]
    short_names: list[str]
    is_person: bool = False

    @property
    def own(self) -> Choices:
        return [[owner_term(self.entity.pk)]] if self.entity else []

    @property
    def linked(self) -> Choices:
        return [[link_term(self.entity.id, standing)] for standing in STANDINGS] if self.entity else []

    @property
    def named(self) -> Choices:
        return [*self.linked, *_choices(self.names)]

    @property
    def hinted(self) -> Choices:
        opening = [terms[:2] for terms in _choices(self.names[:1]) if not self.is_person]
        return [*self.own, *self.named, *opening, *_choices(self.short_names)]


def _choices(names: list[str]) -> Choices:
    return [terms for name in names if (terms := telling_terms(name)[:_MOST_TERMS])]


def parties_of(canon: Canon, topic: Topic) -> list[Party]:
    names: defaultdict[int, set[str]] = defaultdict(set)
    for entity, name in names_of(canon.viewer, [one.pk for one in topic.parties if not isinstance(one, str)]):
        names[entity.pk].add(name)
    parties = []
    for one in topic.parties:
        if isinstance(one, str):
            parties.append(Party(None, [one], []))
        else:
            its = [one.name, *sorted(names[one.pk] - {one.name})[:_MOST_NAMES]]
            short = [word for name in its for word in short_names(canon, one, name)]
            parties.append(Party(one, its, short, canon.ontology.is_a(one.type, "Person")))
    return parties


def passages_on(
    canon: Canon, parties: list[Party], cues: Collection[str], most: int, but_for: int | None = None
) -> list[PassageRecord]:
    """All that have each party's words. If those are over `most`, then that many of each likelier kind."""
    found: set[int] = set()

    def has_more(*groups: Choices) -> bool:
        rows = matching(canon.viewer, "x.passage_id", groups[0], most, but_for=but_for, also=groups[1:])
        found.update(pk for (pk,) in rows)
        return len(rows) == most

    if has_more(*(hinted := [party.hinted for party in parties])):
        cued = [[cue] for cue in sorted(cues)]
        has_more(*hinted, cued)
        kinds = [[party.linked for party in parties], [party.named for party in parties]]
        kinds += [
            [party.own, *(other.hinted for other in parties if other is not party)]
            for party in ([] if but_for else parties)
        ]
        for groups in kinds:
            if has_more(*groups):
                has_more(*groups, cued)
    return passages_by_pk(canon.viewer, found) if found else []


class Sureness(IntEnum):
    # Such as `the mill` for a place called Mill. Only a sentence that tells of the tie bears it out.
    WORD = auto()
    # Such as `Salt Road` for the Salt Road Company.
    SHORTENED = auto()
    NAME = auto()


class Naming(NamedTuple):
    sureness: Sureness
    # Where in the text, with its links.
    start: int


class PartyFinder:
    """For these texts, which keep their links."""

    def __init__(self, canon: Canon, parties: list[Party], texts: Collection[str]) -> None:
        self._canon, self._parties, self._texts = canon, parties, texts
        self._own = [name for party in parties if party.entity for name in party.names]
        self._parts = {word for party in parties for word in party.short_names}
        self._words = {word.lower() for name in self._own for word in WORD.findall(name)} - {"the", "of", "s"}
        self._keys = self._parts.union(*(key_words(name) or words_in(name) for name in map(fold, self._own)))
        self._found: dict[tuple[str, EntityRecord | None], list[Naming | None]] = {}

    @cached_property
    def _names(self) -> Names:
        # Only a name that shares a word with a party's can be mistaken for it.
        near = filter(self._is_near, self._texts)
        runs = {run for text in near for run in _CAPITALS.findall(LINK.sub(".", text))}
        return Names(self._canon, {*self._own, *filter(self._is_near, runs)}, self._parts)

    def _is_near(self, text: str) -> bool:
        return any(map(text.lower().__contains__, self._words))

    def _may_name(self, text: str) -> bool:
        """Whether a party may be named outside its links. Most texts need no look at the world's names."""
        plain = LINK.sub(".", text)
        return self._is_near(plain) and any(map(" ".join(map(fold, plain.split())).__contains__, self._keys))

    def find(self, text: str, subject: EntityRecord | None = None) -> list[Naming | None]:
        """For each party, where a text in the note of `subject` most surely names it."""
        if (text, subject) not in self._found:
            mentions = self._names.mentions(text, subject) if self._may_name(text) else []
            self._found[text, subject] = [
                max(self._namings(party, text, mentions), key=lambda naming: naming.sureness, default=None)
                for party in self._parties
            ]
        return self._found[text, subject]

    def _namings(self, party: Party, text: str, mentions: list[Mention]) -> Iterator[Naming]:
        if party.entity is None:
            if holds(without_links(text), party.names[0]):
                yield Naming(Sureness.NAME, max(0, text.lower().find(party.names[0].lower())))
            return
        yield from (
            Naming(Sureness.NAME, one.start()) for one in LINK.finditer(text) if one[1] == party.entity.id
        )
        for one in mentions:
            if party.entity in one.entities and one.doubt is not Doubt.LONGER_NAME:
                yield Naming(Sureness.WORD if one.doubt else Sureness.NAME, one.start)
        # Looser forms need a second party to bear them out.
        if len(self._parties) > 1 and not party.is_person and self._is_near(text):
            others = LINK.sub(lambda link: "." * len(link[0]), text)
            taken = {
                at for one in mentions if not one.doubt for at in range(one.start, one.start + len(one.text))
            }
            yield from (one for one in _loose_namings(party.entity.name, others) if one.start not in taken)


def _loose_namings(name: str, text: str) -> Iterator[Naming]:
    words = name.removeprefix("The ").split()
    for run in _CAPITALS.finditer(text):
        written = run[0].removeprefix("The ").removesuffix("'s").removesuffix("’s").split()
        if len(written) > 1 and written == words[: len(written)]:
            yield Naming(Sureness.SHORTENED, run.start() + run[0].index(written[0]))
    if found := re.search(rf"(?<!\w){re.escape(' '.join(words).lower())}(?:e?s)?(?!\w)", text):
        yield Naming(Sureness.WORD, found.start())
