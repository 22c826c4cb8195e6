"""The facts and properties that a file states openly and an edit has hidden, and the words that tell them."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

from entities.access.viewer import Viewer, is_secret
from entities.links import link_targets, without_links
from entities.record.facts import fact_versions
from entities.record.unfiltered.names import open_names_of
from entities.record.unfiltered.withheld import HIDING_OVERRIDE, properties_hidden_by_edits
from lore_base import sql
from lore_base.sql import Where


class Telltales(NamedTuple):
    """For one entity's text: the other ends of its hidden facts, and their names, values or dates."""

    ids: frozenset[str]
    words: re.Pattern[str]

    def found_in(self, text: str) -> bool:
        return not self.ids.isdisjoint(link_targets(text)) or bool(self.words.search(without_links(text)))


def telltales_of(world_pk: int, entity_pks: Collection[int]) -> dict[int, Telltales]:
    """By pk, for those whose own files state a fact or a property that is now secret."""
    where = Where("active", HIDING_OVERRIDE).among("entity_id", entity_pks)
    query = "SELECT entity_id, kind, slot, CAST(details AS TEXT), CAST(seen AS TEXT) FROM override"
    edits, fields = [], {}
    for pk, kind, slot, details, seen in sql.select(query, where, keyed=True) if entity_pks else ():
        if kind == "fact":
            edits.append((pk, json.loads(details)["keys"], json.loads(seen).values()))
        else:
            fields[pk, slot.partition(":")[2]] = json.loads(seen).values()
    if not (edits or fields):
        return {}
    # Until when each stood, and whether as a secret. The last to stand has the last word, so that the
    # retcon of a secret does not bring its words back.
    stood: defaultdict[str, list[tuple[float, bool]]] = defaultdict(list)
    for fact, _, until in fact_versions(Viewer(world_pk), {key for _, keys, _ in edits for key in keys}):
        stood[fact.id].append((until or math.inf, is_secret(fact)))
    others: defaultdict[int, set[int]] = defaultdict(set)
    words: defaultdict[int, set[str]] = defaultdict(set)
    for pk, keys, states in edits:
        if max((one for key in keys for one in stood[key]), default=(0, False))[1]:
            said = (fact for state in states if not state.get("secret") for fact in state.get("says", ()))
            for other, phrases in said:
                words[pk].update(phrases)
                others[pk].update([other] if other else ())
    for pk, key in properties_hidden_by_edits({pk for pk, _ in fields}) & fields.keys():
        words[pk].update(value for values in fields[pk, key] for value in values)
    names = open_names_of(set().union(*others.values()))
    return {pk: _telltales(words[pk], [one for other in others[pk] for one in names[other]]) for pk in words}


def telltales_in(says: Collection[tuple[int | None, list[str]]]) -> Telltales:
    """Of one overridden fact, from the `says` of its override."""
    names = open_names_of({other for other, _ in says if other})
    return _telltales({one for _, phrases in says for one in phrases}, [*chain(*names.values())])


def _telltales(phrases: set[str], names: list[tuple[str, str]]) -> Telltales:
    return Telltales(frozenset(slug for slug, _ in names), _any_of(phrases | {name for _, name in names}))


def _any_of(phrases: set[str]) -> re.Pattern[str]:
    choices = "|".join(r"\s+".join(map(re.escape, one.split())) for one in sorted(phrases) if one.strip())
    # Not \b, which scripts with no spaces never have.
    return re.compile(rf"(?<![a-z\d])(?:{choices or '(?!)'})(?![a-z\d])", re.IGNORECASE)
