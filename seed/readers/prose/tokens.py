"""Turns a sentence into tokens: words with their classes, names and dates."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from entities.links import without_links
from entities.names.common_words import is_common
from entities.names.matcher import Matcher
from entities.ontology import BEING_TYPES
from seed.readers.prose.records import Sentence
from seed.readers.prose.word_classes import NOUN_TYPES, class_of, phrase_openers

# The tags of an entity, of a name that has no entity, and of a date. Any other is a word's class.
ENTITY, STRANGER, DATE = "E", "N", "D"

_WORD = re.compile(
    r"\w++-in-laws?|(?:co|half(?=-elf|-orc)|one(?=-time)|city(?=-state))-\w++|second-in-command"
    r"|[a-zA-Z]++-(?:[a-z]{2,20}(?:ed|ing)|wide|like)\b"
    r"|[^\W_]+?(?=n't\b)|n't|'(?:s|ll|re)\b|[^\W_]++(?>'(?!s\b|ll\b|re\b)[^\W_]++)*+"
    r"|(?<=s)'(?!\w)|(?<!\w)-|-(?!\w)|[,;:()–—→&/?“”]|(?<!\d)\"|(?<=\d{3})\""
)
_NAME = r"[A-Z][^\W\d_]{2,20}+"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_ERA = r"(?:[A-Z]{1,4}|\d[A-Z]{1,2}|(?:[A-Z]\.){2,3})(?!\w)"
_DATE = re.compile(
    rf"(?<![\w.+#$£])(?<!\d,)(?:(?:c|ca)\. ?|(?:circa|around) )?"
    rf"(?:(?:{_DAY} (?:day )?(?:of )?{_NAME}|(?!Year|Born|Died){_NAME} {_DAY})(?: ?,| of| in)? "
    rf"|(?:(?<=\bin )|(?<=\bIn )|(?<=\()|(?<=born )|(?<=died )|(?<=[–—,] )(?=\w+ \d+\)))"
    rf"{_NAME} (?:of )?)?"
    rf"(?P<year>(?:[Yy]ear |{_ERA} ?)?(?:(?<![\w)])[-−])?\d{{1,5}}+(?:[-/]\d\d?[-/]\d\d?(?!\d))?"
    rf"(?: ?{_ERA}| of the (?:{_NAME} (?:Age|Era)|(?:Age|Era) of {_NAME}))?)(?![\w%]|[.,]\d|'s)"
)
_DIGIT = re.compile(r"\d")
_COUNTED = re.compile(
    r"[ -](?!(?:was|is|as|has|his|its)\b)(?:[a-z]+s|men|people|feet|ft|km|gp|year|strong)\b"
)
_NUMBERED = re.compile(
    r"\b(?:aged?|age of|level|session|chapter|episode|group|page|number|population|cr|ac|hp|dc):? \Z", re.I
)
_SPEAKERS = frozenset({"i", "we", "you", "me", "us", "my", "our", "your"})
_SUFFIXES = frozenset({"i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "jr", "sr"})
_LONGEST_PHRASE = 3
_LONGEST_NICKNAME = 4


@dataclass(slots=True)
class Token:
    word: str
    tag: str
    is_capital: bool = False
    entity: str | None = None
    # An entity's built-in type if it is known, and the type that its name suggests.
    type: str = ""
    hint: str = ""
    # How an entity is referred to: "name", "pronoun", "noun", or "topic" where it goes without saying.
    form: str = ""
    is_quoted: bool = False
    leans_on: tuple[Sentence, ...] = ()


@lru_cache(maxsize=4096)
def type_named(words: str) -> str:
    """The type that a phrase suggests: Event for "Battle of the Ford", Person for "Queen Ada"."""
    head = re.findall(r"[^\W\d_]+", words.lower().partition(" of ")[0])
    if not head:
        return ""
    first = NOUN_TYPES.get(class_of(head[0]), "")
    return NOUN_TYPES.get(class_of(head[-1])) or (first if not is_common(head[-1]) else "")


class Tokenizer:
    def __init__(self, matcher: Matcher, types: Mapping[str, str], subject: str, name: str) -> None:
        self.matcher, self.types, self.subject = matcher, types, subject
        # In her own note, Rose Walker goes by either name, though both are common words.
        words = words_of(name) if types[subject] in BEING_TYPES else []
        is_plain = all(not word.tag and word.word != "the" for word in words)
        self._own_names = [word.word for word in words if is_plain]
        # Whether the sentence before ended inside quotation marks.
        self.is_in_speech = False

    def entity(self, entity_id: str, name: str, form: str = "name") -> Token:
        kind = self.types[entity_id]
        return Token(name, ENTITY, True, entity_id, kind, kind or type_named(name), form)

    def tokens(self, text: str) -> list[Token]:
        plain, spans = self._names(text)
        if _DIGIT.search(plain):
            spans = _with_dates(plain, spans)
        tokens, at = [], 0
        for start, end, token in spans:
            tokens += [*words_of(plain, at, start), token]
            at = end
        tokens += words_of(plain, at)
        if self.is_in_speech or '"' in plain or "“" in plain:
            tokens = self._without_quotation_marks(tokens)
        for at, token in enumerate(tokens):
            if token.is_capital and token.word in self._own_names and _stands_alone(tokens, at):
                tokens[at] = self._as_subject(token)
        return [self._as_subject(one) if self._is_full_name(one) else one for one in _with_strangers(tokens)]

    def _as_subject(self, token: Token) -> Token:
        return replace(self.entity(self.subject, token.word), is_quoted=token.is_quoted)

    def _is_full_name(self, token: Token) -> bool:
        """Ada Mary Walker is the subject of the note on Ada, or on Ada Walker. Ada Street is not."""
        if token.tag != STRANGER or token.hint or not self._own_names:
            return False
        words = token.word.split()
        return words[0] == self._own_names[0] and {*self._own_names} <= {*words}

    def _without_quotation_marks(self, tokens: list[Token]) -> list[Token]:
        """Marks what is spoken. A few words in quotation marks are a nickname or a title."""
        kept: list[Token] = []
        opened = -_LONGEST_NICKNAME if self.is_in_speech else None
        for token in tokens:
            if token.word not in ('"', "“", "”"):
                token.is_quoted = opened is not None
                kept.append(token)
            elif opened is not None:
                for inside in kept[max(0, opened) :]:
                    inside.is_quoted = len(kept) - opened > _LONGEST_NICKNAME
                opened = None
            elif token.word != "”":
                opened = len(kept)
        self.is_in_speech = opened is not None
        return kept

    def _names(self, text: str) -> tuple[str, list[tuple[int, int, Token]]]:
        """The text with each link as its label, and where its names are."""
        pieces, spans, at, length = [], [], 0, 0
        for mention in self.matcher.find(text, self.subject):
            before = without_links(text[at : mention.start])
            name = without_links(text[mention.start : mention.end])
            start, length = length + len(before), length + len(before) + len(name)
            spans.append((start, length, self.entity(mention.entity_id, name)))
            pieces += [before, name]
            at = mention.end
        return "".join([*pieces, without_links(text[at:])]).replace("’", "'"), spans


def words_of(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    written = _WORD.findall(text, start, len(text) if end is None else end)
    words = ["'s" if word == "'" else word.lower() for word in written]
    tokens, at, openers = [], 0, phrase_openers()
    while at < len(words):
        word, length = words[at], 1
        if word in openers:
            for size in range(2, _LONGEST_PHRASE + 1):
                if class_of(phrase := " ".join(words[at : at + size])):
                    word, length = phrase, size
        tokens.append(Token(word, class_of(word), written[at][0].isupper()))
        at += length
    return tokens


def _stands_alone(tokens: list[Token], at: int) -> bool:
    return sum(token.is_capital for token in tokens[max(0, at - 1) : at + 2]) == 1 and not tokens[at].tag


def dates_in(plain: str) -> list[str]:
    return [token.word for _, _, token in _with_dates(plain, [])]


def _with_dates(plain: str, names: list[tuple[int, int, Token]]) -> list[tuple[int, int, Token]]:
    """A link to a year or a month is part of its date. Any other name is not."""
    taken = {at for start, end, token in names if token.type or token.hint for at in range(start, end)}
    dates = []
    for found in _DATE.finditer(plain):
        start, end = found.span()
        if not taken.isdisjoint(range(start, end)):
            start = found.start("year")
        is_count = plain[start:end].isdigit() and (
            _COUNTED.match(plain, end) or _NUMBERED.search(plain[max(0, start - 12) : start])
        )
        in_name = any(first < start < last or first < end < last for first, last, _ in names)
        if not (is_count or in_name) and taken.isdisjoint(range(start, end)):
            dates.append((start, end, Token(plain[start:end], DATE)))
    dated = {at for start, end, _ in dates for at in range(start, end)}
    return sorted([*dates, *(name for name in names if name[0] not in dated)], key=lambda span: span[0])


def _with_strangers(tokens: list[Token]) -> Iterator[Token]:
    """Makes one token of each run of capitals that is a name, and leaves titles as words."""
    run: list[Token] = []
    for at, token in enumerate([*tokens, Token("", "")]):
        if token.word in _SUFFIXES and at and tokens[at - 1].tag == ENTITY:
            continue
        is_word = token.tag[:2] in ("", "n.", "v.", "a.", "x.")
        opens = at == 0 or tokens[at - 1].tag in (":", "-")
        is_known = opens and (token.tag or is_common(token.word) or token.word.endswith(("ed", "ly", "ing")))
        if token.is_capital and is_word and not is_known and token.word not in ("the", *_SPEAKERS):
            run.append(token)
            continue
        if run:
            hint = type_named(name := " ".join(each.word for each in run))
            is_title = NOUN_TYPES.get(run[-1].tag) in ("Person", "Deity") or (len(run) == 1 and run[0].tag)
            if is_title or token.tag == ENTITY:
                yield from run
            else:
                yield Token(name, STRANGER, True, hint=hint, form="name", is_quoted=run[0].is_quoted)
            run = []
        if token.word in _SPEAKERS and not token.tag:
            yield Token(token.word, STRANGER, type="Speaker", form="pronoun")
            if token.word in ("my", "our", "your"):
                yield Token("'s", "'s")
        elif token.word or token.tag:
            yield token
