"""Every way in which authors and their tools mark a part of a note as not for players.

A new spelling is a row of `MARKS`. docs/secrets.md lists the examples, and the tests try each one.
"""

import re
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from seed.config.secret_words import AUDIENCE, KEEPER, MASTER, OWN, SECRET, WITHHELD, WORD


class Kind(Enum):
    COMMENT = "Comment"
    RANGE = "Pair of comments"
    SPOILER = "Spoiler"
    HTML = "HTML"
    BLOCK = "Callout or block"
    TITLE = "Heading"
    LABEL = "Label or field"
    ASIDE = "Aside"
    TAG = "Tag"


class Mark(NamedTuple):
    kind: Kind
    # `…` stands for the hidden text.
    examples: tuple[str, ...]
    # Letter case is ignored.
    pattern: str
    # What ends the text that `pattern` opens. In both of these, NAME is the pattern's first group.
    closer: str = ""
    # What opens an inner one, which takes the next closer for itself.
    inner: str = ""
    # Whether it is ordinary punctuation in a note that never closes it.
    needs_closer: bool = False


# Who the text is for, in one word, as a tag, a class or the kind of a block.
_NAME = (
    rf"(?:{KEEPER}[ _-]?(?:eyes[ _-]?)?(?:only|notes?)|{MASTER}[ _-]?(?:info|eyes|secrets?)"
    rf"|(?:no|not[_-]?for|hide[_-]?from)[_-]?players|(?:no|do[_-]?not)[_-]?publish|{WORD})"
)
_IN_BRACKETS = rf"(?:{AUDIENCE}|secret(?:ly)?|spoilers?|{MASTER})"

_IN_COMMENT = r"(?:%%|<!--)\s*+(?:{})\s*+(?:%%|-->)".format
_RANGE_START = _IN_COMMENT(
    rf"(?:(?:begin|start)[ :_-]*+)?{_NAME}(?:[ :_-]*+(?:begin|start))?|\^\w++:(?>(?!%%|-->).){{0,80}}+"
)
_RANGE_END = _IN_COMMENT(rf"(?:/|end)[ :_-]*+{_NAME}|{_NAME}[ :_-]*+end|\^end")

_ATTRIBUTES = r"""(?:\s*+[\w:-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))?){0,20}?\s*+"""
_IS = r"""\s*+=\s*+["'“]?\s*+"""
_CLASSES = rf"class{_IS}(?:[\w:-]++\s++){{0,20}}?"
_HIDING_CLASS = (
    rf"(?:(?:is-|md-|inline-)?{_NAME}|(?:{SECRET}|{MASTER}|private)[_-][\w-]++"
    r"|hide|invisible|d-none|redacted)"
)
_HIDING_STYLE = (
    r"(?:display\s*+:\s*+none|visibility\s*+:\s*+(?:hidden|collapse)|(?<!-)color\s*+:\s*+transparent"
    r"|(?:opacity|font-size)\s*+:\s*+0(?![.\d]*[1-9]))"
)
_TITLE = (
    rf"\b{AUDIENCE}|\b{KEEPER}{OWN}only\b|\b(?:keeper|referee){OWN}info(?:rmation)?\b"
    r"|[(\[]do(?: not|n['’]t) (?:share|reveal)\b|^\W{0,9}(?:unrevealed|not yet revealed)\b"
    rf"|^\W{{0,9}}(?:{MASTER}{OWN}(?<=[ _-])\w|for (?:the )?{KEEPER}s?\W*$|true identity\W*$)"
    r"|\bparty (?:does not|doesn['’]t) know\b|\b(?:secret|hidden) back(?:story|ground)\b"
    r"|\b(?:secrets|spoilers?|geheimnisse|secretos|segreti|segredos)\b"
    rf"|\b(?:secret|hidden|private) {WITHHELD}\b|(?:^|[>:—–]|\s-)[^\w<]{{0,9}}{WORD}[^\w<]{{0,9}}(?:$|<)"
    rf"|[(\[]{WORD}[)\]]|^\W{{0,9}}(?:{SECRET}|{MASTER})(?::| [—–-] )|\{{:? ?\.{_NAME}[ }}]"
)


def _element(examples: tuple[str, ...], ahead: str, name: str = r"[a-z][\w-]*+") -> Mark:
    """An HTML element that has content, and whose opening tag goes on as `ahead`."""
    opener = rf"<(?!(?:img|input|br|hr|source|link|meta)\b)({name})(?![\w-])(?={ahead})[^<>]*+(?<!/)>?"
    return Mark(Kind.HTML, examples, opener, r"</NAME\s*+>", r"<NAME(?![\w-])")


