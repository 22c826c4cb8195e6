import socket

import pytest

from entities.access import rate_limits
from entities.access.rate_limits import Tally
from entities.access.tokens import create_token
from tests.support.deployment import Deployment
from tests.support.processes import free_port
from tests.support.routes import Holder
from tests.support.worlds import OWNER


class Clock:
    """Stands in for the module `time`."""

    now = 1000.5

    def time(self):
        return self.now

    monotonic = time


@pytest.fixture
def clock(monkeypatch):
    rate_limits._tally.cache_clear()
    monkeypatch.setattr(rate_limits, "time", Clock())
    monkeypatch.setattr("limits.storage.memory.time", rate_limits.time)
    return rate_limits.time


def test_a_token_has_one_limit_for_mcp_and_rest(worlds, settings, clock):
    settings.LORE_MAX_REQUESTS_PER_SECOND, settings.LORE_ANONYMOUS_ROLE = 2, "reader"
    busy, other = (Holder(create_token(OWNER, "fen", "reader").secret) for _ in range(2))

    def both(holder):
        return [holder.rpc("tools/list"), holder.send("GET", "/api/v1/worlds")]

    assert [reply.status_code for reply in both(busy)] == [200, 200]
    for reply in both(busy):
        assert (reply.status_code, reply["Retry-After"]) == (429, "1")
        assert b"LORE_MAX_REQUESTS_PER_SECOND" in reply.content
    assert {reply.status_code for holder in (other, Holder(), Holder()) for reply in both(holder)} == {200}
    clock.now += 1
    assert [reply.status_code for reply in both(busy)] == [200, 200]


def test_with_redis_down_each_worker_counts_alone(clock, caplog):
    tally = Tally(f"redis://127.0.0.1:{free_port()}/0")
    assert [tally.add("a") for _ in range(3)] == [1, 2, 3]
    assert caplog.text.count("Redis failed") == 1


def test_a_redis_that_hangs_is_left_alone_for_a_while(clock):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        tally = Tally(f"redis://127.0.0.1:{silent.getsockname()[1]}/0")
        assert [tally.add("a") for _ in range(20)] == list(range(1, 21))
        clock.now += 60
        assert tally.add("a") == 1
        silent.setblocking(False)
        for _ in range(2):
            silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


@pytest.mark.stack
def test_workers_share_a_count_through_redis_and_count_alone_without_it(tmp_path):
    stack = Deployment(tmp_path)
    stack.servers("up", "redis")
    try:
        url = stack.servers("env", "redis").strip().partition("=")[2]
        workers = [Tally(url), Tally(url)]
        assert [worker.add("a") for worker in workers * 2] == [1, 2, 3, 4]
        assert workers[0].add("b") == 1
        stack.servers("kill", "redis")
        assert [worker.add("c") for worker in workers * 2] == [1, 1, 2, 2]
    finally:
        stack.servers("wipe", "redis")
