"""The family tree, ready to draw: ancestors to the left, descendants to the right, spouses underneath."""

from dataclasses import dataclass, field
from typing import NamedTuple

from entities.access.viewer import is_secret
from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.queries.events.spans import position
from entities.queries.family.relatives import Bonds
from lore_pictures.captions import brief_date, clipped, life_words
from lore_pictures.links import Links
from lore_pictures.pedigree import Branch, Pedigree
from timeline import Date, Verdict, Window

CARD_WIDTH, CARD_HEIGHT = 192, 42
_GUTTER = 40
_COLUMN = CARD_WIDTH + _GUTTER
_SPOUSE_STEP, _GAP, _MORE_HEIGHT = CARD_HEIGHT + 6, 12, 28
_NAME_ROOM, _NOTE_ROOM, _PORTRAIT_ROOM = 21, 26, 5


class Card(NamedTuple):
    person: EntityRecord
    x: int
    y: int
    # "focus", "kin", "spouse" or "repeat".
    role: str
    label: str
    note: str
    remarks: list[str]
    url: str
    # Whether the person was certainly not alive at the date asked for.
    is_absent: bool
    portrait: str = ""

    @property
    def is_secret(self) -> bool:
        return is_secret(self.person)

    @property
    def title(self) -> str:
        return " · ".join([self.person.name, *self.remarks])


class Line(NamedTuple):
    path: str
    # "spouse", or the kind of parent: "" is by blood.
    kind: str
    is_inferred: bool = False


class More(NamedTuple):
    """A cut edge, centred on `x`."""

    person: EntityRecord
    x: int
    y: int
    words: str
    # Where the rest are listed, if no tree shows them.
    url: str = ""

    @property
    def width(self) -> int:
        return 6 * len(self.words) + 16

    @property
    def left(self) -> int:
        return self.x - self.width // 2


@dataclass(slots=True)
class Drawing:
    cards: list[Card] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    cuts: list[More] = field(default_factory=list)
    left: int = 0
    top: int = 0
    width: int = 0
    height: int = 0
    card_width: int = CARD_WIDTH
    card_height: int = CARD_HEIGHT


def draw_family_tree(canon: Canon, pedigree: Pedigree, links: Links, at: Date | None = None) -> Drawing:
    drawing = Drawing()
    for root, way in ((pedigree.descendants, 1), (pedigree.ancestors, -1)):
        _Side(canon, pedigree, links, drawing, way, at).draw(root)
    portraits = links.portraits([card.person.pk for card in drawing.cards])
    drawing.cards = [_with_portrait(card, portraits.get(card.person.pk)) for card in drawing.cards]
    xs, ys = ([getattr(each, axis) for each in drawing.cards] for axis in "xy")
    drawing.left = min([min(xs), *(cut.left for cut in drawing.cuts)]) - _GAP
    right = max([max(xs) + CARD_WIDTH, *(cut.left + cut.width for cut in drawing.cuts)]) + _GAP
    drawing.top = min(ys) - 2 * _GAP
    drawing.width = right - drawing.left
    drawing.height = max([*ys, *(cut.y for cut in drawing.cuts)]) + CARD_HEIGHT + 2 * _GAP - drawing.top
    return drawing


def _with_portrait(card: Card, portrait: str | None) -> Card:
    if not portrait:
        return card
    label, note = (
        clipped(card.label, _NAME_ROOM - _PORTRAIT_ROOM),
        clipped(card.note, _NOTE_ROOM - _PORTRAIT_ROOM),
    )
    return card._replace(label=label, note=note, portrait=portrait)


