"""How higher apps take part in an edit. Each is sent inside the edit's transaction."""

from django.dispatch import Signal

# With `revision` and `source_pks`: what these sources say must pass through the overrides anew.
sources_outdated = Signal()
# With `revision` and the `event` that is being undone, so that whoever synced it can take that back.
undoing = Signal()
# With `revision`: edits have changed the dates from which the world's eras may be inferred.
eras_outdated = Signal()
# With `canon`, `type_name`, `fields` and `is_new`: a receiver may refuse the fields, or return others to set.
setting_fields = Signal()
# With `canon`, the `fact` that an edit has just said, and `is_new` unless it replaces one. It may be refused.
fact_said = Signal()
