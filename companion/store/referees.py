"""Stores a referee: its match's entries, its flow state and its undo points, so that a restart loses nothing."""

from dataclasses import replace

import msgspec

from companion.engine.errors import StorageError
from companion.engine.signals import AiMove, Signal, Tap
from companion.flow.flow import Input
from companion.flow.gate import Gate
from companion.flow.referee import Referee, Transition
from companion.flow.undo import UndoPoint, held_in
from companion.store.database import Database
from companion.store.documents import Documents, as_text
from companion.store.matches import Matches, append

MAX_MARKS = 2000
"""How many inputs a reopened match takes back exactly. Before those, UNDO goes by the entries alone."""
REPLACEMENT = ("table", "replacement")
"""A new id each time that a backup replaces everything, by which a running table knows that what it holds is stale."""


class Referees:
    def __init__(self, database: Database, matches: Matches) -> None:
        self._database = database
        self._matches = matches
        self._documents = Documents(database)
        self._replacement = self._documents.get(*REPLACEMENT)

    def current(self) -> str | None:
        """The id of the match that is on the table."""
        rows = self._database.rows(
            "SELECT id FROM matches JOIN documents ON body = json_quote(id) WHERE kind = 'table' AND key = 'match'"
        )
        return str(rows[0][0]) if rows else None

    def set_current(self, match_id: str | None) -> None:
        if match_id:
            self._documents.put("table", "match", match_id)
        else:
            self._documents.remove("table", "match")

    def follow_replacement(self) -> bool:
        """Whether a backup has replaced everything since this was last asked. Until it is asked, nothing is kept."""
        before, self._replacement = self._replacement, self._documents.get(*REPLACEMENT)
        return bool(before != self._replacement)

    def open(self, match_id: str) -> tuple[Referee, float]:
        """Loads the referee as it was left, with the match's clock in seconds."""
        match = self._matches.load(match_id)
        with self._matches.reading(match_id):
            referee = Referee.of(match)
        seconds = self._matches.listing(match_id).seconds
        holds = self._database.rows("SELECT held, queue, seconds FROM holds WHERE match_id = ?", match_id)
        if not holds:
            return referee, seconds
        [(flow_state, queue, held_at)] = holds
        undo_point = None
        query = "SELECT held, depth, height FROM marks WHERE match_id = ? ORDER BY height DESC LIMIT ?"
        try:
            for earlier, depth, height in reversed(self._database.rows(query, match_id, MAX_MARKS)):
                undo_point = UndoPoint.decode(earlier, referee.flow, match, depth, undo_point, height)
            gate = Gate((*held_in(flow_state), *msgspec.json.decode(queue, type=tuple[Input, ...])))
            referee = replace(referee, flow_state=referee.flow.decode(flow_state), undo_point=undo_point, gate=gate)
        except msgspec.DecodeError:
            pass  # Another release's flow held this. The match itself is whole, and the camera will see the board.
        return referee, max(seconds, held_at)

    def is_up_to_date(self, match_id: str, referee: Referee) -> bool:
        """Whether the stored match stands where the referee's does. A restore, even by another process, can move it."""
        return self._matches.listing(match_id).revision == referee.match.revision

    def keep(
        self, match_id: str, before: Referee, transition: Transition, signal: Signal | Tap | AiMove | None
    ) -> None:
        """Stores one transition in one transaction."""
        after = transition.referee
        added, shared = _undo_points_added(before.undo_point, after.undo_point)
        with self._database.transaction() as sql:
            if self._replacement != self._documents.get(*REPLACEMENT) or not self.is_up_to_date(match_id, before):
                raise StorageError("A restore has just moved the match on.")
            if signal:
                sql.execute("INSERT INTO signals (match_id, signal) VALUES (?, ?)", (match_id, as_text(signal)))
            if transition.entries:
                append(sql, match_id, after.match, transition.entries)
            sql.execute(
                "REPLACE INTO holds VALUES (?, ?, ?, ?)",
                (match_id, as_text(after.flow_state), as_text(after.gate.inputs), transition.seconds),
            )
            sql.execute("DELETE FROM marks WHERE match_id = ? AND height > ?", (match_id, shared))
            sql.executemany(
                "INSERT INTO marks VALUES (?, ?, ?, ?)",
                [(match_id, undo_point.height, undo_point.depth, undo_point.encode()) for undo_point in added],
            )


def _undo_points_added(old: UndoPoint | None, new: UndoPoint | None) -> tuple[list[UndoPoint], int]:
    """Returns the new stack's points that the old one lacks, and the height up to which both agree."""
    added = []
    while new and new is not old:
        if old and old.height >= new.height:
            old = old.below
        else:
            added.append(new)
            new = new.below
    return added, new.height if new else 0
