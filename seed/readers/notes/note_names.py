"""What a note is called, where its file's name is a slug, an `index` or has an id in it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from entities.access.audience import PUBLIC
from entities.names.keys import field_key, slugify, without_accents
from seed.config.vault import VaultConfig
from seed.readers import notion
from seed.readers.nicknames import IN_QUOTES, without_nicknames
from seed.readers.notes.entity_types import is_index, type_named
from seed.readers.notes.frontmatter import Frontmatter
from seed.readers.notes.keys import Use, meaning_of
from seed.readers.notes.lines import Scanner
from seed.readers.notes.markup import clean, without_emphasis, without_links
from seed.readers.notes.secret_marks import has_secret_aside
from seed.readers.notes.summaries import is_about_subject

_HEADING = re.compile(r"^(##?) +(\S.{0,200})$", re.MULTILINE)
# Only pictures and tags may stand above a title. Anything else might make it part of a secret.
_OPENING = re.compile(
    r"(?>\s|!\[\[[^\]\n%<]*+\]\]|!\[[\w ]*+\]\([^)\n<]*+\)|#[\w/-]++)*+"
    r"(?:# +(\S.{0,200})$|(\w.{0,200})\n=+ *$)",
    re.MULTILINE,
)
_SUBTITLE = re.compile(r" [-–—|] |: |, | ?[()]")
_DECORATION = re.compile(r""" ?\{#[\w-]+\}$|^[^\w"'“‘(]+|[^\w"'”’).!?]+$""")
_SLUG_SIGN = re.compile(r"[-_]|[a-z][A-Z]")
_JOINT = re.compile(r"[-_]+")
# With one of these added, a heading is about the thing, and is not its name.
_TOPIC_WORDS = frozenset(
    {"about", "history", "introduction", "map", "notes", "overview", "sheet", "stats", "timeline", "welcome"}
)
_MOST_WORDS = 8


class NoteNames(NamedTuple):
    name: str
    # What its id is made from.
    id_name: str
    aliases: list[str]


class _Title(NamedTuple):
    text: str
    # `name`, `title` or `fullname` for a field, and empty for a heading.
    key: str = ""


def names_of_note(file_name: str, path: str, front: Frontmatter, config: VaultConfig) -> NoteNames:
    folder = path.rpartition("/")[0].rpartition("/")[2]
    stem = folder if folder and is_index(file_name) else file_name
    name = given = notion.without_ids(stem)
    heading = _opening_heading(front.body, given)
    aliases = []
    if given != stem and stem == file_name:
        # Notion cuts a long title short, and drops its punctuation.
        name = heading or given
    elif stem != file_name:
        titles = (title.text for title in _name_fields(front, config) if _may_be_a_name(title.text))
        name = _name_for_slug(given, heading, front, config) or next(titles, given)
        aliases = [given, *_spelt_out(given)]
    elif _is_slug(given):
        name = _name_for_slug(given, heading, front, config) or given
        if name == given or _adds_to(given, name):
            aliases = _spelt_out(given)
        if name == given and given.islower() and _is_title(heading, front.body):
            aliases.append(heading)
    if heading and heading != name and _adds_to(name, heading):
        aliases.append(heading)
    if '"' in name or "“" in name:
        rest, nicknames = without_nicknames(name, IN_QUOTES)
        aliases += [rest, *nicknames]
    return NoteNames(name, stem, aliases)


def _is_slug(name: str) -> bool:
    return name == name.lower() or (" " not in name and bool(_SLUG_SIGN.search(name)))


def _spelt_out(slug: str) -> list[str]:
    """`Odo Marsh` for `odo-marsh`, and nothing for `Jean-Luc`."""
    words = _JOINT.split(slug)
    has_words = " " not in slug and (slug.islower() or "_" in slug) and sum(map(str.isalpha, words)) > 1
    return [" ".join(word[:1].upper() + word[1:] for word in words)] if has_words else []


def _is_title(heading: str, body: str) -> bool:
    """Whether the opening heading is of the whole note, and not of its first section."""
    return _may_be_a_name(heading) and sum(level == "#" for level, _ in _HEADING.findall(body)) < 2


def _may_be_a_name(text: str) -> bool:
    return not (is_about_subject(text, "") or is_index(text) or _TOPIC_WORDS & set(text.lower().split()))


def _name_for_slug(slug: str, heading: str, front: Frontmatter, config: VaultConfig) -> str | None:
    titles = [*_name_fields(front, config), *([_Title(heading)] if heading else [])]
    headings = [_words_of(text) for _, text in _HEADING.findall(front.body)]
    letters = _letters(slug)
    # A heading anywhere will do if it only spells the file's name, since that gives nothing away.
    for text in (*(title.text for title in titles), *headings):
        for part in (text, *_SUBTITLE.split(text)):
            if letters and _letters(part) == letters:
                return part.strip()
    words = slugify(slug).split("-")
    telling = " ".join(word for word in words if not (word.isdecimal() or type_named(word, config)))
    # `npc-017` and `202401011200` say nothing, but `204` may be a year and `dragon` a creature.
    is_serial = not telling and any(map(str.isdecimal, words)) and len(slug) > 5
    for text, key in titles:
        if key == "name" or (is_serial and (key or _is_title(text, front.body))):
            return text
        if telling and (_letters(text) == _letters(telling) or _adds_to(telling, text)):
            return text
    return None


def _name_fields(front: Frontmatter, config: VaultConfig) -> Iterator[_Title]:
    for key, node, visibility in front.fields:
        meaning = meaning_of(key, None, config)
        if meaning.use is Use.NAME and visibility == PUBLIC and not meaning.secret:
            text = _words_of(node.value[:200]) if isinstance(node.value, str) else ""
            if text and not has_secret_aside(text):
                yield _Title(text, meaning.key)


def _opening_heading(body: str, name: str) -> str:
    if not (found := _OPENING.match(body)):
        return ""
    written = found[1] or found[2]
    if written == name:
        return name
    # The scanner gives the text under a heading with what players see of that heading.
    lines = Scanner().scan(f"# {written}\n\ntext", 1)
    heading = next((line.heading for line in lines if line.number == 3 and line.visibility == PUBLIC), "")
    return "" if has_secret_aside(heading) else _words_of(heading)


def _words_of(text: str) -> str:
    return _DECORATION.sub("", " ".join(without_links(without_emphasis(clean(text))).split()))


def _letters(text: str) -> str:
    return field_key(without_accents(text))


def _adds_to(name: str, title: str) -> bool:
    """Whether the title is a fuller form of the name, as `Captain Odo Marsh` is of `Odo`."""
    own, words = set(slugify(name).split("-")), set(slugify(title).split("-"))
    is_fuller = own < words and len(words) <= _MOST_WORDS and _TOPIC_WORDS.isdisjoint(words - own)
    return is_fuller and not _SUBTITLE.search(title.replace(", the ", " the "))
