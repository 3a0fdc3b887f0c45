"""The rules of the narrative skirmish, as a `Game`."""

from companion.engine.game import Game
from companion.games.narrative.rules.commands import NarrativeCommand
from companion.games.narrative.rules.decide import decide, legal_commands
from companion.games.narrative.rules.describe import describe, outline
from companion.games.narrative.rules.events import NarrativeEvent
from companion.games.narrative.rules.invariants import check_invariants
from companion.games.narrative.rules.log import tell
from companion.games.narrative.rules.prompt import prompt
from companion.games.narrative.rules.reducer import apply
from companion.games.narrative.rules.setup import Setup
from companion.games.narrative.rules.state import State, start

GAME: Game[State] = Game(
    name="narrative",
    title="The narrative skirmish",
    setup_type=Setup,
    command_type=NarrativeCommand,
    event_type=NarrativeEvent,
    start=start,
    decide=decide,
    apply=apply,
    legal=legal_commands,
    prompt=prompt,
    describe=describe,
    tell=tell,
    check_invariants=check_invariants,
    outline=outline,
)
