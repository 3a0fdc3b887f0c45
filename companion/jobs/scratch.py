"""Folders for a job's files, which are removed when it ends, or later if it was killed."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock

from companion.engine.errors import StorageError

PREFIX = ".companion-scratch-"


@contextmanager
def scratch_folder(parent: Path, failure: str) -> Iterator[Path]:
    """An empty folder in `parent`, removed afterwards. An OSError meanwhile becomes "`failure`: its cause."."""
    sweep(parent)
    folder = parent / f"{PREFIX}{secrets.token_hex(4)}"
    try:
        with ExitStack() as stack:
            parent.stat()  # the lock would make a folder that is missing
            stack.callback(_remove, folder)
            stack.enter_context(_lock_of(folder))
            folder.mkdir(mode=0o700)
            yield folder
    except OSError as error:
        raise StorageError(f"{failure}: {error.strerror or error}.") from error


@contextmanager
def open_synced(path: Path) -> Iterator[IO[bytes]]:
    """A new file that is on the disk once closed, so that a power cut after it is renamed cannot leave it empty."""
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def sweep(parent: Path) -> None:
    """Removes the scratch folders in `parent` that no running process is using."""
    for folder in parent.glob(PREFIX + "?" * 8):
        with suppress(OSError):  # a Timeout is one: the folder is in use
            with _lock_of(folder):
                pass
            _remove(folder)


def _lock_of(folder: Path) -> FileLock:
    # Not thread-local, since a backup's folder is let go by whichever thread closes the response.
    return FileLock(f"{folder}.lock", blocking=False, thread_local=False)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        Path(f"{folder}.lock").unlink()
