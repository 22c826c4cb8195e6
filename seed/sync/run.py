"""A sync from start to end: scan with no lock held, then publish all at once."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from entities.access.roles import Caller
from entities.names.keys import fold
from entities.worlds import all_worlds, world_id_for
from entities.writing import Revision, revise
from entities.writing.unfinished_world import (
    Overtaken,
    sweep_unfinished_world,
    unfinished_world,
    would_hold_up_others,
)
from lore_base import sql
from lore_base.errors import Invalid, NotFound
from lore_base.sql import Where
from seed.config.template_folders import listing_without_templates
from seed.models import Root
from seed.readers.conventions import SETTINGS_FILES
from seed.readers.drafts import NOT_LORE
from seed.readers.formats import FORMATS
from seed.sources.locations import location_of, path_at
from seed.sources.paths import open_tree
from seed.sources.trees import UPLOADED, Listing, Tree
from seed.sync import roots
from seed.sync.files import known_files
from seed.sync.images import sync_images
from seed.sync.outcome import Outcome, Progress, no_progress
from seed.sync.root_update import Place, apply_scan
from seed.sync.rule_problems import rule_problems
from seed.sync.saved_settings import NAME, SAVED
from seed.sync.scan import Scan, scan

# Less is written in a moment.
_LARGE_BYTES = 100_000


def sync(
    path: Path,
    *,
    caller: Caller,
    world: str | None = None,
    config_file: Path | None = None,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> Outcome:
    """Make a world say what the folder or file at `path` says. The world is created if need be."""
    tree, world_id, _, remarks = _destination(path, world, config_file)
    outcome = sync_tree(
        tree, world_id, caller=caller, config_file=config_file, dry_run=dry_run, progress=progress
    )
    outcome.remarks += remarks
    return outcome


def world_id_of(path: Path, world: str | None) -> str:
    """The world that `sync` would fill. It refuses what `sync` would before it reads any note."""
    tree, world_id, root, _ = _destination(path, world, None)
    roots.check_not_mixed(world_id, is_demo=False)
    roots.read_config(tree, None, root)
    return world_id


def _destination(
    path: Path, world: str | None, config_file: Path | None
) -> tuple[Tree, str, Root | None, list[str]]:
    tree = open_tree(path)
    world_id = roots.named_world(world) if world else None
    root = roots.root_holding(tree.location, world_id)
    remarks = []
    if root and root.location != tree.location:
        remarks.append(f"{tree.location} lies in the root {root.location}, so all of that was synced.")
        tree = open_tree(path_at(root.location))
    if world_id is None:
        world_id = (
            root.world.slug
            if root
            else world_id_for(roots.read_config(tree, config_file, None).config.name or tree.name)
        )
    return tree, world_id, root, remarks


def sync_tree(
    tree: Tree,
    world_id: str,
    *,
    caller: Caller,
    config_file: Path | None = None,
    is_demo: bool = False,
    dry_run: bool = False,
    progress: Progress = no_progress,
    on_scan: Callable[[Listing, Scan], None] | None = None,
    is_named: bool = False,
) -> Outcome:
    """`on_scan` sees what was found before anything is written, and may refuse it.

    With `is_named`, an upload's new world takes the tree's name, whatever its lore.yaml says.
    """
    roots.check_not_mixed(world_id, is_demo=is_demo)
    # Where no server runs, no schedule does this.
    sweep_unfinished_world()

    def attempt() -> Outcome:
        generations = _generations(world_id)
        root = Root.objects.filter(world__slug=world_id, location=tree.location).first()
        config = roots.read_config(tree, config_file, root)
        listing = listing_without_templates(tree, config.config)
        if listing.entries.keys() <= SETTINGS_FILES:
            raise Invalid(_why_empty(tree, root))
        remarks = []
        if root is None and (root := roots.moved_root(world_id, tree, listing.entries)):
            remarks += [] if is_demo else [f"This is taken to be the vault that was at {root.location}."]
            config = roots.read_config(tree, config_file, root)
            listing = listing_without_templates(tree, config.config)
        elif root is None and generations:
            remarks.append(f"This is a further root of the world {world_id}. Use --world to keep it apart.")
        found = scan(tree, listing, root.pk if root else None, config.config, progress)
        _check_holds_lore(listing, found)
        found.problems += [config.problem] if config.problem else []
        if on_scan:
            on_scan(listing, found)

        is_apart = not is_demo and _is_large(listing) and would_hold_up_others(world_id)
        with unfinished_world(world_id, is_undone=dry_run) if is_apart else sql.trial(dry_run) as row:
            with revise(
                world_id, caller=caller, action="ingest", create=True, is_demo=is_demo, unfinished=row
            ) as revision:
                if _generations(world_id) != generations:
                    raise Overtaken
                if revision.ledger.number == 1 and tree.location.startswith(UPLOADED):
                    _name_new_world(revision, config.config.name, tree.name, is_named=is_named)
                root = root or Root(world=revision.world_row)
                place = Place(tree.location, config.path, config.text)
                apply_scan(revision, root, place, found, name=tree.name, progress=progress)
                found.problems += sync_images(revision.ledger, root.pk, tree, listing, progress)
            found.problems += rule_problems(revision.world, config)
            read, removed = [file.path for file in found.changed], [file.path for file in found.gone]
            return Outcome(
                revision.world, root.pk, revision.changed, read, removed, found.problems, remarks, dry_run
            )

    with _without_cycle_collection(), sql.room_for_many_rows():
        while True:
            with suppress(Overtaken):
                return attempt()


def _is_large(listing: Listing) -> bool:
    return sum(file.size for file in (*listing.entries.values(), *listing.images.values())) >= _LARGE_BYTES


def _name_new_world(revision: Revision, filed: str | None, name: str, *, is_named: bool) -> None:
    """The copy of a world comes with the original's name in its lore.yaml, and needs another."""
    taken = {
        fold(other.name) for other in all_worlds() if other.pk != revision.world.pk and not other.is_demo
    }
    if is_named or (filed and fold(filed) in taken):
        revision.configure(name=name, calendar=revision.world_row.calendar, ontology={SAVED: {NAME: name}})


