"""Where a file and an edit disagree, and how a person settles it."""

from typing import Literal, NamedTuple

from django.db.models import QuerySet

from entities.editing.editor import Editor, rows_about
from entities.errors import Conflict, NotFound
from entities.models import Clash, Override
from entities.writing.overriding import slot_of
from entities.writing.rows import ATTRIBUTES, FACTS, AttributeRow, FactRow


class ClashView(NamedTuple):
    id: int
    status: str
    entity_id: str
    entity: str
    about: str
    file: str
    line: int
    file_says: str
    edit_says: str
    edited_in: int
    detected_in: int


def clashes_of(world_pk: int) -> QuerySet[Clash]:
    related = Clash.objects.select_related("override__entity", "source").defer("source__text")
    return related.filter(world=world_pk).order_by("pk")


def view_of(clash: Clash) -> ClashView:
    override = clash.override
    return ClashView(
        *(clash.pk, clash.status, override.entity.slug, override.entity.name, override.slot or "deletion"),
        *(
            clash.source.path,
            clash.line,
            clash.file_says,
            override.edit_says,
            override.added_in,
            clash.detected_in,
        ),
    )


def settle_clash(editor: Editor, clash_id: int, keep: Literal["edit", "file"]) -> ClashView:
    clash = clashes_of(editor.revision.world.pk).filter(pk=clash_id).first() if 0 < clash_id < 2**63 else None
    if clash is None:
        raise NotFound(f"This world has no clash {clash_id}.")
    if clash.status != Clash.Status.OPEN:
        raise Conflict(f"Clash {clash_id} is no longer open: {clash.get_status_display().lower()}.")
    clash.status = Clash.Status.KEPT_EDIT if keep == "edit" else Clash.Status.TOOK_FILE
    clash.save(update_fields=["status"])
    editor.ledger.count("clashes_settled", 1)
    editor.revision.after["clash"] = clash.pk
    if keep == "file":
        _give_way(editor, clash.override)
    return view_of(clash)


def _give_way(editor: Editor, override: Override) -> None:
    editor.lift(override)
    for table, row_type in ((ATTRIBUTES, AttributeRow), (FACTS, FactRow)):
        own = rows_about(table, override.entity_id, "source_id + 0 = %s", editor.source_pk)
        if override.kind == Override.Kind.FACT:
            put_in = {
                pk: row for pk, row in own.items() if table is FACTS and row[3] in override.details["keys"]
            }
        else:
            put_in = {
                pk: row
                for pk, row in own.items()
                if override.slot and slot_of(row_type._make(row)) == override.slot
            }
        editor.change(table, [], put_in)
    editor.read_again([override])
