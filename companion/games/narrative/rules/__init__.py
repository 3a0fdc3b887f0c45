"""The rules of the narrative skirmish, as a `Game`."""

from collections.abc import Iterable

from companion.engine.game import Game
from companion.engine.values import Command, Refusal, Undo
from companion.games.narrative.rules.commands import Done, Flaw, Narrate, NarrativeCommand, Slow
from companion.games.narrative.rules.decide import decide, legal_commands
from companion.games.narrative.rules.describe import describe, outline
from companion.games.narrative.rules.events import NarrativeEvent
from companion.games.narrative.rules.invariants import check_invariants
from companion.games.narrative.rules.log import runs_on, tell, tell_run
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
    runs_on=runs_on,
    tell_run=tell_run,
)


def object_late(played: Iterable[tuple[State, Command]], objection: Slow | Flaw) -> list[Command] | Refusal:
    """Puts a Slow or a Flaw before the Done that overtook it while it was being typed. Only narration may follow that.

    `played` is each command that stands, newest first, with the state before it. The answer begins with its undos.
    """
    narration: list[Command] = []
    for before, command in played:
        if isinstance(command, Done):
            after = GAME.after(before, [objection])
            if isinstance(after, Refusal):
                return after
            # A Flaw may leave a question, and then the side must say Done again once that is answered.
            done = [] if isinstance(GAME.after(after, [command]), Refusal) else [command]
            return [*[Undo()] * (len(narration) + 1), objection, *done, *reversed(narration)]
        if not isinstance(command, Narrate):
            break
        narration.append(command)
    return Refusal("Play has gone on since then. Undo back to it if you both agree.")
