"""The `companion` command, and how its subcommands write to the terminal and to files.

Each subcommand is a module with `add_arguments` and `run`, loaded only when it is asked for.
"""

import argparse
import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, NoReturn

from companion.engine.errors import CompanionError, Malformed, StorageError

SUBCOMMANDS = {
    "serve": "run the table with whatever devices it finds",
    "demo": "run the table on a bundled recording, keeping nothing",
    "read": "read positions or dice from photos or a video",
    "watch": "referee a recorded table",
    "replay": "step through a record",
    "review": "show a match's odds, luck and turning points",
    "playtest": "play a record's set-up against itself, to see whether it is fair",
    "doctor": "check the camera, buttons, display, disk and power",
    "board": "write a true-size printable board and bases",
    "backup": "write everything that the table keeps to one file",
    "restore": "bring back what a backup holds",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = Parser(prog="companion", description="A table companion for tiny skirmish games.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if words[:1] == [name]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has every letter, nor is every file's name UTF-8
    try:
        return int(arguments.run(arguments) or 0)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except CompanionError as error:
        return complain(str(error))
    except OSError as error:
        return complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130


def complain(message: str) -> int:
    """Writes one line to standard error, and gives the exit status that goes with it."""
    print(f"companion: {printable(message)}", file=sys.stderr)
    return 1


def printable(text: str) -> str:
    """Replaces with a space each character that could steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuses, before any slow work, a file to write that is also read, or that is written twice."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise Malformed(f"{path} is named twice, and would be written over. Give each file a name of its own.")
        taken.add(path.resolve())


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the path's place only once all of it is on the disk. A bad path is refused at the start."""
    from companion.jobs.scratch import open_synced, scratch_folder  # slow to load, and seldom needed

    if path.is_dir():
        raise StorageError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():  # such as /dev/stdout
        with path.open("wb") as stream:
            yield stream
        return
    with scratch_folder(path.resolve().parent, f"{path} cannot be written") as scratch:
        with open_synced(scratch / "partial") as file:
            yield file
        (scratch / "partial").replace(path.resolve())
