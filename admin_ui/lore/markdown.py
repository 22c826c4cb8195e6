"""Markdown as safe HTML, with its `[[links]]` leading to articles."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from html import unescape
from typing import Any
from urllib.parse import quote

import nh3
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from admin_ui.images.addresses import image_url
from admin_ui.lore.note_syntax import anchor_of, parser
from admin_ui.visit import WORLD_PARAMETER
from entities.access.viewer import is_secret
from entities.canon import Canon
from entities.graph.protocol import EntityRecord
from entities.links import link_targets, write_link
from entities.queries.images import embedded_images
from entities.record.entities import linked_entities
from seed.readers.notes.images import embeds_in, file_at
from seed.readers.notes.markup import ATTACHMENT

_TAGS = (nh3.ALLOWED_TAGS | {"input", "section", "tfoot"}) - {"area", "map", "nav", "header", "footer"}
_ATTRIBUTES = {
    "*": {"class", "id", "title", "lang", "dir"},
    "a": {"href"},
    "details": {"open", "data-callout"},
    "div": {"data-callout"},
    "img": {"src", "alt", "width"},
    "input": {"checked"},
    "ol": {"start"},
    "span": {"tabindex"},
    **{cell: {"colspan", "rowspan", "style"} for cell in ("td", "th")},
}
# An author's own classes and ids could restyle the page around the note.
_OWN_VALUES = {
    "class": re.compile(
        r"(?> ?(?:lore-(?:link|callout|callout-title|task|hidden|aside|comment|embed)|is-stub|is-secret"
        r"|footnotes)(?![\w-]))++$"
    ),
    "id": re.compile(r"section-|fn(?:ref)?-"),
    "href": re.compile(r"[#/]|[a-zA-Z]++:"),
    "style": re.compile(r"text-align:\w++$"),
    "tabindex": re.compile("0$"),
    "width": re.compile(r"\d{1,4}(?:px|%)?$"),
}
_SOURCE = re.compile(r'<img(?> (?!src=)[\w-]++="[^"]*+")*+ src="([^"]*+)"')
_NO_FILE = re.compile(r'<img(?> (?!src=)[\w-]++="[^"]*+")*+>')
# Obsidian's `![[a.png|words|300x200]]`.
_SIZE = re.compile(r"(?:^|\|) *+(\d{1,4})(?:x\d++)? *+$")
_EMPTY = re.compile(r"<(p|blockquote|table)>\s*+</\1>\n?")
# Takes an entity, and the heading or `^block` in its note.
Embedder = Callable[[EntityRecord, str], str]


def entity_link(
    canon: Canon, entity: EntityRecord, label: str = "", at: str = "", anchor: str | None = None
) -> SafeString:
    marks = {"lore-link": True, "is-stub": entity.stub, "is-secret": is_secret(entity)}
    classes = " ".join(name for name, applies in marks.items() if applies)
    query = {WORLD_PARAMETER: canon.world.id} | ({"at": at} if at else {})
    address = reverse("admin:entity", args=[entity.id], query=query, fragment=anchor)
    return format_html('<a class="{}" href="{}">{}</a>', classes, address, label or entity.name)


class Renderer(RendererHTML):
    """Renders the texts that it was made with, already redacted. It looks their links up in one query.

    Each public method but `block`, `value` and those that it inherits renders the tokens of that type.
    """

    def __init__(
        self,
        canon: Canon,
        texts: Iterable[str],
        at: str = "",
        path: str = "",
        embedder: Embedder | None = None,
    ) -> None:
        """`path` is that of the note that the texts are from."""
        super().__init__()
        self._canon, self._at, self._path, self._embedder = canon, at, path, embedder
        self._embedded_urls: set[str] = set()
        self._texts = texts = list(texts)
        ids = {target.partition("#")[0] for text in texts for target in link_targets(text)}
        self._targets = linked_entities(canon.viewer, (write_link(one, "") for one in ids if one))

    def block(self, text: str, secret_lines: Sequence[bool | None] = (), note: str = "") -> SafeString:
        """`note` keeps the footnotes of two notes on one page apart."""
        env = {"secret_lines": list(secret_lines), "docId": note}
        return self._html(parser().parse(text, env), env)

    def value(self, text: str) -> SafeString:
        """A field's text, in which HTML is only text."""
        env: dict[str, Any] = {}
        return self._html(parser().parseInline(text.strip().replace("<", "\\<"), env), env)

    def _html(self, tokens: list[Token], env: dict[str, Any]) -> SafeString:
        self.rules |= {name: rule for name, rule in parser().renderer.rules.items() if "footnote" in name}  # type: ignore[attr-defined]
        html = nh3.clean(
            self.render(tokens, parser().options, env),
            tags=_TAGS,
            attributes=_ATTRIBUTES,
            attribute_filter=self._allowed_value,
            set_tag_attribute_values={
                "input": {"type": "checkbox", "disabled": ""},
                "img": {"loading": "lazy"},
            },
        )
        return mark_safe(_EMPTY.sub("", _NO_FILE.sub("", html)))

    def _allowed_value(self, tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            # Only the world's own images, so that no other server learns who is reading.
            return value if value in self._embedded_urls else self._image_urls.get(file_at(value))
        allowed = _OWN_VALUES.get(attribute)
        return value if allowed is None or allowed.match(value) else None

    @cached_property
    def _image_urls(self) -> dict[str, str]:
        """By the name or path that the texts give, for those that the viewer may see."""
        targets = list({target for text in self._texts for target in embeds_in(text)})
        found = zip(
            targets, embedded_images(self._canon, [(one, self._path) for one in targets]), strict=True
        )
        return {target: image_url(self._canon, image, "large") for target, image in found if image}

    def wiki_link(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        target, label = tokens[index].meta["target"], tokens[index].meta["label"]
        entity_id, _mark, heading = target.partition("#")
        if not (entity := self._targets.get(entity_id)):
            return escape(label or target)
        anchor = anchor_of(heading.rpartition("#")[2]) if heading and "^" not in heading else None
        return entity_link(self._canon, entity, label, self._at, anchor)

    def embed(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        target, label = tokens[index].meta["target"], tokens[index].meta["label"]
        entity_id, _mark, part = target.partition("#")
        if ATTACHMENT.search(entity_id.strip()):
            return _attachment(quote(entity_id.strip()), label)
        if self._embedder and (entity := self._targets.get(entity_id)):
            html = self._embedder(entity, part)
            self._embedded_urls.update(map(unescape, _SOURCE.findall(html)))
            return html
        return self.wiki_link(tokens, index)

    def image(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        return _attachment(str(tokens[idx].attrs["src"]), tokens[idx].content)

    def fence(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        token = tokens[idx]
        code = self._code(token.info.strip().lower(), token.content)
        return f'<div class="lore-hidden">{code}</div>' if token.attrs and code else code

    def _code(self, language: str, code: str) -> str:
        return "" if language == "leaflet" else f"<pre><code>{escape(code)}</code></pre>\n"


def _attachment(address: str, label: str) -> str:
    """The cleaning gives it its real address, as it does for an author's own `<img>`."""
    width = f' width="{size[1]}"' if (size := _SIZE.search(label)) else ""
    return f'<img src="{escape(address)}" alt="{escape(_SIZE.sub("", label))}"{width}>'
