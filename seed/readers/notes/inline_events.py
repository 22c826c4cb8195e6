"""Reads the events that plugins write as HTML: `<span data-date="240-03" data-name="Flood">`."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from entities.access.audience import GM, PUBLIC
from entities.names.keys import MAX_NAME_LENGTH, fold
from entities.ontology import DEFAULT_TYPE, EXISTS, MENTIONS
from seed.readers.conventions import EVENT_ATTRIBUTES
from seed.readers.drafts import EntityDraft, FactDraft, Reading, Ref, Stated
from seed.readers.notes.lines import Line
from seed.readers.notes.markup import clean, without_emphasis, without_links
from seed.readers.notes.plugin_dates import plugin_date
from seed.readers.notes.spans import INLINE_CODE
from seed.readers.notes.summaries import shortened
from timeline import Calendar

_ATTRIBUTE = r"""([\w-]++) ?= ?(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>]++))"""
_ATTRIBUTES = re.compile(_ATTRIBUTE)
_WORD = re.compile(r"[^\W_][\w-]*+")
_OPENING = re.compile(r"<(?:span|div)\b")
_GOES_ON = re.compile(rf"\s*+{_ATTRIBUTE}")
# On a line of its own, the tag's last mark has been taken for a quotation's.
_TAG = re.compile(rf"{INLINE_CODE}|<(?:span|div)(?P<attributes>(?>\s++{_ATTRIBUTE})++)\s*+/?>?")


class InlineEvent(NamedTuple):
    line: int
    name: str
    start: str
    end: str


def take_events(lines: list[Line], calendar: Calendar) -> tuple[list[Line], list[InlineEvent]]:
    """The lines with each event's tag as the words that its plugin shows, and the events."""
    if not any("data-" in line.text for line in lines):
        return lines, []
    kept: list[Line] = []
    events: list[InlineEvent] = []
    # Whether the last line that was kept ends with an event's words, which its text then follows.
    awaits_text = False
    for line in _tags_joined(lines):
        count = len(events)
        text = _with_words(line, calendar, events) if "data-" in line.text else line.text
        if awaits_text and not text.strip():
            continue
        if awaits_text and count == len(events) and _is_same_text(kept[-1], line):
            kept[-1] = kept[-1]._replace(text=kept[-1].text + text.strip())
            awaits_text = False
        else:
            kept.append(line._replace(text=text))
            awaits_text = count < len(events) and text.endswith(": ")
    return kept, events


def _is_same_text(line: Line, following: Line) -> bool:
    return (line.visibility, line.heading) == (following.visibility, following.heading)


def _tags_joined(lines: list[Line]) -> Iterator[Line]:
    """Plugins write each attribute on a line of its own."""
    at = 0
    while at < len(lines):
        first, end = lines[at], at + 1
        if _OPENING.search(first.text):
            while end < len(lines) and _GOES_ON.match(lines[end].text) and _is_same_text(first, lines[end]):
                end += 1
        yield first._replace(text=" ".join(line.text for line in lines[at:end]).rstrip())
        at = end


def _with_words(line: Line, calendar: Calendar, events: list[InlineEvent]) -> str:
    def words(tag: re.Match[str]) -> str:
        parts = {
            EVENT_ATTRIBUTES[name]: "".join(values).strip()
            for name, *values in _ATTRIBUTES.findall(tag["attributes"] or "")
            if name in EVENT_ATTRIBUTES
        }
        if "start" not in parts:
            return tag[0]
        name, text = parts.get("name", ""), parts.get("text", "")
        start, end = (_date(parts.get(key, ""), parts.get("era", ""), calendar) for key in ("start", "end"))
        if not start:
            return f"{name}: {text}" if name else text
        title = " ".join(without_links(without_emphasis(clean(name))).split())[:MAX_NAME_LENGTH]
        events.append(InlineEvent(line.number, title, start, end or start))
        dates = f"{start} to {end}" if end and end != start else start
        gap = " " * bool(line.text[tag.start() - 1 : tag.start()].strip("~ "))
        return gap + (f"{name} ({dates}): " if name else f"{dates}: ") + (text and f"{text} ")

    return _TAG.sub(words, line.text)


def _date(written: str, era: str, calendar: Calendar) -> str:
    date = plugin_date(without_links(clean(written[:MAX_NAME_LENGTH])), calendar) or ""
    return date and f"{date} {without_links(clean(era[:MAX_NAME_LENGTH]))}".strip()


def add_events(reading: Reading, events: list[InlineEvent], lines: list[Line]) -> None:
    """Date the note, or make each event an entity. `lines` are the note's as read, with their secrecy."""
    note = reading.entities[0]
    crowd = Counter(event.line for event in events)
    # A comment has the number of the line around it. Where both hold a word, the secret one counts.
    holders = {
        (line.number, word): line
        for line in sorted(lines, key=lambda line: line.visibility != PUBLIC)
        if line.number in crowd
        for word in _WORD.findall(line.text)
    }
    is_dated = any(fact.relation == EXISTS for fact in reading.facts)
    made: dict[tuple[str, str], EntityDraft] = {}
    for event in events:
        # Its date is gone from the line if it was struck out.
        if not ((word := _WORD.search(event.start)) and (line := holders.get((event.line, word[0])))):
            continue
        is_only = len(events) == 1 and (not event.name or (note.type == "Event" and not is_dated))
        if is_only or fold(event.name) == fold(note.name):
            if not is_dated and note.type in ("Event", DEFAULT_TYPE, None):
                note.type = "Event" if line.visibility == PUBLIC else note.type
                reading.facts.append(_lifespan(note, event, line))
        elif event.name:
            if not (draft := made.get(known := (fold(event.name), line.visibility))):
                draft = made[known] = _entity(reading, event, line)
                if crowd[event.line] == 1:
                    draft.summaries.append(Stated(shortened(line.text), line.number, line.visibility))
            reading.facts.append(_lifespan(draft, event, line))


def _entity(reading: Reading, event: InlineEvent, line: Line) -> EntityDraft:
    """A secret one adds to no other entity, which it would hide."""
    is_public = line.visibility == PUBLIC
    draft = EntityDraft(event.name if is_public else f"{GM}:{event.name}", event.name, "Event")
    draft.line, draft.visibility, draft.joins = line.number, line.visibility, is_public
    note, target = Ref(reading.entities[0].key, "local"), Ref(draft.key, "local")
    reading.entities.append(draft)
    reading.facts.append(FactDraft(note, MENTIONS, target, visibility=line.visibility, line=line.number))
    return draft


def _lifespan(draft: EntityDraft, event: InlineEvent, line: Line) -> FactDraft:
    fact = FactDraft(Ref(draft.key, "local"), EXISTS, None, "", event.start, event.end)
    fact.line, fact.visibility = line.number, line.visibility
    return fact
