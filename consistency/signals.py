"""How others learn that violations changed, which may happen with no new revision."""

from django.dispatch import Signal

# Sent with `world`, inside the transaction. The rows concerned have a new `changed_at`.
violations_changed = Signal()