class _Side:
    """One half of the tree. `way` is 1 for descendants and -1 for ancestors."""

    def __init__(
        self, canon: Canon, pedigree: Pedigree, links: Links, drawing: Drawing, way: int, at: Date | None
    ) -> None:
        self._canon, self._pedigree, self._drawing, self._way = canon, pedigree, drawing, way
        self._link, self._at = links.entity, at
        self._bonds: Bonds = pedigree.family.children if way > 0 else pedigree.family.parents
        self._tops: dict[Branch, int] = {}

    def draw(self, root: Branch) -> None:
        self._place(root, 0)
        self._tops = {branch: top - self._tops[root] for branch, top in self._tops.items()}
        self._draw(root, 0)

    def _place(self, branch: Branch, top: int) -> int:
        """Gives each branch a band of its own from `top` down, and returns where the band ends."""
        branch.spouses.sort(key=lambda spouse: self._wedding(branch.person, spouse))
        branch.onward.sort(key=lambda onward: (self._other_parent(branch, onward), self._born(onward.person)))
        own = CARD_HEIGHT + _SPOUSE_STEP * len(branch.spouses) + _MORE_HEIGHT * bool(branch.more_spouses)
        bottom = top
        for onward in branch.onward:
            bottom = self._place(onward, bottom)
        self._tops[branch] = top
        if branch.onward:
            middle = (self._tops[branch.onward[0]] + self._tops[branch.onward[-1]]) // 2
            self._tops[branch] = max(top, middle - _SPOUSE_STEP * len(branch.spouses) // 2)
            bottom += _MORE_HEIGHT * bool(branch.more) + _GAP // 2
        return max(bottom, self._tops[branch] + own + _GAP)

    def _draw(self, branch: Branch, x: int, kind: str = "") -> None:
        y, person, drawing = self._tops[branch], branch.person, self._drawing
        if x or self._way > 0:
            self._card(person, x, y, "repeat" if branch.is_repeat else "kin" if x else "focus", kind)
        for row, spouse in enumerate(branch.spouses, 1):
            top = y + row * _SPOUSE_STEP
            family = self._pedigree.family
            couple = [
                bond
                for bond in (*family.spouses[person.pk], *family.partners[person.pk])
                if bond.to == spouse
            ]
            is_inferred = all(bond.is_inferred for bond in couple)
            self._card(spouse, x, top, "spouse", self._marriage(person, spouse) + ", inferred" * is_inferred)
            drawing.lines.append(Line(f"M{x + 16},{top - 6} v6 m5,0 v-6", "spouse", is_inferred))
        if branch.more_spouses:
            under = y + _SPOUSE_STEP * (len(branch.spouses) + 1) + 10
            words = f"and {branch.more_spouses:,} more"
            drawing.cuts.append(More(person, x + CARD_WIDTH // 2, under, words, self._link(person)))

        edge, onward_x = x + CARD_WIDTH * (self._way > 0), x + self._way * _COLUMN
        bonds = {bond.to.pk: bond for bond in self._bonds[person.pk]}
        for onward in branch.onward:
            row = self._other_parent(branch, onward)
            start, end = y + row * _SPOUSE_STEP + CARD_HEIGHT // 2, self._tops[onward] + CARD_HEIGHT // 2
            # Each marriage has a rail of its own, in the order that keeps them from crossing.
            rows = len(branch.spouses) + 1
            rail = 6 + 28 * (row + 1 if end < start else rows - row) // (rows + 1) if rows > 2 else 20
            bond = bonds.get(onward.person.pk)
            # A tie with no bond is a guess that something stated tells against.
            kind, is_inferred = (bond.kind, bond.is_inferred) if bond else ("", True)
            drawing.lines.append(Line(_elbow(edge, start, end, rail, self._way), kind, is_inferred))
            self._draw(onward, onward_x, ", ".join(filter(None, (kind, "inferred" * is_inferred))))
        if branch.more:
            one, many = ("child", "children") if self._way > 0 else ("parent", "parents")
            words = f"{branch.more:,} {one if branch.more == 1 else many}"
            spot = edge + self._way * (3 * len(words) + 14), y + CARD_HEIGHT // 2
            if branch.onward:
                last = branch.onward[-1]
                rows = len(last.spouses) + 1
                under = self._tops[last] + _SPOUSE_STEP * rows + _MORE_HEIGHT * bool(last.more_spouses) + 14
                words, spot = f"and {branch.more:,} more", (onward_x + CARD_WIDTH // 2, under)
            drawing.cuts.append(More(person, *spot, words))

    def _card(self, person: EntityRecord, x: int, y: int, role: str, remark: str) -> None:
        lifespan = self._pedigree.lifespans.of(person)
        life = life_words(self._canon, lifespan)
        notes = [note for note in ("also shown elsewhere" if role == "repeat" else life, remark) if note]
        label, note = clipped(person.name, _NAME_ROOM), " · ".join(notes)
        if role == "spouse" and life and len(note) > _NOTE_ROOM:
            note = life
        is_absent = self._at is not None and lifespan.verdict(self._at) is Verdict.NO
        notes += ["not alive then"] * is_absent
        card = Card(
            person, x, y, role, label, clipped(note, _NOTE_ROOM), notes, self._link(person), is_absent
        )
        self._drawing.cards.append(card)

    def _other_parent(self, branch: Branch, child: Branch) -> int:
        """The row of the spouse whose child it also is; 0, the person's own row, if none is."""
        parents = {bond.to for bond in self._pedigree.family.parents[child.person.pk]}
        return next((row for row, spouse in enumerate(branch.spouses, 1) if spouse in parents), 0)

    def _born(self, person: EntityRecord) -> int:
        return position(self._pedigree.lifespans.of(person).birth)

    def _marriages(self, person: EntityRecord, spouse: EntityRecord) -> list[Window]:
        bonds = self._pedigree.family.spouses[person.pk]
        return [claim.window for bond in bonds if bond.to == spouse for claim in bond.claims]

    def _wedding(self, person: EntityRecord, spouse: EntityRecord) -> int:
        starts = [window.start for window in self._marriages(person, spouse)]
        return min(map(position, starts or [None]))

    def _marriage(self, person: EntityRecord, spouse: EntityRecord) -> str:
        if not (marriages := self._marriages(person, spouse)):
            return "partner"
        years = (brief_date(self._canon, window.start) for window in marriages)
        dates = ", ".join(filter(None, years))
        return f"m. {dates}" if dates else "spouse"


def _elbow(x: int, start: int, end: int, rail: int, way: int) -> str:
    """Across to the rail, along it, and on to the next generation, with rounded corners."""
    radius = min(6, abs(end - start) // 2)
    dx, dy = way * radius, radius if end > start else -radius
    along = f"q{dx},0 {dx},{dy} V{end - dy} q0,{dy} {dx},{dy}"
    return f"M{x},{start} h{way * rail - dx} {along} H{x + way * _GUTTER}"
