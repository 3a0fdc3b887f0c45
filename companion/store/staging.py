"""Adding and erasing matches of any length without holding up a press.

Rows go in or out a page at a time, under an id that no listing shows. One short transaction then lists them all, or
unlists one. Such an id is noted as `staged`, so that what a killed process left can be cleared away. Whoever stages
holds `Store.lock_staging`.
"""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any

from msgspec import structs

from companion.engine.errors import Refused, StorageError
from companion.store import ALBUMS, Store
from companion.store.documents import as_text
from companion.store.matches import PAGE_ROWS, Listing

STAGED = "staged"
PAGE_BYTES = 256 * 2**10

MATCH_TABLES = {
    "setups": ("setup",),
    "entries": ("revision", "command", "events", "joined", "seconds"),
    "signals": ("signal",),
    "holds": ("held", "queue", "seconds"),
    "marks": ("height", "depth", "held"),
}
"""Each table with a `match_id`, and its other columns. They are copied as they are, whatever they hold."""
_ORDER = {"entries": "revision", "marks": "height"}

Write = tuple[str, tuple[Any, ...]]
"""A statement and its values."""


@contextmanager
def staging(store: Store) -> Iterator[None]:
    """Takes the lock, and clears away whatever is left staged, both before and after."""
    with store.lock_staging():
        purge(store)
        try:
            yield
        finally:
            with suppress(StorageError):  # nothing lists it, and the next start tries again
                purge(store)


def copy_rows(source: Store, source_id: str, match_id: str, skip: dict[str, int] | None = None) -> Iterator[Write]:
    """The writes that stage a copy of a match under `match_id`, less the first `skip[table]` rows of each table."""
    yield "REPLACE INTO documents VALUES (?, ?, ?)", (STAGED, match_id, as_text("copying"))
    for table, columns in MATCH_TABLES.items():
        names, order = ", ".join(columns), _ORDER.get(table, "rowid")
        insert = f"INSERT INTO {table} (match_id, {names}) VALUES (?{', ?' * len(columns)})"
        query = (
            f"SELECT {order}, {names} FROM {table} WHERE match_id = ? AND {order} > ? ORDER BY {order} LIMIT ? OFFSET ?"
        )
        after, offset = -1, (skip or {}).get(table, 0)
        while rows := source.database.rows(query, source_id, after, PAGE_ROWS, offset):
            yield from ((insert, (match_id, *row[1:])) for row in rows)
            after, offset = rows[-1][0], 0


@contextmanager
def staged(store: Store, writes: Iterable[Write]) -> Iterator[sqlite3.Connection]:
    """Stages rows, and gives the transaction in which to list them. A single page need not wait for the lock."""
    pages = _pages(writes)
    first, second = next(pages, []), next(pages, [])
    with staging(store) if second else store.database.transaction():
        for page in chain((first, second), pages):
            with store.database.transaction() as sql:
                for statement, values in page:
                    sql.execute(statement, values)
        with store.database.transaction() as sql:
            yield sql


def publish(store: Store, listings: list[Listing]) -> None:
    """Lists matches whose rows have been staged, or brings their listings up to date."""
    fields = Listing.__struct_fields__
    # SQLite unpacks the rows itself: a call for each of thousands would keep a press waiting.
    values = ", ".join(f"json_extract(value, '$[{index}]')" for index in range(len(fields)))
    updates = ", ".join(f"{field} = excluded.{field}" for field in fields[1:])
    rows = as_text([structs.astuple(listing) for listing in listings])
    with store.database.transaction() as sql:
        sql.execute(
            f"INSERT INTO matches ({', '.join(fields)}) SELECT {values} FROM json_each(?) WHERE true"
            f" ON CONFLICT (id) DO UPDATE SET {updates}",
            (rows,),
        )


def erase(store: Store, match_id: str) -> None:
    """Removes a deleted match for good, with its pictures, photos and documents. Raises NotFound or Refused."""
    if not store.matches.listing(match_id).deleted:
        raise Refused("Only a deleted match can be erased. Delete it first.")
    with store.spare_room():
        for album in ALBUMS if store.database.path else ():  # first, since a full disk needs their room for the rest
            shutil.rmtree(store.folder / album / match_id, ignore_errors=True)
        with staging(store), store.database.transaction() as sql:
            sql.execute("DELETE FROM matches WHERE id = ?", (match_id,))
            sql.execute("DELETE FROM documents WHERE key = ?", (match_id,))
            store.documents.put(STAGED, match_id, "erasing")
        with suppress(StorageError):
            store.database.rows("PRAGMA wal_checkpoint(TRUNCATE)")  # the log still holds the match's words
    store.matches.unreadable.discard(match_id)


def purge(store: Store) -> None:
    """Removes all that belongs to staged ids, a page at a time."""
    for match_id in store.documents.keys(STAGED):
        for table in () if store.matches.has(match_id) else MATCH_TABLES:
            order = _ORDER.get(table, "rowid")
            query = f"SELECT {order} FROM {table} WHERE match_id = ? ORDER BY {order} LIMIT ?"
            while rows := store.database.rows(query, match_id, PAGE_ROWS):
                with store.database.transaction() as sql:
                    sql.execute(f"DELETE FROM {table} WHERE match_id = ? AND {order} <= ?", (match_id, rows[-1][0]))
        store.documents.remove(STAGED, match_id)


def _pages(writes: Iterable[Write]) -> Iterator[list[Write]]:
    page: list[Write] = []
    size = 0
    for write in writes:
        page.append(write)
        size += sum(len(value) for value in write[1] if isinstance(value, str))
        if len(page) == PAGE_ROWS or size >= PAGE_BYTES:
            yield page
            page, size = [], 0
    if page:
        yield page
