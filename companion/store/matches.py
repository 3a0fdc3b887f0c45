"""Stored matches: each command with its events. Opening one applies the events and judges nothing."""

import logging
import secrets
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from companion.engine.errors import NotFound, StorageError
from companion.engine.match import Entry, Match
from companion.engine.record import FORMAT, Record, bounded, export_entry
from companion.engine.registry import game_named
from companion.engine.revisions import check_fresh
from companion.engine.signals import AiMove, Signal, Tap
from companion.engine.values import Undo, Winner
from companion.store.database import Database
from companion.store.documents import Documents

log = logging.getLogger(__name__)

PAGE_ROWS = 250
"""How many rows are read or written at a time, since a press waits for the database meanwhile."""
MOMENT_BYTES = 1000
"""The least memory that one moment of a match takes."""
AMENDABLE = ("title", "note", "deleted")

EntryRow = tuple[int, str, str, int, float | None]
"""An entry as it is stored: revision, command, events, joined and seconds."""


class Unreadable(StorageError):
    """One match cannot be opened, though the database is sound."""


class Listing(Struct, frozen=True):
    """A match's line in the library."""

    id: str
    game: str
    title: str
    note: str
    started: str
    deleted: bool
    name_a: str
    name_b: str
    turn: int
    winner: Winner | None
    revision: int
    seconds: float


_LISTED = f"SELECT {', '.join(Listing.__struct_fields__)} FROM matches"