MARKS = (
    # Before the comments, which they also are.
    Mark(
        Kind.RANGE,
        (
            "<!-- gm-only --> … <!-- /gm-only -->",
            "%% secret %% … %% end secret %%",
            "%%^Campaign:x%% … %%^End%%",
        ),
        _RANGE_START,
        _RANGE_END,
        _RANGE_START,
    ),
    Mark(Kind.COMMENT, ("%% … %%",), "%%", "%%"),
    Mark(Kind.COMMENT, ("<!-- … -->",), "<!--", "-->"),
    Mark(
        Kind.COMMENT,
        ("[//]: # (…)", "[comment]: <> (…)"),
        r"""(?<!\S)\[[^\[\]^\n]{1,40}\]: *+(?:#|<>|//)(?: ++[("']?|[("'])""",
        r"""[)"'][ \t]*+(?=\n|\Z)|(?=\n[ \t]*+\n)|\Z""",
    ),
    Mark(Kind.COMMENT, ("{>> … <<}",), r"\{>>", r"<<\}"),
    Mark(Kind.COMMENT, ("/* … */",), r"(?<![^\s{\]])\{?/\*(?![.*/])", r"\*/\}?", needs_closer=True),
    Mark(Kind.COMMENT, ("{# … #}",), r"\{#\s", r"#\}"),
    Mark(
        Kind.COMMENT,
        ("{% comment %} … {% endcomment %}",),
        rf"\{{%-? *+(comment|{_NAME})(?![\w-])[^%\n]{{0,200}}%\}}",
        r"\{%-? *+endNAME *+-?%\}",
    ),
    Mark(Kind.COMMENT, ("#+BEGIN_COMMENT … #+END_COMMENT",), rf"#\+begin_(comment|{_NAME})", r"#\+end_NAME"),
    Mark(Kind.SPOILER, ("||…||",), r"(?:\\?\|){2}", r"(?:\\?\|){2}"),
    Mark(
        Kind.SPOILER,
        (">! … !<",),
        r"(?<![^\s(*_])>!(?!\[\[[^\]\n]{1,200}\.\w+[|\]])",
        r"!<(?![a-z/!])",
        needs_closer=True,
    ),
    Mark(
        Kind.SPOILER,
        ("[spoiler] … [/spoiler]",),
        r"(?<!\[)\[(spoiler)(?:[=|][^\[\]\n]*+)?\](?![(\]])",
        r"\[/NAME\]",
        r"\[NAME[=|\]]",
    ),
    Mark(
        Kind.SPOILER,
        ("[secret] … [/secret]",),
        rf"(?<!\[)\[({_NAME}|hide)(?:[=|:][^\[\]\n]*+)?\]",
        r"\[/NAME\]",
        needs_closer=True,
    ),
    Mark(
        Kind.SPOILER,
        ("{{< spoiler >}} … {{< /spoiler >}}",),
        rf"\{{\{{[<%] *+({_NAME})(?![\w-])[^{{}}]*+\}}\}}",
        r"\{\{[<%] *+/ *+NAME *+[>%]\}\}",
    ),
    Mark(Kind.SPOILER, ("{{spoiler|…}}",), rf"\{{\{{{_NAME}(?:\s*+\||\s++(?!\}}))", r"\}\}", r"\{\{"),
    # A hidden heading takes its section with it.
    Mark(
        Kind.HTML,
        ('<h2 class="secret">…</h2>',),
        rf"<h([1-6])(?={_ATTRIBUTES}{_CLASSES}{_HIDING_CLASS}(?![\w-]))[^<>]*+>",
        r"(?=<h[1-NAME]\b|\n#{1,NAME} )|\Z",
    ),
    _element(("<div hidden>…</div>",), rf"{_ATTRIBUTES}hidden(?![\w-])[^<>]*+>"),
    _element(
        ('<span style="display: none">…</span>',), rf"{_ATTRIBUTES}style{_IS}[^<>\"]{{0,500}}?{_HIDING_STYLE}"
    ),
    # Foundry VTT adds the class `revealed` once the GM has shown a secret.
    _element(
        ('<section class="secret">…</section>', '<span class="gm-only">…</span>'),
        rf"{_ATTRIBUTES}(?!{_CLASSES}revealed(?![\w-])){_CLASSES}{_HIDING_CLASS}(?![\w-])",
    ),
    _element(
        ('<p data-visibility="gm">…</p>',),
        rf"{_ATTRIBUTES}(?:(?:id|data-(?:visibility|audience|type)){_IS}{_NAME}"
        rf"|data-{_NAME}(?!{_IS}false))(?![\w-])",
    ),
    _element(("<secret>…</secret>",), r"[^<>]*+>", rf"(?:tg-)?{_NAME}|template"),
    _element(
        ("<details><summary>GM only</summary>…</details>",),
        rf"[^<>]*+>[\s>]*?<summary(?:(?!</?summary).){{0,300}}?(?:{_TITLE})",
        "details",
    ),
    Mark(
        Kind.BLOCK,
        ("> [!secret]", "> [!gm]", "```ad-secret", "```spoiler", "::: hidden", "!!! private"),
        rf"(?<![a-z]){_NAME}(?![a-z])",
    ),
    Mark(
        Kind.TITLE,
        (
            "## GM Notes",
            "## Secrets",
            "## Hidden Agenda",
            "## Powers (Author Only)",
            "## Not for players",
            "**Spoilers**",
        ),
        _TITLE,
    ),
    Mark(
        Kind.LABEL,
        ("Secret: …", "**GM:** …", "Keeper's notes: …", "[gm_notes:: …]"),
        rf"^(?:{WORD}|(?:\w+ ){{0,3}}\(?{AUDIENCE}\)?|{SECRET} (?:\d+|\(.*\)))$",
    ),
    Mark(
        Kind.ASIDE,
        ("… (secret)", "… [GM only]", "(DM note: …)"),
        rf"(?<!\[)[(\[](?:{AUDIENCE}|{SECRET}|{MASTER})(?::(?!:)| [—–-] )"
        rf"|(?<!\[)[(\[]!?{_IN_BRACKETS}[)\]](?!\(|[^\[\]]{{0,200}}\]\])|\{{:? ?\.{_NAME}[ }}]",
    ),
    Mark(
        Kind.ASIDE,
        ("A vat — DM-only: …",),
        rf"(?:^|[.!?;,|—–]|\s-)[^\w\[]{{0,9}}(?:{AUDIENCE}|(?-i:(?=[A-Z]))(?:{SECRET}|{MASTER})):(?!:)"
        rf"|\b{MASTER}{OWN}(?:only|notes?)(?::(?!:)| [—–-] )|(?:[—–]|\s-) ?{AUDIENCE}\W{{0,3}}$"
        rf"|^\W{{0,9}}(?:(?:{AUDIENCE}|{SECRET}|{MASTER}) ?[—–-] "
        rf"|{MASTER}{OWN}(?:only|notes?)\b(?-i:(?! [a-z])))",
    ),
    # Under another tag, `hidden` and `private` tell of the thing itself: `#door/hidden`.
    Mark(
        Kind.TAG,
        ("… #secret", "… #spoiler/act2", "… #private", "… #status/gm"),
        rf"^(?:(?:visibility|status|access|audience)/)?{_NAME}(?:/|$)|/(?!hidden|private){_NAME}(?:/|$)",
    ),
)


