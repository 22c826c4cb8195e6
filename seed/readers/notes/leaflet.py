"""Reads the Leaflet plugin: its blocks, the fields that place a note on a map, and its saved markers.

A block only looks like YAML: keys repeat, and links stand unquoted.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from entities.access.audience import GM, PUBLIC
from entities.links import link_targets
from entities.names.keys import MAX_NAME_LENGTH, field_key
from entities.text.pins import LOCATION, MAP_MARKERS, NUMBER, PinText
from lore_base.text_files import storable
from lore_base.yaml_text import Node
from seed.config.vault import VaultConfig
from seed.readers.drafts import MediaDraft, Problem, Reading, Ref, Stated
from seed.readers.notes.images import images_named
from seed.readers.notes.markup import clean
from seed.readers.notes.secret_marks import has_secret_aside, is_secret_block

USUAL_ID = "map"
_LINE = re.compile(r"[ \t>]*+(?:(?P<key>\w++):|- )(?P<value>.*)")
_COMMENT = re.compile(r"(?<!\S)# .*")
_CELL = re.compile(r'\s*+(?:"([^"]*+)"\s*+|((?>\[\[[^\[\]]*+\]\]|[^,])*+))(?:,|$)')
_NUMBER = re.compile(NUMBER)
_WORD = re.compile(r"""[^\s,#"'\[\]]+""")
_LINK = re.compile(r"\[\[[^\[\]]++\]\]")
_LINK_SETTINGS = ("markerFile", "linksTo", "linksFrom")
_TAG_SETTINGS = ("markerTag", "filterTag")


def read_block(path: str, lines: list[Stated]) -> tuple[list[tuple[str, Stated]], list[Problem]]:
    """Each with the kind of attribute that it becomes. A map of the real world gives none."""
    entries = list(_entries(lines))
    map_id = next((one.value.strip("\"'") for one in entries if one.key == "id"), "") or USUAL_ID
    said: list[tuple[str, Stated]] = []
    faults = []
    for entry in entries:
        try:
            said += _said_by(entry)
        except ValueError as error:
            faults.append((entry.line, str(error)))
    if corners := [one for one in entries if one.key == "bounds"]:
        numbers = _NUMBER.findall(" ".join(one.value for one in corners))
        if len(numbers) == 4 and all(float(numbers[at]) != float(numbers[at + 2]) for at in (0, 1)):
            said.append(("map", corners[0]._replace(value=f"bounds: {', '.join(numbers)}")))
        else:
            faults.append(
                (corners[0].line, "Write two opposite corners, as in `bounds: [[0, 0], [60, 80]]`.")
            )
    if all(kind != "layer" for kind, _ in said):
        return [], []
    return (
        [(kind, one._replace(key=map_id[:MAX_NAME_LENGTH])) for kind, one in said],
        [Problem(path, line, "warning", "Unreadable map line", advice) for line, advice in faults],
    )


def _entries(lines: list[Stated]) -> Iterator[Stated]:
    """An item of a list has the key above it."""
    key = ""
    for line in lines:
        if found := _LINE.match(line.value):
            key = found["key"] or key
            if value := _COMMENT.sub("", found["value"]).strip():
                yield line._replace(value=value, key=key, listed=not found["key"])


def _said_by(entry: Stated) -> list[tuple[str, Stated]]:
    key, text = entry.key, entry.value
    if key == "marker":
        return [("pin", _pin(entry))]
    if key == "image":
        return [("layer", entry._replace(value=path)) for path in images_named(text.strip("\"'"))]
    values = []
    if key == "maxZoom":
        if not _NUMBER.fullmatch(text):
            raise ValueError("`maxZoom` must be a number.")
        values = [text]
    elif key == "markerFolder":
        values = [text.strip("\"'")]
    elif key in _LINK_SETTINGS:
        values = [_link(one) for one in _LINK.findall(text) or [text.strip("\"'")]]
    elif key in _TAG_SETTINGS:
        # The tags of one item must all be there.
        tags = _WORD.findall(text)
        values = [", ".join(tags)] if entry.listed else tags
    return [("map", entry._replace(value=f"{key}: {value}")) for value in values]


def _pin(entry: Stated) -> Stated:
    text = entry.value[1:-1] if entry.value[0] + entry.value[-1] == "[]" else entry.value
    cells = [(quoted or bare).strip() for quoted, bare in _CELL.findall(text)]
    kind, lat, long, link, words = (*cells, "", "", "", "")[:5]
    if not (_NUMBER.fullmatch(lat) and _NUMBER.fullmatch(long)):
        raise ValueError("Write a type, two numbers and a link, as in `marker: default, 12, 30, [[Weir]]`.")
    pin = PinText(float(lat), float(long), _link(link), " ".join(clean(words).split()))
    is_secret = is_secret_block(kind.lower()) or has_secret_aside(words)
    return entry._replace(value=str(pin), visibility=GM if is_secret else entry.visibility)


def _link(text: str) -> str:
    """Empty if it is on the web."""
    targets = () if "://" in text else link_targets(clean(text if "[[" in text else f"[[{text}]]"))
    return next((f"[[{target}]]" for target in targets), "")


def positions_in(key: str, node: Node) -> list[str]:
    """Where a field puts its note on maps, in the words of pins. Empty for any other field."""
    if (key := field_key(key)) == LOCATION:
        pins = [_position(node.plain(), "")]
    elif key == MAP_MARKERS:
        rows = (item.plain() for item in node.as_list())
        pins = [_position(row[1], *row[2:3]) for row in rows if isinstance(row, list) and len(row) > 1]
    else:
        return []
    return [str(pin) for pin in pins if pin]


def _position(pair: Any, words: Any = "") -> PinText | None:
    numbers = pair.split(",") if isinstance(pair, str) else pair if isinstance(pair, list) else []
    if len(numbers) != 2 or not all(_NUMBER.fullmatch(str(one).strip()) for one in numbers):
        return None
    return PinText(float(numbers[0]), float(numbers[1]), "", clean(storable(str(words or ""))).strip())


def read_saved_markers(path: str, text: str, config: VaultConfig) -> Reading:
    """The plugin has no way to mark a secret, so a marker's own words are never public."""
    try:
        return Reading(
            media=[one for saved in json.loads(text).get("mapMarkers", ()) for one in _pins(saved)]
        )
    except (ValueError, TypeError, AttributeError, RecursionError):
        advice = "These are not the Leaflet plugin's settings. Open a map in Obsidian to save them again."
        return Reading(problems=[Problem(path, 1, "warning", "Markers not read", advice)])


def _pins(saved: dict[str, Any]) -> Iterator[MediaDraft]:
    map_id = storable(str(saved.get("id") or USUAL_ID))[:MAX_NAME_LENGTH]
    for marker in saved.get("markers") or ():
        link = _link(storable(marker.get("link") or ""))
        pin = _position(marker.get("loc"), "" if link else marker.get("description"))
        if pin and not marker.get("command"):
            said = Stated(str(pin._replace(link=link)), 1, PUBLIC if link else GM, map_id)
            for file in saved.get("files") or ():
                yield MediaDraft(Ref(storable(file).removesuffix(".md"), "link"), "pin", said)
