"""A world's templates: reading them, and saving, checking and removing those of the admin."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING

from entities import sql
from entities.access import Caller
from entities.errors import Conflict, Forbidden, NotFound, did_you_mean, quoted
from entities.naming import field_key
from entities.ontology import Ontology
from entities.worlds import World
from templates_engine.models import TemplateOffer, TemplateRefusal, TemplateVersion
from templates_engine.schema import Origin, Template, template_from_json

if TYPE_CHECKING:
    from entities.writing import Revision

# The action of a revision that only changes templates.
ACTION = "change_templates"
# The `via` of those that the templates folder makes.
FOLDER_VIA = "templates"


def templates_of(world: World) -> Mapping[str, Template]:
    """Those in force, by type. They are part of the world's revision, so this asks the store nothing."""
    return templates_in(world.ontology)


@lru_cache(maxsize=256)
def templates_in(ontology: Ontology) -> Mapping[str, Template]:
    shapes = ontology.shapes.items()
    return MappingProxyType({name: template_from_json(s.definition) for name, s in shapes if s.definition})


def find_template(world: World, type_name: str) -> Template:
    templates = templates_of(world)
    if template := templates.get(world.ontology.find_type(type_name) or ""):
        return template
    raise NotFound(
        f"This world has no template {quoted(type_name)}.{did_you_mean(type_name, templates)} "
        f"Templates: {', '.join(templates) or 'none'}."
    )


def templates_stamp() -> str:
    """A text that changes whenever a template of any world does."""
    return str(sql.rows("SELECT COUNT(*), COUNT(removed_in), MAX(at) FROM template_version")[0])


def versions_of(world: World, type_name: str) -> list[TemplateVersion]:
    """Newest first, also for a template that has been removed."""
    versions = TemplateVersion.objects.filter(world=world.pk)
    types = versions.values_list("type", flat=True).distinct()
    spellings = [name for name in types if field_key(name) == field_key(type_name)]
    return list(versions.filter(type__in=spellings).order_by("-pk"))


def refusals_of(world: World) -> list[TemplateRefusal]:
    return list(TemplateRefusal.objects.filter(world=world.pk).order_by("path", "origin"))


def check_template(text: str, world: World | None = None, path: str = "template") -> Template:
    """What `save_template` would make of the text, or its `TemplateError`. Nothing is changed."""
    # Imported late here and below, so that a command that only reads need not load the validator.
    from templates_engine.choosing import Offer, choose_templates
    from templates_engine.installing import offers_to
    from templates_engine.reading.parsing import parse_template

    ontology = world.ontology if world else Ontology()
    new = Offer(Origin.ADMIN, field_key(parse_template(text, path).template.type), path, text)
    offers = offers_to(world.pk if world else None, ontology)
    others = [offer for offer in offers if (offer.origin, offer.key) != (new.origin, new.key)]
    chosen = choose_templates([*others, new], ontology)
    if new.refusal:
        raise new.refusal
    return next(template for offer, _, template in chosen if offer is new)


def must_change_templates(caller: Caller) -> None:
    if not caller.may_write or caller.proposes:
        who = "A token whose writes are proposals" if caller.may_write else f"A {caller.role}"
        raise Forbidden(f"{who} cannot change templates. Ask an editor of the world.")


def save_template(world: World, text: str, *, caller: Caller, path: str = "template") -> Template:
    """Put it in force in this world, over any file's for the same type. `path` is its name in a refusal."""
    from entities.decoding import storable
    from entities.writing import revise

    must_change_templates(caller)
    with revise(world.id, caller=caller, action=ACTION) as revision:
        type_name = put_saved(revision, storable(text).replace("\r\n", "\n"), path)
    return find_template(revision.world, type_name)


def remove_template(world: World, type_name: str, *, caller: Caller) -> None:
    """Remove one that the admin saved. Its instances stay, and a file's for the same type serves again."""
    from entities.writing import revise

    must_change_templates(caller)
    with revise(world.id, caller=caller, action=ACTION) as revision:
        take_saved(revision, type_name)


def put_saved(revision: "Revision", text: str, path: str) -> str:
    """`save_template` inside a revision. Returns the type."""
    from templates_engine.installing import install

    type_name = check_template(text, revision.world, path).type
    TemplateOffer.objects.update_or_create(
        world=revision.setting,
        origin=Origin.ADMIN,
        key=field_key(type_name),
        defaults={"path": f"(admin)/{type_name}", "text": text},
    )
    install(revision)
    return type_name


def take_saved(revision: "Revision", type_name: str) -> None:
    """`remove_template` inside a revision."""
    from templates_engine.installing import install

    template = find_template(revision.world, type_name)
    if template.origin is not Origin.ADMIN:
        place = "the templates folder" if template.origin is Origin.FOLDER else "a vault or an upload"
        raise Conflict(f"{template.type} comes from {template.path} in {place}. Remove that file.")
    saved = TemplateOffer.objects.filter(world=revision.setting, origin=Origin.ADMIN)
    saved.filter(key=field_key(template.type)).delete()
    install(revision)
    left = templates_of(revision.world)
    heirs = [one.type for one in left.values() if one.extends == template.type]
    if heirs and template.type not in left:
        raise Conflict(f"{template.type} is extended by {', '.join(heirs)}. Change or remove that first.")
