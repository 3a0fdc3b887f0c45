"""`companion restore`: adds what a backup has and the table lacks, or replaces the table. A match may be running."""

import argparse
from contextlib import closing

from companion.cli import backup, printable
from companion.store import DATABASE, Store
from companion.store.backup.restoring import restore
from companion.store.database import check_not_emptied


def add_arguments(parser: argparse.ArgumentParser) -> None:
    backup.add_arguments(parser)
    parser.add_argument(
        "--replace", action="store_true", help="set what is there aside, and make the table what the backup holds"
    )


def run(arguments: argparse.Namespace) -> None:
    folder = backup.data_folder(arguments)
    with arguments.file.open("rb") as file:
        folder.mkdir(parents=True, exist_ok=True)
        check_not_emptied(folder / DATABASE)
        # SQLite takes its writes and a running table's in turn, and the table notices what has arrived.
        with closing(Store(folder / DATABASE)) as store:
            restored = restore(store, file, arguments.replace)
    print(printable(restored.summary))
    backup.warn(restored.warnings)
