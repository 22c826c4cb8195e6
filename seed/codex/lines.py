"""Goes through a note's body line by line, dropping code and telling what is secret."""

import re
from typing import NamedTuple

from entities.audience import GM, PUBLIC, Visibility
from seed.codex.markup import INLINE_CODE, SECRET_SECTION, SECTION_TAG, clean, without_emphasis, without_links
from seed.codex.secret_marks import RANGE_END, RANGE_START, SECRET_CALLOUT, is_secret_title

_QUOTE = re.compile(r"(?:[ \t]*+(?:[-*+] +)?>)++ ?")
_FENCE = re.compile(r"[ \t]*+(?:[-*+] +)?(`{3,}+(?=[^`]*$)|~{3,}+)[ \t]*(\S*)")
_CALLOUT = re.compile(r"\s*\[!([^\[\]]*)\][+-]?(.*)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+(.*)|$)")
_TAGGED_HEADING = re.compile(r"\s*(?:<details[^<>]*>\s*)?(?:[<\[]h([1-6])|<summary)\b", re.IGNORECASE)
_HEADING_END = re.compile(r"[<\[]/(?:h[1-6]|summary)[>\]]", re.IGNORECASE)
_BOLD_HEADING = re.compile(r"\*\*[^*]{1,60}\*\*:?\s*$")
_UNDERLINE = re.compile(r"(?:=+|--+)\s*$")
# Digital Garden publishes an embedded note in full, between these tags.
_EMBEDDED = '<div class="transclusion'
_OPENER = re.compile(rf"(?<!`){INLINE_CODE}|(%%|<!--|<%|<script\b|<style\b|{_EMBEDDED}|{SECRET_SECTION})")
_CLOSERS = {"%%": "%%", "<!--": "-->", "<%": "%>", "<script": "</script>", "<style": "</style>"}
_CLOSERS[_EMBEDDED] = "</div></div>"
_PLUGIN_COMMENT = re.compile(
    r"\s*(?:aat-|DATAVIEW_PUBLISHER|(?:Begin|End) (?:Waypoint|Landmark)|Zoottelkeeper)"
)
_SECTION_END = "</section>"
_COMMENTS = ("%%", "-->", _SECTION_END)
_ADMONITION_OPTION = re.compile(r"(title|collapse|icon|color):(.*)")
# Below every Markdown heading, so that any of them ends the section.
_LOWEST_LEVEL = 7


class Line(NamedTuple):
    """A line without its quote marks. An empty one ends a paragraph."""

    number: int
    text: str
    visibility: Visibility = PUBLIC
    heading: str = ""
    # The callout's kind and title, "quote" in a plain quotation, and empty outside both.
    callout: str = ""
    is_title: bool = False


_BREAK = Line(0, "")


class _Enclosure(NamedTuple):
    depth: int
    label: str
    secret: bool


