"""The chore that keeps the handlers' lists of tools fresh."""

from entities.jobs import every
from entities.locks import lock
from mcp_api.handlers.refreshing import due_among, refresh
from mcp_api.handlers.registering import all_handlers


@every(3, "refresh-handlers")
def refresh_handlers() -> None:
    if due_among(all_handlers()):
        with lock("refresh handlers") as taken:
            if taken:
                refresh(due_among(all_handlers()))
