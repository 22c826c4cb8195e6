"""Which world a tree goes into, which of its roots it is, and how it is configured."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from entities.models import World
from entities.names.keys import fold
from entities.worlds import world_id_for
from lore_base.errors import Invalid, NotFound
from lore_base.sql import Where
from lore_base.text_files import Undecodable, decoded
from seed.config.vault import VaultConfig
from seed.models import Root
from seed.readers.drafts import Problem
from seed.sources.limits import read_within
from seed.sources.locations import lies_in, path_at
from seed.sources.trees import UPLOADED, ListedFile, Tree
from seed.sync import files
from seed.sync.scan import Skipped, not_unicode, text_at
from seed.sync.similarity import is_edit, wording_of

# So many of the files that two folders both have are compared.
_SAMPLE = 40
_KEPT_SETTINGS = (
    "It is missing, empty or ends early, so its earlier settings still hold, and keep their secrets. "
    "To lift one, write it out, as in `secret: []` or `default_visibility: public`."
)


class RootConfig(NamedTuple):
    # Empty unless it came from `--config`.
    path: str
    text: str
    config: VaultConfig
    # Set when the file is not Unicode, or cannot be trusted now, so that this is what it said before.
    problem: Problem | None = None


@lru_cache(maxsize=32)
def parse_config(text: str, filename: str = "lore.yaml") -> VaultConfig:
    if not text:
        return VaultConfig()
    # Imported late, since it loads pydantic and many vaults have no lore.yaml.
    from seed.config.loader import ConfigError, load_config

    try:
        return load_config(text, filename)
    except ConfigError as error:
        raise Invalid(f"{error}\nNothing was changed.") from error


def read_config(tree: Tree, given: Path | None, root: Root | None) -> RootConfig:
    """`--config`, else the one that this root was given before, else the tree's own."""
    remembered = Path(root.config_path) if root and root.config_path else None
    file = given.expanduser().resolve() if given else remembered
    if file and not file.is_file():
        if given or not tree.config():
            raise NotFound(
                f"There is no configuration at {file}. Name one with --config. Nothing was changed."
            )
        file = None
    found = (str(file), read_within(file, "LORE_MAX_NOTE_MB")) if file else tree.config()
    name, data = found or ("lore.yaml", b"")
    try:
        text, code_page = decoded(data)
    except Undecodable as error:
        raise Invalid(f"{name}:1: {error}\nNothing was changed.") from error
    doubt = not_unicode(name, code_page) if code_page else None
    read = RootConfig(str(file or ""), text, parse_config(text, name), doubt)
    if not (root and root.config_text) or (given and file != remembered):
        return read
    earlier = parse_config(root.config_text)
    is_lost = file != remembered or _is_cut_short(root.config_text, text)
    if is_lost and _hiding(earlier) not in (_hiding(read.config), _hiding(VaultConfig())):
        problem = Problem(root.config_path or name, 1, "warning", "Earlier settings kept", _KEPT_SETTINGS)
        return RootConfig(root.config_path, root.config_text, earlier, problem)
    return read


def _is_cut_short(before: str, text: str) -> bool:
    """Whether its settings are the first of those that it had, or none. The last may be half-written."""
    old, new = (
        "\n".join(line for line in map(str.rstrip, one.split("\n")) if line.lstrip()[:1] not in ("", "#"))
        for one in (before, text)
    )
    return old.startswith(new)


def _hiding(config: VaultConfig) -> tuple[object, ...]:
    """The settings that can keep something from players."""
    marks = {key for key, rule in config.fields.items() if rule.like}
    return config.default_visibility, config.secret, config.secret_fields, config.ignore, marks


def root_holding(location: str, world_id: str | None) -> Root | None:
    """The root that is at this location, or else a folder around it, in this world or in just one."""
    roots = Root.of_every_world().select_related("world")
    roots = roots.filter(world__slug=world_id) if world_id else roots.filter(world__is_demo=False)
    around = [root for root in roots if lies_in(location, root.location)]
    nearest = [root for root in around if len(root.location) == max(len(r.location) for r in around)]
    return nearest[0] if len(nearest) == 1 else None


