"""README.md and the pages under docs/, taken apart into examples, code spans, links and headings."""

import re
import shlex
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
_FENCE = re.compile(r"^(`{3,})(\w*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
_SPAN = re.compile(r"(`+)(.+?)\1", re.DOTALL)
_BEFORE_A_PROGRAM = re.compile(r"^(?:\w+=\S* |docker compose exec \w+ )*(?:\S*/)?")


class Example(NamedTuple):
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def examples(*languages):
    return [
        Example(page.name, text.count("\n", 0, found.start()) + 1, found[2], found[3])
        for page in PAGES
        for text in [page.read_text("utf-8")]
        for found in _FENCE.finditer(text)
        if not languages or found[2] in languages
    ]


def _prose(page):
    return _FENCE.sub("", page.read_text("utf-8"))


def spans(page):
    return [" ".join(found[2].split()) for found in _SPAN.finditer(_prose(page))]


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", _SPAN.sub("", _prose(page)))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", _prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def runs_of(program, example):
    """The arguments of each run of a program in a shell or console example."""
    pending = ""
    for line in example.text.replace("\\\n", " ").splitlines():
        if example.language == "console" and not (pending or line.startswith("$ ")):
            continue
        pending += line.removeprefix("$ ") + "\n"
        lexer = shlex.shlex(pending, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            words = list(lexer)
        except ValueError:
            # A quotation goes on in the next line.
            continue
        pending = ""
        for _, group in groupby(words, lambda word: bool(word.strip("();<>|&"))):
            command = list(group)
            for place, word in enumerate(command):
                if word.rpartition("/")[2] == program:
                    if not _BEFORE_A_PROGRAM.sub("", " ".join([*command[:place], ""])):
                        yield command[place + 1 :]
                    break
    assert not pending, f"{example}: a quotation is never closed"
