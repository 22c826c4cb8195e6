"""The exported vault's templates."""

from seed.export.contents import Contents
from templates_engine.store import templates_of, versions_of

TEMPLATE_FOLDER = "templates"


def exported_types(contents: Contents) -> list[str]:
    """Players get no template: its comments, its rules or the name of a field could give a secret away."""
    return [] if contents.for_players else list(templates_of(contents.world))


def template_files(contents: Contents) -> dict[str, str]:
    """The text of each, by its type."""
    world = contents.world
    return {
        name: next(one.text for one in versions_of(world, name) if one.added_in <= world.revision)
        for name in exported_types(contents)
    }
