"""Inferring a world's calendar from its dates, so that no secret date shows in the one that players see."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from entities.access.audience import PUBLIC
from entities.record.notes import EDITS_KEY
from entities.record.unfiltered.facts import dates_given_by
from entities.worlds import FOR_PLAYERS
from seed.readers.drafts import Reading
from seed.readers.stated_present import stated_presents
from seed.readers.story_dates import story_dates
from timeline import era_hints, infer_calendar, reads_alike
from timeline.directions import Span, direction_hints, present_hints, spans_told
from timeline.inference import doubted_by, span_between

# Before a hint that comes from a secret. Hints are stored, so this must stay.
_SECRET = "gm "
_ANY_DATE = era_hints("1")


def hints_in(reading: Reading, *, all_secret: bool) -> set[str]:
    dates = {
        (date, all_secret or fact.visibility != PUBLIC or date in fact.secret_dates)
        for fact in reading.facts
        for date in (fact.valid_from, fact.valid_until)
        if date
    }
    presents = {(date, all_secret or secret) for date, secret in stated_presents(reading)}
    dates.update((date, all_secret or secret) for date, secret in story_dates(reading))
    hints = _hints(dates | presents)
    hints.update(_SECRET * secret + hint for date, secret in presents for hint in present_hints(date))
    spans = list(_spans(reading))
    hints.update(direction_hints(span for span, secret in spans if not (secret or all_secret)))
    hidden = direction_hints(span for span, secret in spans if secret or all_secret)
    return hints.union(_SECRET + hint for hint in hidden)


def _spans(reading: Reading) -> Iterator[tuple[Span, bool]]:
    """Each span in fields or prose, and whether it is a secret."""
    for fact in reading.facts:
        if fact.valid_from and fact.valid_until and (span := span_between(fact.valid_from, fact.valid_until)):
            yield span, fact.visibility != PUBLIC or bool(fact.secret_dates)
    for draft in () if reading.exact else reading.entities:
        for passage in draft.passages:
            is_public = passage.visibility == draft.visibility == PUBLIC
            yield from ((span, not is_public) for span in spans_told(passage.text))


def hints_in_edits(world_pk: int) -> set[str]:
    return _hints(dates_given_by(world_pk, EDITS_KEY))


def _hints(dates: Iterable[tuple[str, bool]]) -> set[str]:
    return {
        _SECRET + hint if secret else hint
        for date, secret in dates
        # The hint that every date gives is kept only for a bare year, which an added era can move.
        for hint in era_hints(date) - _ANY_DATE or era_hints(date)
    }


def calendar_from(config: Mapping[str, Any] | None, hints: Collection[str]) -> dict[str, Any]:
    """An era that only secrets use is the GM's alone. It is left out if it would move a public date."""
    public = sorted(hint for hint in hints if not hint.startswith(_SECRET))
    known = infer_calendar(config, public)
    whole = infer_calendar(config, sorted({hint.removeprefix(_SECRET) for hint in hints}))
    if whole != known and not reads_alike(whole, known, public):
        whole = doubted_by(known, whole)
    return known if whole == known else whole | {FOR_PLAYERS: known}
