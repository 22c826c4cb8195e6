"""Who takes part in a write, and in what order. `entities.hooks` says when each method is called.

Imports are late, so that a write loads only the work that it has.
"""

from admin_ui.models import SignInLink
from entities.canon import Canon
from entities.editing.fields import Fields
from entities.graph.backends import uses_neo4j
from entities.graph.protocol import FactRecord
from entities.hooks import Hooks
from entities.jobs.announcements import TOOLS_CHANGED, announce
from entities.jobs.wakeups import PROJECT, wake
from entities.models import LoreEvent, Member, ToolWrite
from entities.writing import Revision
from templates_engine.models import TemplateOffer


class WriteHooks(Hooks):
    def world_beginning(self, revision: Revision) -> None:
        if not revision.world.ontology.shapes and TemplateOffer.objects.filter(world=None).exists():
            from templates_engine.installation import install

            install(revision)

    def shared_settings(self) -> object:
        return dict(TemplateOffer.objects.filter(world=None).values_list("key", "text"))

    def fitted_fields(self, canon: Canon, type_name: str, fields: Fields, *, is_new: bool) -> Fields:
        if type_name not in canon.ontology.shapes:
            return fields
        from templates_engine.edit_guards import fitted_fields

        return fitted_fields(canon, type_name, fields, is_new=is_new)

    def fact_said(self, canon: Canon, fact: FactRecord, *, is_new: bool) -> None:
        if canon.ontology.shapes:
            from templates_engine.edit_guards import check_fact

            check_fact(canon, fact, is_new=is_new)

    def sources_outdated(self, revision: Revision, source_pks: set[int]) -> None:
        from seed.sync.undo import read_again

        read_again(revision, source_pks)

    def eras_outdated(self, revision: Revision) -> None:
        from seed.sync.undo import infer_eras

        infer_eras(revision)

    def undoing(self, revision: Revision, event: LoreEvent) -> None:
        from seed.config.saved_config import revert_settings
        from seed.inference.runs import refuse_undo
        from seed.sharing.choices import revert_sharing
        from seed.sync.undo import revert_sync
        from templates_engine.undo import revert_templates

        refuse_undo(event)
        if "notes" in event.after:
            from seed.save.undo import revert_save

            revert_save(revision, event)
        revert_sync(revision, event)
        if "ontology" in event.before:
            revert_settings(revision, event)
        if "sharing" in event.before:
            revert_sharing(revision, event)
        if "ontology" in event.before:
            revert_templates(revision, event)

    def entities_settled(self, revision: Revision) -> None:
        from seed.inference.runs import follow_revision

        if ToolWrite.objects.filter(world=revision.world.pk, fact_key__gt="").exists():
            from lore_tools.found_facts import follow_quotations

            follow_quotations(revision)
        follow_revision(revision)

    def revision_written(self, revision: Revision) -> None:
        from consistency.runs import check_revision
        from lore_search.keyword_index import follow_revision

        # Templates, and so their tools, are part of the ontology.
        if "ontology" in revision.settings_before:
            announce(TOOLS_CHANGED)
        check_revision(revision)
        follow_revision(revision.ledger)
        if uses_neo4j():
            wake(PROJECT, revision.world.pk)

    def member_narrowed(self, member: Member) -> None:
        SignInLink.objects.filter(world=member.world_id, invited_by=member.user_id).delete()

    def invited_characters(self, world_pk: int) -> list[list[str]]:
        return list(SignInLink.objects.filter(world=world_pk).values_list("characters", flat=True))

    def reserved_tool_names(self) -> list[str]:
        from lore_tools.registry import all_tools

        return [tool.name for tool in all_tools()]
