"""Graph reads by Neo4j against the same by PostgreSQL, in one process. They decide which gets each read."""

import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from bench.harness import Ratio, taking_turns
from bench.workshop import Workshop

_CALLS, _LONG_CALLS, _ROUNDS = 60, 5, 3
_KINDS = ("Person", "Location")
# The plainest Cypher for the reads that stay with SQL. It skips the checks that a real read would need.
_START = "MATCH (e:Entity {uid: $world + toString($pk)})"
_FACTS = f"""{_START}-[:SUBJECT_OF]->(f) OPTIONAL MATCH (f)-[:HAS_OBJECT]->(o)
    RETURN collect([properties(f), properties(o)])"""
_ABOVE = f"""{_START} MATCH (e)(()<-[:HAS_OBJECT]-({{type: $relation}})<-[:SUBJECT_OF]-())*(far)
    RETURN collect(DISTINCT far.pk)"""
_BELOW = f"""{_START} MATCH (e)(()-[:SUBJECT_OF]->({{type: $relation}})-[:HAS_OBJECT]->())*(far)
    RETURN collect(DISTINCT far.pk)"""
_AROUND = f"""{_START} MATCH route = (e)-[:SUBJECT_OF|HAS_OBJECT*0..200]-(far)
    WHERE all(n IN nodes(route) WHERE n:Entity OR n.type IN $relation)
    WITH DISTINCT far WHERE far:Entity RETURN collect(far.pk)"""

Read = Callable[[int], object]


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    if shop.on_stack:
        times = json.loads(shop.ingested(notes).store.python("-m", "bench.engines"))
        for work, (neo4j, postgres) in times.items():
            yield Ratio(f"By Neo4j, p50: {work}", "By PostgreSQL", neo4j, postgres, None)


def _measure() -> dict[str, list[float]]:
    import django

    django.setup()
    from entities.canon import open_canon
    from entities.graph.neo4j import connection, graph_status, project_all, uids
    from entities.graph.neo4j.backend import Neo4jGraph
    from entities.graph.protocol import MAX_WALK_DEPTH, GraphBackend, Selection, Steps
    from entities.models import World
    from entities.queries.family.relatives import FAMILY_RELATIONS
    from entities.record.sql_backend import SqlGraph
    from entities.worlds import find_world
    from lore_base import sql

    # Earlier benchmarks may have written to the world.
    project_all()
    world = find_world(World.objects.earliest("pk").slug)
    viewer, engines = open_canon(world).viewer, (Neo4jGraph(world), SqlGraph())
    postgres = engines[1]
    people, places = ([one.pk for one in postgres.entities(viewer, None, [kind])] for kind in _KINDS)
    chance = random.Random(7)
    strangers = {pk: chance.choice(people) for pk in people}

    def cypher(query: str, relation: object = "") -> Read:
        return lambda pk: connection.read(query, world=uids.world_uid(world.pk), pk=pk, relation=relation)

    def reach(steps: Steps) -> Read:
        return lambda pk: postgres.reach(viewer, [pk], steps, MAX_WALK_DEPTH)

    def route(engine: GraphBackend) -> Read:
        return lambda pk: engine.routes(viewer, pk, strangers[pk], FAMILY_RELATIONS)

    family = Steps(FAMILY_RELATIONS, FAMILY_RELATIONS)
    reads: dict[str, tuple[list[int], int, list[Read]]] = {
        "a person's facts": (
            people,
            _CALLS,
            [cypher(_FACTS), lambda pk: postgres.facts(viewer, Selection([pk]))],
        ),
        "the places above a place": (
            places,
            _CALLS,
            [cypher(_BELOW, "LOCATED_IN"), reach(Steps(["LOCATED_IN"]))],
        ),
        "a person's ancestors": (
            people,
            _CALLS,
            [cypher(_ABOVE, "PARENT_OF"), reach(Steps(backward=["PARENT_OF"]))],
        ),
        "the shortest routes through a family": (people, _CALLS, list(map(route, engines))),
        "a whole family": (people, _LONG_CALLS, [cypher(_AROUND, list(FAMILY_RELATIONS)), reach(family)]),
    }
    medians = {}
    for work, (starts, calls, ways) in reads.items():
        # Only the last round counts: a JVM is slow until it has compiled its hot paths.
        for _round in range(_ROUNDS):
            asked = chance.sample(starts, calls)
            with sql.snapshot():
                times = taking_turns({way: [partial(way, pk) for pk in asked] for way in ways})
        medians[work] = list(map(median, times.values()))
    if Neo4jGraph.resting_until or graph_status()["state"] != "ok":
        raise SystemExit("Neo4j failed a read, so SQL was timed in its place.")
    return medians


if __name__ == "__main__":
    print(json.dumps(_measure()))
