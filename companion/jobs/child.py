"""Low-priority child processes: one for each large job, such as reading an upload, and one that stays for search.

A job's memory goes back to the system when it ends, and it never competes with a button for the interpreter.
"""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import psutil

from companion.engine.errors import CompanionError, TooLarge

Result = TypeVar("Result")

CONTEXT = multiprocessing.get_context("spawn")
"""A forked child would inherit the camera, the pins and any lock that another thread held."""
NICENESS = 10
RESERVE_BYTES = 32 * 2**20
"""The memory that no job may take, so that the system never has to kill the table to find some."""
POLL_SECONDS = 0.01

_one_at_a_time = threading.Lock()


def run_in_child(function: Callable[..., Result], *args: Any, what: str, needs_bytes: int = 0) -> Result:
    """Waits for `function(*args)`, and raises any CompanionError that it raises. Jobs run one at a time.

    The function, its arguments and its result must pickle. `what` names the input, as in "The photo". Raises TooLarge:
    at once if the machine has less than `needs_bytes` of memory to spare, or else when the job runs out of it.
    """
    with _one_at_a_time:
        require_memory(needs_bytes, what)
        ours, theirs = CONTEXT.Pipe()
        child = CONTEXT.Process(target=_run_job, args=(theirs,), daemon=True)
        with ours:
            with theirs:
                child.start()
            try:
                lower_priority(child.pid)  # from here, so that its imports are niced too
                ours.send((function, args))
                result, error = _await_answer(ours)
            except (EOFError, ConnectionError):  # it was killed, and only the system does that
                result, error = None, MemoryError()
            finally:
                child.kill()
                child.join()
    if isinstance(error, MemoryError):
        raise TooLarge(f"{what} needs more memory than this machine has free.")
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def require_memory(needs_bytes: int, what: str) -> None:
    """Raises TooLarge unless the machine has that much memory to spare."""
    if needs_bytes > (spare := spare_bytes()):
        raise TooLarge(
            f"{what} needs about {needs_bytes / 2**20:.0f} MB of memory, and this machine has {spare // 2**20} MB free."
        )


def spare_bytes() -> int:
    """How much more memory a job may take now."""
    return max(0, psutil.virtual_memory().available - RESERVE_BYTES)


def lower_priority(pid: int | None = None) -> None:
    """Makes a process, or this one, give way to the table."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        if sys.platform == "win32":
            process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            process.nice(process.nice() + NICENESS)


def follow_parent() -> None:
    """Makes a child process leave Ctrl-C to its parent, and end when its parent does, however that ends."""

    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _await_answer(pipe: Connection) -> tuple[Any, BaseException | None]:
    while not pipe.poll(POLL_SECONDS):
        if not spare_bytes():
            return None, MemoryError()
    answer: tuple[Any, BaseException | None] = pipe.recv()
    return answer


def _run_job(pipe: Connection) -> None:
    follow_parent()
    try:
        function, args = pipe.recv()
        pipe.send((function(*args), None))
    except (CompanionError, OSError, MemoryError) as error:
        pipe.send((None, error.with_traceback(None)))
    except Exception:
        pipe.send((None, RuntimeError(f"A child process failed:\n{traceback.format_exc()}")))


class Worker:
    """Runs one job at a time, in order. The child starts with the first job, and again after it has died."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._closed = False

    def submit(self, function: Callable[..., Result], *args: Any) -> Future[Result]:
        """The function and its arguments must pickle. If the child dies first, the future raises BrokenProcessPool."""
        with self._lock:
            if self._closed:
                raise RuntimeError("The worker is closed.")
            if self._pool:
                try:
                    return self._pool.submit(function, *args)
                except BrokenProcessPool:
                    self._pool.shutdown(wait=False)
            self._pool = ProcessPoolExecutor(1, CONTEXT, _start_child)
            return self._pool.submit(function, *args)

    def run(self, function: Callable[..., Result], *args: Any) -> Result:
        """Waits for the job's result, giving it a second child if the first dies."""
        try:
            return self.submit(function, *args).result()
        except BrokenProcessPool:
            return self.submit(function, *args).result()

    def close(self) -> None:
        """Drops the jobs that are waiting, and lets the child finish the one in hand."""
        with self._lock:
            self._closed = True
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _start_child() -> None:
    lower_priority()
    follow_parent()
