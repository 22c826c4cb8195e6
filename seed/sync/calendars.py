"""Which calendar file, if any, gives a world its calendar."""

from typing import Any

from seed.models import SyncedFile
from seed.reading import Problem
from seed.sync.scanning import Scan


def imported_calendar(world_pk: int, root_pk: int, scan: Scan, *, overridden: bool) -> dict[str, Any] | None:
    """That of the first such file in the oldest root. A changed file that goes unused is reported."""
    replaced = {file.known.pk for file in scan.changed if file.known} | {old.pk for old in scan.gone}
    stored = SyncedFile.objects.filter(root__world=world_pk, calendar__isnull=False)
    calendars: dict[tuple[int, str], dict[str, Any]] = {
        (root, path): calendar
        for pk, root, path, calendar in stored.values_list("pk", "root", "path", "calendar")
        if calendar and pk not in replaced
    }
    fresh = {(root_pk, file.path): file.reading.calendar for file in scan.changed if file.reading.calendar}
    calendars |= fresh
    if not calendars:
        return None
    chosen = None if overridden else min(calendars)
    for place in calendars if fresh else ():
        if place != chosen and (place in fresh or chosen in fresh):
            advice = f"{chosen[1] if chosen else 'lore.yaml'} gives the world its calendar. Keep only one."
            scan.problems.append(Problem(place[1], 1, "warning", "Calendar not used", advice))
    return calendars[chosen] if chosen else None
