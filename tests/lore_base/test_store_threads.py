import asyncio
from functools import partial
from threading import Event, get_ident

import pytest

from lore_base.store_threads import StoreThreads

FOR_EVER = 3600


def run(steps):
    return asyncio.run(asyncio.wait_for(steps(), 60))


def test_reads_and_writes_run_in_the_order_in_which_they_came_on_one_thread():
    threads, made = StoreThreads(1, FOR_EVER), []

    def note(number):
        made.append(number)
        return get_ident()

    async def steps():
        return await asyncio.gather(*(threads.run(partial(note, n), writes=n % 3 == 0) for n in range(50)))

    assert len(set(run(steps))) == 1
    assert made == list(range(50))


def test_writers_that_wait_hold_up_no_reader():
    threads, ingest_ended = StoreThreads(1), Event()

    async def steps():
        writes = [threads.run(partial(ingest_ended.wait, 60), writes=True) for _ in range(20)]
        await threads.run(ingest_ended.set)
        return await asyncio.gather(*writes)

    assert run(steps) == [True] * 20


def test_writers_that_wait_with_no_connection_hold_up_no_other_writer():
    threads, ingest_ended = StoreThreads(1, FOR_EVER), Event()

    def wait():
        threads.end_turn(has_place=False)
        return ingest_ended.wait(60)

    async def steps():
        waiting = [threads.run(wait, writes=True) for _ in range(20)]
        await threads.run(ingest_ended.set, writes=True)
        return await asyncio.gather(*waiting)

    assert run(steps) == [True] * 20


def test_a_call_can_end_its_turn_early():
    threads, passed = StoreThreads(1, FOR_EVER), Event()

    def stand_aside():
        threads.end_turn()
        return passed.wait(60)

    async def steps():
        return await asyncio.gather(threads.run(stand_aside), threads.run(passed.set))

    assert run(steps) == [True, None]


def test_a_call_that_is_cancelled_while_it_waits_is_never_made():
    threads, gate, made = StoreThreads(1, FOR_EVER), Event(), []

    async def steps():
        threads.run(partial(gate.wait, 60))
        threads.run(partial(made.append, "cancelled"), writes=True).cancel()
        gate.set()
        await threads.run(partial(made.append, "wanted"))

    run(steps)
    assert made == ["wanted"]


@pytest.mark.parametrize(
    ("work", "error"), [(partial(int, "x"), ValueError), (iter(()).__next__, RuntimeError)]
)
def test_an_error_reaches_the_caller_and_the_next_call_is_made(work, error):
    threads = StoreThreads(1, FOR_EVER)

    async def steps():
        with pytest.raises(error):
            await threads.run(work)
        return await threads.run(lambda: "next")

    assert run(steps) == "next"


def test_a_call_that_has_waited_holds_later_ones_back_again():
    threads, renewed, gate, made = StoreThreads(1, FOR_EVER), Event(), Event(), []

    def wait_and_go_on():
        threads.end_turn()
        threads.renew_turn()
        renewed.set()
        gate.wait(60)
        made.append("earlier")

    async def steps():
        earlier = threads.run(wait_and_go_on, writes=True)
        await asyncio.to_thread(renewed.wait, 60)
        later = threads.run(partial(made.append, "later"))
        await asyncio.sleep(0.05)
        gate.set()
        await asyncio.gather(earlier, later)

    run(steps)
    assert made == ["earlier", "later"]
