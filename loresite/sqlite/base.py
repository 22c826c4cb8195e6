"""SQLite has no queue: a writer who waits sleeps and tries again, and loses to one who never rests."""

from django.db.backends.sqlite3 import base

from lore_base.locks import lock


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        # Held only until the transaction has begun, so whoever is writing now cannot be next as well.
        with lock(f"next writer to {self.settings_dict['NAME']}", wait=True):
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
