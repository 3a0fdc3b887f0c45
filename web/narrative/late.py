"""A Slow or a Flaw that the other side's Done overtook while its words were being typed.

The rules allow neither after Done, so the Done is taken back and played again behind it.
"""

from flask import Blueprint, Response
from msgspec import Struct

from companion.engine.errors import Refused, Stale
from companion.engine.match import Match
from companion.engine.values import Command, Refusal, Undo
from companion.games.narrative.rules import GAME
from companion.games.narrative.rules.commands import Done, Flaw, Narrate, Slow
from companion.table import Table
from web.bodies import json_body, json_response
from web.narrative.battles import find_battle


class _Late(Struct, frozen=True, forbid_unknown_fields=True):
    command: Slow | Flaw
    revision: int


def add_routes(narrative: Blueprint, table: Table) -> None:
    @narrative.post("/api/narrative/battles/<match_id>/late")
    def object_late(match_id: str) -> Response:
        late: _Late = json_body(_Late, "The Slow or Flaw")
        match = find_battle(table, match_id)
        if match.revision != late.revision:
            raise Stale("The match has moved on since you looked.")
        undos, commands = _insert_before_done(match, late.command)
        rewound = table.submit(match_id, [Undo()] * undos, match.revision)
        return json_response({"revision": table.submit(match_id, commands, rewound.match.revision).match.revision})


def _insert_before_done(match: Match, objection: Slow | Flaw) -> tuple[int, list[Command]]:
    """Returns how many commands to undo, and what to play then. Only narration may have followed the Done."""
    narration: list[Command] = []
    moment = match.now
    while moment.entry and moment.earlier and isinstance(moment.entry.command, Narrate):
        narration.insert(0, moment.entry.command)
        moment = moment.earlier
    if not (moment.entry and moment.earlier and isinstance(moment.entry.command, Done)):
        raise Refused("Play has gone on since then. Undo back to it if you both agree.")
    after = GAME.after(moment.earlier.state, [objection])
    if isinstance(after, Refusal):
        raise Refused(after.why)
    # A Flaw may leave a question, and then the side must say Done again once that is answered.
    done = [] if isinstance(GAME.after(after, [Done()]), Refusal) else [Done()]
    return len(narration) + 1, [objection, *done, *narration]
