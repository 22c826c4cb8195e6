"""One viewer's text of a note, as Markdown whose links hold ids."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from admin_ui.lore import obsidian
from admin_ui.lore.note_links import NoteLinks
from admin_ui.lore.open_lines import OpenLines, lead_of, without_empty_sections
from consistency.secret_names import secret_name_matcher
from entities.access.audience import GM, PUBLIC
from entities.access.redaction import redactor_for
from entities.access.viewer import Viewer, is_secret
from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.links import write_link
from entities.models import Clash, Override
from entities.names.keys import field_key, fold
from entities.names.matcher import Matcher
from entities.record.entities import linked_entities
from entities.record.notes import stated_by_line
from entities.record.passages import PassageRecord, told_texts
from lore_base.unicode_forms import normalize
from seed.config.vault import VaultConfig
from seed.models import SyncedFile
from seed.note_prose import Note
from seed.readers.conventions import PLUGIN_COMMENT
from seed.readers.notes.frontmatter import split_frontmatter
from seed.readers.notes.note import _listed_as_secret as listed_as_secret
from seed.readers.notes.outline import Outline, Piece
from seed.readers.notes.spans import opened, split_hidden
from seed.sync.directory import Directory
from seed.sync.roots import parse_config

_ONLY_TAGS = re.compile(r"\s*+(?><[^<>]*+>\s*+)++")
_MARKUP = re.compile(r"\[\[[^\[\]\n]*\]\]|([\\`*_<>&#~=\[\]])")


class TextLine(NamedTuple):
    text: str
    # For the GM, to have it marked.
    is_secret: bool = False


class NoteText:
    def __init__(self, canon: Canon, entity: EntityRecord, note: Note, directory: Directory) -> None:
        self._canon, self._entity, self._note = canon, entity, note
        self._fields = split_frontmatter(note.path, note.frontmatter).fields
        prose = normalize("NFC", note.prose).replace("\xa0", " ")
        self._outline = Outline(prose, note.first_line, entity.name, self._config())
        self._links = NoteLinks(directory, note.path, entity.id, [note.frontmatter, prose])
        self._linked = [write_link(entity_id, "") for entity_id in self._links.ids.values()]
        self._open: OpenLines | None = None

    def _config(self) -> VaultConfig:
        """Enough of what the note was read with to tell its secret fields."""
        world = self._canon.world
        files = SyncedFile.objects.filter(root__world=world.pk, source_key=self._note.key)
        config = parse_config(files.values_list("root__config_text", flat=True).first() or "")
        keys = {
            *world.ontology.config.get("secret_fields", ()),
            *world.ontology.secret_keys(self._entity.type),
        }
        secret_fields = config.secret_fields | keys | listed_as_secret(self._fields)
        return replace(config, calendar=world.calendar, secret_fields=secret_fields)

    def for_gm(self) -> list[TextLine]:
        outline, targets = self._outline, linked_entities(self._canon.viewer, self._linked)
        hidden = {
            target
            for target, one in self._links.ids.items()
            if one in targets and targets[one].visibility == GM
        }
        marked = outline.marked | {
            n for n, above in outline.links_above.items() if hidden.intersection(above)
        }
        texts = {}
        for number, pieces in outline.pieces.items():
            outside = "".join(piece.text for piece in pieces if not piece.span)
            spans = [piece.span for piece in pieces if piece.span]
            is_inside = bool(spans) and outside == lead_of(outside) and any(map(_is_spelt_out, pieces))
            if is_inside:
                marked.add(number)
            text = "".join(self._for_gm(number, one, outside, whole=number in marked) for one in pieces)
            if is_inside or not spans or text != lead_of(text):
                texts[number] = text
        lines = []
        for number, text in self._finished(texts).items():
            lines += [TextLine(line, number in marked) for line in text.split("\n")]
            for passage in outline.from_blocks.get(number, ()):
                is_hidden = number in marked or passage.visibility != PUBLIC
                lines += paragraph(self._links.resolved(passage.text), is_hidden)
        return _tidied(lines)

    def _for_gm(self, number: int, piece: Piece, outside: str, *, whole: bool) -> str:
        if not (span := piece.span):
            return piece.text
        if _is_spelt_out(piece):
            text = opened(piece.text)
            return text if whole or not text.strip() else f'<span class="lore-aside">{text}</span>'
        is_first = span not in (one.span for one in self._outline.pieces.get(number - 1, ()))
        words = opened(span.hidden or "").strip() if is_first else ""
        # Among the tags of a table, a comment is about the HTML.
        if not words or PLUGIN_COMMENT.match(words) or _ONLY_TAGS.fullmatch(outside):
            return ""
        words = words.replace("\n", "<br>")
        return f'<span class="lore-comment" tabindex="0"><span>{words}</span></span>'

    def for_player(self, rows: list[PassageRecord], *, is_public: bool) -> list[TextLine]:
        """`rows` are the passages of this note that they see."""
        viewer, entity, outline = self._canon.viewer, self._entity, self._outline
        texts = [*self._linked, *(text for row in rows for text in (row.text, row.heading))]
        redactor = redactor_for(viewer, texts, [entity.pk])
        self._open = OpenLines(outline, self._links, redactor, entity.pk, rows)
        if not (is_public or (self._open.sees_all and self._is_open(rows))) or self._is_disputed():
            return from_passages(self._canon, entity, rows)
        left = self._open.text(self._is_stated, self._names_a_secret)
        shown = without_empty_sections(self._finished(left, redactor.open_ids), outline)
        waiting = sorted(self._open.unplaced(), key=lambda row: row.line, reverse=True)
        lines: list[TextLine] = []
        for number, text in (*shown.items(), (max(outline.lines) + 1, "")):
            # Only between two blocks.
            if waiting and not text.strip() and number not in outline.fences:
                due = [row for row in reversed(waiting) if row.line <= number]
                del waiting[len(waiting) - len(due) :]
                lines += (line for row in due for line in paragraph(redactor.linked(row.text, entity.pk)))
            lines += map(TextLine, text.split("\n"))
        return _tidied(lines)

    def _names_a_secret(self, code: str) -> bool:
        # In a diagram, double brackets are a shape, and underscores join the words of a name.
        words = code.replace("[[", "[").replace("_", " ")
        return bool(self._secret_names and self._secret_names.find(words))

    @cached_property
    def _secret_names(self) -> Matcher | None:
        return secret_name_matcher(self._canon.world)

    def _is_open(self, rows: list[PassageRecord]) -> bool:
        """To have been told each of a note's passages is not to have been told its code and headings."""
        told = told_texts(self._canon.viewer, [self._entity.pk])
        return any((row.entity_pk, row.text) not in told for row in rows)

    def _is_disputed(self) -> bool:
        """Until a clash is settled, the other version's marks count too, and only rows know of those."""
        clashes = Clash.objects.filter(world=self._canon.world.pk, status=Clash.Status.OPEN)
        return clashes.filter(source=self._note.pk, override__kind=Override.Kind.PROSE).exists()

    def _finished(self, texts: dict[int, str], open_ids: Container[str] | None = None) -> dict[int, str]:
        outline, finished = self._outline, {}
        for number, text in texts.items():
            if not (fence := outline.fences.get(number)):
                shown = self._links.resolved(obsidian.inline(text, self._value_of), open_ids)
                if shown == lead_of(shown) and text != lead_of(text) and "[!" not in shown:
                    continue
                finished[number] = outline.as_callout(number, shown)
            elif not (obsidian.is_query(fence.language) or outline.is_plugin_data(number)):
                finished[number] = outline.as_callout(number, text)
            elif number == fence.first_line:
                finished[number] = outline.as_callout(number, text[: len(text) - len(text.lstrip(" >"))])
        return finished

    def _value_of(self, key: str) -> str:
        """What a widget shows for a field of the frontmatter."""
        if key == "file.name":
            return self._entity.name
        items = (
            item
            for field in self._fields
            if field_key(field.key) == field_key(key)
            for item in field.node.as_list()
        )
        values = (
            split_hidden(item.value)[0]
            for item in items
            if isinstance(item.value, str) and self._is_stated(item.line)
        )
        shown = (value for value in values if value.strip() and not (self._open and self._open.tells(value)))
        return ", ".join(" ".join(value.split()) for value in shown)

    def _is_stated(self, line: int) -> bool:
        return 0 < self._stated[0][line] == self._stated[1][line]

    @cached_property
    def _stated(self) -> tuple[Counter[int], Counter[int]]:
        """By line, how much is stated to this viewer, and how much in all."""
        viewer, pk = self._canon.viewer, self._note.pk
        seen = stated_by_line(viewer, pk)
        return seen, stated_by_line(Viewer(viewer.world_pk), pk) if viewer.is_player else seen


