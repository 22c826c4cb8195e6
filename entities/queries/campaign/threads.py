"""What is still open in a story: quests, debts, and the tasks and loose ends that notes list."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from entities.access.redaction import redactor_for
from entities.access.viewer import is_secret
from entities.canon import Canon
from entities.graph.protocol import EntityRecord, FactRecord, Selection
from entities.links import without_links, write_link
from entities.models import Attribute
from entities.ontology import DEFAULT_TYPE, ENTITY_TYPES
from entities.phrases import aside, fact_sentence, parts_of
from entities.queries.campaign.sessions import Session, sessions_of
from entities.queries.samples import Sample
from entities.queries.shortlists import Shortlist
from entities.queries.truth.lifespans import fetch_lifespans
from entities.record.attributes import AttributeRecord
from entities.record.passages import PassageRecord
from entities.record.threads import (
    debt_attributes,
    listing_passages,
    possibly_holding_threads,
    thread_attributes,
)
from entities.text import thread_words as words
from entities.text.thread_words import CLOSED, DEBT, OPEN, QUEST, TASK, WAITING, plain_words
from timeline import Verdict

# The headings in a recorded session's note. A box that a session ticks closes the thread of those words.
OPENED_HEADING, CLOSED_HEADING = "Threads opened", "Threads closed"
# A task that stands in so many notes came with their template.
_BOILERPLATE = 3
_NO_THREADS = frozenset(ENTITY_TYPES) - {DEFAULT_TYPE, "Event"}
_HOLDERS = Shortlist(possibly_holding_threads)


class Thread(NamedTuple):
    # `quest`, `debt` or `task`.
    kind: str
    # With the links that the viewer can follow.
    text: str
    # The thread's own note if `is_note`, and otherwise the one that holds it.
    entity: EntityRecord
    source: str
    line: int
    is_secret: bool
    is_note: bool = False
    # Where it is an item of a list.
    passage: PassageRecord | None = None
    # Where it is a debt between two entities.
    fact: FactRecord | None = None
    # None unless it is an item with a box.
    is_ticked: bool | None = None

    @property
    def title(self) -> str:
        return without_links(self.text)

    @property
    def key(self) -> str:
        return plain_words(self.text)

    @property
    def place(self) -> tuple[int, str, int]:
        return self.entity.pk, self.source, self.line

    @property
    def heading(self) -> str:
        return self.passage.heading if self.passage else ""


def threads_of(canon: Canon, sessions: Sequence[Session] | None = None) -> list[Thread]:
    """Notes, then debts, then tasks with those of the latest session first."""
    sessions = sessions_of(canon) if sessions is None else sessions
    holders = _HOLDERS.of(canon)
    # How late each session's note is. One that is only planned has 0.
    turns = {note.pk: at * one.is_played for at, one in enumerate(sessions, 1) for note in one.notes}
    notes = {one: is_open for one, is_open in _notes(canon, holders) if one.entity.pk not in turns}
    items = list(_items(canon, holders))
    ticked = _ticked(items, turns)
    over = {one.key: one.entity.pk for one, is_open in notes.items() if not is_open or one.key in ticked}
    dormant = set(over.values())
    tasks = (
        task
        for task in _tasks(items, turns)
        # A quest's own note knows better than an old list whether it is over.
        if task.entity.pk not in dormant and (task.key not in over or task.heading == OPENED_HEADING)
    )
    found: dict[str, Thread] = {}
    for thread in (*(one for one, is_open in notes.items() if is_open), *_debts(canon, holders), *tasks):
        if thread.key not in ticked or thread.fact:
            found.setdefault(thread.key, thread)
    return list(found.values())


def _items(canon: Canon, holders: Collection[int] | None) -> Iterator[Thread]:
    passages = sorted(
        listing_passages(canon.viewer, holders), key=lambda one: (one.source, one.entity.id, one.line)
    )
    redactor = redactor_for(canon.viewer, (p.text for p in passages), {p.entity_pk for p in passages})
    for passage in passages:
        is_listed = words.lists_threads(passage.heading)
        kind = DEBT if "debts" in plain_words(passage.heading).split() else TASK
        for offset, line in redactor.lines(passage.text, passage.entity_pk).items():
            item = words.item_in(line)
            # An indented line with no box is a detail of the one above.
            if item and (item.is_ticked is not None or (is_listed and not line[0].isspace())):
                place = passage.entity, passage.source, passage.line + offset, passage.is_secret
                yield Thread(kind, item.text, *place, passage=passage, is_ticked=item.is_ticked)


def _ticked(items: list[Thread], turns: dict[int, int]) -> set[str]:
    """The words of the boxes that a session ticked, and no later one lists as open."""
    boxes = sorted(
        (turn, one.is_ticked, one.key)
        for one in items
        if (turn := turns.get(one.entity.pk)) and one.is_ticked is not None
    )
    return {key for key, is_ticked in {key: state for _, state, key in boxes}.items() if is_ticked}


def _tasks(items: list[Thread], turns: dict[int, int]) -> list[Thread]:
    # With no box to tick, a session's list goes out of date when a later session gives its own.
    latest = max((turns.get(one.entity.pk, 0) for one in items if one.is_ticked is None), default=0)
    holders = {(one.key, one.entity.pk) for one in items if one.entity.pk not in turns}
    copies = Counter(key for key, _ in holders)

    def is_open(task: Thread) -> bool:
        turn = turns.get(task.entity.pk)
        is_stale = task.is_ticked is None and bool(turn) and turn != latest
        is_plan = turn == 0 and not words.lists_threads(task.heading)
        is_copied = copies[task.key] >= _BOILERPLATE and "[[" not in task.text
        is_noise = is_copied or words.is_chore(task.source, task.heading, task.text)
        return not (task.is_ticked or is_stale or is_plan or is_noise)

    return sorted(filter(is_open, items), key=lambda task: -turns.get(task.entity.pk, 0))


def _notes(canon: Canon, holders: Collection[int] | None) -> Iterator[tuple[Thread, bool]]:
    """Each note that is a thread, with whether it is open."""
    by_entity: defaultdict[int, list[AttributeRecord]] = defaultdict(list)
    rows = thread_attributes(canon.viewer, holders)
    redactor = redactor_for(canon.viewer, (row.value for row in rows), {row.entity_pk for row in rows})
    for row in sorted(rows, key=lambda row: row.precedence):
        if text := redactor.attribute(row.kind, row.value, row.entity_pk):
            by_entity[row.entity_pk].append(row._replace(value=without_links(text)))
    entities = canon.graph.entities(canon.viewer, by_entity.keys()) if by_entity else []
    lifespans, now = fetch_lifespans(canon, [one.pk for one in entities]), canon.present
    for entity in entities:
        said = by_entity[entity.pk]
        home = min(said, key=lambda row: (row.kind != "name", row.priority != Attribute.Priority.OWN))
        if not (kinds := _kinds(canon, entity, said, home.source)):
            continue
        status, life = _status(said, home.source), lifespans.of(entity).stated
        kind, is_sure = max(kinds, key=lambda found: (found[1], found[0] != QUEST))
        is_outside = life.verdict(now) is Verdict.NO if now else life.death is not None
        if is_sure or status:
            text = write_link(entity.id, entity.name)
            thread = Thread(kind, text, entity, home.source, home.line, is_secret(entity), is_note=True)
            # A quest's one date is when it began, so its status has the last word.
            yield thread, status == OPEN or (status is None and not is_outside)


def _kinds(
    canon: Canon, entity: EntityRecord, said: list[AttributeRecord], path: str
) -> list[tuple[str, bool]]:
    stated = [row.value for row in said if row.kind == "type" and row.priority > Attribute.Priority.INFERRED]
    name = plain_words(entity.name)
    is_list = name in ("index", "readme") or name.endswith((" log", " list", " board", " tracker"))
    is_category = len(name.split()) < 3 and name.endswith("s") and words.note_kind(name)
    labels = [row.value for row in said if row.kind == "property" and row.folded_key in words.TYPE_KEYS]
    labels += (part for row in said if row.kind == "tag" for part in row.value.split("/"))
    if stated and canon.ontology.base_of(stated[0]) in _NO_THREADS:
        return []
    # A quest may have a folder of its own, whose other notes are its scenes.
    folders = [step for step in path.split("/")[:-1] if plain_words(step) != name]
    while folders and not words.note_kind(folders[-1]) and _only_sorts(folders[-1]):
        folders.pop()
    kinds = [kind for label in (*stated[:1], *labels, *folders[-1:]) if (kind := words.note_kind(label))]
    return [] if (is_list or is_category) and not _status(said, "") else kinds


def _only_sorts(folder: str) -> bool:
    return bool(words.status_in(folder)) or plain_words(folder) in ("main", "side", "personal")


def _status(said: list[AttributeRecord], path: str) -> str | None:
    """By a property, else a tag, else a folder."""
    found: list[str | None] = []
    for row in (row for row in said if row.kind == "property"):
        if row.folded_key.endswith(("status", "state", "progress")):
            found.append(words.status_in(row.value))
        elif row.folded_key in words.DONE_KEYS:
            found.append(OPEN if words.says_nothing(row.value) else CLOSED)
        elif row.folded_key == "active":
            found.append(WAITING if words.says_nothing(row.value) else OPEN)
    found += (words.status_in(row.value) for row in said if row.kind == "tag")
    found += (words.status_in(step) for step in path.split("/")[-2:-4:-1] if len(step.split()) < 4)
    return next(filter(None, found), None)


def _debts(canon: Canon, holders: Collection[int] | None) -> Iterator[Thread]:
    for claim in Sample(canon).holding(canon.date("current"), Selection(relations=words.DEBT_RELATIONS)):
        fact = min(claim.facts, key=is_secret)
        text = fact_sentence(*parts_of(fact)) + aside(*claim.qualifiers.values())
        yield Thread(DEBT, text, fact.subject, fact.source, fact.line, claim.is_secret, fact=fact)
    rows = debt_attributes(canon.viewer, holders)
    pks = {row.entity_pk for row in rows}
    owners = {one.pk: one for one in canon.graph.entities(canon.viewer, pks)} if pks else {}
    rows = [row for row in rows if row.entity_pk in owners]
    redactor = redactor_for(canon.viewer, (row.value for row in rows), owners.keys())
    for row in sorted(rows, key=lambda row: (owners[row.entity_pk].id, row.precedence)):
        owner, value = owners[row.entity_pk], redactor.linked(row.value, row.entity_pk)
        if not words.says_nothing(value):
            text = f"{owner.name} {row.key.replace('_', ' ').lower()}: {value}"
            yield Thread(DEBT, text, owner, row.source, row.line, is_secret(row, owner))
