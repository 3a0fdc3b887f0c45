"""`companion backup`: everything that the table keeps, in one file. A match may be running."""

import argparse
import sys
from functools import partial
from pathlib import Path

from companion.cli import printable, replacing
from companion.cli.settings import INSTALLED, add_settings_argument, load_settings, read_without_passwords
from companion.engine.errors import NotFound
from companion.store import DATABASE
from companion.store.backup import back_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the backup, a zip file")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the data folder (as in the settings)")
    add_settings_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    folder = data_folder(arguments)
    if not (folder / DATABASE).exists():
        raise NotFound(f"There is no table's data in {folder}. Name its folder with --data.")
    beside = None if arguments.file.is_char_device() or arguments.file.is_fifo() else arguments.file.resolve().parent
    read_settings = partial(read_without_passwords, arguments.settings or INSTALLED)
    with replacing(arguments.file) as out, back_up(folder, read_settings, beside) as (backed_up, chunks):
        out.writelines(chunks)
    print(f"{arguments.file} holds everything in {folder} but its join code. Matches: {backed_up.matches}.")
    warn(backed_up.warnings)


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def data_folder(arguments: argparse.Namespace) -> Path:
    folder: Path = arguments.data or load_settings(arguments.settings).data.path
    return folder
