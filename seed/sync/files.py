"""A file on its way into a world, and the row that remembers it afterwards."""

import json
import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from entities.access.audience import GM, PUBLIC, UNPUBLISHED, Visibility, strictest
from entities.models import Source
from entities.names.keys import fold
from entities.record.notes import PAGE_KEY
from entities.record.unfiltered.sources import source_keys, source_texts
from lore_base import sql
from lore_base.sql import Where
from seed.config.secret_paths import is_secret_file_name
from seed.config.vault import VaultConfig
from seed.models import HINTS_INDEXED
from seed.readers.drafts import EntityDraft, Problem, Reading, Unreadable
from seed.readers.formats import format_of
from seed.sync.era_hints import hints_in

logger = logging.getLogger(__name__)

_COLUMNS = (
    *("root_id", "source_key", "path", "size", "modified", "digest", "signature"),
    *("hints", "offers", "wants", "joins", "identities", "calendar", "problems", "file_text"),
)
# For so few, the store picks out the files faster than it sends them all.
_FEW_NAMES = 8
_LONGEST_PATTERN = 100


class Known(NamedTuple):
    """A file as the last sync left it."""

    pk: int
    source_key: str
    path: str
    size: int
    modified: int
    digest: str
    root_pk: int


class Remembered(NamedTuple):
    signature: str
    offers: set[str]
    identities: dict[str, str]


@dataclass(slots=True)
class Incoming:
    """A file that is to be linked, because it changed or because a name that it uses did."""

    path: str
    size: int
    modified: int
    digest: str
    text: str
    config: VaultConfig
    known: Known | None = None
    reading: Reading = field(default_factory=Reading)
    source_key: str = ""
    kind: str = Source.Kind.FILE.value
    # Entity ids by draft key.
    identities: dict[str, str] = field(default_factory=dict)
    # For a file that an undo brings back: the ids that it had.
    earlier_identities: dict[str, str] | None = None
    wants: set[str] = field(default_factory=set)
    is_withheld: bool = False
    # Where `text` has edits of prose in it: what the file holds, and any version that clashes with them.
    file_text: str | None = None
    rival: str | None = None

    def parse(self) -> bool:
        """Read the text. False if the reader failed, which must not stop other files."""
        file_format = format_of(self.path)
        assert file_format
        try:
            self.reading = file_format.read(self.path, self.text, self.config)
        except Unreadable as error:
            advice = f"{error.message} Anything that it said before is kept."
            self.reading = Reading(
                problems=[Problem(self.path, error.line, "error", "Unreadable file", advice)]
            )
            return False
        except Exception as error:
            logger.error("a reader failed with %s", type(error).__name__)
            advice = f"The reader failed on this file ({type(error).__name__}). Please report it."
            self.reading = Reading(problems=[Problem(self.path, 1, "error", "Unreadable file", advice)])
            return False
        return True

    def offers(self) -> set[str]:
        if self.source_key.startswith(PAGE_KEY):
            # Its entity has its name and id already, so they give no link a new meaning.
            return {fold(alias.value) for draft in self.reading.entities for alias in draft.aliases}
        return {name for draft in self.reading.entities for name in names_of(draft)}

    def hints(self) -> set[str]:
        """Linking may find more of the facts to be secret."""
        return hints_in(self.reading, all_secret=self.is_secret)

    @property
    def visibility(self) -> Visibility:
        """A note decides for itself; in any other file, what stands in a secret place is secret."""
        if self._note:
            return self._note.visibility
        if self.config.is_secret(self.path) or is_secret_file_name(self.path):
            return GM
        return UNPUBLISHED if self.is_withheld else PUBLIC

    @property
    def is_note(self) -> bool:
        return self._note is not None

    @property
    def _note(self) -> EntityDraft | None:
        drafts = self.reading.entities
        return drafts[0] if drafts and not drafts[0].key else None

    def withhold(self) -> None:
        """It is not among what the world shares with its players."""
        self.is_withheld = True
        if self._note:
            self._note.visibility = strictest(self._note.visibility, UNPUBLISHED)

    @property
    def is_secret(self) -> bool:
        """Whether players see nothing of it."""
        return self.visibility != PUBLIC

    def signature(self) -> str:
        declared = [
            (d.key, d.name, d.id, d.type, d.visibility, d.joins, [(a.value, a.visibility) for a in d.aliases])
            for d in self.reading.entities
        ]
        return digest_of(repr((self.path, self.visibility, declared)).encode())


def names_of(draft: EntityDraft) -> list[str]:
    names = [draft.name, *(alias.value for alias in draft.aliases), *([draft.id] if draft.id else [])]
    return [fold(name) for name in (*names, draft.file_name) if name]


