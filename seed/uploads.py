"""Files that come over HTTP. Each name is a root of its own, so an upload replaces only its namesake."""

import re
from pathlib import PurePosixPath

from django.db import transaction
from django.db.models.functions import Length

from entities.access import Caller
from entities.errors import Forbidden, Invalid, NotFound, quoted
from entities.jobs import submit
from entities.models import Job, Source
from entities.worlds import DEFAULT_WORLD, world_for, worlds_of
from seed.formats import CONFIG_NAMES, FORMATS, ZIP_SUFFIXES
from seed.models import Upload
from seed.sync import Outcome, Progress, roots, sync_tree
from seed.sync.outcome import no_progress
from seed.sync.scanning import Scan
from seed.trees import UPLOADED, Entry, Listing, Tree, storable
from seed.vault_config import VaultConfig
from seed.zipped import Zipped

UPLOAD = "upload"
SUFFIXES = (*FORMATS, *ZIP_SUFFIXES)
_LONGEST_NAME = 200
# Less is read in about the time that a process takes to start.
_LARGE_BYTES = 250_000


class UploadedFile:
    """A `Tree` of one file."""

    def __init__(self, name: str, content: bytes, world_id: str) -> None:
        self.location = UPLOADED + name
        # What a new world is called.
        self.name = world_id
        # Such a name would mean a vault's configuration.
        self._path = f"uploaded-{name}" if name.lower() in CONFIG_NAMES else name
        self._content = content

    def config(self) -> None:
        return None

    def listing(self, config: VaultConfig) -> Listing:
        return Listing({self._path: Entry(len(self._content), 0, "")})

    def read(self, entry: Entry) -> bytes:
        return self._content


def destination(caller: Caller, world: str | None) -> str:
    """The id of the world that this caller's upload goes into, which need not exist yet."""
    if caller.world_id is not None:
        world_id = world_for(caller, world).id
    elif world:
        world_id = roots.named_world(world)
    else:
        own = [found for found in worlds_of(caller) if not found.is_demo]
        world_id = own[0].id if len(own) == 1 else DEFAULT_WORLD
    if not caller.may_write:
        raise Forbidden(f"The role {caller.role} cannot upload. Ask an owner for the editor role.")
    if caller.proposes:
        raise Forbidden("A token whose writes are proposals cannot upload. Use add_lore_source.")
    if any(found.is_demo and found.id == world_id for found in worlds_of(caller)):
        raise Invalid(f"world: {world_id} is a demo world, which takes no uploads. Name another as ?world=.")
    return world_id


def submit_upload(name: str, content: bytes, *, caller: Caller, world_id: str, dry_run: bool = False) -> Job:
    """Keep the bytes in the store, where any worker finds them. `name` ends in one of `SUFFIXES`."""
    name = storable(name)
    if len(name) > _LONGEST_NAME or not name.isprintable() or re.search(r"^\.|[/\\]", name):
        raise Invalid(
            f"name: {quoted(name)} cannot name an upload. Use up to {_LONGEST_NAME} characters, with no "
            "slash and no leading dot."
        )
    # A broken or oversized zip can be refused now, and not by its job.
    tree = _tree(name, content, world_id)
    tree.listing(roots.read_config(tree, None, None).config)
    with transaction.atomic():
        job = submit(UPLOAD, caller=caller, world_id=world_id, arguments={"name": name, "dry_run": dry_run})
        Upload.objects.create(job=job, content=content)
    return job


def is_large_upload(job: Job) -> bool:
    return (
        Upload.objects.filter(job=job).alias(size=Length("content")).filter(size__gte=_LARGE_BYTES).exists()
    )


def sync_upload(job: Job, caller: Caller, progress: Progress = no_progress) -> Outcome:
    """Safe to repeat, since a file that is as it was changes nothing."""
    upload = Upload.objects.filter(job=job).first()
    if upload is None:
        raise NotFound("The upload's content is no longer in the store. Upload it again.")
    tree = _tree(job.arguments["name"], bytes(upload.content), job.world_id)
    return sync_tree(
        tree, job.world_id, caller=caller, dry_run=job.arguments["dry_run"], progress=progress, on_scan=_admit
    )


def forget_finished_uploads() -> None:
    """Not done by the job itself, which runs again if it is killed just before it is marked done."""
    if finished := list(Upload.objects.filter(job__finished_at__isnull=False).values_list("pk", flat=True)):
        Upload.objects.filter(pk__in=finished).delete()


def _tree(name: str, content: bytes, world_id: str) -> Tree:
    if PurePosixPath(name).suffix.lower() in ZIP_SUFFIXES:
        zipped = Zipped(content, UPLOADED + name, world_id)
        zipped.name = world_id
        return zipped
    return UploadedFile(name, content, world_id)


def _admit(listing: Listing, scan: Scan) -> None:
    """An upload of which nothing can be read is refused whole, and leaves no empty world behind."""
    refused = [problem for problem in scan.problems if problem.severity == "error"]
    if not scan.changed and {problem.file for problem in refused} >= listing.entries.keys():
        lines = [f"{problem.file}:{problem.line}: {problem.message}" for problem in refused[:5]]
        raise Invalid("\n".join([*lines, "Nothing was changed."]))
    for file in scan.changed:
        file.kind = Source.Kind.UPLOAD.value
