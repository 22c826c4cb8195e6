"""The columns that depend on the calendar."""

import json

from entities import sql
from entities.fact_links import Words
from entities.graph.protocol import Scope
from entities.graph.visible import FACT_WITH_ENDS, dates_for, visible_facts
from entities.writing.ledger import Ledger
from timeline import Calendar, Date

Ticks = tuple[int | None, int | None, int | None]


def ticks_of(calendar: Calendar, valid_from: str, valid_until: str) -> Ticks:
    """A fact's `earliest`, `latest` and `dated_at`."""
    if not (valid_from or valid_until):
        return None, None, None
    window = calendar.window(valid_from or None, valid_until or None)
    named = [tick for tick in (_tick(window.start), _tick(window.end)) if tick is not None]
    return window.earliest, window.latest, max(named, default=None)


def _tick(date: Date | None) -> int | None:
    if date is None or not date.readable or date.is_present:
        return None
    return date.latest if date.earliest is None else date.earliest


def resolve_dates_again(ledger: Ledger, calendar: Calendar) -> None:
    """Read every date under a new calendar, those of past revisions too."""
    dated = sql.rows(
        """SELECT id, valid_from, valid_until, earliest, latest, dated_at FROM fact
        WHERE world_id = %s AND (valid_from <> '' OR valid_until <> '')""",
        [ledger.world_pk],
    )
    changed = [
        (*ticks, ledger.number, row[0])
        for row in dated
        if (ticks := ticks_of(calendar, row[1], row[2])) != row[3:]
    ]
    sql.execute_many(
        "UPDATE fact SET earliest = %s, latest = %s, dated_at = %s, changed_in = %s WHERE id = %s", changed
    )


def latest_public_date(world_pk: int, calendar: Calendar) -> str:
    """The author's words for the last date that players can see; empty if there is none."""
    scope = Scope(world_pk, public_only=True)
    where = visible_facts(scope).add("f.world_id = %s AND f.dated_at IS NOT NULL", world_pk)
    columns = "f.valid_from, f.valid_until, f.dated_at, CAST(f.qualifiers AS TEXT)"
    limit = 1
    # Nearly always the first row will do: it is passed over only if a date of it links to a secret.
    while True:
        order = f"ORDER BY f.dated_at DESC, f.key LIMIT {limit}"
        rows = sql.select(f"SELECT {columns} FROM {FACT_WITH_ENDS}", where, order)
        shown = dates_for(scope, [(Words("", json.loads(row[3])), row[:2]) for row in rows])
        for (start, end, tick, _), dates in zip(rows, shown, strict=True):
            if dates == (start, end):
                return str(end if _tick(calendar.bound(end or None, end=True)) == tick else start)
        if len(rows) < limit:
            return ""
        limit *= 16