def as_text(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Matches:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._documents = Documents(database)
        self.unreadable: set[str] = set()
        """Those that have failed to open. It is not stored, since the next release may open them."""

    def listings(self) -> list[Listing]:
        """Every match, the deleted too, newest first."""
        return [_listing(row) for row in self._database.rows(f"{_LISTED} ORDER BY number DESC")]

    def listing(self, match_id: str) -> Listing:
        if rows := self._database.rows(f"{_LISTED} WHERE id = ?", match_id):
            return _listing(rows[0])
        raise NotFound("There is no such match.")

    def has(self, match_id: str) -> bool:
        return bool(self._database.rows("SELECT 1 FROM matches WHERE id = ?", match_id))

    def estimate_memory(self, match_id: str) -> int:
        """The least that all of a match's moments take together, in bytes."""
        query = "SELECT total(length(command) + length(events)) FROM entries WHERE match_id = ?"
        text_bytes = int(self._database.rows(query, match_id)[0][0])
        return max(self.listing(match_id).revision * MOMENT_BYTES, 2 * text_bytes)

    def load(self, match_id: str) -> Match:
        """The match as it stands, in little memory however long it is. Raises NotFound, Unreadable or Damaged."""
        listing = self.listing(match_id)
        with self.reading(match_id):
            match = self.opening(match_id, listing.game)
            for row in self.entry_rows(match_id):
                match = bounded(match.with_entry(decode_entry(listing.game, row)), listing.revision)
            if match.revision < listing.revision:
                raise LookupError("Some of its entries are missing.")
        return match

    def open(self, match_id: str) -> tuple[Match, list[Entry]]:
        """The match as it stands, and every entry that it has had."""
        match = self.load(match_id)
        return match, [
            decode_entry(match.game.name, row) for row in self.entry_rows(match_id) if row[0] <= match.revision
        ]

    @contextmanager
    def reading(self, match_id: str) -> Iterator[None]:
        """Blames any error on this one match, unless its text is not even JSON, which only damage explains."""
        try:
            yield
        except (StorageError, MemoryError):
            raise
        except Exception as error:
            if type(error) is msgspec.DecodeError:
                raise self._database.damaged() from None
            if match_id not in self.unreadable:
                log.exception("Match %s cannot be opened", match_id)
            self.unreadable.add(match_id)
            raise Unreadable("That match cannot be opened. It is kept as it is, and the log says why.") from error

    def opening(self, match_id: str, game_name: str) -> Match:
        """The match before any command."""
        game = game_named(game_name)
        return Match.begin(game, msgspec.json.decode(self.setup_text(match_id), type=game.setup_type))

    def setup_text(self, match_id: str) -> str:
        rows = self._database.rows("SELECT setup FROM setups WHERE match_id = ?", match_id)
        return str(rows[0][0]) if rows else ""

    def entry_rows(self, match_id: str) -> Iterator[EntryRow]:
        query = (
            "SELECT revision, command, events, joined, seconds FROM entries"
            " WHERE match_id = ? AND revision > ? ORDER BY revision LIMIT ?"
        )
        after = 0
        while rows := self._database.rows(query, match_id, after, PAGE_ROWS):
            yield from rows
            after = rows[-1][0]

    def record(self, match_id: str) -> Record:
        """Applies no event, so even a match that cannot be opened can be exported."""
        listing, decode = self.listing(match_id), msgspec.json.decode
        with self.reading(match_id):
            commands = [
                export_entry(decode(command), decode(events), bool(joined), seconds)
                for _, command, events, joined, seconds in self.entry_rows(match_id)
            ]
            about = {"title": listing.title, "note": listing.note, "started": listing.started}
            setup = decode(self.setup_text(match_id))
            return Record(format=FORMAT, game=listing.game, setup=setup, commands=commands, **about)

    def find_twins(self, started: str, match: Match, entries: Sequence[Entry]) -> Iterator[str]:
        """The ids of the stored matches that a record is a copy of, the deleted last.

        One with the same date may have been played further since. With no date, only the very same play will do.
        """
        same = "started = ? AND revision >= ?" if started else "? = '' AND revision = ?"
        query = f"SELECT id FROM matches WHERE game = ? AND {same} ORDER BY deleted, number DESC"
        game = match.game
        for (match_id,) in self._database.rows(query, game.name, started, match.revision):
            stored = (decode_entry(game.name, row) for row in self.entry_rows(match_id))
            with suppress(msgspec.DecodeError):
                setup = msgspec.json.decode(self.setup_text(match_id), type=game.setup_type)
                if setup == match.setup and all(entry == next(stored, None) for entry in entries):
                    yield match_id

    def signals(self, match_id: str) -> list[Signal | Tap | AiMove]:
        """The views, presses and taps that the table heard, from which `watch` can replay a dispute."""
        rows = self._database.rows("SELECT signal FROM signals WHERE match_id = ? ORDER BY number", match_id)
        return [msgspec.json.decode(signal, type=Signal | Tap | AiMove) for (signal,) in rows]

    def add(self, record: Record, match: Match, entries: Sequence[Entry]) -> str:
        """Stores an imported record as a new match, and gives its id."""
        with self._database.transaction() as sql:
            return insert(sql, record, match, entries)

    def amend(
        self,
        match_id: str,
        *,
        title: str | None = None,
        note: str | None = None,
        deleted: bool | None = None,
        seen: Mapping[str, str] | None = None,
    ) -> None:
        """Renames, notes, deletes or brings back a match. Deleting only hides it.

        `seen` gives the revisions of the title and note that the sender last saw. Raises Stale if one has changed.
        """
        with self._database.transaction() as sql:
            listing = self.listing(match_id)
            for field, wanted in zip(AMENDABLE, (title, note, deleted), strict=True):
                if wanted not in (None, stored := getattr(listing, field)):
                    check_fresh((seen or {}).get(field), stored, wanted, f"The {field}")
                    sql.execute(f"UPDATE matches SET {field} = ? WHERE id = ?", (wanted, match_id))
                    self._documents.extend_lineage(field, match_id, stored, wanted)


def decode_entry(game_name: str, row: EntryRow) -> Entry:
    _, command, events, joined, seconds = row
    commands_decoder, events_decoder = _decoders(game_name)
    return Entry(commands_decoder.decode(command), events_decoder.decode(events), bool(joined), seconds)


@cache
def _decoders(game_name: str) -> tuple[msgspec.json.Decoder[Any], msgspec.json.Decoder[Any]]:
    game = game_named(game_name)
    events_type: Any = tuple[game.event_type, ...]  # type: ignore[name-defined]
    return msgspec.json.Decoder(game.command_type | Undo), msgspec.json.Decoder(events_type)


def insert(sql: sqlite3.Connection, record: Record, match: Match, entries: Sequence[Entry]) -> str:
    match_id = secrets.token_hex(5)
    started = record.started or datetime.now().astimezone().isoformat(timespec="seconds")
    sql.execute(
        "INSERT INTO matches (id, game, title, note, started, deleted, name_a, name_b, turn, revision, seconds)"
        " VALUES (?, ?, ?, ?, ?, 0, '', '', 0, 0, 0)",
        (match_id, match.game.name, record.title, record.note, started),
    )
    sql.execute("INSERT INTO setups VALUES (?, ?)", (match_id, as_text(match.setup)))
    append(sql, match_id, match, entries)
    return match_id


def append(sql: sqlite3.Connection, match_id: str, match: Match, entries: Sequence[Entry]) -> None:
    """Adds the entries that brought a match to where it now stands."""
    sql.executemany(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)",
        [
            (match_id, revision, as_text(entry.command), as_text(entry.events), entry.joined, entry.seconds)
            for revision, entry in enumerate(entries, match.revision - len(entries) + 1)
        ],
    )
    outline, seconds = match.outline, max((entry.seconds or 0 for entry in entries), default=0)
    sql.execute(
        "UPDATE matches SET name_a = ?, name_b = ?, turn = ?, winner = ?, revision = ?, seconds = max(seconds, ?)"
        " WHERE id = ?",
        (outline.names["A"], outline.names["B"], outline.turn, outline.winner, match.revision, seconds, match_id),
    )


def _listing(row: Any) -> Listing:
    return Listing(*row[:5], bool(row[5]), *row[6:])  # type: ignore[call-arg]
