"""Random edits, then random reads: SQL and the configured backend must both match plain Python."""

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from entities.canon import open_canon
from entities.graph.backends import uses_neo4j
from entities.graph.protocol import EntityRecord, FactRecord, Routes, Selection, Steps, Walk
from entities.models import Entity, Fact
from entities.record.sql_backend import SqlGraph
from entities.writing import SaidFact
from tests.support.statements import entity, saying, write

SLUGS = list("abcde")
RELATIONS = ["RULES", "PARENT_OF", "OWES", "FEARS"]
slugs, relations = st.sampled_from(SLUGS), st.sampled_from(RELATIONS)
visibilities = st.sampled_from(["public", "public", "public", "gm"])
years = st.sampled_from([None, "100", "200", "300"])
facts = st.builds(
    SaidFact,
    subject=slugs,
    relation=relations,
    object=st.sampled_from([*SLUGS, None]),
    value=st.sampled_from(["", "x"]),
    valid_from=years,
    valid_until=years,
    qualifiers=st.sampled_from([{}, {"title": "Reeve", "role": "é"}]),
    confidence=st.sampled_from([1.0, 0.3]),
    inferred=st.booleans(),
    visibility=visibilities,
    links=st.just({}),
    line=st.integers(1, 2),
)
sources = st.sampled_from(["s1", "s2", "s3"])
statements = st.builds(
    entity, slugs, st.sampled_from(["Person", "Faction", "Ship"]), visibilities
) | st.builds(
    lambda source, said, path: saying(source, *said, path=path),
    sources,
    st.lists(facts, min_size=2, max_size=8),
    st.sampled_from(["here.md", "there.md"]),
)
edits = st.tuples(
    st.lists(statements, min_size=1, max_size=4, unique_by=lambda said: said.source_key),
    st.lists(sources | slugs.map("e-{}".format), max_size=1),
    st.booleans(),
)


class Model:
    def __init__(self, world, is_player):
        def seen(row):
            return row is None or not is_player or row.visibility == "public"

        def record(row):
            return row and EntityRecord(row.pk, row.slug, row.name, row.type, row.visibility, row.stub)

        rows = Entity.objects.filter(world_id=world.pk, removed_in=None)
        self.entities = sorted((record(row) for row in rows if seen(row)), key=lambda found: found.id)
        rows = Fact.objects.filter(world_id=world.pk, removed_in=None).select_related(
            "subject", "object", "source"
        )
        self.rows = [
            (
                row,
                FactRecord(
                    *(row.key, record(row.subject), row.relation, record(row.object), row.value),
                    *(row.valid_from or None, row.valid_until or None, row.qualifiers, row.confidence),
                    *(row.inferred, row.visibility, row.source.path, row.line),
                ),
            )
            for row in sorted(rows, key=lambda row: (row.rank, row.key))
            if seen(row) and seen(row.subject) and seen(row.object)
        ]

    def facts(self, wanted):
        first, last = wanted.during or (None, None)
        return [
            fact
            for row, fact in self.rows
            if (wanted.subjects is None or row.subject_id in wanted.subjects)
            and (wanted.objects is None or row.object_id in wanted.objects)
            and (wanted.relations is None or row.relation in wanted.relations)
            and row.relation not in wanted.without
            and row.subject.type not in wanted.not_from
            and (None in (first, row.latest) or row.latest >= first)
            and (None in (last, row.earliest) or row.earliest <= last)
        ][: wanted.limit]

    def walk(self, starts, steps, depth):
        depths, taken = dict.fromkeys(starts, 0), set()
        for level in range(depth):
            for row, fact in self.rows:
                ways = [
                    (row.subject_id, row.object_id, steps.forward),
                    (row.object_id, row.subject_id, steps.backward),
                ]
                for near, far, followed in ways:
                    if (
                        depths.get(near) == level
                        and row.relation in followed
                        and (steps.inferred or not row.inferred)
                    ):
                        taken.add(fact.id)
                        if far:
                            depths.setdefault(far, level + 1)
        return Walk([fact for _, fact in self.rows if fact.id in taken], depths, False)

    def routes(self, a, b, relations):
        here, there = (self.walk([end], Steps(relations, relations), 100).depths for end in (a, b))
        if b not in here:
            return Routes(set())
        return Routes({pk for pk in here if here[pk] + there[pk] == here[b]}, here[b])


def check_reads(world, random):
    def some(values):
        return random.sample(values, random.randint(0, len(values)))

    def maybe(values):
        return some(values) if random.random() < 0.5 else None

    every_pk = sorted(Entity.objects.filter(world_id=world.pk).values_list("pk", flat=True))
    ticks = [None, *(world.calendar.parse(year).earliest for year in ("100", "150", "300", "400"))]
    for audience in ("gm", "player"):
        canon, model = open_canon(world, audience), Model(world, audience == "player")
        selections = [Selection()] + [
            Selection(
                *(maybe(every_pk), maybe(every_pk), maybe(RELATIONS), some(RELATIONS[:1])),
                random.choice([None, (random.choice(ticks), random.choice(ticks))]),
                random.choice([None, None, 0, 1, 3]),
                some(["Person", "Ship"]),
            )
            for _ in range(5)
        ]
        pks, types = maybe(every_pk), maybe(["Person", "Ship", "Lore"])
        entities = [
            found
            for found in model.entities
            if (pks is None or found.pk in pks) and (types is None or found.type in types)
        ]
        walks = [
            (some(every_pk)[:2], Steps(forward, backward, random.random() < 0.7), depth)
            for depth in (1, 2, 3, 100)
            for forward in [some(RELATIONS)]
            for backward in (some(RELATIONS), forward)
        ]
        seen = [found.pk for found in model.entities]
        pairs = [(random.choice(seen), random.choice(seen), some(RELATIONS) or RELATIONS) for _ in range(6)]
        for graph in {canon.graph.name: canon.graph, "sql": SqlGraph()}.values():
            assert graph.entities(canon.viewer, pks, types) == entities
            for selection in selections:
                assert graph.facts(canon.viewer, selection) == [model.facts(selection)], selection
            for walk in walks:
                assert graph.walk(canon.viewer, *walk) == model.walk(*walk), walk
            for pair in pairs:
                assert graph.routes(canon.viewer, *pair) == model.routes(*pair), pair


@pytest.mark.django_db
def test_backends_match_the_model(graph_watch, monkeypatch):
    if uses_neo4j():
        # Each example is rolled back, so the graph also meets a store whose history was replaced.
        monkeypatch.setattr("entities.graph.neo4j.backend.is_writing", lambda: False)

    @settings(
        max_examples=12 if uses_neo4j() else 30,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.lists(edits, min_size=2, max_size=5), st.randoms(use_true_random=True))
    def check(history, random):
        with transaction.atomic():
            for said, withdrawn, projected in history:
                graph_watch.projecting = projected
                write(*said, withdraw=withdrawn)
            graph_watch.projecting = True
            check_reads(write(entity("last")), random)
            transaction.set_rollback(True)

    check()
    assert set(graph_watch.answered_by) == ({"neo4j"} if uses_neo4j() else set())
