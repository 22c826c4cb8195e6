"""Reduces a piece of Markdown to text in which every link is `[[target]]` or `[[target|label]]`."""

import html
import re
from collections.abc import Callable
from urllib.parse import unquote

from lore_base.text_files import storable
from seed.readers.conventions import MARKUP
from seed.readers.notes.spans import INLINE_CODE, split_hidden

LINK = re.compile(r"\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]*))?\]\]")
ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|webp|svg|bmp|avif|tiff?|pdf|mp[34]|webm|wav|ogg|m4a|flac|mov|mkv|canvas|base"
    r"|excalidraw)$",
    re.IGNORECASE,
)

_CODE = re.compile(INLINE_CODE)
# What plugins run in backticks: Dataview's queries, Meta Bind's widgets, dice, icons and templates.
_WIDGET = re.compile(
    r"\s*(?:\$?=|(?:INPUT|VIEW|BUTTON)\[|(?:dice|pf2|sf2|icon|button|encounter)[\w+-]*:|<%|\{\{)"
)
_SPECIAL = re.compile(r"[\[\]*_#<>:=~{}!\\^|]")
_STRUCK = re.compile(
    r"(?<![~\\])~~(?=[^\s~])(?>(?!~~).)++~~|\{--(?>(?!\{--|--\}).)*+--\}"
    r"|<(del|s|strike)(?:\s[^<>]*+)?>(?>(?!</?\1[\s>]).)*+</\1>|\[s\](?>(?!\[/?s\]).)*+\[/s\]",
    re.DOTALL | re.IGNORECASE,
)
_NOT_TEXT = re.compile(
    r"<%[^<\n]*%>|\{\{[^{}\n]*\}\}|!\[\[[^\[\]\n]*\]\]"
    r"|!\[[^\[\]\n]*\]\((?>[^()\n]|\([^()\n]*\))*+\)|\[\^[^\[\]\s]+\]:?"
    r"|\{ [.#][\w-]+\}"
)
_HTML_LINK = re.compile(r"""<a\s[^<>]*?href=["']([^"'<>]*)["'][^<>]*+>([^<>\[\]]*)</a>""", re.IGNORECASE)
_HTML_BREAK = re.compile(r"<(?:br|/li|/p|/div)\s*/?>", re.IGNORECASE)
_HTML_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9-]*+(?:\s[^<>]*+|/)?>")
_BBCODE = re.compile(
    r"(?<!\[)\[/?(?:[biups]|br|hr|h[1-6]|[uo]l|li|t[rdh]|table|url|img|row|col|quote|aloud|center|justify"
    r"|small|su[bp]|color|container|section)(?:[:=|](?!:)[^\[\]\n]*)?\](?![(\]])"
)
_MARKDOWN_LINK = re.compile(r"(?<!\\)\[([^\[\]\n]*)\]\(((?>[^()\[\n]|\([^()\n]*\))*+)\)")
_WIKI_LINK = re.compile(r"(?<!\\)\[\[([^\[\]\n]*)\]\]|\[(?=\[)|\](?=\])")
# Text whose only markup is links that are already in their normal form.
_ALREADY_CLEAN = re.compile(r"(?>[^\[\]`<&{%!~\\]++|\[\[\w[\w '/-]*+(?<! )\]\](?!\())*+")
_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?! )|//|www\.")
_OTHER_FILE = re.compile(r"\.[a-z]{2,4}$")
_EMPHASIS = re.compile(
    r"\*\*+|(?<![\w*])\*(?=\S)|(?<=\S)\*(?![\w*])|(?<!\w)__?(?=[^\W_])|(?<=[^\s_])__?(?!\w)|=="
)
_LINK_OR_EMPHASIS = re.compile(rf"(\[\[[^\[\]\n]*\]\])|\\([!-/:-@\[-`{{-~])|{_EMPHASIS.pattern}")
_DOUBLE_BRACKET = re.compile(r"\[(?=\\\[)|\](?=\\\])|(?<=\\)\[(?=\[)|(?<=\\)\](?=\])")


def clean(text: str) -> str:
    """A value as `plain` gives it, less what it hides. Backticks leave no escapes."""
    return _plain(split_hidden(text)[0], str)


def comments_in(text: str) -> list[str]:
    """What a value hides."""
    return [cleaned for hidden in split_hidden(text)[1] if (cleaned := _plain(hidden, str).strip())]


