"""What a game's table flow offers. It keeps nothing itself: all that it holds is in the frozen value handed to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from companion.games import import_part
from companion.games.game import Game
from companion.games.prompt import Prompt
from companion.games.values import Command
from companion.screen import Cue, Screen
from companion.signals import AiMove, Press, Signal

State = TypeVar("State")
FlowState = TypeVar("FlowState")


@dataclass(frozen=True)
class Step(Generic[FlowState]):
    """A flow's answer to a signal."""

    flow_state: FlowState
    commands: Sequence[Command] = ()
    cue: Cue | None = None
    undoable: bool = False
    """Whether UNDO should take this back though it made no command, as with a selection or a provisional move."""


@dataclass(frozen=True)
class Position(Generic[State]):
    """A state in which the solo opponent has to choose, and the key that its advice must carry."""

    key: int
    state: State


@dataclass(frozen=True)
class Flow(Generic[State, FlowState]):
    state_type: type[FlowState]
    """A msgspec Struct, stored as JSON with each input so that a restart finds it again."""
    begin: Callable[[State], FlowState]
    on_signal: Callable[[FlowState, State, Signal], Step[FlowState]]
    """Every signal but UNDO and MENU. A Tick follows each other signal and each tap, and comes a few times a second."""
    follow: Callable[[FlowState, State, State], FlowState]
    """A phone or a script took the match from the first state to the second."""
    rewind: Callable[[FlowState, FlowState, State], FlowState]
    """UNDO: given what was held before the input and what is held now, what to hold in the restored state."""
    screen: Callable[[FlowState, State], Screen]
    prompt: Callable[[FlowState, State], Prompt]
    """The game's prompt, with whatever is held worked into its choices."""
    must_wait: Callable[[FlowState, State, Press], bool] = lambda flow_state, state, press: False
    """Whether the press cannot be judged until the board is in view again."""
    preface: Callable[[FlowState, State, Command], Sequence[Command]] = lambda flow_state, state, command: ()
    """The commands that are being held and must go before this one from a script."""
    after_last_command: Callable[[FlowState, State, Command], FlowState] = lambda flow_state, state, command: flow_state
    """After `follow`: the tap's last command, with the state that it was given in, so that a die can be echoed."""
    pending_commands: Callable[[FlowState, State], Sequence[Command]] = lambda flow_state, state: ()
    """The commands that the players have been shown as done, though they are held until the next input."""
    ai_position: Callable[[FlowState, State], Position[State] | None] = lambda flow_state, state: None
    on_ai_move: Callable[[FlowState, AiMove], FlowState] = lambda flow_state, advice: flow_state


def flow_for(game: Game[Any]) -> Flow[Any, Any]:
    flow: Flow[Any, Any] = import_part(game.name, "flow").FLOW
    return flow
