from typing import Any

from django.apps import AppConfig


class ConsistencyConfig(AppConfig):
    name = "consistency"

    def ready(self) -> None:
        from entities.writing import revision_written

        revision_written.connect(_check)


def _check(revision: Any, **_: Any) -> None:
    # Imported late, so that a command that only reads need not load the rules.
    from consistency.runs import check_revision

    check_revision(revision)
