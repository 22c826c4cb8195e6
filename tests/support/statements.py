"""Worlds written straight through the write path, for tests of what lies below the readers."""

from entities.canon import open_canon
from entities.graph.protocol import Selection
from entities.worlds import find_world
from entities.writing import SaidAttribute, SaidFact, Statement, revise
from tests.support.worlds import OWNER


def entity(slug, kind="Person", visibility="public", name=None):
    said = [
        SaidAttribute(slug, "name", name or slug, visibility),
        SaidAttribute(slug, "type", kind, visibility),
    ]
    return Statement(f"e-{slug}", f"{slug}.md", attributes=said)


def saying(source, *facts, path=None):
    """Each fact is a `SaidFact` or its first arguments."""
    return Statement(source, path or f"{source}.md", facts=[SaidFact(*fact) for fact in facts])


def write(*statements, withdraw=(), world="w"):
    with revise(world, caller=OWNER, action="test", create=True) as revision:
        revision.restate(statements)
        revision.withdraw(withdraw)
    return find_world(world)


def triples(facts):
    return [(fact.subject.id, fact.relation, fact.object.id if fact.object else fact.value) for fact in facts]


def everything(world="w", audience="gm"):
    return sorted(triples(open_canon(find_world(world), audience).facts(Selection())))


def walked(start, world="w"):
    """All that is tied to this entity, by routes, which Neo4j serves."""
    canon, facts = open_canon(find_world(world)), []
    found = pks(canon)
    for relation in ("RULES", "OWNS"):
        routes = (canon.graph.routes(canon.viewer, found[start], pk, [relation]) for pk in found.values())
        reached = {pk for one in routes for pk in one.pks}
        facts += canon.facts(Selection(reached, reached, [relation]))
    return sorted(triples(facts))


def pks(canon):
    return {record.id: record.pk for record in canon.graph.entities(canon.viewer)}