def named_world(name: str) -> str:
    """The id of the world that is called this, whether or not it exists."""
    world_id = world_id_for(name)
    worlds = dict(World.objects.filter(is_demo=False).values_list("slug", "name"))
    alike = [slug for slug, title in worlds.items() if fold(title) == fold(name)]
    return alike[0] if world_id not in worlds and len(alike) == 1 else world_id


def check_not_mixed(world_id: str, *, is_demo: bool) -> None:
    if World.objects.filter(slug=world_id, is_demo=not is_demo).exists():
        raise Invalid(
            f"The demo needs the id {world_id}, which a world of yours has. Use another LORE_HOME for it."
            if is_demo
            else f"{world_id} is a demo world, which takes no notes of yours. Name another with --world."
        )


def moved_root(world_id: str, tree: Tree, paths: Mapping[str, ListedFile]) -> Root | None:
    """The root that this tree is, though it was last seen elsewhere."""
    if tree.location.startswith(UPLOADED):
        return None
    roots = list(Root.objects.filter(world__slug=world_id).select_related("world").order_by("pk"))
    inside = [root for root in roots if lies_in(root.location, tree.location)]
    if len(inside) > 1:
        listed = " and ".join(root.location for root in inside)
        raise Invalid(
            f"{tree.location} holds the roots {listed}. Drop all but one with `lore ingest PATH --remove`."
        )
    if inside or (roots and roots[0].world.is_demo):
        return (inside or roots)[0]
    for root in roots:
        known = files.known_files(Where().add("root_id = %s", root.pk))
        if path_at(root.location).exists():
            # A copy would double every entity, so a near twin is taken for the same vault.
            needed = max(3, 0.8 * len(known), 0.8 * len(paths))
        elif Path(root.location).is_absolute():
            # One file in common may be the welcome note that every vault begins with.
            needed = max(min(len(known), 2), 0.5 * min(len(known), len(paths)))
        else:
            continue
        shared = [file for file in known if file.path in paths]
        if shared and len(shared) >= needed and _count_alike(root, shared, tree, paths) >= needed:
            return root
    return None


def _count_alike(root: Root, shared: list[files.Known], tree: Tree, paths: Mapping[str, ListedFile]) -> float:
    """About how many of these files still say much the same in the tree."""
    sample = shared[:: max(len(shared) // _SAMPLE, 1)]
    texts, alike = files.stored_texts(root.world_id, sample), 0
    for file in sample:
        with suppress(Skipped):
            old, new = texts[file.source_key], text_at(tree, file.path, paths[file.path])
            alike += old.strip() in new or is_edit(wording_of(old), wording_of(new))
    return len(shared) * alike / len(sample)


def merged_settings(configs: list[VaultConfig]) -> tuple[str | None, dict[str, Any] | None, dict[str, Any]]:
    """The name, calendar and ontology that a world's roots give it together, oldest root first."""
    name = next((config.name for config in configs if config.name), None)
    calendars = [config.calendar_config for config in configs if config.calendar_config]
    if any(calendar != calendars[0] for calendar in calendars):
        raise Invalid(
            "Two roots of this world give different calendars. Keep `calendar` in one lore.yaml only."
        )
    ontology: dict[str, Any] = {}
    for config in configs:
        for key, part in config.ontology_config.items():
            if isinstance(part, dict):
                ontology[key] = ontology.get(key, {}) | part
            else:
                ontology[key] = [*ontology.get(key, []), *(i for i in part if i not in ontology.get(key, []))]
    if secret_fields := {key for config in configs for key in config.secret_fields}:
        # So that a tool which sets one of them keeps it secret too.
        ontology["secret_fields"] = sorted(secret_fields)
    return name, calendars[0] if calendars else None, ontology
