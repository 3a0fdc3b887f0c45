"""A low-priority child process for search, so that thinking never holds up a button."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from companion.child import CONTEXT, follow_parent, lower_priority

Result = TypeVar("Result")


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