@cache
def _of(kind: Kind) -> re.Pattern[str]:
    return re.compile("|".join(mark.pattern for mark in MARKS if mark.kind is kind), re.IGNORECASE)


# Every aside holds one of these, which are far quicker to look for.
_ASIDE_WORD = re.compile(
    "secret|spoil|geheim|gm|dm|mj|m[aá]ster|mestre|meister|spiel|only|not[eai]|player|pcs|reader|screen|nur f"
    r"|party|solo p|\{"
)
_BARE_LABEL = re.compile(rf"\W*+(?:{AUDIENCE}|{SECRET})\W*+", re.IGNORECASE)
_WARNING = re.compile(
    rf"\W*+(?:{MASTER}{OWN}only|{AUDIENCE}|{SECRET}) (?:below|beyond|past|after|from here)"
    r"(?: this| here| on)?(?: line| point)?\W*+",
    re.IGNORECASE,
)
_PUNCTUATED_TAG = re.compile(r"\[\[[^\[\]]*\]\]|\]\([^()]*\)|(?<![\w/&\\#])#([\w/-]++)")


@lru_cache(maxsize=4096)
def is_secret_block(kind: str) -> bool:
    return bool(_of(Kind.BLOCK).search(kind))


@lru_cache(maxsize=4096)
def is_secret_title(title: str) -> bool:
    return bool(_of(Kind.TITLE).search(title)) or has_secret_tag(title)


@lru_cache(maxsize=4096)
def is_secret_label(label: str) -> bool:
    return bool(_of(Kind.LABEL).search(label))


def is_secret_tag(tag: str) -> bool:
    return bool(_of(Kind.TAG).search(tag))


def has_secret_tag(text: str) -> bool:
    return "#" in text and any(is_secret_tag(tag.rstrip("_")) for tag in _PUNCTUATED_TAG.findall(text))


def may_be_marked(text: str) -> bool:
    """A quick test that every aside, bare label and warning passes."""
    return bool(_ASIDE_WORD.search(text.lower()))


def has_secret_aside(text: str) -> bool:
    return may_be_marked(text) and bool(_of(Kind.ASIDE).search(text.replace("*", "")))


def is_bare_label(text: str) -> bool:
    """Whether a line is a label with no colon: `GM ONLY`."""
    return bool(_BARE_LABEL.fullmatch(text))


def warns_of_the_rest(text: str) -> bool:
    """Whether a line is such as `Spoilers below this line`."""
    return bool(_WARNING.fullmatch(text))
