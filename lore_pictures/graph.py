"""The relationship graph, ready to draw."""

from collections import Counter
from functools import reduce
from operator import or_
from typing import NamedTuple
from zlib import crc32

from entities.access.viewer import is_secret
from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.ontology import MENTIONS, PLACE_TYPES
from entities.phrases import fact_sentence
from lore_pictures.captions import clipped, relation_words, window_words
from lore_pictures.graph_contents import Strand, Web
from lore_pictures.graph_layout import NODE_HEIGHT, NODE_WIDTH, place_nodes
from lore_pictures.links import Links
from lore_pictures.slider import Change, Slider
from timeline import Date, Extent

_HUES = {
    "ALLIED_WITH": "green",
    "ENEMY_OF": "red",
    "MEMBER_OF": "blue",
    "RULES": "amber",
    "SPOUSE_OF": "pink",
    "PARENT_OF": "violet",
    "SIBLING_OF": "indigo",
    "PART_OF": "lime",
    "POSSESSES": "brown",
    "CREATED": "cyan",
    "CAUSED": "indigo",
    "WORSHIPS": "fuchsia",
    "OCCURRED_AT": "teal",
    "LOCATED_IN": "teal",
    "PARTICIPATED_IN": "orange",
    "KILLED": "red",
    "SERVES": "blue",
    "FRIEND_OF": "green",
    "CAPITAL_OF": "teal",
    MENTIONS: "grey",
}
_SPARE_HUES = ("lime", "cyan", "brown", "indigo", "fuchsia")
# A hue, and the name of a Material Symbol.
_TYPE_LOOKS = {
    **dict.fromkeys(PLACE_TYPES, ("teal", "location_on")),
    **dict.fromkeys(("Faction", "Culture"), ("blue", "flag")),
    **dict.fromkeys(("Spell", "MagicSystem"), ("fuchsia", "bolt")),
    "Person": ("violet", "person"),
    "Creature": ("lime", "pets"),
    "Deity": ("pink", "flare"),
    "Event": ("orange", "hourglass_empty"),
    "Item": ("amber", "diamond"),
}
_LABEL_ROOM = 22
_FEW_LINES = 14
# Lines stop this far from the middle of a node, so that arrowheads show.
_CLEARANCE = 19


class Node(NamedTuple):
    entity: EntityRecord
    x: int
    y: int
    label: str
    life: str
    hue: str
    symbol: str
    changes: list[Change]
    portrait: str
    url: str

    @property
    def is_secret(self) -> bool:
        return is_secret(self.entity)


class Line(NamedTuple):
    strand: Strand
    # The indexes of its two nodes.
    ends: tuple[int, int]
    path: str
    label_x: int
    label_y: int
    words: str
    sentence: str
    when: str
    hue: str
    directed: bool
    changes: list[Change]

    @property
    def is_secret(self) -> bool:
        return all(claim.is_secret for claim in self.strand.tie.claims)

    @property
    def is_guess(self) -> bool:
        return all(fact.inferred for claim in self.strand.tie.claims for fact in claim.facts)


class Graph(NamedTuple):
    nodes: list[Node]
    lines: list[Line]
    width: int
    height: int
    slider: Slider

    @property
    def density(self) -> str:
        """Sparse graphs label every line; dense ones mute those that do not touch the centre."""
        if len(self.lines) <= _FEW_LINES:
            return "sparse"
        return "dense" if len(self.lines) > 3 * len(self.nodes) else "even"

    @property
    def hues(self) -> list[str]:
        return sorted({line.hue for line in self.lines})

    @property
    def script_data(self) -> dict[str, object]:
        return {
            "stops": self.slider.texts,
            "chosen": self.slider.chosen,
            "nodes": [node.changes for node in self.nodes],
            "lines": [{"ends": line.ends, "changes": line.changes} for line in self.lines],
        }


def hue_of(relation: str) -> str:
    return _HUES.get(relation) or _SPARE_HUES[crc32(relation.encode()) % len(_SPARE_HUES)]


def draw_graph(canon: Canon, web: Web, links: Links, at: Date | None = None) -> Graph:
    """The layout takes no account of `at`, so nothing moves when the date does."""
    index = {entity.pk: number for number, entity in enumerate(web.entities)}
    ends = [(index[strand.subject.pk], index[strand.object.pk]) for strand in web.strands]
    points = place_nodes(len(index), ends)
    corner = complex(min(p.real for p in points) - NODE_WIDTH / 2, min(p.imag for p in points) - NODE_HEIGHT)
    points = [point - corner for point in points]

    lifespans = [web.lifespans.of(entity) for entity in web.entities]
    lives = [reduce(or_, map(Extent.of, lifespan.lives), Extent.NEVER) for lifespan in lifespans]
    slider = Slider(canon, [*lives, *(strand.extent for strand in web.strands)], at)
    portraits = links.portraits([entity.pk for entity in web.entities])
    nodes = [
        Node(
            entity,
            round(point.real),
            round(point.imag),
            clipped(entity.name, _LABEL_ROOM),
            window_words(lifespan.lives),
            *_TYPE_LOOKS.get(canon.ontology.base_of(entity.type), ("grey", "description")),
            slider.changes(life, lifespan.verdict),
            portraits.get(entity.pk, ""),
            links.entity(entity),
        )
        for entity, point, lifespan, life in zip(web.entities, points, lifespans, lives, strict=True)
    ]
    lines = []
    drawn: Counter[frozenset[int]] = Counter()
    for strand, (a, b) in zip(web.strands, ends, strict=True):
        relation = canon.ontology.relation(strand.tie.fact.relation)
        drawn[frozenset((a, b))] += 1
        curve = _curve(points[a], points[b], drawn[frozenset((a, b))], is_reversed=a > b)
        lines.append(
            Line(
                strand,
                (a, b),
                *curve,
                relation_words(relation.name),
                fact_sentence(strand.subject.name, relation.name, strand.object.name),
                window_words(claim.window for claim in strand.tie.claims),
                hue_of(relation.name),
                not relation.symmetric,
                slider.changes(strand.extent, strand.extent.verdict),
            )
        )
    width, height = max(n.x for n in nodes) + NODE_WIDTH // 2, max(n.y for n in nodes) + NODE_HEIGHT
    return Graph(nodes, lines, width, height, slider)


def _curve(start: complex, end: complex, nth: int, *, is_reversed: bool) -> tuple[str, int, int]:
    """A path and its middle. Ties between the same two nodes bow out to either side in turn."""
    across = (end - start) / abs(end - start) * (-1j if is_reversed else 1j)
    bend = (start + end) / 2 + across * (-1) ** nth * (36 * ((nth + 1) // 2) - 16)
    start, end = (point + (bend - point) / abs(bend - point) * _CLEARANCE for point in (start, end))
    middle = (start + end) / 4 + bend / 2
    path = "M{} Q{} {}".format(*(f"{point.real:.0f},{point.imag:.0f}" for point in (start, bend, end)))
    return path, round(middle.real), round(middle.imag)
