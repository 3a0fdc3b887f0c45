"""Storing a record as a new match, in little memory and without holding up a press, however long it is.

A job judges the record and writes out its rows, which are then stored a page at a time.
"""

import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple
from weakref import WeakValueDictionary

import msgspec
from msgspec import Struct

from companion import jobs
from companion.engine.match import Entry, Match
from companion.engine.parsing import parse_json, read_bytes
from companion.engine.record import Record, ignored_keys, imported, parse_record
from companion.store import Store
from companion.store.matches import Listing
from companion.store.staging import Write, add_match, copy_rows

MEMORY_PER_BYTE = 10
"""The least that reading a record takes, as a multiple of its size."""

Reuse = Literal["library", "table"] | None
"""Where to look for a match that is the same as the record, and is to be taken in its place."""

_importing: WeakValueDictionary[int, Any] = WeakValueDictionary()
"""A lock for each size of record. The same record from two phones at once is thus stored once, and no other waits."""
_choosing_lock = threading.Lock()


class RecordSource(NamedTuple):
    """How a job gets a record: by calling `read(store, *args)`, which takes `needs_bytes` of memory."""

    read: Callable[..., Record]
    args: tuple[Any, ...]
    needs_bytes: int

    @classmethod
    def of_file(cls, path: Path) -> "RecordSource":
        return cls(_read_file, (path,), path.stat().st_size * MEMORY_PER_BYTE)


class Imported(Struct):
    listing: Listing
    new: bool
    ignored: list[str]
    """The keys of its set-up that meant nothing."""


def add_record(
    store: Store, source: RecordSource, reuse: Reuse = None, check: Callable[[], None] = lambda: None
) -> Imported:
    """Stores a record unless it has a twin, or `check` raises first. Raises Malformed, Refused or StorageError."""
    with _choosing_lock:
        lock = _importing.setdefault(source.needs_bytes, threading.Lock())
    needs_bytes = source.needs_bytes if store.database.path else 0
    with lock, store.spool() as rows:
        found = jobs.run(_write_rows, store, source, reuse, what="The record", needs_bytes=needs_bytes, out=rows)
        if found.new:
            check()
            rows.seek(0)
            add_match(store, map(msgspec.json.Decoder(Write).decode, rows), found.listing)
        return found


def _read_file(store: Store, path: Path) -> Record:
    return parse_record(parse_json(read_bytes(path), "The record"))


def _write_rows(store: Store, source: RecordSource, reuse: Reuse, out: IO[bytes]) -> Imported:
    """Judges a record. Unless the store has its twin, writes out the statements that store it, as lines of JSON."""
    record = source.read(store, *source.args)
    match, entries = imported(record)
    if twin := _find_twin(store, record, match, entries, reuse):
        return Imported(store.matches.listing(twin), False, ignored_keys(record))
    with closing(Store()) as draft:
        match_id = draft.matches.add(record, match, entries)
        for write in copy_rows(draft, match_id, match_id):
            out.write(msgspec.json.encode(write) + b"\n")
        return Imported(draft.matches.listing(match_id), True, ignored_keys(record))


def _find_twin(store: Store, record: Record, match: Match, entries: list[Entry], reuse: Reuse) -> str | None:
    if reuse == "library":
        return next(store.matches.find_twins(record.started, match, entries), None)
    return store.referees.current() if reuse == "table" and store.referees.is_current(record, match, entries) else None
