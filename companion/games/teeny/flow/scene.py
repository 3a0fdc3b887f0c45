"""The table part-way through hearing one signal: what is held, the state, and the commands given so far."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from companion.games.teeny.flow.state import BoardState, FlowState, Question, Shift
from companion.games.teeny.rules.commands import TeenyCommand
from companion.games.teeny.rules.decide import try_commands
from companion.games.teeny.rules.state import Mini, State
from companion.games.values import Side, other
from companion.screen import Cue
from companion.squares import distance


@dataclass(frozen=True, slots=True)
class Scene:
    flow_state: FlowState
    state: State
    seconds: float = 0
    commands: tuple[TeenyCommand, ...] = ()
    cue: Cue | None = None
    undoable: bool = False

    @property
    def sight(self) -> BoardState:
        return self.flow_state.sight

    def square_of(self, mini: Mini) -> str | None:
        """Where the mini should be on the board: on its square, or at the end of its provisional move."""
        move = self.flow_state.move
        return move.to if move and move.mini == mini.id else mini.at

    def hold(self, **changes: Any) -> Scene:
        return replace(self, flow_state=structs.replace(self.flow_state, **changes))

    def note(self, **changes: Any) -> Scene:
        """Changes what is understood of the board."""
        return self.hold(sight=structs.replace(self.sight, **changes))

    def choose(self, **changes: Any) -> Scene:
        """Holds something that the players did, and so can take back."""
        return replace(self.hold(**changes), undoable=True, cue=self.cue or "taken")

    def do(self, *commands: TeenyCommand) -> Scene:
        """Gives commands that are known to be legal. Whatever was chosen for them is spent."""
        state = try_commands(self.state, *commands)
        assert state, commands
        done = replace(self, state=state, commands=(*self.commands, *commands), cue=self.cue or "taken")
        return done.hold(move=None, selected=None, special=None, target=None, attack=None)

    def sound(self, cue: Cue) -> Scene:
        return replace(self, cue=cue)

    def refuse(self, why: str) -> Scene:
        return self.hold(complaint=why).sound("refused")

    def ask(self, answers: tuple[Shift, ...], objection: str = "") -> Scene:
        """Asks, unless it is being asked already."""
        asked = self.flow_state.question
        if asked and set(asked.answers) == set(answers):
            return self.hold(question=structs.replace(asked, objection=objection))
        return self.hold(question=Question(answers, self.seconds, objection), warned=None).sound("refused")


MAX_LETTERS = 6
"""Of a name that shares a row with other words."""


def player(state: State, side: Side) -> str:
    """By name; or by colour, if the two names would be cut to the same letters."""
    a, b = (state.name(each)[:MAX_LETTERS].strip() for each in ("A", "B"))
    if a == b:
        return state.setup.colour(side)[:MAX_LETTERS].capitalize()
    return a if side == "A" else b


def mini_name(scene: Scene, mini: Mini) -> str:
    """`e6`; with no camera the recorded square is only a stand-in, so its place in the warband is given: `#2`."""
    if scene.flow_state.trusting:
        return f"#{scene.state.setup.ids(mini.side).index(mini.id) + 1}"
    return scene.square_of(mini) or mini.stats


def mini_label(scene: Scene, mini: Mini) -> str:
    """`e6 A2 S4`, or `#2 A2 S4`."""
    return f"{mini_name(scene, mini)} {mini.stats}"


def heading(scene: Scene, mini: Mini, to: str) -> str:
    """A move told without squares, by the enemy that it ends nearest to: `towards #2`, or `away from #2`."""
    enemy = min(scene.state.on_board(other(mini.side)), key=lambda enemy: distance(to, enemy.square))
    retreats = distance(to, enemy.square) > distance(mini.square, enemy.square)
    return f"{'away from' if retreats else 'towards'} {mini_name(scene, enemy)}"
