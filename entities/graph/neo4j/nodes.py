"""The graph's model, as neomodel classes. Every label, constraint and index comes from here."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

from django_neomodel import DjangoNode
from neomodel import (
    BooleanProperty,
    FloatProperty,
    IntegerProperty,
    RelationshipFrom,
    RelationshipTo,
    StringProperty,
    ZeroOrOne,
    config,
    db,
)
from neomodel.properties import Property

from entities.graph.neo4j import connection, uids
from entities.ontology import ENTITY_TYPES

_SCHEMA_ATTEMPTS = 10
_READY_INDEXES = """SHOW INDEXES YIELD name, state, owningConstraint WHERE state = 'ONLINE'
    RETURN coalesce(owningConstraint, name)"""


class LoreNode(DjangoNode):  # type: ignore[misc]
    __abstract_node__ = True

    class Meta:
        app_label = "entities"


class World(LoreNode):
    """How far one world's projection has come."""

    uid = StringProperty(unique_index=True)
    world_id = StringProperty()
    name = StringProperty()
    # The last revision that was projected in full.
    revision = IntegerProperty()
    # That revision's `graph_stamp`. Absent while the nodes are being changed, which turns readers away.
    stamp = StringProperty()
    # The newest revision of which any part may be here.
    begun_revision = IntegerProperty()
    begun_stamp = StringProperty()
    # Names the projection that may write. It is new for each one.
    run = StringProperty()
    annotations_version = StringProperty()


class ProjectionLock(LoreNode):
    uid = StringProperty(unique_index=True)


class Entity(LoreNode):
    """An entity of a world's own type has only this label."""

    uid = StringProperty(unique_index=True)
    pk = IntegerProperty()
    world_id = StringProperty()
    entity_id = StringProperty(index=True)
    name = StringProperty()
    type = StringProperty()
    visibility = StringProperty()
    known_to = StringProperty()
    stub = BooleanProperty()

    facts = RelationshipTo("Relation", "SUBJECT_OF")
    incoming_facts = RelationshipFrom("Relation", "HAS_OBJECT")


class Person(Entity): ...


class Creature(Entity): ...


class Deity(Entity): ...


class Faction(Entity): ...


class Culture(Entity): ...


class Location(Entity): ...


class Region(Entity): ...


class Plane(Entity): ...


class Event(Entity): ...


class Item(Entity): ...


class MagicSystem(Entity): ...


class Spell(Entity): ...


class Lore(Entity): ...


class Relation(LoreNode):
    """A fact. What would be empty is absent."""

    uid = StringProperty(unique_index=True)
    fact_id = StringProperty()
    type = StringProperty()
    value = StringProperty()
    valid_from = StringProperty()
    valid_until = StringProperty()
    earliest = IntegerProperty()
    latest = IntegerProperty()
    # JSON, since its keys are the author's.
    qualifiers = StringProperty()
    links = StringProperty()
    confidence = FloatProperty()
    inferred = BooleanProperty()
    visibility = StringProperty()
    known_to = StringProperty()
    source = StringProperty()
    line = IntegerProperty()

    subject = RelationshipFrom("Entity", "SUBJECT_OF", cardinality=ZeroOrOne)
    object = RelationshipTo("Entity", "HAS_OBJECT", cardinality=ZeroOrOne)


class Annotation(LoreNode):
    """The base of the nodes that higher apps add."""

    uid = StringProperty(unique_index=True)
    world_id = StringProperty()
    digest = StringProperty()

    entities = RelationshipTo("Entity", "INVOLVES")


_TYPED = {node.__label__: node for node in Entity.__subclasses__() if node.__label__ in ENTITY_TYPES}


def class_for(entity_type: str) -> Any:
    return _TYPED.get(entity_type, Entity)


def labels(node_classes: Iterable[Any]) -> str:
    """All their labels, as Cypher."""
    names = {label for node_class in node_classes for label in node_class.inherited_labels()}
    return "".join(f":{name}" for name in sorted(names))


def _schema() -> Iterator[tuple[str, str]]:
    """Each index's name, and the statement that makes it."""
    # neomodel's own installer repeats an inherited index for every subclass, which would slow each write.
    for node_class in LoreNode.__subclasses__():
        for key, field in vars(node_class).items():
            name = f"lore_{node_class.__label__.lower()}_{key}"
            target = f"{name} IF NOT EXISTS FOR (n:{node_class.__label__})"
            if isinstance(field, Property) and field.unique_index:
                yield name, f"CREATE CONSTRAINT {target} REQUIRE n.{key} IS UNIQUE"
            elif isinstance(field, Property) and field.index:
                yield name, f"CREATE INDEX {target} ON (n.{key})"


def install_schema() -> None:
    """Make what is missing, and only that: the statement would wait for every running projection."""
    for attempts_left in reversed(range(_SCHEMA_ATTEMPTS)):
        ready = {name for (name,) in connection.run(_READY_INDEXES)}
        missing = [statement for name, statement in _schema() if name not in ready]
        try:
            for statement in (*missing, "CALL db.awaitIndexes()") if missing else ():
                connection.run(statement)
            return
        except connection.GraphUnavailable:
            # Two processes that find a new server get in each other's way.
            if not attempts_left:
                raise
            time.sleep(0.2)


def connect() -> None:
    """Let `Person.nodes.filter(...)` and the like reach the configured server."""
    config.DATABASE_URL = None
    config.DRIVER = connection.driver(patient=True)
    config.DATABASE_NAME = connection.address().database
    # neomodel keeps the driver that each thread first saw, and hides that a server is down.
    connection.run("RETURN 1")
    if db.driver is not config.DRIVER:
        db.set_connection(driver=config.DRIVER)


def projected_worlds() -> list[World]:
    """Those of this store."""
    with connection.explained():
        connect()
        return list(World.nodes.filter(uid__startswith=f"{uids.store_uid()}/").all())
