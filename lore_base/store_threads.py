"""The threads that use the store for an event loop, and the order in which their calls run.

Python runs one thread at a time, and threads that hand over at every query spend most of their time doing so.
So calls run one after another, reads and writes alike, and only a slow one is passed by those behind it.
"""

import asyncio
import atexit
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Event, Lock, Thread, local
from typing import Any, TypeVar

Result = TypeVar("Result")

# Longer than an ordinary write takes.
_TURN_SECONDS = 0.05
# Counted apart, since writers that wait for an ingest to end would take every thread from the readers.
_MOST_READERS, _MOST_WRITERS = 8, 4
# With those that wait and hold no connection.
_MOST_WRITING_THREADS = 64


@dataclass(eq=False, slots=True)
class _Call:
    work: Callable[[], Any]
    writes: bool
    outcome: asyncio.Future[Any]
    number: int = 0
    turn_ends: float = 0.0
    has_place: bool = True


class StoreThreads:
    """`lanes` calls may have their turn at once."""

    def __init__(self, lanes: int, turn_seconds: float = _TURN_SECONDS) -> None:
        self._lanes, self._turn_seconds = lanes, turn_seconds
        self._lock = Lock()
        self._arrivals = 0
        self._reads: deque[_Call] = deque()
        self._writes: deque[_Call] = deque()
        self._running: list[_Call] = []
        # The last to rest is the first to work, as its connection has the warmest cache.
        self._resting: list[SimpleQueue[_Call]] = []
        self._backlog = Event()
        self._watch: Thread | None = None
        self._own = local()
        atexit.register(self._let_calls_end)

    def run(self, work: Callable[[], Result], *, writes: bool = False) -> asyncio.Future[Result]:
        """A call that is cancelled before its turn is never made."""
        call = _Call(work, writes, asyncio.get_running_loop().create_future())
        with self._lock:
            self._arrivals = call.number = self._arrivals + 1
            (self._writes if writes else self._reads).append(call)
            self._start_due()
        return call.outcome

    def end_turn(self, *, has_place: bool = True) -> None:
        """Let the next call start now, as this thread's is about to wait.

        A writer with no connection needs no place, which leaves it to a writer to another world.
        """
        self._set_turn(0.0, has_place)

    def renew_turn(self) -> None:
        """Hold later calls back again, as this thread's has stopped waiting."""
        self._set_turn(time.monotonic() + self._turn_seconds, True)

    def _set_turn(self, ends: float, has_place: bool) -> None:
        if call := getattr(self._own, "call", None):
            with self._lock:
                call.turn_ends, call.has_place = ends, has_place
                self._start_due()

    def _let_calls_end(self) -> None:
        while self._running:
            time.sleep(_TURN_SECONDS)

    def _start_due(self) -> None:
        while call := self._take_due():
            if not self._resting:
                self._resting.append(SimpleQueue())
                Thread(target=self._serve, args=self._resting[-1:], name="store", daemon=True).start()
            self._resting.pop().put(call)
        if (self._reads or self._writes) and not self._backlog.is_set():
            self._backlog.set()
            if self._watch is None:
                self._watch = Thread(target=self._pass_slow_calls, name="turns", daemon=True)
                self._watch.start()

    def _take_due(self) -> _Call | None:
        if not (self._reads or self._writes):
            return None
        now = time.monotonic()
        if sum(call.turn_ends > now for call in self._running) >= self._lanes:
            return None
        writers = [call.has_place for call in self._running if call.writes]
        kinds = (
            (self._reads, len(self._running) - len(writers) < _MOST_READERS),
            (self._writes, sum(writers) < _MOST_WRITERS and len(writers) < _MOST_WRITING_THREADS),
        )
        if not (lines := [line for line, has_room in kinds if line and has_room]):
            return None
        call = min(lines, key=lambda line: line[0].number).popleft()
        call.turn_ends = now + self._turn_seconds
        self._running.append(call)
        return call

    def _pass_slow_calls(self) -> None:
        while self._backlog.wait():
            time.sleep(_TURN_SECONDS / 4)
            with self._lock:
                self._backlog.clear()
                self._start_due()

    def _serve(self, inbox: SimpleQueue[_Call]) -> None:
        while True:
            self._make(inbox.get(), inbox)

    def _make(self, call: _Call, inbox: SimpleQueue[_Call]) -> None:
        self._own.call, result, error = call, None, None
        try:
            if not call.outcome.cancelled():
                result = call.work()
        except BaseException as raised:
            error = raised
        self._own.call = None
        with self._lock:
            self._running.remove(call)
            self._resting.append(inbox)
            self._start_due()
        # Its loop may have closed meanwhile.
        with suppress(RuntimeError):
            call.outcome.get_loop().call_soon_threadsafe(_settle, call.outcome, result, error)


def _settle(outcome: asyncio.Future[Any], result: Any, error: BaseException | None) -> None:
    if outcome.cancelled():
        return
    if error is None:
        outcome.set_result(result)
    else:
        # A future refuses this one, and its caller would wait for ever.
        outcome.set_exception(RuntimeError(error) if isinstance(error, StopIteration) else error)
