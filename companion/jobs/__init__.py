"""The one way to run something slow without holding up a press or using up the Pi's memory.

A caller says what its job needs, and never chooses a process. `run` waits for a job that is one call, such as reading
an upload. A `Job` is a search made of many short steps, which take turns with other searches' in a `Worker`.
Functions, arguments and results must pickle, and a job must only read the store.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import IO, Any
from weakref import WeakSet

from companion.engine.errors import CompanionError, TooLarge
from companion.jobs.child import CHILD_BYTES, Child, Result, require_memory, spare_bytes

MAX_SMALL_BYTES = 2 * 2**20
"""A job that needs no more is over sooner than a child could start, so it runs in its caller's thread."""
MAX_ALONE_SECONDS = 5.0
"""How long a child keeps the next job waiting, if there is memory for both."""
WAKE_SECONDS = 0.05

_turns = threading.Condition()
_start_times: list[float] = []
"""Of the children that `run` has going."""
_workers: WeakSet["Worker"] = WeakSet()


class Cancelled(CompanionError):
    def __init__(self, message: str = "It was stopped before it had finished.") -> None:
        super().__init__(message)


def run(
    function: Callable[..., Result],
    *args: Any,
    what: str,
    needs_bytes: int | None = None,
    out: IO[bytes] | None = None,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Result:
    """Waits for `function(*args)`, or for `function(*args, out)` if it has much to write, and raises what it raises.

    Unless `needs_bytes` says that the job is small, it gets a child of its own, whose memory then goes back to the
    system. Raises Cancelled, or TooLarge if memory is short, in a sentence that begins with `what`, as in "The photo".
    """
    if needs_bytes is not None and needs_bytes <= MAX_SMALL_BYTES:
        return function(*args) if out is None else function(*args, out)

    def check() -> None:
        if is_cancelled():
            raise Cancelled
        if not spare_bytes():
            raise MemoryError

    with _turn(needs_bytes or 0, is_cancelled), ExitStack() as pauses:
        workers = list(_workers) if spare_bytes() < (needs_bytes or 0) + CHILD_BYTES else []
        require_memory(needs_bytes or 0, what, sum(worker.count_bytes() for worker in workers))
        for worker in workers:  # a search can wait, where this job would be refused
            pauses.enter_context(worker.paused())
        try:
            with closing(Child()) as child:
                return child.call(function, args, check, out)
        except MemoryError:
            raise TooLarge(f"{what} needs more memory than this machine has free.") from None


@contextmanager
def _turn(needs_bytes: int, is_cancelled: Callable[[], bool]) -> Iterator[None]:
    """Waits until no child is running, or until the latest has had its time alone and there is room beside it."""

    def may_start() -> bool:
        if not _start_times:
            return True
        # The second CHILD_BYTES is for the others to grow into.
        return time.monotonic() - _start_times[-1] > MAX_ALONE_SECONDS and spare_bytes() > needs_bytes + 2 * CHILD_BYTES

    with _turns:
        while not _turns.wait_for(may_start, WAKE_SECONDS):
            if is_cancelled():
                raise Cancelled
        _start_times.append(started := time.monotonic())
    try:
        yield
    finally:
        with _turns:
            _start_times.remove(started)
            _turns.notify_all()


class Worker:
    """A child that stays, so that a search does not wait for its code to load. It starts with the first step."""

    def __init__(self) -> None:
        self._turns = threading.Condition()
        self._waiting: list[Job] = []
        self._child: Child | None = None
        self._busy = self._closed = False
        _workers.add(self)

    def step(self, job: "Job", function: Callable[..., Result], args: tuple[Any, ...]) -> Result:
        """Waits for the job's turn, and then for `function(*args)`. A child that dies is replaced, once."""

        def check() -> None:
            if job.is_cancelled or self._closed:
                raise Cancelled

        def call() -> Result:
            if not self._child or self._child.closed:
                self._child = Child()
            return self._child.call(function, args, check, None)

        with self._turn(job, check):
            with suppress(MemoryError):
                return call()
            try:
                return call()
            except MemoryError:
                raise TooLarge("The search was stopped twice, perhaps for lack of memory.") from None

    def count_bytes(self) -> int:
        """The memory that a pause would free."""
        return self._child.count_bytes() if self._child else 0

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Ends the child after the step in hand, which frees its memory. The searches carry on afterwards."""
        with self._turn(Job(self), check=lambda: None):
            if self._child:
                self._child.close()
            yield

    def close(self) -> None:
        """Cancels every job, and ends the child."""
        with self._turns:
            self._closed = True
            self._turns.wait_for(lambda: not self._busy)
            if self._child:
                self._child.close()

    @contextmanager
    def _turn(self, job: "Job", check: Callable[[], None]) -> Iterator[None]:
        """The job that has had the least time goes next, so a long one never holds up a short one."""

        def is_next() -> bool:
            return not self._busy and job is min(self._waiting, key=lambda each: each.seconds)

        with self._turns:
            self._waiting.append(job)
            try:
                while not self._turns.wait_for(is_next, WAKE_SECONDS):
                    check()
                check()
            finally:
                self._waiting.remove(job)
            self._busy, began = True, time.monotonic()
        try:
            yield
        finally:
            with self._turns:
                self._busy = False
                job.seconds += time.monotonic() - began
                self._turns.notify_all()


class Job:
    """A search of one or more steps. One thread takes the steps, and any other may follow it or cancel it."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self.progress = 0.0
        """The share of it that is done."""
        self.seconds = 0.0
        """How long it has had the worker for."""
        self.is_cancelled = False

    def run(self, function: Callable[..., Result], *args: Any) -> Result:
        """Waits for one step, which should be over in a second or so. Raises Cancelled or TooLarge."""
        return self._worker.step(self, function, args)

    def cancel(self) -> None:
        """Stops the step in hand, and refuses any more."""
        self.is_cancelled = True