def _check_holds_lore(listing: Listing, found: Scan) -> None:
    """Among notes, a file that is no lore is skipped. With nothing else, it is a mistake."""
    if len(listing.entries) > len(found.changed) + len(found.problems):
        return
    skipped = [
        problem for file in found.changed for problem in file.reading.problems if problem.cause == NOT_LORE
    ]
    if skipped and len(skipped) == len(found.changed):
        lines = [f"{one.file}:{one.line}: {one.message}" for one in [*found.problems, *skipped][:5]]
        raise Invalid("\n".join([*lines, "Nothing was changed."]))


def _generations(world_id: str) -> dict[int, int]:
    return dict(Root.objects.filter(world__slug=world_id).values_list("pk", "generation"))


def _why_empty(tree: Tree, root: Root | None) -> str:
    if root:
        return (
            f"{tree.location} is suddenly empty, so nothing was changed. To drop all that it said, "
            "run `lore ingest PATH --remove`."
        )
    return f"{tree.location} holds no file that can be read ({', '.join(FORMATS)}). Nothing was changed."


def remove_root(path: Path, *, caller: Caller, world: str | None = None, dry_run: bool = False) -> Outcome:
    """Take all that one root said out of canon. The folder need not exist any more."""
    location = location_of(path)
    root = roots.root_holding(location, roots.named_world(world) if world else None)
    if root is None or root.location != location:
        listed = "; ".join(
            f"{r.location} (--world {r.world.slug})"
            for r in Root.of_every_world().filter(world__is_demo=False)
        )
        raise NotFound(f"{location} is not the root of exactly one world. Roots: {listed or 'none'}.")
    with sql.trial(dry_run):
        with revise(root.world.slug, caller=caller, action="remove_root") as revision:
            found = Scan(gone=known_files(Where().add("root_id = %s", root.pk)))
            apply_scan(revision, root, None, found)
        removed = [file.path for file in found.gone]
        return Outcome(revision.world, None, revision.changed, [], removed, dry_run=dry_run)


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A large sync makes millions of small objects and no cycles, so looking for cycles only slows it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
