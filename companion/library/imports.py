"""Storing a record, in little memory and without holding up a press, however long it is.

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
from companion.engine.parsing import parse_json, read_bytes
from companion.engine.record import Record, ignored_keys, imported, parse_record
from companion.store import Store
from companion.store.matches import Listing
from companion.store.merging import Placement, merge_matches, place_match, place_matches, stage_matches
from companion.store.staging import Write

MEMORY_PER_BYTE = 10
"""The least that reading a record takes, as a multiple of its size."""

Reuse = Literal["library"] | tuple[str, ...]
"""Which matches may stand for a record if they have all of its play: any, or these. One that has less catches up."""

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
    placement: Placement
    ignored: list[str]
    """The keys of its set-up that meant nothing."""

    @property
    def listing(self) -> Listing:
        return self.placement.listing


def add_record(
    store: Store, source: RecordSource, reuse: Reuse = (), check: Callable[[str], None] = lambda match_id: None
) -> Imported:
    """Stores whatever the table lacks of a record. Raises Malformed, Refused or StorageError.

    `check` is first told the match's id, and may raise.
    """
    with _choosing_lock:
        lock = _importing.setdefault(source.needs_bytes, threading.Lock())
    needs_bytes = source.needs_bytes if store.database.path else 0
    with lock, store.spool() as rows:
        found = jobs.run(_write_rows, store, source, reuse, what="The record", needs_bytes=needs_bytes, out=rows)
        check(found.listing.id)
        rows.seek(0)
        merge_matches(store, map(msgspec.json.Decoder(Write).decode, rows), [found.placement])
        return found


def _read_file(store: Store, path: Path) -> Record:
    return parse_record(parse_json(read_bytes(path), "The record"))


def _write_rows(store: Store, source: RecordSource, reuse: Reuse, out: IO[bytes]) -> Imported:
    """Judges a record, places it, and writes out the statements that store it, as lines of JSON."""
    record = source.read(store, *source.args)
    match, entries = imported(record)
    with closing(Store()) as draft:
        listing = draft.matches.listing(draft.matches.add(record, match, entries, record.match_id))
        alike = _find_alike(store, listing, reuse)
        if record.match_id or record.started:
            [placement] = place_matches(
                store, draft, lambda ours: reuse == "library" or ours.revision < listing.revision or ours in alike
            )
        else:
            placement = place_match(store, draft, listing, alike)
        for write in stage_matches(store, draft, [placement]):
            out.write(msgspec.json.encode(write) + b"\n")
    return Imported(placement, ignored_keys(record))


def _find_alike(store: Store, listing: Listing, reuse: Reuse) -> list[Listing]:
    """The matches that are as long as this one, the deleted last."""
    alike = [each for each in store.matches.listings() if each.revision == listing.revision] if reuse else []
    if reuse != "library":
        return [each for each in alike if each.id in reuse and each.title == listing.title]
    return sorted(alike, key=lambda each: each.deleted)
