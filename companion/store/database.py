"""The SQLite file: its schema, and transactions that are on the disk before they return."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from companion.engine.errors import StorageError
from companion.engine.parsing import check_format

MIGRATIONS = (
    """
    CREATE TABLE matches (
        number INTEGER PRIMARY KEY,  -- the order of play: a Pi's wall clock cannot be trusted with it
        id TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL,
        title TEXT NOT NULL,
        note TEXT NOT NULL,
        started TEXT NOT NULL,
        deleted INTEGER NOT NULL DEFAULT 0,
        name_a TEXT NOT NULL,  -- from here to `seconds`: derived from the entries, so that a list opens no match
        name_b TEXT NOT NULL,
        turn INTEGER NOT NULL,
        winner TEXT,
        revision INTEGER NOT NULL,
        seconds REAL NOT NULL
    );
    CREATE TABLE setups (match_id TEXT PRIMARY KEY, setup TEXT NOT NULL);
    CREATE TABLE entries (
        match_id TEXT NOT NULL,
        revision INTEGER NOT NULL,
        command TEXT NOT NULL,
        events TEXT NOT NULL,
        joined INTEGER NOT NULL,
        seconds REAL,
        PRIMARY KEY (match_id, revision)
    ) WITHOUT ROWID;
    CREATE TABLE signals (number INTEGER PRIMARY KEY, match_id TEXT NOT NULL, signal TEXT NOT NULL);
    CREATE INDEX signals_of_match ON signals (match_id);
    CREATE TABLE holds (match_id TEXT PRIMARY KEY, held TEXT NOT NULL, queue TEXT NOT NULL, seconds REAL NOT NULL);
    CREATE TABLE marks (
        match_id TEXT NOT NULL,
        height INTEGER NOT NULL,
        depth INTEGER NOT NULL,
        held TEXT NOT NULL,
        PRIMARY KEY (match_id, height)
    );
    CREATE TABLE documents (kind TEXT NOT NULL, key TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (kind, key));
    """,
)
"""The file's `user_version` is how many of these it has had. A released one never changes."""

_CAUSES = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_READONLY": "the disk is read-only",
    "SQLITE_IOERR": "the disk is full, read-only or failing",
    "SQLITE_CANTOPEN": "the disk is read-only, or permission is denied",
}
_SIGNS_OF_DAMAGE = ("no such table", "no such column", "Could not decode", "unsupported file format")


class Damaged(StorageError):
    def __init__(self, message: str = "The database is damaged. Restart the table, and it will rescue what it can."):
        super().__init__(message)


def damage_flag(path: Path) -> Path:
    """A file that tells the next start that damage has been met."""
    return path.with_name(f"{path.name}-damaged")


class Database:
    """One connection, shared by every thread in turn."""

    def __init__(self, path: Path | None = None) -> None:
        """Opens or makes the file. With no path, nothing is kept."""
        self.path = path
        self._lock = threading.RLock()
        try:
            self._connection = self._connect()
        except sqlite3.DatabaseError as error:
            raise self._trouble(error, f"{path} cannot be opened") from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path or ":memory:", isolation_level=None, check_same_thread=False)
        try:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            check_format(version, len(MIGRATIONS), str(self.path), StorageError)
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")  # with NORMAL, a power cut can undo recent commits
            connection.execute("PRAGMA secure_delete = ON")  # or a rescue could bring back what was erased
            for number, script in enumerate(MIGRATIONS[version:], version + 1):
                connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")
        except BaseException:
            connection.close()
            raise
        return connection

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            try:
                return self._connection.execute(query, values).fetchall()
            except sqlite3.DatabaseError as error:
                raise self._trouble(error, "The database cannot be read") from error

    def count_outside_writes(self) -> int:
        """A number that changes whenever another process has written to the file."""
        return int(self.rows("PRAGMA data_version")[0][0])

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is stored and synced, or none of it is and StorageError says why. An inner one joins the outer."""
        with self._lock:
            if self._connection.in_transaction:
                yield self._connection
                return
            try:
                with self._connection:
                    self._connection.execute("BEGIN IMMEDIATE")
                    yield self._connection
            except sqlite3.DatabaseError as error:
                raise self._trouble(error, "Not saved") from error

    def copy_to(self, path: Path) -> None:
        """The file as of one instant. It is read on a connection of its own, so the writer never waits for it."""
        assert self.path
        try:
            with closing(sqlite3.connect(self.path)) as source, closing(sqlite3.connect(path)) as copy:
                source.backup(copy)
        except sqlite3.DatabaseError as error:
            raise self._trouble(error, "The database cannot be copied") from error

    def damaged(self) -> Damaged:
        """The error to raise on meeting damage, which the next start is told of."""
        if self.path:
            with suppress(OSError):
                damage_flag(self.path).touch()
        return Damaged()

    def close(self, untouched: bool = False) -> None:
        """Closing folds the log into the file. `untouched` leaves both as they are, for a rescue."""
        with self._lock, ExitStack() as stack:
            if untouched and self.path:
                # Only the last connection to close folds the log in, and a read-only one cannot.
                last = stack.enter_context(
                    closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro", uri=True))
                )
                with suppress(sqlite3.DatabaseError):
                    last.execute("PRAGMA user_version")
            self._connection.close()

    def _trouble(self, error: sqlite3.DatabaseError, what: str) -> StorageError:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or str(error).startswith(_SIGNS_OF_DAMAGE):
            return self.damaged()
        cause = next((cause for code, cause in _CAUSES.items() if name.startswith(code)), str(error))
        return StorageError(f"{what}: {cause}.", f"{cause[:1].upper()}{cause[1:]}.")
