"""Reads and writes while a large vault is uploaded to the same server, and while its prose is read."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO
from itertools import count, cycle
from threading import Event
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from bench.harness import Client, Ratio, p95, timed
from bench.reads import questions
from bench.workshop import SMALL, Workshop

_IDLE_CALLS = 1000
_SECONDS_BETWEEN_WRITES = 0.1
_SECONDS_BETWEEN_LOOKS = 0.25
# Longer than the schedule takes to find prose that waits.
_QUIET_SECONDS = 8


def run(shop: Workshop, notes: int) -> Iterator[Ratio]:
    small = shop.world(SMALL)
    store, large = shop.ingest(small, shop.empty_store()).store, zipped(shop, notes)
    asked = [(tool, {**values, "world_id": "vault"}) for tool, values in questions(small)["`state_at`"]]
    is_uploaded, is_read = Event(), Event()
    with store.serving() as client, ThreadPoolExecutor() as others:
        reads = cycle(partial(client.call, *call) for call in asked)
        idle = [timed(next(reads)) for _ in range(_IDLE_CALLS)]
        writes = others.submit(_writes, client.another(), is_uploaded, is_read)
        try:
            upload = others.submit(timed, partial(upload_all, client.another(), {"large": large}))
            busy = []
            while not upload.done():
                busy.append(timed(next(reads)))
            is_uploaded.set()
            seconds = upload.result()
            end_of_jobs(client)
        finally:
            is_read.set()
        during, after = writes.result()
    yield Ratio(f"`state_at`, p95 during an upload of {notes:,} notes", "Idle", p95(busy), p95(idle), 3)
    yield Ratio("The longest write meanwhile, to another world", "The upload", max(during), seconds, 0.05)
    yield Ratio("The longest while that world's prose is read", "The upload", max(after), seconds, 0.05)


def zipped(shop: Workshop, notes: int) -> bytes:
    """Each person gains two sentences that give facts, since the generator's prose gives none to store."""
    folder, packed = shop.world(notes).folder, BytesIO()
    people, places = (
        [note.stem for note in sorted(folder.glob(f"{kind}/*.md"))] for kind in ("People", "Places")
    )
    sentences = {
        name: f"\n{name} is a friend of [[{people[at - 1]}]]. {name} lives in [[{place}]].\n"
        for (at, name), place in zip(enumerate(people), cycle(places))
    }
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*.*")):
            text = file.read_text(encoding="utf-8") + sentences.get(file.stem, "")
            archive.writestr(file.relative_to(folder).as_posix(), text)
    return packed.getvalue()


def upload_all(client: Client, zips: dict[str, bytes]) -> None:
    """Each into the world that is its key. It returns once all are in."""
    path = "/api/v1/ingest/structured?world={0}&name={0}.zip"
    jobs: list[Any] = [
        client.send("POST", path.format(name), data, "application/zip") for name, data in zips.items()
    ]
    for job in jobs:
        while job["state"] in ("queued", "running"):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            job = client.send("GET", f"/api/v1/jobs/{job['id']}")
        if job["state"] != "done":
            raise RuntimeError(f"the upload failed: {job}")


def end_of_jobs(client: Client) -> float:
    """Waits until none is left or to come, and returns the time when the last was seen."""
    last_seen = time.perf_counter()
    while time.perf_counter() - last_seen < _QUIET_SECONDS:
        jobs = client.send("GET", "/healthz")["jobs"]
        if jobs["queued"] or jobs["running"]:
            last_seen = time.perf_counter()
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return last_seen


def _writes(client: Client, is_uploaded: Event, is_read: Event) -> tuple[list[float], list[float]]:
    """The times of those begun before the upload ended, and of those after."""
    times: tuple[list[float], list[float]] = [], []
    for number in count():
        entity = {"world_id": "vault", "name": f"Latecomer {number}", "type": "Person"}
        times[is_uploaded.is_set()].append(timed(partial(client.call, "add_entity", entity)))
        if is_read.wait(_SECONDS_BETWEEN_WRITES):
            break
    return times
