"""Puts the exported vault on disk, whole or not at all, or in a zip."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings

from entities.access.audience import Audience
from entities.ontology import TEMPLATES
from entities.worlds import WorldState
from lore_base.errors import Invalid
from lore_base.scratch import scratch_folder
from seed.export.config_file import TEMPLATE_FOLDER, config_text, template_files
from seed.export.contents import read_contents
from seed.export.file_names import portable
from seed.export.notes import write_note
from seed.export.plan import Planner
from seed.models import Root
from seed.readers.formats import CONFIG_NAMES
from seed.sources.locations import lies_in, location_of
from seed.sync.outcome import Progress, no_progress
from seed.sync.roots import parse_config


class Exported(NamedTuple):
    world: WorldState
    notes: int
    # The paths of notes that hold something which would not read back to the letter.
    inexact: list[str]


def export_world(
    folder: Path,
    *,
    audience: Audience,
    characters: Sequence[str] = (),
    world: str | None = None,
    progress: Progress = no_progress,
) -> Exported:
    """Write the world, as `audience` or the player of `characters` sees it, into a new or empty folder."""
    folder = folder.expanduser().resolve()
    _check_place(folder)
    contents = read_contents(world, audience, characters)
    if contents.for_players:
        contents.world.must_be_shared()
    config_file = config_text(contents)
    templates = template_files(contents)
    shapes = contents.world.ontology.config.get(TEMPLATES, {})
    config = parse_config(config_file).with_templates({name: shapes[name] for name in templates})
    notes = list(Planner(contents).notes())
    inexact = []
    with _staged(folder, contents.world.id) as stage:
        _save(stage / CONFIG_NAMES[0], config_file)
        for name, text in templates.items():
            _save(stage / TEMPLATE_FOLDER / f"{portable(name)}.yaml", text)
        for done, note in enumerate(notes):
            progress("Writing", done, len(notes))
            written = write_note(note, config)
            _save(stage / note.path, written.text)
            if not written.exact:
                inexact.append(note.path)
        for path, data in contents.media.files():
            _save(stage / path, data)
    return Exported(contents.world, len(notes), inexact)


def check_outside_vaults(folder: Path) -> None:
    for location, world_id in Root.of_every_world().values_list("location", "world__slug"):
        if lies_in(location_of(folder), location):
            raise Invalid(
                f"{folder} lies in {location}, which the world {world_id} is synced from and which is "
                "never written to. Name a folder outside it."
            )


def _check_place(folder: Path) -> None:
    check_outside_vaults(folder)
    if folder.exists() and not (folder.is_dir() and next(folder.iterdir(), None) is None):
        raise Invalid(f"{folder} is not an empty folder, so nothing was written. Name a new or empty one.")


@contextmanager
def _staged(folder: Path, world_id: str) -> Iterator[Path]:
    """A hidden folder whose content becomes that of `folder` if all goes well."""
    # One that exists is filled and not replaced: it may be a mount, or the shell's working folder.
    existed = folder.exists()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder if existed else folder.parent, f".lore-export-{world_id}-") as scratch:
        stage = scratch / "vault"
        stage.mkdir()
        moved: list[Path] = []
        try:
            yield stage
            if not existed:
                stage.rename(folder)
            for item in list(stage.iterdir()) if existed else ():
                moved.append(item.rename(folder / item.name))
        except BaseException:
            for item in moved:
                item.rename(stage / item.name)
            raise


def _save(file: Path, content: str | bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    # `x`, so that two names which this disk takes for one are an error and not a lost note.
    with file.open("xb") as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def export_zip(
    stream: IO[bytes], *, audience: Audience, characters: Sequence[str] = (), world: str
) -> Exported:
    """The zip holds one folder, named by the world's id."""
    with (
        scratch_folder(settings.LORE_HOME, f"export-{world}-") as scratch,
        ZipFile(stream, "w", ZIP_DEFLATED) as archive,
    ):
        folder = Path(scratch, "vault")
        exported = export_world(folder, audience=audience, characters=characters, world=world)
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            archive.write(file, f"{exported.world.id}/{file.relative_to(folder).as_posix()}")
    return exported
