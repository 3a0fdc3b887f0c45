"""`companion restore`: adds what a backup has and the table lacks. A match may be running."""

import argparse
from contextlib import closing

from companion.cli import backup
from companion.store.backup import restore
from companion.store.recovery import open_shared_store

add_arguments = backup.add_arguments


def run(arguments: argparse.Namespace) -> None:
    folder = backup.data_folder(arguments)
    with arguments.file.open("rb") as file:
        folder.mkdir(parents=True, exist_ok=True)
        # SQLite takes its writes and a running table's in turn, and the table notices what has arrived.
        with closing(open_shared_store(folder)) as store:
            restored = restore(store, file)
    print(restored)
    backup.warn(restored.warnings)
