"""Storing a record as a new match. A large one is read in a child process, and stored a page at a time."""

from contextlib import closing
from pathlib import Path
from typing import Literal

from msgspec import Struct

from companion.engine.match import Entry, Match
from companion.engine.parsing import parse_json, read_bytes
from companion.engine.record import Record, ignored_keys, imported, parse_record
from companion.store import Store
from companion.store.staging import copy_rows, publish, staging, write_in_pages

MEMORY_PER_BYTE = 10
"""The least that reading a record takes, as a multiple of its size."""

Reuse = Literal["library", "table"] | None
"""Where a match that is the same as the record is to be taken in its place."""


class Imported(Struct):
    id: str
    new: bool
    ignored: list[str]
    """The keys of its set-up that meant nothing."""


def add_record(store: Store, record: Record, reuse: Reuse = None) -> Imported:
    """Raises Malformed, Refused or StorageError."""
    match, entries = imported(record)
    with store.database.transaction():  # so that the same record from two phones at once is stored once
        twin = _find_twin(store, record, match, entries, reuse)
        return Imported(twin or store.matches.add(record, match, entries), not twin, ignored_keys(record))


def add_record_file(store: Store, path: Path, reuse: Reuse = None) -> Imported:
    """As `add_record`, in little memory and without holding up a press, whatever the file holds."""
    needs_bytes = path.stat().st_size * MEMORY_PER_BYTE
    with store.scratch() as scratch, staging(store):
        copy_path = scratch / "match.db"
        found = store.run_job(_convert, path, copy_path, reuse, what="The record", needs_bytes=needs_bytes)
        if found.new:
            with closing(Store(copy_path)) as copy:
                write_in_pages(store, copy_rows(copy, found.id, found.id))
                publish(store, [copy.matches.listing(found.id)])
        return found


def _convert(store: Store, path: Path, copy_path: Path, reuse: Reuse) -> Imported:
    """Checks a record, and unless the store has its twin, makes it the one match of a database at `copy_path`."""
    record = parse_record(parse_json(read_bytes(path), "The record"))
    match, entries = imported(record)
    if twin := _find_twin(store, record, match, entries, reuse):
        return Imported(twin, False, ignored_keys(record))
    with closing(Store(copy_path)) as copy:
        return Imported(copy.matches.add(record, match, entries), True, ignored_keys(record))


def _find_twin(store: Store, record: Record, match: Match, entries: list[Entry], reuse: Reuse) -> str | None:
    if reuse == "library":
        return next(store.matches.find_twins(record.started, match, entries), None)
    return store.referees.current() if reuse == "table" and store.referees.is_current(record, match, entries) else None