def digest_of(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def lines_of(text: str) -> set[str]:
    return set(text.split("\n")) if text else set()


def known_files(where: Where) -> list[Known]:
    query = "SELECT id, source_key, path, size, modified, digest, root_id FROM synced_file"
    return list(map(Known._make, sql.select(query, where)))


def in_world(world_pk: int) -> Where:
    return Where().add("root_id IN (SELECT id FROM root WHERE world_id = %s)", world_pk)


def wanting(world_pk: int, names: set[str]) -> list[tuple[int, bool, str]]:
    """The pk, `joins` and `offers` of each file that uses one of these names."""
    where = in_world(world_pk)
    if len(names) <= _FEW_NAMES:
        # Wider than the names, since `_` is any character.
        patterns = (name[:_LONGEST_PATTERN].replace("\\", "_").replace("%", "_") for name in names)
        where.add(*sql.any_of(Where().add("wants LIKE %s", f"%{pattern}%") for pattern in patterns))
    rows = sql.stream("SELECT id, wants, joins, offers FROM synced_file", where)
    return [
        (pk, joins, offers) for pk, wants, joins, offers in rows if not names.isdisjoint(wants.split("\n"))
    ]


def known_sources(world_pk: int, source_pks: Collection[int]) -> list[Known]:
    return known_files(in_world(world_pk).among("source_key", source_keys(world_pk, source_pks)))


def remembered(files: Collection[Known]) -> dict[int, Remembered]:
    where = Where().among("id", [file.pk for file in files])
    found = sql.select("SELECT id, signature, offers, identities FROM synced_file", where) if files else []
    return {
        pk: Remembered(signature, lines_of(offers), json.loads(ids)) for pk, signature, offers, ids in found
    }


def stored_hints(world_pk: int, but_for: Collection[Known]) -> set[str]:
    """Most files have the same hints, so this steps from each set of them to the next."""
    start = f"substr(hints, 1, {HINTS_INDEXED})"
    skipped = Where().among("id", [file.pk for file in but_for] or [0])
    first, ending = f"SELECT {start} FROM synced_file WHERE NOT ({skipped})", f"ORDER BY {start} LIMIT 1"
    found = sql.rows(
        f"""WITH RECURSIVE seen(root_pk, start) AS (
            SELECT root.id, ({first} AND root_id = root.id {ending}) FROM root WHERE world_id = %s
            UNION ALL SELECT root_pk, ({first} AND root_id = root_pk AND {start} > seen.start {ending})
            FROM seen WHERE seen.start IS NOT NULL
        ) SELECT seen.start FROM seen WHERE length(seen.start) < {HINTS_INDEXED}
        UNION SELECT hints FROM seen CROSS JOIN synced_file WHERE length(seen.start) = {HINTS_INDEXED}
        AND root_id = root_pk AND {start} = seen.start AND NOT ({skipped})""",
        [*skipped.params, world_pk, *skipped.params, *skipped.params],
    )
    return {hint for (text,) in found for hint in lines_of(text)}


def stored_texts(world_pk: int, files: Collection[Known]) -> dict[str, str]:
    """What these files held when they were last read, by source key."""
    if not (keys := [file.source_key for file in files]):
        return {}
    edited = in_world(world_pk).add("file_text IS NOT NULL").among("source_key", keys)
    texts = {source.key: source.text for source in source_texts(world_pk, keys=keys)}
    return texts | dict(sql.select("SELECT source_key, file_text FROM synced_file", edited))


def forget(files: Collection[Known]) -> None:
    if files:
        sql.delete("synced_file", Where().among("id", [file.pk for file in files]))


def remember(root_pk: int | None, files: Sequence[Incoming]) -> set[str]:
    """Keep these files, each under the root that it had, or else under this one. Returns their era hints."""
    hints = [file.hints() for file in files]
    forget([file.known for file in files if file.known])
    sql.insert(
        "synced_file",
        _COLUMNS,
        [
            (
                *(file.known.root_pk if file.known else root_pk, file.source_key, file.path),
                *(file.size, file.modified, file.digest, file.signature()),
                *("\n".join(sorted(part)) for part in (its_hints, file.offers(), file.wants)),
                any(draft.joins for draft in file.reading.entities),
                json.dumps(file.identities),
                json.dumps(file.reading.calendar) if file.reading.calendar else None,
                json.dumps([problem[1:] for problem in file.reading.problems])
                if file.reading.problems
                else None,
                file.file_text,
            )
            for file, its_hints in zip(files, hints, strict=True)
        ],
    )
    return set().union(*hints)
