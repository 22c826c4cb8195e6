"""Stored facts by id, and in words."""

import re
from collections.abc import Collection

from django.db.models import QuerySet

from admin_ui.lore import words
from entities.fact_keys import ALL_RANKS
from entities.links import as_labels
from entities.models import Fact
from entities.worlds import World

_BRACKETS = re.compile(r"\(([^()]*+)\)")


def facts_with_keys(world: World, keys: Collection[str]) -> QuerySet[Fact]:
    """Those that have left canon too."""
    facts = Fact.objects.filter(world=world.pk, rank__in=ALL_RANKS, key__in=keys)
    return facts.select_related("subject", "object")


def sentence_of(fact: Fact) -> str:
    target = fact.object.name if fact.object else as_labels(fact.value)
    return words.sentence(fact.subject.name, fact.relation, target, fact.valid_from, fact.valid_until)


def reworded(text: str) -> str:
    """A fact as the engine words it, such as `Ada MEMBER_OF Guild (240..)`, in a writer's words."""

    def spanned(window: re.Match[str]) -> str:
        start, dots, end = window[1].partition("..")
        return f"({words.span(start, end)})" if dots and not end.startswith(".") else window[0]

    return _BRACKETS.sub(spanned, words.plainly(text))
