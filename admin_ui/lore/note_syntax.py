"""The Markdown parser, with Obsidian's syntax: wiki links, highlights, callouts and tasks."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from django.utils.html import escape
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from entities.links import LINK, without_links

_HIGHLIGHT = re.compile(r"==(?=[^\s=])((?>[^=]|=(?!=)){1,2000}+)(?<=\S)==")
_CALLOUT = re.compile(r"\[!([^\[\]|]*+)(?>[^\[\]]|\[\[[^\[\]]*+\]\])*+\]([+-]?)[ \t]*+")
_TASK = re.compile(r"\[([^\[\]])\](?: |$)")
_BRACKETS = re.compile(r"\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\]|\\.|(\[)")
# The parser's time grows steeply with unclosed brackets, so past this many they are only text.
_MOST_UNCLOSED = 20
_MARKABLE = ("paragraph", "heading", "blockquote", "list_item", "table", "tr", "fence", "html_block")


def anchor_of(heading: str) -> str:
    return f"section-{slugify(without_links(heading), allow_unicode=True)}"


@cache
def parser() -> MarkdownIt:
    """Its `env` may have `secret_lines`. It leaves the tokens `wiki_link` and `embed` for the caller."""
    # Authors indent to nest things far more often than to write code.
    markdown = MarkdownIt("js-default", {"breaks": True, "html": True}).disable("code")
    markdown.use(footnote_plugin).use(gfm_autolink_plugin)
    markdown.inline.ruler.before("link", "wiki_link", _wiki_link)
    markdown.inline.ruler.before("emphasis", "highlight", _highlight)
    for rule in (_callouts, _tasks, _headings, _secrets, _html_blocks, _brackets):
        markdown.core.ruler.before("inline", rule.__name__, rule)
    return markdown


def _wiki_link(state: StateInline, silent: bool) -> bool:
    is_embed = state.src[state.pos] == "!"
    if not (found := LINK.match(state.src, state.pos + is_embed, state.posMax)):
        return False
    if not silent:
        token = state.push("embed" if is_embed else "wiki_link", "", 0)
        token.meta = {"target": found[1], "label": found[2] or ""}
    state.pos = found.end()
    return True


def _highlight(state: StateInline, silent: bool) -> bool:
    if not (found := _HIGHLIGHT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        outer_end, (state.pos, state.posMax) = state.posMax, found.span(1)
        state.push("mark_open", "mark", 1)
        state.md.inline.tokenize(state)
        state.push("mark_close", "mark", -1)
        state.posMax = outer_end
    state.pos = found.end()
    return True


def _opening_texts(tokens: list[Token], block: str) -> Iterator[tuple[int, Token]]:
    """The place of each such block that begins with a paragraph, and that paragraph's text."""
    for at, (token, following) in enumerate(pairwise(tokens)):
        if token.type == f"{block}_open" and following.type == "paragraph_open":
            yield at, tokens[at + 2]


def _callouts(state: StateCore) -> None:
    tokens = state.tokens
    for at, text in _opening_texts(tokens, "blockquote"):
        if found := _CALLOUT.match(text.content):
            box, kind, fold = tokens[at], found[1].strip().lower(), found[2]
            box.tag, box.attrs = "details" if fold else "div", {"class": "lore-callout", "data-callout": kind}
            box.attrs |= {"open": ""} if fold == "+" else {}
            tokens[at + 1].tag = tokens[at + 3].tag = "summary" if fold else "div"
            tokens[at + 1].attrs = {"class": "lore-callout-title"}
            text.content = text.content[found.end() :] or escape(kind.capitalize())
    boxes = []
    for token in tokens:
        if token.type == "blockquote_open":
            boxes.append(token.tag)
        elif token.type == "blockquote_close":
            token.tag = boxes.pop()


def _tasks(state: StateCore) -> None:
    """Obsidian takes any character in the box for done."""
    for at, text in _opening_texts(state.tokens, "list_item"):
        if found := _TASK.match(text.content):
            state.tokens[at].attrJoin("class", "lore-task")
            ticked = "" if found[1] == " " else " checked"
            text.content = f"<input{ticked}> {text.content[found.end() :]}"
    # Whether a list is tight must not show where a secret was.
    for token in state.tokens:
        token.hidden = False


def _headings(state: StateCore) -> None:
    """The page has the first two levels."""
    for token, text in pairwise([*state.tokens, Token("", "", 0)]):
        if token.type.startswith("heading_"):
            token.tag = f"h{min(max(int(token.tag[1]) + 1, 3), 6)}"
        if token.type == "heading_open":
            token.attrs["id"] = anchor_of(text.content)


def _secrets(state: StateCore) -> None:
    """Mark each outermost block that is all secret, and the secret lines of any other."""
    # True for a secret line, and None for a blank one.
    lines: list[bool | None] = state.env.get("secret_lines", [])
    until = 0
    for token in state.tokens if any(lines) else ():
        if not token.map or token.map[0] < until:
            continue
        own = lines[slice(*token.map)]
        if True not in own:
            continue
        if False not in own and token.type.removesuffix("_open") in _MARKABLE:
            token.attrJoin("class", "lore-hidden")
            until = token.map[1]
        elif token.type in ("inline", "html_block"):
            parts = zip(token.content.split("\n"), [*own, None], strict=False)
            token.content = "\n".join(_aside(line) if is_secret else line for line, is_secret in parts)


def _aside(line: str) -> str:
    if line.lstrip().startswith(("<t", "</t")):
        return line.replace("<tr", '<tr class="lore-hidden"')
    return f'<span class="lore-aside">{line}</span>'


def _html_blocks(state: StateCore) -> None:
    """Authors link to notes from inside HTML too."""
    for token in state.tokens:
        if token.type == "html_block":
            text = token.content.replace("\n", " ")
            token.content = f'<div class="lore-hidden">{text}</div>' if token.attrs else text
            token.type, token.children = "inline", []


def _brackets(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline" and sum(map(bool, _BRACKETS.findall(token.content))) > _MOST_UNCLOSED:
            token.content = _BRACKETS.sub(lambda found: "\\[" if found[1] else found[0], token.content)
