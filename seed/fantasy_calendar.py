"""Reads an export of the Fantasy-Calendar app, which gives a world its calendar."""

import json
import re

from seed.decoding import storable
from seed.reading import Reading, Unreadable
from timeline import CalendarError, config_from_fantasy_calendar

_MARK = re.compile(r'"static_data"\s*:\s*\{')


def is_fantasy_calendar(text: str) -> bool:
    return text.lstrip().startswith("{") and '"year_data"' in text and bool(_MARK.search(text))


def read_fantasy_calendar(text: str) -> Reading:
    try:
        calendar = config_from_fantasy_calendar(json.loads(text))
    except json.JSONDecodeError as error:
        raise Unreadable(error.lineno, f"{error.msg}. Export the calendar again as JSON.") from error
    except CalendarError as error:
        raise Unreadable(1, str(error)) from error
    except (RecursionError, ValueError, OverflowError) as error:
        raise Unreadable(1, "This is not a whole calendar. Export it again as JSON.") from error
    # An escape in a name may have given a character that no store can hold.
    text = storable(json.dumps(calendar, ensure_ascii=False)).replace("\\u0000", "")
    return Reading(calendar=json.loads(text))