class Scanner:
    """Call `scan` once. Comments come last in its result, so that they do not split their paragraph."""

    def __init__(self, visibility: Visibility = PUBLIC, heading: str = "") -> None:
        self.visibility = visibility
        self.heading = heading
        self.quoted_heading = ""
        self.lines: list[Line] = []
        self.fence, self.fence_depth = "", 0
        self.admonitions: list[tuple[str, bool]] = []
        self.callouts: list[_Enclosure] = []
        # The level and quote depth of the heading that began the secret section.
        self.secret_section: tuple[int, int] | None = None
        self.closer = ""
        self.inner_sections = 0
        # Whether a comment has opened a secret that another comment will close, and how many of those remain.
        self.in_range, self.range_ends = False, 0
        self.comments: list[tuple[int, str, list[str]]] = []

    @property
    def unclosed_comment(self) -> int | None:
        """The line on which a comment opens and runs to the end of the note."""
        return self.comments[-1][0] if self.closer in _COMMENTS else None

    def scan(self, body: str, first_line: int) -> list[Line]:
        if "%%" in body or "<!--" in body:
            self.range_ends = len(RANGE_END.findall(body))
        for number, text in enumerate(body.split("\n"), first_line):
            self._line(number, text)
        for number, heading, pieces in self.comments:
            inside = "\n".join(pieces).replace("%%", " ").replace("<!--", " ").replace("-->", " ")
            inside = SECTION_TAG.sub(lambda tag: "\n" * tag[0].count("\n") or " ", inside)
            if not _PLUGIN_COMMENT.match(inside):
                self.lines += [_BREAK, *Scanner(GM, heading).scan(inside, number)]
        return self.lines

    def _line(self, number: int, text: str) -> None:
        depth = 0
        if ">" in text and not self.closer and (quote := _QUOTE.match(text)):
            depth, text = quote[0].count(">"), text[quote.end() :]
        if self.fence and self._in_code(text, depth):
            return
        if not self.closer and ("```" in text or "~~~" in text) and (fence := _FENCE.match(text)):
            self._open_fence(fence[1], fence[2].lower(), depth)
            return
        if self.closer or "%%" in text or "<" in text:
            blank = not text.strip() and not self.closer
            text = self._outside_comments(number, text)
            if not blank and not text.strip():
                return
        if not text or text.isspace():
            self._leave_quotes(depth)
        elif (text[0].isalpha() and not self.admonitions) or not self._structure(number, text, depth):
            self._emit(number, text, depth)

    def _in_code(self, text: str, depth: int) -> bool:
        stripped = text.strip()
        # A fence in a quotation ends with the quotation, closed or not.
        if depth < self.fence_depth and (not stripped or (depth and _CALLOUT.match(text))):
            self.fence = ""
            return False
        if (stripped.startswith(self.fence) and not stripped.strip(self.fence[0])) or (
            stripped.endswith("%%") and stripped[:-2].strip() == self.fence
        ):
            self.fence = ""
        return True

    def _open_fence(self, marks: str, language: str, depth: int) -> None:
        self.lines.append(_BREAK)
        if language.startswith("ad-"):
            self.admonitions.append(
                (marks, self._in_secret_admonition() or bool(SECRET_CALLOUT.search(language)))
            )
        elif self.admonitions and not language and marks.startswith(self.admonitions[-1][0]):
            self.admonitions.pop()
        else:
            self.fence, self.fence_depth = marks, depth

    def _in_secret_admonition(self) -> bool:
        return bool(self.admonitions) and self.admonitions[-1][1]

    def _outside_comments(self, number: int, text: str) -> str:
        kept: list[str] = []
        at = 0
        while True:
            if self.in_range:
                closing = RANGE_END.search(text, at)
                self.comments[-1][2].append(text[at : closing.start() if closing else None])
                if closing is None:
                    return "".join(kept)
                at, self.closer, self.in_range = closing.end(), "", False
                self.range_ends -= 1
            elif self.closer:
                end = (
                    self._section_end(text, at) if self.closer == _SECTION_END else text.find(self.closer, at)
                )
                if self.closer in _COMMENTS:
                    self.comments[-1][2].append(text[at:end] if end >= 0 else text[at:])
                if end < 0:
                    return "".join(kept)
                if self.range_ends and self.closer in ("%%", "-->") and RANGE_START.match(text[at:end][:80]):
                    self.comments[-1][2].pop()
                    at, self.in_range = end + len(self.closer), True
                    continue
                at, self.closer = end + len(self.closer), ""
            opener = next((found for found in _OPENER.finditer(text, at) if found[1]), None)
            if opener is None:
                return "".join([*kept, text[at:]])
            kept.append(text[at : opener.start()])
            at, self.closer = opener.end(), _CLOSERS.get(opener[1], _SECTION_END)
            if self.closer in _COMMENTS:
                self.comments.append((number, self.heading, []))

    def _section_end(self, text: str, at: int) -> int:
        for tag in SECTION_TAG.finditer(text, at):
            if tag[1] and not self.inner_sections:
                return tag.start()
            self.inner_sections += -1 if tag[1] else 1
        return -1

    def _leave_quotes(self, depth: int) -> None:
        self.lines.append(_BREAK)
        while self.callouts and self.callouts[-1].depth > depth:
            self.callouts.pop()
        if not depth:
            self.quoted_heading = ""
        if self.secret_section and self.secret_section[1] > depth:
            self.secret_section = None

    def _structure(self, number: int, text: str, depth: int) -> bool:
        """Take in a heading or a callout's first line, and say whether the line was one."""
        if heading := _HEADING.match(text):
            self._heading(number, (heading[2] or "").rstrip("# \t"), len(heading[1]), depth)
        elif callout := _CALLOUT.match(text):
            self._callout(number, callout[1].lower(), callout[2], max(depth, 1))
        elif tagged := _TAGGED_HEADING.match(text):
            title, *rest = _HEADING_END.split(text, 1)
            self._heading(number, title + "[/h1]", int(tagged[1] or _LOWEST_LEVEL), depth)
            self._emit(number, "".join(rest), depth)
        elif _BOLD_HEADING.match(text) and is_secret_title(text):
            self._heading(number, text, _LOWEST_LEVEL, depth)
        elif _UNDERLINE.match(text):
            self._underline(text, depth)
        elif self.admonitions and (option := _ADMONITION_OPTION.match(text)):
            if option[1] == "title" and is_secret_title(option[2]):
                self.admonitions[-1] = (self.admonitions[-1][0], True)
        else:
            return False
        return True

    def _underline(self, text: str, depth: int) -> None:
        above = self.lines[-1] if self.lines else _BREAK
        alone = len(self.lines) < 2 or not self.lines[-2].text
        title = above.text.strip()
        # Authors put a rule straight under a sentence far more often than they mean a heading.
        is_title = 0 < len(title) <= 60 and title[-1] not in ".!?]|" and ":" not in title[:-1]
        if is_title and is_secret_title(title):
            self.lines.pop()
            self._heading(above.number, title, 1 if text[0] == "=" else 2, depth)
        elif is_title and alone and title[0].isalpha() and not self.secret_section:
            self.lines.pop()
            self._heading(above.number, title, _LOWEST_LEVEL, depth)
        else:
            self.lines.append(_BREAK)

    def _heading(self, number: int, text: str, level: int, depth: int) -> None:
        title = " ".join(without_emphasis(clean(text)).split())
        if not depth and not text.startswith(("<", "*")):
            self._leave_quotes(0)
        section = self.secret_section
        if section and level <= section[0] and depth <= section[1] and not self.admonitions:
            section = None
        if not section and is_secret_title(without_links(title)):
            section = (level, depth)
        self.secret_section = section
        title = title if any(char.isalnum() for char in title) else ""
        if depth or self.admonitions or self.callouts:
            self.quoted_heading = title[:200]
        else:
            self.heading = title[:200]
        self._title(number, text, depth)

    def _callout(self, number: int, kind: str, title: str, depth: int) -> None:
        # Without a blank line between them, a second callout is still inside a secret one.
        secret = bool(self.callouts) and self.callouts[-1].secret
        while self.callouts and self.callouts[-1].depth >= depth and not secret:
            self.callouts.pop()
        if secret:
            depth = min(depth, self.callouts[-1].depth)
        secret = secret or bool(SECRET_CALLOUT.search(kind) or is_secret_title(without_emphasis(title)))
        self.callouts.append(_Enclosure(depth, f"{kind} {title.strip().lower()}"[:100], secret))
        self.quoted_heading = ""
        self.lines.append(_BREAK)
        # The first line of a callout often holds all that it has to say.
        words = title.split()
        if len(words) > (2 if secret else 4) and any(word.islower() and len(word) > 3 for word in words):
            self._emit(number, title, depth)
        else:
            self._title(number, title, depth)

    def _title(self, number: int, text: str, depth: int) -> None:
        self.lines.append(_BREAK)
        if "[" in text:
            self._emit(number, text, depth, is_title=True)
            self.lines.append(_BREAK)

    def _emit(self, number: int, text: str, depth: int, is_title: bool = False) -> None:
        callout, secret = "quote" if depth else "", self.secret_section is not None
        if self.callouts:
            _, callout, in_secret_callout = self.callouts[-1]
            secret = secret or in_secret_callout
        if self.admonitions:
            callout, secret = callout or "admonition", secret or self._in_secret_admonition()
        visibility = GM if secret else self.visibility
        heading = self.quoted_heading if secret and self.quoted_heading else self.heading
        self.lines.append(Line(number, text, visibility, heading, callout, is_title))
