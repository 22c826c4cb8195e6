"""Keeps the keyword index equal to canon, inside the transaction of each write."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from hashlib import blake2s
from typing import Any, NamedTuple

from django.db import connection

from entities import sql
from entities.audience import PUBLIC
from entities.links import label_positions, labels_of, link_targets
from entities.models import SearchIndex
from entities.naming import MAX_NAME_LENGTH
from entities.search.counts import Tally
from entities.search.fulltext import matching
from entities.search.pieces import pieces_of
from entities.search.terms import link_term, terms_of
from entities.search.upkeep import INDEX_VERSION
from entities.sql import Where
from entities.worlds import World
from entities.writing import locked
from entities.writing.ledger import Ledger

LONGEST_ENTRY = 800
_LONGEST_TITLE = 200
_PASSAGES_AT_ONCE = 5_000
_LINKS_AT_ONCE = 200


class _Entry(NamedTuple):
    passage_id: int
    readers: str
    lines_before: int
    digest: str
    terms: str
    links: str
    text: str


def follow_revision(ledger: Ledger) -> None:
    world, number = ledger.world_pk, ledger.number
    if not sql.rows(
        "SELECT 1 FROM search_index WHERE world_id = %s AND version = %s", [world, INDEX_VERSION]
    ):
        _index_world(world)
        return
    changed = sql.rows(
        """SELECT id, slug, visibility = %s AND removed_in IS NULL FROM entity
        WHERE world_id = %s AND changed_in = %s""",
        [PUBLIC, world, number],
    )
    stale = _passages(Where("removed_in IS NULL").among("entity_id", [row[0] for row in changed]))
    if ledger.counts["passages_added"] or ledger.counts["passages_removed"]:
        stale |= _passages(
            Where().add("%s IN (added_in, removed_in)", number).among("entity_id", ledger.touched)
        )
    # Links that were indexed while their target was secret and now is not, or the other way about.
    outdated = [[link_term(slug, public=not public)] for _, slug, public in changed]
    for at in range(0, len(outdated), _LINKS_AT_ONCE):
        found = matching(world, "p.id", Where("p.id = x.passage_id"), outdated[at : at + _LINKS_AT_ONCE])
        stale.update(pk for (pk,) in found)
    _reindex(world, stale)


def index_world(world: World) -> None:
    """Index a whole world afresh, while no one writes to it."""
    with locked(world):
        _index_world(world.pk)


def _index_world(world_pk: int) -> None:
    for table in ("search_entry", "search_term"):
        sql.execute(f"DELETE FROM {table} WHERE world_id = %s", [world_pk])
    query = "SELECT p.id FROM source s CROSS JOIN passage p"
    where = Where("p.source_id = s.id", "p.removed_in IS NULL").add("s.world_id = %s", world_pk)
    _reindex(world_pk, [pk for (pk,) in sql.select(query, where)])
    SearchIndex.objects.update_or_create(world_id=world_pk, defaults={"version": INDEX_VERSION})


def _passages(where: Where) -> set[int]:
    return {pk for (pk,) in sql.select("SELECT id FROM passage", where)}


def _reindex(world_pk: int, passages: Collection[int]) -> None:
    ordered, tally, links = sorted(passages), Tally(), _Links(world_pk)
    for at in range(0, len(ordered), _PASSAGES_AT_ONCE):
        batch = ordered[at : at + _PASSAGES_AT_ONCE]
        where = Where().among("passage_id", batch)
        old = sql.select("SELECT readers, terms FROM search_entry", where)
        if old:
            sql.execute(f"DELETE FROM search_entry WHERE {where}", where.params)
        new = list(_entries_of(batch, links))
        # One statement a row would make FTS5 write out its buffer after each.
        insert = sql.insert if connection.vendor == "postgresql" else sql.insert_together
        insert("search_entry", ("world_id", *_Entry._fields), [(world_pk, *entry) for entry in new])
        tally.count(old, lost=True)
        tally.count([(entry.readers, entry.terms) for entry in new])
    tally.store(world_pk)
    if len(ordered) >= _PASSAGES_AT_ONCE:
        sql.refresh_statistics("search_entry", "search_term")


class _Links:
    """What is known of the entities that passages link to."""

    def __init__(self, world_pk: int) -> None:
        self._world_pk = world_pk
        self.terms: dict[str, str] = {}
        self.public: set[str] = set()

    def learn(self, targets: set[str]) -> None:
        if new := targets.difference(self.terms):
            where = Where("removed_in IS NULL").add(
                "visibility = %s AND world_id = %s", PUBLIC, self._world_pk
            )
            self.public.update(
                slug for (slug,) in sql.select("SELECT slug FROM entity", where.among("slug", new))
            )
            self.terms.update((slug, link_term(slug, public=slug in self.public)) for slug in new)


def _entries_of(passages: Sequence[int], links: _Links) -> Iterator[_Entry]:
    found: list[Any] = sql.select(
        f"""SELECT p.id, p.visibility = '{PUBLIC}' AND e.visibility = '{PUBLIC}', e.name, p.heading, p.text
        FROM passage p CROSS JOIN entity e""",
        Where("e.id = p.entity_id", "p.removed_in IS NULL", "e.removed_in IS NULL").among("p.id", passages),
        "ORDER BY p.id",
    )
    targets = [{*link_targets(heading), *link_targets(text)} for *_, heading, text in found]
    links.learn(set().union(*targets))
    for (pk, public, name, heading, text), linked in zip(found, targets, strict=True):
        if not public:
            views = {"gm": linked}
        elif linked <= links.public:
            views = {"all": linked}
        else:
            views = {"gm": linked, "player": linked & links.public}
        for readers, shown in views.items():
            title = f"{name[:MAX_NAME_LENGTH]} {labels_of(heading, shown).strip()[:_LONGEST_TITLE]}"
            for lines_before, piece, targets_there in _pieces(text, heading, shown):
                digest = blake2s(piece.encode(), digest_size=16).hexdigest()
                linking = " ".join(map(links.terms.__getitem__, targets_there))
                yield _Entry(pk, readers, lines_before, digest, terms_of(f"{title} {piece}"), linking, piece)


def _pieces(text: str, heading: str, shown: set[str]) -> Iterator[tuple[int, str, Collection[str]]]:
    """Each piece as its readers see it, with the lines before it and the entities that it links to."""
    whole = labels_of(text, shown)
    if len(whole) <= LONGEST_ENTRY and whole[:1].strip():
        yield 0, whole.rstrip(), shown
        return
    ahead = deque(label_positions(text, shown))
    linked = shown.intersection(link_targets(heading))
    for lines_before, end, piece in pieces_of(whole, LONGEST_ENTRY):
        while ahead and ahead[0][0] < end:
            linked.add(ahead.popleft()[1])
        yield lines_before, piece, linked
        linked = set()