def _is_spelt_out(piece: Piece) -> bool:
    """Whether the GM reads it in its place. A comment is folded away, and a script is no text."""
    span = piece.span
    return span is not None and span.hidden is not None and not (span.is_comment and span.closed)


def _tidied(lines: list[TextLine]) -> list[TextLine]:
    texts = obsidian.blocks([line.text for line in lines])
    return [
        line._replace(text=part) for line, text in zip(lines, texts, strict=True) for part in text.split("\n")
    ]


def paragraph(stored: str, is_hidden: bool = False) -> list[TextLine]:
    """Stored text has no markup but its links and bullets."""
    text = _MARKUP.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], stored)
    return [TextLine(""), *(TextLine(line, is_hidden) for line in text.split("\n")), TextLine("")]


def from_passages(canon: Canon, entity: EntityRecord, rows: list[PassageRecord]) -> list[TextLine]:
    """For a source that is no note."""
    redactor = redactor_for(
        canon.viewer, (text for row in rows for text in (row.text, row.heading)), [entity.pk]
    )
    lines, last = [], entity.name
    for row in rows:
        if text := redactor.linked(row.text, entity.pk):
            heading = redactor.linked(row.heading, entity.pk)
            if heading and fold(heading) != fold(last):
                lines.append(TextLine(f"## {paragraph(last := heading)[1].text}"))
            lines += paragraph(text, not canon.viewer.is_player and is_secret(row) and not is_secret(entity))
    return lines
