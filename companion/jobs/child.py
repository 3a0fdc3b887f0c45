"""A low-priority child process that calls functions, and the memory that such processes may take."""

import io
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import IO, Any, TypeVar

import psutil

from companion.engine.errors import CompanionError, TooLarge

Result = TypeVar("Result")

CONTEXT = multiprocessing.get_context("spawn")
"""A forked child would inherit the camera, the pins and any lock that another thread held."""
NICENESS = 10
RESERVE_BYTES = 32 * 2**20
"""The memory that no job may take, so that the system never has to kill the table to find some."""
CHILD_BYTES = 64 * 2**20
"""What a child takes before it has done anything."""
CHUNK_BYTES = 64 * 2**10
POLL_SECONDS = 0.01


class Child:
    """Starts at once, and calls one function at a time until it is closed."""

    def __init__(self) -> None:
        self._pipe, theirs = CONTEXT.Pipe()
        self._process = CONTEXT.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            self._process.start()
        lower_priority(self._process.pid)  # from here, so that its imports give way too

    def call(
        self, function: Callable[..., Result], args: tuple[Any, ...], check: Callable[[], None], out: IO[bytes] | None
    ) -> Result:
        """Waits for `function(*args)`. Meanwhile it keeps calling `check`, which may raise to end the child.

        Given `out`, the function gets a file as one more argument, and what it writes there is copied to `out`.
        Raises MemoryError if the child was killed, since only the system does that.
        """
        result: Result
        try:
            self._pipe.send((function, args, out is not None))
            while not self._pipe.poll(POLL_SECONDS):
                check()
            result, error = self._pipe.recv()
            while out is not None and not error and (chunk := self._pipe.recv_bytes()):
                out.write(chunk)
        except BaseException as cause:
            self.close()
            if isinstance(cause, EOFError | ConnectionError):
                raise MemoryError from None
            raise
        if error:
            raise error
        return result

    def count_bytes(self) -> int:
        """The memory that it shares with no other process."""
        with suppress(psutil.Error):
            return 0 if self.closed else psutil.Process(self._process.pid).memory_full_info().uss
        return 0

    @property
    def closed(self) -> bool:
        return self._pipe.closed

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def require_memory(needs_bytes: int, what: str, freeable_bytes: int = 0) -> None:
    """Raises TooLarge unless the machine has that much memory to spare, counting what the caller will free."""
    if needs_bytes > (spare := spare_bytes() + freeable_bytes):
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


def _serve(pipe: Connection) -> None:
    follow_parent()
    with suppress(EOFError, ConnectionError):  # the parent has gone
        while True:
            _answer(pipe)


def _answer(pipe: Connection) -> None:
    out = io.BytesIO()
    try:
        function, args, writes = pipe.recv()
        pipe.send((function(*args, out) if writes else function(*args), None))
    except (CompanionError, OSError, MemoryError) as error:
        pipe.send((None, error.with_traceback(None)))
    except Exception:
        pipe.send((None, RuntimeError(f"A child process failed:\n{traceback.format_exc()}")))
    else:
        if writes:
            out.seek(0)
            while chunk := out.read(CHUNK_BYTES):
                pipe.send_bytes(chunk)
            pipe.send_bytes(b"")
