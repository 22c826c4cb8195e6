"""`was_true_at` over HTTP, against a bare ASGI app that sends the same JSON from the same kind of server."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median

from bench.harness import Client, Ratio, call_message, free_port, running, taking_turns
from bench.reads import questions
from bench.workshop import Workshop


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    world, store, *_ = shop.ingested(notes)
    asked = questions(world)["`was_true_at`"]
    with store.serving() as ours, _bare_server(store.env) as bare:
        for call in asked:
            request = call_message(*call)
            pair = [request.decode(), ours.send("POST", "/mcp", request)]
            bare.send("PUT", "/", json.dumps(pair).encode())
        times = taking_turns(
            {client: [partial(client.call, *call) for call in asked * 3] for client in (ours, bare)}
        )
    medians = median(times[ours]), median(times[bare])
    yield Ratio("`was_true_at`, p50 on HTTP", "A bare ASGI app", *medians, None if shop.on_stack else 5)


@contextmanager
def _bare_server(env: dict[str, str]) -> Iterator[Client]:
    port = free_port()
    as_ours = ["--lifespan=off", "--no-access-log", "--no-proxy-headers", "--log-level=warning"]
    command = [sys.executable, "-m", "uvicorn", "bench.bare_app:application", f"--port={port}", *as_ours]
    with running(command, env) as process:
        while process.poll() is None:
            client = Client(port, process.pid)
            try:
                client.send("GET", "/")
                break
            except OSError:
                time.sleep(0.2)
        else:
            raise RuntimeError("the bare app did not start")
        yield client
