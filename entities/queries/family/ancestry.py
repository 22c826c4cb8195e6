"""Which ancestors can matter to how two people are related. Most of a deep pedigree cannot."""

from collections import defaultdict
from collections.abc import Collection

from entities.canon import Canon
from entities.graph.protocol import MAX_WALK_DEPTH, MAX_WALK_NODES, FactRecord, Selection, Steps
from entities.queries.layers import in_link_order
from entities.record.edges import SUBJECT, Edges


def shared_ancestry(
    canon: Canon, first: Collection[int], second: Collection[int]
) -> tuple[list[FactRecord], bool]:
    """The parents of both groups, and of all on lines that meet the other's; and whether that was cut."""
    starts = {*first, *second}
    if (parents := _parents(canon, starts)) is not None:
        order = in_link_order(starts, parents)
        if all(order[child] < order[parent] for child in parents for parent in parents[child]):
            wanted = starts | _on_meeting_lines(canon, first, second, order, parents)
            return canon.facts(Selection(objects=wanted, relations=["PARENT_OF"])), False
    # A circle is reported wherever it lies, and a walk knows where to cut.
    walk = canon.graph.walk(canon.viewer, starts, Steps(backward=["PARENT_OF"]))
    return walk.facts, walk.cut


def _parents(canon: Canon, starts: set[int]) -> dict[int, list[int]] | None:
    """Of these and all their ancestors. None if that is past the limits on walks."""
    if (edges := Edges(canon.viewer, ["PARENT_OF"]).leading_to(starts, MAX_WALK_NODES)) is None:
        return None
    parents: defaultdict[int, list[int]] = defaultdict(list)
    for parent, child in edges:
        parents[child].append(parent)
    seen, frontier = set(starts), starts
    for _ in range(MAX_WALK_DEPTH):
        if not (frontier := {parent for pk in frontier for parent in parents.get(pk, ())} - seen):
            return dict(parents)
        seen |= frontier
    return None


def _on_meeting_lines(
    canon: Canon,
    first: Collection[int],
    second: Collection[int],
    order: Collection[int],
    parents: dict[int, list[int]],
) -> set[int]:
    """`order` has each child before its parents. Lines meet in one person, or in two stated siblings."""
    ours, theirs = set(first), set(second)
    for line in (ours, theirs):
        for pk in order:
            if pk in line:
                line.update(parents.get(pk, ()))
    meeting = ours & theirs
    for one, other in Edges(canon.viewer, ["SIBLING_OF"]).at(SUBJECT, order) or ():
        if (one in ours and other in theirs) or (one in theirs and other in ours):
            meeting |= {one, other}
    for pk in reversed(list(order) if meeting else ()):
        if not meeting.isdisjoint(parents.get(pk, ())):
            meeting.add(pk)
    return meeting
