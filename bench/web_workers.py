"""The crowd of `load` on the stack: two web workers against one, and what each call and worker takes."""

import subprocess
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from bench.generator import GeneratedWorld
from bench.harness import Client, Ratio, Store
from bench.load import CLIENTS, Run, rates, take_turns
from bench.workshop import Workshop

_WRITE_SHARES = {"that only read": 0.0, "with one write in ten": 0.1}


class _Process(NamedTuple):
    seconds: float
    megabytes: float


class _Served(NamedTuple):
    run: Run
    seconds_a_call: float
    megabytes: float
    connections: int


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    if not shop.on_stack:
        return
    world, store, *_ = shop.ingested(notes)
    ones, twos = (_serve(store, world, workers) for workers in (1, 2))
    against = "1 web worker"
    for mix, one, two in zip(_WRITE_SHARES, ones, twos, strict=True):
        yield rates(f"{CLIENTS} clients {mix}, 2 web workers", two.run, against, one.run, 1)
        yield Ratio(
            "The web workers' processor time a call", against, two.seconds_a_call, one.seconds_a_call, None
        )
    one, two = ones[-1], twos[-1]
    yield Ratio("The larger worker's memory", against, two.megabytes, one.megabytes, None, unit="MB")
    yield Ratio(
        "Connections to PostgreSQL, with Celery's",
        against,
        two.connections,
        one.connections,
        None,
        unit="open",
    )


def _serve(store: Store, world: GeneratedWorld, workers: int) -> list[_Served]:
    served = []
    with store.serving("--workers", str(workers)) as client:
        for share in _WRITE_SHARES.values():
            take_turns([client], world, share, turns=1)
            before = sum(one.seconds for one in _processes(client))
            [timed] = take_turns([client], world, share, turns=2)
            after = _processes(client)
            seconds = (sum(one.seconds for one in after) - before) / len(timed.calls)
            served.append(_Served(timed, seconds, max(one.megabytes for one in after), _connections(store)))
    return served


def _processes(client: Client) -> list[_Process]:
    """The server and its children."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,time=,rss="], text=True)
    return [
        _Process(reduce(lambda whole, part: whole * 60 + part, map(float, time.split(":"))), int(size) / 1024)
        for *ids, time, size in map(str.split, table.splitlines())
        if str(client.server_pid) in ids
    ]


def _connections(store: Store) -> int:
    import psycopg

    with psycopg.connect(store.env["DATABASE_URL"]) as connection:
        ours = "datname = current_database() AND application_name = 'lore'"
        return len(connection.execute(f"SELECT pid FROM pg_stat_activity WHERE {ours}").fetchall())
