"""Reduces a piece of Markdown to text in which every link is `[[target]]` or `[[target|label]]`."""

import html
import re
from urllib.parse import unquote

from seed.decoding import storable

LINK = re.compile(r"\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]*))?\]\]")
ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|webp|svg|bmp|avif|tiff?|pdf|mp[34]|webm|wav|ogg|m4a|flac|mov|mkv|canvas|base"
    r"|excalidraw)$",
    re.IGNORECASE,
)
INLINE_CODE = r"`++[^`\n]++`++"

_HAS_CLASS = r"""[^<>]{0,300}?\bclass ?= ?["']?(?:[\w-]++ ++){0,8}"""
# Foundry VTT's secret block, unless the GM has revealed it.
SECRET_SECTION = rf"<(?i:section(?=\s{_HAS_CLASS}secret(?![\w-]))(?!{_HAS_CLASS}revealed(?![\w-])))[^<>]*+>?"
SECTION_TAG = re.compile(r"<(/?)section\b[^<>]*+>?", re.IGNORECASE)

# A secret section with another inside it is taken to run to the end of the text.
_COMMENT = re.compile(
    r"%%(.*?)(?:%%|\Z)|<!--(.*?)(?:-->|\Z)"
    rf"|{SECRET_SECTION}(?i:((?:(?!</?section\b).)*+)</section>|(.*))",
    re.DOTALL,
)
_NOT_TEXT = re.compile(
    rf"(?<!`){INLINE_CODE}|<%[^<\n]*%>|\{{\{{[^{{}}\n]*\}}\}}|!\[\[[^\[\]\n]*\]\]"
    r"|!\[[^\[\]\n]*\]\((?:[^()\n]|\([^()\n]*\))*+\)|\[\^[^\[\]\s]+\]:?"
    r"|\{ [.#][\w-]+\}"
)
_HTML_LINK = re.compile(r"""<a\s[^<>]*?href=["']([^"'<>]*)["'][^<>]*+>([^<>\[\]]*)</a>""", re.IGNORECASE)
_HTML_BREAK = re.compile(r"<(?:br|/li|/p|/div)\s*/?>", re.IGNORECASE)
_HTML_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9-]*+(?:\s[^<>]*+|/)?>")
# World Anvil's mentions and BBCode.
_MENTION = re.compile(r"@\[([^\[\]\n]+)\]\(\w+:[\w-]+\)")
_BBCODE = re.compile(
    r"(?<!\[)\[/?(?:[biups]|br|hr|h[1-6]|[uo]l|li|t[rdh]|table|url|img|row|col|quote|aloud|center|justify"
    r"|small|su[bp]|color|container|section)(?:[:=|](?!:)[^\[\]\n]*)?\](?![(\]])"
)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]*)\]\(((?:[^()\[\n]|\([^()\n]*\))*+)\)")
_WIKI_LINK = re.compile(r"\[\[([^\[\]\n]*)\]\]|\[(?=\[)|\](?=\])")
# Text whose only markup is links that are already in their normal form.
_ALREADY_CLEAN = re.compile(r"(?:[^\[\]`<&{%!]++|\[\[\w[\w '/-]*+(?<! )\]\](?!\())*+")
_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?! )|//|www\.")
_OTHER_FILE = re.compile(r"\.[a-z]{2,4}$")
_EMPHASIS = re.compile(
    r"\*\*+|(?<![\w*])\*(?=\S)|(?<=\S)\*(?![\w*])|(?<!\w)__?(?=[^\W_])|(?<=[^\s_])__?(?!\w)|=="
)
_LINK_OR_EMPHASIS = re.compile(rf"(\[\[[^\[\]\n]*\]\])|{_EMPHASIS.pattern}")


def clean(text: str) -> str:
    """Drop comments, code, embeds, template tags and HTML, and normalise links. `<br>` is a newline."""
    if _ALREADY_CLEAN.fullmatch(text):
        return text
    if "%%" in text or "<" in text:
        text = _COMMENT.sub("", text)
    if "`" in text or "!" in text or "<%" in text or "{" in text or "[^" in text:
        text = _NOT_TEXT.sub("", text)
    if "<" in text:
        text = _HTML_LINK.sub(lambda found: _local_link(found[1], found[2]), text)
        text = _HTML_TAG.sub("", _HTML_BREAK.sub("\n", text))
    if "&" in text and ";" in text:
        text = re.sub(r"&#?\w{1,10};", lambda found: storable(html.unescape(found[0])), text)
    if "[/" in text or "[br]" in text or "[img:" in text:
        text = _BBCODE.sub("", text.replace("[br]", "\n"))
    if "](" in text:
        text = _MENTION.sub(r"[[\1]]", text)
        text = _MARKDOWN_LINK.sub(lambda found: _local_link(found[2], found[1]), text)
    if "[[" in text or "]]" in text:
        text = _WIKI_LINK.sub(_normal_link, text)
    return text


def comments_in(text: str) -> list[str]:
    insides = (SECTION_TAG.sub(" ", "".join(found.groups(""))) for found in _COMMENT.finditer(text))
    return [cleaned for inside in insides if (cleaned := clean(inside).strip())]


def without_emphasis(text: str) -> str:
    if "*" in text or "_" in text or "==" in text:
        return _LINK_OR_EMPHASIS.sub(lambda found: found[1] or "", text)
    return text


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
