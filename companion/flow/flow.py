"""What a game's table flow offers. A flow is pure: all that it remembers is in the frozen value handed to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec import Struct

from companion.engine.game import Game
from companion.engine.match import Moment
from companion.engine.prompt import Choice, Prompt
from companion.engine.registry import import_part
from companion.engine.screen import Cue, Screen
from companion.engine.signals import AiMove, Press, Signal, Timed
from companion.engine.values import Command, Roll

FlowState = TypeVar("FlowState")


class ReadDie(Timed, frozen=True, tag="die"):
    """One die of a throw, in its place among the presses. It does what its digit would."""

    digit: int
    colour: str = ""

    @property
    def button(self) -> str:
        return str(self.digit)


Input = Press | ReadDie
"""What the players give, in an order that matters."""
FlowSignal = Signal | ReadDie


def roll_of(die: Input) -> Roll:
    """The command for a digit or a read die, which says if the camera read it."""
    return Roll(int(die.button), die.seconds if isinstance(die, ReadDie) else None)


class Step(Struct, Generic[FlowState], frozen=True):
    """A flow's answer to a signal."""

    flow_state: FlowState
    commands: Sequence[Command] = ()
    """What to add to the record. A change of mind begins with `Undo`s."""
    cue: Cue | None = None
    undoable: bool = False
    """Whether UNDO should take this back though it made no command, as with a selection or a provisional move."""
    amends: bool = False
    """Whether this only reinterprets earlier inputs, so that UNDO takes it back together with the last of them."""
    undo_state: FlowState | None = None
    """What `rewind` is to be given for this input, if not the whole flow state from before it."""


@dataclass(frozen=True)
class AiTask:
    """A state in which the solo opponent has to choose, and the key that its move must carry."""

    key: int
    state: Any


class Glance(Struct, frozen=True):
    """What a player who looks up is shown of the match. It may be a little ahead of the record."""

    waiting: str | None = None
    step: int | None = None
    side: str | None = None
    minis: dict[str, str | None] = {}
    """Each mini's square, or None if it is off the board."""


@dataclass(frozen=True)
class Flow(Generic[FlowState]):
    """Each function is given the flow state and the match's latest moment. Only the first five must be supplied."""

    begin: Callable[[Moment], FlowState]
    decode: Callable[[str], FlowState]
    """Reads the JSON that is stored with each input. Raises msgspec.DecodeError."""
    on_signal: Callable[[FlowState, Moment, FlowSignal], Step[FlowState]]
    """Takes every signal but UNDO and MENU. A throw comes as `ReadDie`s.

    A Tick follows each signal, and also comes a few times a second.
    """
    screen: Callable[[FlowState, Moment], Screen]
    prompt: Callable[[FlowState, Moment], Prompt]
    """The game's prompt, with whatever the flow has not yet recorded worked into its choices."""
    before_command: Callable[[FlowState, Moment, Command], Sequence[Command]] = lambda flow_state, now, command: ()
    """The unrecorded commands that must go before this one from a script."""
    after_command: Callable[[FlowState, Moment, Moment], FlowState] = lambda flow_state, before, now: flow_state
    """The flow state after a phone or a script has taken the match from the first moment to the second."""
    rewind: Callable[[FlowState, FlowState, Moment], FlowState] = lambda earlier, latest, now: earlier
    """The flow state after an UNDO, given the one from before the input and the latest one."""
    must_wait: Callable[[FlowState, Moment, Input], bool] = lambda flow_state, now, press: False
    """Whether the gate should hold the input until the board is in view again."""
    on_inputs: Callable[[FlowState, Moment, Sequence[Input]], Step[FlowState]] | None = None
    """Judges together all the inputs that the gate lets through. Without it, `on_signal` is given them one by one."""
    preview: Callable[[FlowState, Moment, Sequence[Input]], tuple[Screen, int]] | None = None
    """The screen while these inputs are held, with the number of them whose verdicts it can give already."""
    order_dice: Callable[[FlowState, Moment, Sequence[ReadDie]], Sequence[ReadDie]] = lambda flow_state, now, dice: ()
    """Of several dice thrown together, those that count, in order; none if the players must be asked."""
    pending_commands: Callable[[FlowState, Moment], Sequence[Command]] = lambda flow_state, now: ()
    """What should be recorded if no further input is coming."""
    glance: Callable[[FlowState, Moment], Glance] | None = None
    """What the screen shows of the match, if that is not simply what the record says."""
    catch_up: Callable[[FlowState, Moment], Sequence[Choice]] | None = None
    """The ways to take the board as it stands: one for each answer to "whose go is it?"."""
    is_lost: Callable[[FlowState], bool] = lambda flow_state: False
    """Whether the flow doubts that it is still following the match, so that catching up should be offered first."""
    ai_position: Callable[[FlowState, Moment], AiTask | None] = lambda flow_state, now: None
    """The state in which the solo opponent should be choosing, if its move is not known yet."""
    on_ai_move: Callable[[FlowState, AiMove], FlowState] = lambda flow_state, advice: flow_state


def flow_for(game: Game[Any]) -> Flow[Any]:
    flow: Flow[Any] = import_part(game.name, "flow").FLOW
    return flow
