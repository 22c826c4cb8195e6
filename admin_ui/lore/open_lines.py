"""The lines of a note that a player reads.

The stored passages that they see, as the redactor leaves them, decide for each line that a passage was made
from. A line of fields needs all that it states to be seen. What is stored nowhere, such as a heading or code,
is shown only if the reader found no mark on it, and it neither tells of a secret nor hangs from one.
A block of code goes whole if it so much as names a secret, since no list of passages warns the GM of it.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import count, takewhile

from admin_ui.lore.note_links import NoteLinks, label_of, targets_in
from admin_ui.lore.obsidian import is_query
from entities.access.audience import PUBLIC
from entities.access.redaction import Redactor
from entities.links import replace_links
from entities.record.passages import PassageRecord
from entities.text.sentences import sentences
from seed.readers.notes.lines import Line
from seed.readers.notes.markup import plain, without_struck
from seed.readers.notes.outline import Outline
from seed.readers.notes.spans import TABLE_RULE

# What comes before a line's words: quote marks and bullets, and the mark of a callout or a footnote.
LEAD = re.compile(
    r"(?>[ \t>]++|(?:[-*+]|\d{1,9}[.)])(?:[ \t]++|$)(?:\[.\](?: |$))?)*+"
    r"(?:\[![^\[\]]*+\][+-]? *+|\[\^[^\[\]\s]++\]: *+)?"
)
_NOT_LETTERS = re.compile(r"[\W_]+")
_PAIRED = re.compile(r"\*\*|__|==|[*`]|(?<!\w)_|_(?!\w)|</?(\w+)")
_NUMBERED = re.compile(r"([ \t>]*+)(\d{1,9})(?=[.)] )")
_FOOTNOTE = re.compile(r"\[\^([^\[\]\s]+)\](:?)")


class OpenLines:
    def __init__(
        self,
        outline: Outline,
        links: NoteLinks,
        redactor: Redactor,
        entity_pk: int,
        rows: list[PassageRecord],
    ) -> None:
        """`rows` are the passages of this note that the player sees."""
        self._outline, self._links, self._redactor, self._entity_pk = outline, links, redactor, entity_pk
        self._texts = {number: outline.open_text(number) for number in outline.lines}
        self._shown: set[int] = set()
        self._lost = set(outline.marked)
        self._placed: dict[PassageRecord, int] = {}
        self._rows = rows
        # Whether they see every passage that the note does not itself hide, and there is one.
        self.sees_all = self._match(rows)

    def text(self, is_stated: Callable[[int], bool], names_a_secret: Callable[[str], bool]) -> dict[int, str]:
        """`is_stated` tells whether they see all the fields on a line."""
        outline, lost = self._outline, self._lost
        lost |= outline.with_rows(one for one in outline.field_lines - self._shown if not is_stated(one))
        lost |= outline.marked_in_code()
        above = 0
        for number, text in self._texts.items():
            if not text.strip(" \t>"):
                continue
            is_judged = number in self._shown or number in lost
            if not is_judged and (self.tells(text) or self._is_under_a_secret(number, above)):
                lost.add(number)
            # What one line of code hangs from, the next does too.
            above = above if number in outline.fences and number in lost else number
        for block in self._code_blocks():
            if (left := [self._texts[one] for one in block - lost]) and any(map(names_a_secret, left)):
                lost |= block
        return _without_gaps(outline, self._unstruck(), lost)

    def _code_blocks(self) -> list[set[int]]:
        """The lines of each that is shown as it is written, and of which no passage was made."""
        blocks: defaultdict[int, set[int]] = defaultdict(set)
        for number, fence in self._outline.fences.items():
            if not (is_query(fence.language) or self._outline.is_plugin_data(number)):
                blocks[fence.first_line].add(number)
        return [block for block in blocks.values() if block.isdisjoint(self._shown)]

    def unplaced(self) -> list[PassageRecord]:
        """The rows that have no place among those lines, such as a secret that their character was told."""
        lost = self._lost
        return [row for row in self._rows if row not in self._placed or self._placed[row] in lost]

    def tells(self, text: str) -> bool:
        words = replace_links(plain(text), lambda target, label: label or label_of(target))
        left = self._redactor.plain(words, self._entity_pk)
        return _letters(left) != _letters(words) or any(map(self._is_secret, targets_in(text, embeds=False)))

    def _is_secret(self, target: str) -> bool:
        return target in self._links.ids and self._links.ids[target] not in self._redactor.named_ids

    def _match(self, rows: list[PassageRecord]) -> bool:
        stored: defaultdict[tuple[int, str], list[PassageRecord]] = defaultdict(list)
        for row in rows:
            stored[row.line, _letters(row.text)].append(row)
        seen = []
        for passage, lines in self._outline.passages:
            if passage.visibility != PUBLIC or any(map(self._is_secret, self._titles(passage.line))):
                self._lost |= self._outline.with_rows(line.number for line in lines)
                continue
            seen.append(bool(same := stored[passage.line, _letters(passage.text)]))
            if same:
                self._follow(same.pop(), lines)
            else:
                self._lost |= self._outline.with_rows(line.number for line in lines)
        return bool(seen) and all(seen)

    def _titles(self, number: int) -> tuple[str, ...]:
        return self._outline.links_above.get(number, ())

    def _follow(self, row: PassageRecord, lines: list[Line]) -> None:
        left = self._redactor.lines(row.text, row.entity_pk)
        # A `<br>` makes two stored lines of one, and the passage was stripped of any at its start.
        at = lines[0].text.lstrip().count("\n") - lines[0].text.count("\n")
        for line in lines:
            start, at = at, at + line.text.count("\n") + 1
            kept = "\n".join(left[offset] for offset in range(start, at) if offset in left)
            numbers = self._outline.with_rows([line.number])
            if _letters(kept) != _letters(line.text):
                if not kept or len(numbers) > 1:
                    self._lost |= numbers
                    continue
                self._texts[line.number] = self._cut(self._texts[line.number], kept)
            self._shown |= numbers
            self._placed.setdefault(row, line.number)

    def _cut(self, written: str, kept: str) -> str:
        """The sentences of a line that are in `kept`. Failing that, `kept` itself, with no markup."""
        lead, wanted, at = lead_of(written), _letters(kept), 0
        chosen, dropped = [], []
        for sentence in sentences(written[len(lead) :]):
            letters = _letters(plain(sentence))
            if wanted.startswith(letters, at) and not self.tells(sentence):
                chosen.append(sentence)
                at += len(letters)
            else:
                dropped.append(sentence)
        if at == len(wanted) and _is_balanced("".join(dropped)):
            return lead + "".join(chosen).rstrip()
        targets = {entity_id: target for target, entity_id in self._links.ids.items()}
        words = replace_links(
            kept, lambda one, label: f"[[{targets[one]}|{label}]]" if one in targets else label
        )
        return lead + words[len(lead_of(words)) :].replace("\n", "<br>")

    def _is_under_a_secret(self, number: int, above: int) -> bool:
        """`above` is the last line with any text."""
        if any(map(self._is_secret, self._titles(number))):
            return True
        fence = self._outline.fences.get(number)
        if fence and number != fence.first_line:
            return fence.first_line in self._lost
        if above not in self._lost or number in self._outline.headings:
            return False
        text, before = self._texts[number], self._texts[above]
        if text.lstrip().startswith("<") or above in self._outline.fences:
            return False
        is_next = above == number - 1 and (bool(fence) or bool(TABLE_RULE.match(text)))
        return is_next or before.rstrip("*_ ").endswith(":") or _indent(text) > _indent(before)

    def _unstruck(self) -> dict[int, str]:
        """No tool gives what is struck out, so nothing has judged it."""
        texts, paragraph = dict(self._texts), []
        for number, text in (*self._texts.items(), (0, "")):
            if text.strip(" \t>") and number not in self._outline.fences:
                paragraph.append(number)
            elif paragraph:
                rest = without_struck("\n".join(texts[one] for one in paragraph))
                texts.update(zip(paragraph, rest.split("\n"), strict=True))
                paragraph = []
        return texts


def lead_of(line: str) -> str:
    found = LEAD.match(line)
    return found[0] if found else ""


def _letters(text: str) -> str:
    """What stored and written text have in common."""
    return _NOT_LETTERS.sub("", replace_links(text, lambda target, label: label or label_of(target)))


def _indent(line: str) -> int:
    text = line.expandtabs(4)
    return len(text) - len(text.lstrip(" >"))


def _is_balanced(text: str) -> bool:
    """Whether it closes all the emphasis and elements that it opens."""
    unclosed: set[str] = set()
    for mark in _PAIRED.finditer(text):
        unclosed ^= {mark[1] or mark[0]}
    return unclosed <= {"br", "img"}


def _without_gaps(outline: Outline, texts: dict[int, str], lost: set[int]) -> dict[int, str]:
    """Leave no bullet, number or footnote mark that shows where something was."""
    kept: dict[int, str] = {}
    freed: dict[str, str] = {}
    for number, text in texts.items():
        if number in lost and "|" in text and TABLE_RULE.match(text):
            # The rows that are left of a table with no head are still a table.
            rows = takewhile(lambda row: "|" in texts.get(row, ""), count(number + 1))
            if number - 1 in lost and not lost.issuperset(rows):
                kept[number] = f"{lead_of(text)}| |\n{text}"
                continue
        written, item = outline.lines[number], _NUMBERED.match(outline.lines[number])
        is_whole = text == written and not any(piece.span for piece in outline.pieces[number])
        is_emptied = not is_whole and text == lead_of(text) and "[!" not in text
        if is_emptied or (number in lost and written.strip()):
            freed = {item[1]: item[2]} | freed if item else freed
            continue
        if item and item[1] in freed:
            text = item[1] + freed[item[1]] + text[item.end() :]
        freed = {} if text.strip() else freed
        kept[number] = text
    defined = {found[1] for text in kept.values() for found in _FOOTNOTE.finditer(text) if found[2]}
    return {
        number: _FOOTNOTE.sub(lambda found: found[0] * (found[1] in defined), text)
        for number, text in kept.items()
    }


def without_empty_sections(lines: dict[int, str], outline: Outline) -> dict[int, str]:
    """A heading with only secrets under it is one of them, so players get none that has nothing under it."""
    kept: dict[int, str] = {}
    waiting: list[int] = []
    for number, text in lines.items():
        lead = lead_of(text)
        rank = outline.headings.get(number)
        # A tag's heading may have its text on the same line.
        if rank and (not text[len(lead) :].startswith(("<", "[h")) or text.rstrip().endswith((">", "]"))):
            while waiting and outline.headings[waiting[-1]] >= rank:
                waiting.pop()
            waiting.append(number)
            continue
        while waiting and outline.headings[waiting[-1]][0] > lead.count(">") and not text.strip(" \t>"):
            waiting.pop()
        if _NOT_LETTERS.sub("", re.sub(r"</\w+>", "", text)):
            kept |= {one: lines[one] for one in waiting if outline.headings[one][0] <= lead.count(">")}
            waiting = []
        kept[number] = text
    return dict(sorted(kept.items()))
