"""Using the store from long-lived processes, and saying what went wrong with it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import Error, close_old_connections

Result = TypeVar("Result")

# Django gives each request a new thread, and with it a new connection. These threads keep theirs.
_threads = ThreadPoolExecutor(max_workers=8, thread_name_prefix="store")


async def in_store_thread(function: Callable[..., Result], *arguments: Any) -> Result:
    def run() -> Result:
        try:
            return function(*arguments)
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(_threads, run)


def explain_store_error(error: Error) -> str:
    cause = str(error).strip().partition("\n")[0]
    if "full" in cause or "No space" in cause:
        return f"The store's disk is full ({cause}). Nothing was changed. Free some space and try again."
    return f"The store could not be used ({cause}). Nothing was changed."
