"""How much a world holds."""

from functools import lru_cache
from typing import NamedTuple

from entities import sql
from entities.canon import Canon
from entities.graph.protocol import Scope
from entities.graph.visible import FACT_WITH_ENDS, visible, visible_facts
from entities.worlds import World


class Census(NamedTuple):
    # Entities by type, and facts by relation.
    types: dict[str, int]
    relations: dict[str, int]

    @property
    def entities(self) -> int:
        return sum(self.types.values())

    @property
    def facts(self) -> int:
        return sum(self.relations.values())


def census(canon: Canon) -> Census:
    return _count(canon.world, canon.scope)


@lru_cache(maxsize=64)
def _count(world: World, scope: Scope) -> Census:
    entities = visible(scope, "e").add("e.world_id = %s", world.pk)
    types = sql.select("SELECT e.type, COUNT(*) FROM entity e", entities, "GROUP BY e.type")
    tables, facts = (
        (FACT_WITH_ENDS, visible_facts(scope)) if scope.public_only else ("fact f", visible(scope, "f"))
    )
    facts.add("f.world_id = %s", world.pk)
    relations = sql.select(f"SELECT f.relation, COUNT(*) FROM {tables}", facts, "GROUP BY f.relation")
    return Census(dict(sorted(types)), dict(sorted(relations)))
