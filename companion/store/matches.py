"""Stored matches: each command with its events. Opening one applies the events and judges nothing."""

import logging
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
from companion.engine.record import FORMAT, PlayedOn, Record, bounded, export_entry
from companion.engine.registry import game_named
from companion.engine.revisions import check_fresh, new_id
from companion.engine.signals import AiMove, Signal, Tap
from companion.engine.values import Undo, Winner
from companion.store.database import Database, flag_damage
from companion.store.documents import Documents, as_text

log = logging.getLogger(__name__)

PAGE_ROWS = 250
"""How many rows are read or written at a time, since a press waits for the database meanwhile."""
MOMENT_BYTES = 1000
"""The least memory that one moment of a match takes."""
ORIGIN = "played-on"
OLD_ID_DIGITS = 10
"""An id of this length may not be from birth: earlier releases' records had none, and each import made another."""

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

    @property
    def name(self) -> str:
        """Enough to know it by in a message."""
        return str(self.title or f"{self.name_a} v {self.name_b}")[:60]


class Origin(Struct, frozen=True):
    """Where a match's play came from. It is stored only for a match that shares some with another."""

    match: str
    """The id that it was born with. A second version of a match is listed under another."""
    family: str
    inherited: int = 0
    """As in `PlayedOn`."""
    format: int = 2


_LISTED = f"SELECT {', '.join(Listing.__struct_fields__)} FROM matches"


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

    def origin(self, match_id: str) -> Origin:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(self._documents.get(ORIGIN, match_id), Origin)
        return Origin(match_id, match_id)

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

    @contextmanager
    def reading(self, match_id: str) -> Iterator[None]:
        """Blames any error on this one match, unless its text is not even JSON, which only damage explains."""
        try:
            yield
        except (StorageError, MemoryError):
            raise
        except Exception as error:
            if type(error) is msgspec.DecodeError:
                raise flag_damage(self._database.path) from None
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
            origin, setup = self.origin(match_id), decode(self.setup_text(match_id))
            played_on = PlayedOn(origin.family, origin.inherited) if origin.inherited else None
            about = {"id": origin.match, "title": listing.title, "note": listing.note, "started": listing.started}
            return Record(
                format=FORMAT, game=listing.game, played_on=played_on, setup=setup, commands=commands, **about
            )

    def signals(self, match_id: str) -> list[Signal | Tap | AiMove]:
        """The views, presses and taps that the table heard, from which `watch` can replay a dispute."""
        rows = self._database.rows("SELECT signal FROM signals WHERE match_id = ? ORDER BY number", match_id)
        return [msgspec.json.decode(signal, type=Signal | Tap | AiMove) for (signal,) in rows]

    def add(self, record: Record, match: Match, entries: Sequence[Entry], match_id: str | None = None) -> str:
        """Stores an imported record as a new match, and gives its id."""
        match_id = match_id or (new_id()[:OLD_ID_DIGITS] if record.started and not record.match_id else new_id())
        started = record.started or datetime.now().astimezone().isoformat(timespec="seconds")
        with self._database.transaction() as sql:
            sql.execute(
                "INSERT INTO matches (id, game, title, note, started, name_a, name_b, turn, revision, seconds)"
                " VALUES (?, ?, ?, ?, ?, '', '', 0, 0, 0)",
                (match_id, match.game.name, record.title, record.note, started),
            )
            sql.execute("INSERT INTO setups VALUES (?, ?)", (match_id, as_text(match.setup)))
            append(sql, match_id, match, entries)
            if record.played_on:
                self._documents.put(ORIGIN, match_id, Origin(match_id, *msgspec.structs.astuple(record.played_on)))
        return match_id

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
            for field, wanted in {"title": title, "note": note, "deleted": deleted}.items():
                if wanted not in (None, stored := getattr(listing, field)):
                    check_fresh((seen or {}).get(field), stored, wanted, f"The {field}")
                    sql.execute(f"UPDATE matches SET {field} = ? WHERE id = ?", (wanted, match_id))


def decode_entry(game_name: str, row: EntryRow) -> Entry:
    _, command, events, joined, seconds = row
    commands_decoder, events_decoder = _decoders(game_name)
    return Entry(commands_decoder.decode(command), events_decoder.decode(events), bool(joined), seconds)


@cache
def _decoders(game_name: str) -> tuple[msgspec.json.Decoder[Any], msgspec.json.Decoder[Any]]:
    game = game_named(game_name)
    events_type: Any = tuple[game.event_type, ...]  # type: ignore[name-defined]
    return msgspec.json.Decoder(game.command_type | Undo), msgspec.json.Decoder(events_type)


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
