"""The types and relations that a world is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from entities.naming import field_key, relation_name

PLACE_TYPES = ("Location", "Region", "Plane")
BEING_TYPES = ("Person", "Creature", "Deity")
ACTOR_TYPES = (*BEING_TYPES, "Faction", "Culture")
DEFAULT_TYPE = "Lore"
ENTITY_TYPES = (*ACTOR_TYPES, *PLACE_TYPES, "Event", "Item", "MagicSystem", "Spell", DEFAULT_TYPE)

EXISTS = "EXISTS"
MENTIONS = "MENTIONS"
CONTAINMENT = ("LOCATED_IN", "PART_OF")


class Limit(StrEnum):
    """How the lifespans of its ends limit a relation."""

    LIVES = "lives"
    SUBJECT_LIFE = "subject_life"
    BIRTHS = "births"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Relation:
    name: str
    inverse: str | None = None
    # Empty means any type. The first is the one assumed for a name that has no note.
    subject_types: tuple[str, ...] = ()
    object_types: tuple[str, ...] = ()
    limit: Limit = Limit.NONE
    symmetric: bool = False
    transitive: bool = False
    exclusive: bool = False

    def limit_for(self, subject_type: str) -> Limit:
        # The dead have no whereabouts, but a ruin still lies where it was built.
        if self.name == "LOCATED_IN" and self.limit is Limit.LIVES and subject_type not in ACTOR_TYPES:
            return Limit.BIRTHS
        return self.limit

    def allows(self, subject_type: str, object_type: str) -> bool:
        return (not self.subject_types or subject_type in self.subject_types) and (
            not self.object_types or object_type in self.object_types
        )


_POWERS = ("Faction", *BEING_TYPES, "Culture", *PLACE_TYPES)
_HOLDERS = (*ACTOR_TYPES, *PLACE_TYPES)
BUILT_IN_RELATIONS = (
    Relation("MEMBER_OF", "HAS_MEMBER", _HOLDERS, ("Faction", "Culture"), Limit.LIVES, exclusive=True),
    Relation("RULES", "RULED_BY", _HOLDERS, (*PLACE_TYPES, "Faction", "Culture"), Limit.LIVES),
    Relation("LOCATED_IN", "CONTAINS", (), PLACE_TYPES, Limit.LIVES, transitive=True),
    Relation("PART_OF", "HAS_PART", limit=Limit.BIRTHS, transitive=True),
    Relation("PARENT_OF", "CHILD_OF", BEING_TYPES, BEING_TYPES, Limit.BIRTHS),
    Relation("SIBLING_OF", None, BEING_TYPES, BEING_TYPES, Limit.BIRTHS, symmetric=True),
    Relation("SPOUSE_OF", None, BEING_TYPES, BEING_TYPES, Limit.LIVES, symmetric=True),
    Relation("ALLIED_WITH", None, _POWERS, _POWERS, Limit.LIVES, symmetric=True),
    Relation("ENEMY_OF", None, _POWERS, _POWERS, Limit.LIVES, symmetric=True),
    Relation("POSSESSES", "OWNED_BY", _HOLDERS, ("Item", *PLACE_TYPES, "Creature", "Faction"), Limit.LIVES),
    Relation("CREATED", "CREATED_BY", ACTOR_TYPES, (), Limit.BIRTHS),
    Relation("WORSHIPS", "WORSHIPPED_BY", _HOLDERS, ("Deity", "Person", "Creature"), Limit.SUBJECT_LIFE),
    Relation("PARTICIPATED_IN", "HAS_PARTICIPANT", (*_HOLDERS, "Item"), ("Event",), Limit.LIVES),
    Relation("OCCURRED_AT", "SITE_OF", ("Event",), PLACE_TYPES, Limit.SUBJECT_LIFE),
    Relation("CAUSED", "CAUSED_BY", ("Event", *ACTOR_TYPES, "Item", "Spell"), (), Limit.BIRTHS),
    Relation("KNOWS_OF", "KNOWN_TO", ACTOR_TYPES, (), Limit.SUBJECT_LIFE),
    Relation("CONNECTS_TO", None, PLACE_TYPES, PLACE_TYPES, Limit.LIVES, symmetric=True),
    Relation(MENTIONS, "MENTIONED_BY"),
    Relation(EXISTS),
)


class Ontology:
    """The built-in types and relations, with a world's own laid over them.

    `config` is `{"types": [name], "relations": {NAME: options}}`. The options are `inverse`, `symmetric`,
    `transitive`, `exclusive`, `must_exist`, and `from` and `to`, which list types. Other keys of `config`
    belong to higher layers.
    """

    def __init__(self, config: Mapping[str, Any] | None = None) -> None:
        self.config = config = config or {}
        self.types = tuple(dict.fromkeys((*ENTITY_TYPES, *config.get("types", ()))))
        self.relations = {relation.name: relation for relation in BUILT_IN_RELATIONS}
        for written, options in config.get("relations", {}).items():
            name = relation_name(written)
            self.relations[name] = _configured(self.relation(name), options)
        self._by_key = {field_key(r.inverse): (r, True) for r in self.relations.values() if r.inverse}
        self._by_key |= {field_key(r.name): (r, False) for r in self.relations.values()}
        self._types_by_key = {field_key(name): name for name in self.types}

    def relation(self, name: str) -> Relation:
        """The relation with this exact name. One that nobody declared has no special traits."""
        return self.relations.get(name) or Relation(name)

    def find_relation(self, text: str) -> tuple[Relation, bool] | None:
        """The declared relation that `text` names, and whether it names it by its inverse."""
        return self._by_key.get(field_key(text))

    def find_type(self, text: str) -> str | None:
        return self._types_by_key.get(field_key(text))


def _configured(relation: Relation, options: Mapping[str, Any]) -> Relation:
    changes = {key: options[key] for key in ("symmetric", "transitive", "exclusive") if key in options}
    if options.get("inverse"):
        changes["inverse"] = relation_name(options["inverse"])
    if "must_exist" in options:
        changes["limit"] = Limit.LIVES if options["must_exist"] else Limit.NONE
    for key, attribute in (("from", "subject_types"), ("to", "object_types")):
        if key in options:
            changes[attribute] = tuple(options[key])
    return replace(relation, **changes)
