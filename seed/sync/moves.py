"""Telling a moved or renamed file from one deleted and another made, so that its ids survive."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import PurePosixPath

from rapidfuzz import fuzz

from entities.naming import fold
from seed.sync.files import Incoming, Known, stored_texts
from seed.sync.scanning import Scan

_MOST_COMPARISONS = 10_000
_COMPARED_LENGTH = 5000


def match_moves(world_pk: int, scan: Scan) -> None:
    """Give each new file that is an old one its `known` row, and take that row out of `scan.gone`."""
    for mark in (_content_and_name, _content, _name):
        _pair_by(scan, mark)
    new = [file for file in scan.changed if not file.known]
    if not 0 < len(new) * len(scan.gone) <= _MOST_COMPARISONS:
        return
    texts = stored_texts(world_pk, scan.gone)
    scored = [(_likeness(old, texts[old.source_key], file), old, file) for old in scan.gone for file in new]
    for likeness, old, file in sorted(scored, key=lambda entry: -entry[0]):
        if likeness and not file.known and old in scan.gone:
            file.known = old
            scan.gone.remove(old)


def _content(file: Incoming | Known) -> str:
    return file.digest + PurePosixPath(file.path).suffix


def _name(file: Incoming | Known) -> str:
    return fold(file.path.rpartition("/")[2])


def _content_and_name(file: Incoming | Known) -> str:
    return file.digest + _name(file)


def _pair_by(scan: Scan, mark: Callable[[Incoming | Known], str]) -> None:
    """Pair the files that alone on their side have some mark."""
    if not scan.gone:
        return
    old: defaultdict[str, list[Known]] = defaultdict(list)
    new: defaultdict[str, list[Incoming]] = defaultdict(list)
    for known in scan.gone:
        old[mark(known)].append(known)
    for file in scan.changed:
        if not file.known:
            new[mark(file)].append(file)
    for shared in old.keys() & new.keys():
        if len(old[shared]) == len(new[shared]) == 1:
            new[shared][0].known = old.pop(shared)[0]
    scan.gone = [known for alike in old.values() for known in alike]


def _likeness(old: Known, old_text: str, file: Incoming) -> float:
    """0 unless this looks like a rename with an edit. Templates make notes alike, so names count."""
    before, after = PurePosixPath(old.path), PurePosixPath(file.path)
    if before.suffix != after.suffix:
        return 0
    texts = fuzz.ratio(old_text[:_COMPARED_LENGTH], file.text[:_COMPARED_LENGTH])
    old_name = fold(before.stem)
    related = old_name in file.offers() or fuzz.partial_ratio(old_name, fold(after.stem)) >= 85
    nearly_same = texts >= 90 and len(old_text) >= 200
    return texts if (related and texts >= 60) or nearly_same else 0
