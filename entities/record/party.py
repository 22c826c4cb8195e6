"""Who may be a player character or a party, by the marks on their notes."""

import re
from collections.abc import Collection

from entities.access.viewer import Viewer
from entities.names.keys import field_key
from entities.record.visibility import of_entities
from entities.text import party_words as words
from lore_base import sql
from lore_base.sql import Where

# Each mark has a word that begins with one of these.
_STEMS = ("pc", "pj", "player", "part", "spieler", "thepart", "adventuringpart")
_MARK = re.compile(rf"(?<![^\W\d_])(?:{'|'.join(_STEMS)})", re.IGNORECASE)
_KEYS = (*words.PLAYER_KEYS, *words.FLAG_KEYS, field_key(words.ROSTER))


def possibly_of_the_party(viewer: Viewer, pks: Collection[int] | None) -> set[int]:
    """Those of these entities, or of all. Some may turn out to be neither, or to be hidden."""
    tagged = _like("a.folded").add("a.kind = 'tag'")
    typed = _like("a.folded").among("a.folded_key", words.MARK_KEYS)
    marked = of_entities(viewer, "a.entity_id", pks, Where("a.kind IN ('tag', 'property')"))
    marked.add(*sql.any_of([tagged, typed, Where().among("a.folded_key", _KEYS)]))
    marks = sql.select(
        "SELECT a.entity_id, a.folded_key, a.folded FROM attribute a", viewer.visible("a", marked)
    )
    filed = of_entities(viewer, "a.entity_id", pks, _like("LOWER(s.path)"))
    viewer.visible("a", filed.add("a.kind = 'name' AND s.id = a.source_id"))
    paths = sql.select("SELECT a.entity_id, s.path FROM attribute a CROSS JOIN source s", filed)
    found = {pk for pk, key, text in marks if key in _KEYS or _MARK.search(text)}
    return found | {pk for pk, path in paths if _MARK.search(path.rpartition("/")[0])}


def _like(column: str) -> Where:
    return Where().add(*sql.any_of(Where().add(f"{column} LIKE %s", f"%{stem}%") for stem in _STEMS))
