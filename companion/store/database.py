"""The SQLite file: its schema, and transactions that are on the disk before they return."""

import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from companion.engine.errors import StorageError
from companion.engine.parsing import check_format

VERSION = 2
"""The file's `user_version`. `migrations.py` brings an older file up to it."""
SCHEMA = """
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
"""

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


def flag_damage(path: Path | None) -> Damaged:
    """Tells the next start that damage has been met, and gives the error to raise."""
    if path:
        with suppress(OSError):
            damage_flag(path).touch()
    return Damaged()


def parts_of(path: Path) -> list[Path]:
    """The file, and whichever of its log and its index lie beside it."""
    return [part for end in ("", "-wal", "-shm") if (part := path.with_name(path.name + end)).exists()]


def check_not_emptied(path: Path) -> None:
    """SQLite takes an empty file for a new one, and would delete the log beside it that may hold the last matches."""
    sizes = [part.stat().st_size for part in parts_of(path)]
    if sizes[0] == 0 if path.exists() else any(sizes):
        raise Damaged(f"The database in {path.parent} has been emptied. Start the table once to set it aside.")


def copy_database(path: Path, to: Path) -> None:
    """Copies the file as of one instant, on a connection of its own, so that the writer never waits for it."""
    check_not_emptied(path)
    with _explained("The database cannot be copied", path):
        try:
            with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(to)) as copy:
                source.backup(copy)
        except sqlite3.DatabaseError as error:
            if not error.sqlite_errorname.startswith(("SQLITE_IOERR_SHM", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
                raise
            # The disk has no room for the index that any reader or writer needs, so nothing is changing these.
            for part in parts_of(path):
                shutil.copyfile(part, to.with_name(part.name.replace(path.name, to.name)))


class Database:
    """One connection, shared by every thread in turn."""

    def __init__(self, path: Path | None = None) -> None:
        """Opens or makes the file. With no path, nothing is kept."""
        self.path = path
        self._lock = threading.RLock()
        with _explained(f"{path} cannot be opened", path), ExitStack() as on_failure:
            sql = self._connection = sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False)
            on_failure.callback(sql.close)
            self.version: int = sql.execute("PRAGMA user_version").fetchone()[0]
            check_format(self.version, VERSION, str(path), StorageError)
            with suppress(OSError):
                for part in parts_of(path) if path else ():
                    part.chmod(0o600)  # they hold the join code
            sql.execute("PRAGMA journal_mode = WAL")
            sql.execute("PRAGMA synchronous = FULL")  # with NORMAL, a power cut can undo recent commits
            sql.execute("PRAGMA secure_delete = ON")  # or a rescue could bring back what was erased
            if not self.version:
                sql.executescript(f"BEGIN; {SCHEMA}; PRAGMA user_version = {VERSION}; COMMIT;")
                self.version = VERSION
            on_failure.pop_all()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, _explained("The database cannot be read", self.path):
            return self._connection.execute(query, values).fetchall()

    def check(self) -> None:
        """Reads every page. Raises Damaged."""
        if self.rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise Damaged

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
            with _explained("Not saved", self.path), self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield self._connection

    def close(self, untouched: bool = False) -> None:
        """Closing folds the log into the file. `untouched` leaves both as they are, for a rescue."""
        with self._lock, ExitStack() as stack:
            if untouched and self.path:
                # Only the last connection to close folds the log in, and a read-only one cannot.
                last = sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro", uri=True)
                stack.callback(last.close)
                with suppress(sqlite3.DatabaseError):
                    last.execute("PRAGMA user_version")
            self._connection.close()


@contextmanager
def _explained(what: str, path: Path | None) -> Iterator[None]:
    """Turns SQLite's errors into StorageError, in a sentence that begins with `what`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or str(error).startswith(_SIGNS_OF_DAMAGE):
            raise flag_damage(path) from error
        cause = next((cause for code, cause in _CAUSES.items() if name.startswith(code)), str(error))
        raise StorageError(f"{what}: {cause}.", f"{cause[:1].upper()}{cause[1:]}.") from error
