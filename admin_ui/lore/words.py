"""Relations, dates and the engine's messages, in a writer's words."""

import re

from entities.canon import Canon
from entities.graph.protocol import EntityRecord, FactRecord
from entities.ontology import BEING_TYPES, BUILT_IN_RELATIONS, EXISTS
from entities.queries.lifespans import Lifespan
from timeline import Date

_HEADINGS = {
    "HAS_MEMBER": "Members",
    "HAS_PART": "Parts",
    "HAS_PARTICIPANT": "Participants",
    "PARTICIPATED_IN": "Took part in",
}
# Those that are not worded by their name, with `is` in front of one that ends in a preposition.
_VERBS = {
    EXISTS: "existed",
    "CONNECTS_TO": "connects to",
    "KNOWS_OF": "knows of",
    "OCCURRED_AT": "occurred at",
    "PARTICIPATED_IN": "took part in",
}
_BUILT_IN = {relation.name for relation in BUILT_IN_RELATIONS}
_CAPITALS = re.compile(r"\b[A-Z][A-Z_]++\b")
_ARGUMENT = re.compile(r"^[a-z_]+: ")
# One date in a canonical form, with an era or without.
_POINT = re.compile(
    r"(?:[\w-]+\.)?year_(-?\d+)(?:\.month_(\d+))?(?:\.day_(\d+))?|(?<![\w.])(-?\d+)(?:-(\d+))?(?:-(\d+))?\b"
)
_BROKEN_RULE = re.compile(r" breaks rule '([\w-]+)'")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")


def label(name: str) -> str:
    """`MEMBER_OF`, `eye_colour` and `MagicSystem` give `Member of`, `Eye colour` and `Magic system`."""
    return _WORD_BREAK.sub(" ", name).replace("_", " ").strip().capitalize()


def relation_from(canon: Canon, entity: EntityRecord, fact: FactRecord) -> str | None:
    """The fact's relation with `entity` as its subject, if there is a name for that."""
    relation = canon.ontology.relation(fact.relation)
    return relation.name if fact.subject.pk == entity.pk or relation.symmetric else relation.inverse


def heading(canon: Canon, entity: EntityRecord, fact: FactRecord) -> str:
    name = relation_from(canon, entity, fact)
    return _HEADINGS.get(name) or label(name) if name else f"{label(fact.relation)}: {entity.name}"


def span(start: str | None, end: str | None) -> str:
    if start and end:
        return start if start == end else f"{start} – {end}"
    return f"from {start}" if start else f"until {end}" if end else ""


def life_span(lifespan: Lifespan) -> str:
    return span(*(date.text if date else None for date in (lifespan.birth, lifespan.death)))


def sentence(subject: str, relation: str, target: str, start: str | None, end: str | None) -> str:
    verb = label(relation).lower()
    if relation in _VERBS:
        verb = _VERBS[relation]
    elif verb.endswith((" of", " in", " to", " with", " by")):
        verb = f"is {verb}"
    elif relation not in _BUILT_IN:
        verb = f"— {verb}:"
    dates = span(start, end)
    return " ".join(filter(None, (subject, verb, target, dates and f"({dates})")))


def fact_sentence(fact: FactRecord) -> str:
    target = fact.object.name if fact.object else fact.value
    return sentence(fact.subject.name, fact.relation, target, fact.valid_from, fact.valid_until)


def life_labels(entity_type: str) -> tuple[str, str]:
    if entity_type in BEING_TYPES:
        return "Born", "Died"
    return ("Founded" if entity_type in ("Faction", "Location") else "Began"), "Ended"


def understood(canon: Canon, date: Date) -> str:
    """A date as the calendar reads it, such as `3 Thaw, year 340, Age of Iron`."""
    scheme = canon.calendar.scheme
    months = [month.name for month in scheme.months.listed]

    def spelled(found: re.Match[str]) -> str:
        year, month, day = found.groups()[:3] if found[1] else found.groups()[3:]
        if not month:
            return f"year {year}"
        name = months[int(month) - 1] if int(month) <= len(months) and months[int(month) - 1] else None
        if name:
            return f"{int(day)} {name}, year {year}" if day else f"{name}, year {year}"
        return f"{f'day {int(day)} of ' if day else ''}month {int(month)}, year {year}"

    text, points = _POINT.subn(spelled, canon.calendar.format(date).replace("c. ", "about "))
    eras = [era.name for era in canon.calendar.eras_of(date)]
    # A date that is a whole era has only that era's id for its canonical form.
    parts = eras if eras and not points and not date.uncertain else [text.replace("_", " "), *eras]
    told = ", ".join(parts)
    return told[:1].upper() + told[1:]


def plainly(message: object) -> str:
    """A message that was worded for a tool's caller, without its argument's name or capitalised relations."""

    def lowered(word: re.Match[str]) -> str:
        return label(word[0]).lower() if word[0] in _BUILT_IN or "_" in word[0] else word[0]

    text = _CAPITALS.sub(lowered, _ARGUMENT.sub("", str(message)))
    text = _BROKEN_RULE.sub(lambda found: f" breaks the rule “{label(found[1])}”", text)
    return text[:1].upper() + text[1:]
