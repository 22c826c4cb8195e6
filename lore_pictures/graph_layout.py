"""Places a graph's nodes: tied ones near each other, no two labels touching, and the same way every time.

Points are complex numbers.
"""

from cmath import rect
from collections.abc import Collection
from itertools import combinations, count
from math import pi, sqrt

# The room that a node takes, with its label.
NODE_WIDTH, NODE_HEIGHT = 136, 62
_GOLDEN_ANGLE = pi * (3 - sqrt(5))
_ROUNDS = 60
# One tie's length. Screens and labels are both wider than they are tall.
_ACROSS, _DOWN = 185, 108


def place_nodes(nodes: int, pairs: Collection[tuple[int, int]]) -> list[complex]:
    """Node 0 is the centre."""
    apart = _steps_apart(nodes, pairs)
    points = [rect(sqrt(index), index * _GOLDEN_ANGLE) for index in range(nodes)]
    # Each pair in turn moves toward its distance in the graph, ever more gently.
    for turn in range(_ROUNDS):
        heat = 9 * 0.9**turn
        for (a, b), steps in apart.items():
            gap = points[a] - points[b] or 0.01
            move = gap * (1 - steps / abs(gap)) * min(1, heat / steps**2) / 2
            points[a] -= move
            points[b] += move
    # Turned so that its longest way lies across the page.
    middle = sum(points) / nodes
    lie = sum((point - middle) ** 2 for point in points) ** 0.5 or 1
    roomier = max(1, sqrt(nodes / 11))
    placed: list[complex] = []
    for point in points:
        turned = (point - points[0]) * abs(lie) / lie
        turned *= max(1, roomier / sqrt(max(apart.values(), default=2) / 2))
        placed.append(_free_place(complex(turned.real * _ACROSS, turned.imag * _DOWN), placed))
    return placed


def _steps_apart(nodes: int, pairs: Collection[tuple[int, int]]) -> dict[tuple[int, int], int]:
    tied: list[set[int]] = [{index} for index in range(nodes)]
    for a, b in pairs:
        tied[a].add(b)
        tied[b].add(a)
    within_two = [set().union(*(tied[other] for other in each)) for each in tied]

    def steps(a: int, b: int) -> int:
        return 1 if b in tied[a] else 2 if b in within_two[a] else 3 if tied[b] & within_two[a] else 4

    return {(a, b): steps(a, b) for a, b in combinations(range(nodes), 2)}


def _free_place(wanted: complex, taken: list[complex]) -> complex:
    spiral = (wanted + rect(9 * sqrt(step), step * _GOLDEN_ANGLE) for step in count())
    return next(
        point
        for point in (complex(round(near.real), round(near.imag)) for near in spiral)
        if all(abs((point - p).real) >= NODE_WIDTH or abs((point - p).imag) >= NODE_HEIGHT for p in taken)
    )