def plain(text: str) -> str:
    """Drop widgets, embeds, struck-out text and HTML, and normalise links. `<br>` is a newline.

    Words in backticks are escaped, so that they mean nothing until `without_emphasis` has been through them.
    """
    return _plain(text, _escaped)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def without_struck(text: str) -> str:
    """Keeps the line breaks, so that the lines keep their numbers."""
    if "~~" in text or "</" in text or "{--" in text or "[/s]" in text:
        return _STRUCK.sub(lambda found: "\n" * found[0].count("\n"), text)
    return text


def _plain(text: str, literal: Callable[[str], str]) -> str:
    if _ALREADY_CLEAN.fullmatch(text):
        return text
    if "`" in text:
        text = _CODE.sub(
            lambda code: "" if _WIDGET.match(words := code[0].strip("`")) else literal(words), text
        )
    text = without_struck(text)
    for sign, pattern, replacement in MARKUP:
        if sign in text:
            text = pattern.sub(replacement, text)
    if "!" in text or "<%" in text or "{" in text or "[^" in text:
        text = _NOT_TEXT.sub("", text)
    if "<" in text:
        text = _HTML_LINK.sub(lambda found: _local_link(found[1], found[2]), text)
        text = _HTML_TAG.sub("", _HTML_BREAK.sub("\n", text))
    if "&" in text and ";" in text:
        text = re.sub(r"&#?\w{1,10};", lambda found: storable(html.unescape(found[0])), text)
    if "[/" in text or "[br]" in text or "[img:" in text:
        text = _BBCODE.sub("", text.replace("[br]", "\n"))
    if "](" in text:
        text = _MARKDOWN_LINK.sub(lambda found: _local_link(found[2], found[1]), text)
    if "[[" in text or "]]" in text:
        text = _WIKI_LINK.sub(_normal_link, text)
    return text


def with_wiki_links(text: str) -> str:
    """Other tools' links to notes as Obsidian's, and no BBCode. All other markup stays."""

    def local(found: re.Match[str], address: str, label: str) -> str:
        link = _local_link(address, label)
        return found[0] if link == label else link

    for sign, pattern, replacement in MARKUP:
        if sign in text:
            text = pattern.sub(replacement, text)
    if "[/" in text or "[br]" in text or "[img:" in text:
        text = _BBCODE.sub("", text.replace("[br]", "<br>"))
    text = _HTML_LINK.sub(lambda found: local(found, found[1], found[2]), text)
    return _MARKDOWN_LINK.sub(lambda found: local(found, found[2], found[1]), text)


def is_widget(code: str) -> bool:
    """Whether a plugin runs these words in backticks."""
    return bool(_WIDGET.match(code))


def without_emphasis(text: str) -> str:
    """Also turns each escape, such as `\\*`, into its character."""
    if "\\" in text:
        # Stored text has two brackets together only in a link.
        text = _DOUBLE_BRACKET.sub(r"\g<0> ", text)
    elif not ("*" in text or "_" in text or "==" in text):
        return text
    return _LINK_OR_EMPHASIS.sub(lambda found: found[1] or found[2] or "", text)


def without_links(text: str) -> str:
    """The words that a reader of the note sees."""
    if "[[" not in text:
        return text
    return LINK.sub(lambda link: link[2] or link[1].rpartition("/")[2], text)


def by_labels(*texts: str) -> dict[str, str]:
    """Those of these texts that hold links, each under the words that a reader sees: `FactDraft.written`."""
    seen = ((without_links(text), text.strip()) for text in texts if "[[" in text)
    return {key: text for words, text in seen for key in (words, words.strip())}


def _local_link(address: str, label: str) -> str:
    address = address.partition(' "')[0].strip(" <>")
    if _URL.match(address):
        return label
    path = unquote(address.partition("#")[0]).replace("\0", "")
    if not path or (_OTHER_FILE.search(path) and not path.endswith(".md")):
        return label
    return f"[[{path}|{label}]]"


def _normal_link(found: re.Match[str]) -> str:
    inside = found[1]
    if inside is None:
        return found[0] + " "
    target, _, label = inside.replace("\\|", "|").partition("|")
    target, _, heading = target.partition("#")
    target, label = target.partition("^")[0].strip(), label.strip()
    if target[-3:].lower() == ".md":
        target = target[:-3]
    if not target or ATTACHMENT.search(target):
        if target and found[0] == found.string.strip():
            return ""
        return label or ("" if target else heading.lstrip("^"))
    return f"[[{target}|{label}]]" if label and label != target else f"[[{target}]]"
