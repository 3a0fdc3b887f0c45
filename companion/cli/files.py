"""Writing for the subcommands: files that appear whole or not at all, and text that cannot steer a terminal."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from companion.engine.errors import StorageError
from companion.jobs.scratch import scratch_folder


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the path's place only once all of it is on the disk. A bad path is refused at the start."""
    if path.is_dir():
        raise StorageError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():  # such as /dev/stdout
        with path.open("wb") as stream:
            yield stream
        return
    with scratch_folder(path.resolve().parent, f"{path} cannot be written") as scratch:
        with (scratch / "partial").open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        (scratch / "partial").replace(path.resolve())


def printable(text: str) -> str:
    """Replaces with a space each character that could steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
