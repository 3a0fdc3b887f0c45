"""The rules of Teeny Tiny Skirmishing, as a `Game`."""

from companion.engine.game import Game
from companion.games.teeny.rules import prompt
from companion.games.teeny.rules.commands import TeenyCommand
from companion.games.teeny.rules.decide import decide, legal_commands
from companion.games.teeny.rules.describe import board_rows, describe, outline, runs_on, tell, tell_move
from companion.games.teeny.rules.events import TeenyEvent, apply
from companion.games.teeny.rules.invariants import check_invariants
from companion.games.teeny.rules.setup import Setup
from companion.games.teeny.rules.state import State, start

GAME: Game[State] = Game(
    name="teeny",
    title="Teeny Tiny Skirmishing",
    setup_type=Setup,
    command_type=TeenyCommand,
    event_type=TeenyEvent,
    start=start,
    decide=decide,
    apply=apply,
    legal=legal_commands,
    prompt=prompt.prompt,
    describe=describe,
    tell=tell,
    check_invariants=check_invariants,
    outline=outline,
    board_rows=board_rows,
    runs_on=runs_on,
    tell_run=tell_move,
)
