"""Finding what changed under a root. This holds no lock, however long it takes."""

import time
from dataclasses import dataclass, field

from django.conf import settings

from lore_base.sql import Where
from lore_base.text_files import Decoded, Undecodable
from seed.config.vault import VaultConfig
from seed.readers.drafts import Problem
from seed.readers.formats import format_of
from seed.sources.trees import ListedFile, Listing, Tree, unreadable
from seed.sync.files import Incoming, Known, digest_of, known_files
from seed.sync.outcome import Progress

# A file saved again within one tick of a coarse clock keeps its time, so a very recent time proves nothing.
_SETTLED_AFTER_NS = 2_000_000_000


@dataclass(slots=True)
class Scan:
    changed: list[Incoming] = field(default_factory=list)
    gone: list[Known] = field(default_factory=list)
    # The new size and time, and the pk, of each file whose content is as it was.
    touched: list[tuple[int, int, int]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class Skipped(Exception):
    """A file that cannot be taken in now. What it said before still stands."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


def scan(tree: Tree, listing: Listing, root_pk: int | None, config: VaultConfig, progress: Progress) -> Scan:
    entries, where = listing.entries, Where().add("root_id = %s", root_pk)
    if root_pk and listing.saved:
        entries = {path: entries[path] for path in listing.saved if path in entries}
        where.among("path", listing.saved)
    known = {file.path: file for file in known_files(where)} if root_pk else {}
    unlisted = tuple(listing.unlisted)
    result = Scan(problems=list(listing.problems))
    result.gone = [f for path, f in known.items() if path not in entries and not path.startswith(unlisted)]
    doubtful = sorted(
        path
        for path, entry in entries.items()
        if not (
            (before := known.get(path))
            and before.modified == entry.modified != 0
            and before.size == entry.size
        )
    )
    for done, path in enumerate(doubtful):
        progress("Reading", done, len(doubtful))
        entry, before = entries[path], known.get(path)
        modified = trusted_time(entry)
        try:
            data = _content(tree, path, entry)
            digest = digest_of(data)
            if before and before.digest == digest:
                if (before.size, before.modified) != (len(data), modified):
                    result.touched.append((len(data), modified, before.pk))
                continue
            text, code_page = _decoded(path, data)
            if code_page:
                result.problems.append(not_unicode(path, code_page))
            file = Incoming(path, len(data), modified, digest, text, config, before)
            if not file.parse():
                raise Skipped(file.reading.problems[0])
            result.changed.append(file)
        except Skipped as skipped:
            result.problems.append(skipped.problem)
    return result


def trusted_time(entry: ListedFile) -> int:
    return entry.modified if entry.modified < time.time_ns() - _SETTLED_AFTER_NS else 0


def text_at(tree: Tree, path: str, entry: ListedFile) -> str:
    return _decoded(path, _content(tree, path, entry)).text


def not_unicode(path: str, code_page: str) -> Problem:
    advice = f"It was read as {code_page}. If any of its letters came out wrong, save it as UTF-8."
    return Problem(path, 1, "warning", "Not Unicode", advice)


def _content(tree: Tree, path: str, entry: ListedFile) -> bytes:
    file_format = format_of(path)
    assert file_format
    limit = getattr(settings, file_format.size_setting)
    if entry.size > limit * settings.MEGABYTE:
        advice = f"It is over the limit of {limit} MB. Split it, or raise {file_format.size_setting}."
        raise Skipped(Problem(path, 1, "error", "File too large", advice))
    try:
        return tree.read(entry)
    except OSError as error:
        raise Skipped(unreadable(path, error)) from error


def _decoded(path: str, data: bytes) -> Decoded:
    file_format = format_of(path)
    assert file_format
    try:
        return file_format.decode(data)
    except Undecodable as error:
        raise Skipped(Problem(path, 1, "error", "Unreadable file", str(error))) from error
