"""Finding how much of a stored match is sound, and rebuilding a damaged database from what is left of it."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec import Struct

from companion.engine.match import Match
from companion.engine.record import MAX_SECONDS, STARTED_PATTERN, bounded, with_possible_entry
from companion.engine.registry import PACKAGES
from companion.store import Store
from companion.store.matches import Listing, Matches, append, decode_entry
from companion.store.migrations import migrate
from companion.store.recovery.carving import carve
from companion.store.staging import STAGED, purge

_UNKNOWN_REVISION = 2**31
"""For a match whose listing was lost, and which therefore cannot be called whole."""

_NUMBER = int | float
_SHAPES: dict[str, tuple[Any, ...]] = {
    "matches": (type(None), str, str, str, str, str, int, str, str, int, str | None, int, _NUMBER),
    "setups": (str, str),
    "entries": (str, int, str, str, int, _NUMBER | None),
    "documents": (str, str, str),
}
"""The types of each table's columns, by which a carved row is known."""


class Loss(Struct, frozen=True):
    """A match that is not wholly sound."""

    listing: Listing
    sound: int | None
    """How many of its commands are, or None if not even its set-up is."""

    def __str__(self) -> str:
        part = "none of it" if self.sound is None else f"only its first {self.sound} commands"
        return f"The match “{self.listing.name}” ({self.listing.id}) is damaged: {part} can be read."


def read_sound_part(matches: Matches, listing: Listing) -> Match | None:
    """The match up to its first entry that is missing, unreadable or impossible. None if its set-up is."""
    if not (isinstance(listing.id, str) and listing.id.isalnum()):
        return None
    for game_name in sorted(PACKAGES, key=lambda name: name != listing.game):
        match = None
        # A damaged event can trip `apply` in any way at all.
        try:
            opening = matches.opening(listing.id, game_name)
            match = None if opening.game.check_invariants(opening.state) else opening
            for row in matches.entry_rows(listing.id):
                if not (match and row[0] == match.revision + 1 and 0 <= (row[4] or 0) <= MAX_SECONDS):
                    break
                match = bounded(with_possible_entry(match, decode_entry(game_name, row)), _UNKNOWN_REVISION)
        except MemoryError:
            raise
        except Exception:
            pass
        if match:
            return match
    return None


def mend(store: Store, listing: Listing) -> Loss | None:
    """Cuts a match back to its sound part, and works its listing out afresh. It is for copies only."""
    match = read_sound_part(store.matches, listing)
    loss = None if match and match.revision == listing.revision else Loss(listing, match.revision if match else None)
    with store.database.transaction() as sql:
        if not match:
            sql.execute("DELETE FROM matches WHERE id = ?", (listing.id,))
            return loss
        sql.execute("DELETE FROM entries WHERE match_id = ? AND revision > ?", (listing.id, match.revision))
        if loss:
            for table in ("holds", "marks"):  # what was held in mind is of a later moment
                sql.execute(f"DELETE FROM {table} WHERE match_id = ?", (listing.id,))
        sql.execute(
            "UPDATE matches SET game = ?, title = substr(CAST(title AS TEXT), 1, 200),"
            " note = substr(CAST(note AS TEXT), 1, 2000), started = ?,"
            " seconds = (SELECT coalesce(max(seconds), 0) FROM entries WHERE match_id = id) WHERE id = ?",
            (match.game.name, listing.started if re.match(STARTED_PATTERN, str(listing.started)) else "", listing.id),
        )
        append(sql, listing.id, match, [])
    return loss


def rebuild(damaged: Path, path: Path) -> tuple[int, list[Loss]]:
    """Makes a sound database of what can be read of a damaged one. Gives the count of whole matches, and the losses."""
    with closing(Store(path)) as store:
        store.database.rows("PRAGMA synchronous = OFF")  # a rebuild that is cut off starts again
        with store.database.transaction() as sql:
            for table, values in _known_rows(damaged):
                sql.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(values))})", values)
            sql.execute(
                "INSERT INTO matches (id, game, title, note, started, name_a, name_b, turn, revision, seconds)"
                " SELECT match_id, '', '', '', '', '?', '?', 0, ?, 0 FROM setups"
                " WHERE match_id NOT IN (SELECT id FROM matches UNION SELECT key FROM documents WHERE kind = ?)",
                (_UNKNOWN_REVISION, STAGED),
            )
        listings = store.matches.listings()
        losses = [loss for listing in listings if (loss := mend(store, listing))]
        with store.database.transaction() as sql:
            for table in ("setups", "entries"):
                sql.execute(f"DELETE FROM {table} WHERE match_id NOT IN (SELECT id FROM matches)")
            sql.execute("DELETE FROM documents WHERE NOT json_valid(body)")
        purge(store)
        migrate(store.database)
        store.database.rows("PRAGMA synchronous = FULL")
    return len(listings) - len(losses), losses


def _known_rows(damaged: Path) -> Iterator[tuple[str, list[Any]]]:
    for rowid, values in carve(damaged):
        for table, shape in _SHAPES.items():
            is_keyed_alike = (rowid is None) == (table == "entries")  # which tells a table's rows from an index's
            if is_keyed_alike and len(values) == len(shape) and all(map(isinstance, values, shape)):
                yield table, [rowid, *values[1:]] if table == "matches" else values
