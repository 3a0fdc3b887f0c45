"""What a game's rules must offer. They are pure: no clock, file or random number."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, Generic, TypeVar

from msgspec import Struct

from companion.engine.prompt import Prompt
from companion.engine.squares import Rows
from companion.engine.values import Command, Event, Refusal, Side, Winner

State = TypeVar("State")


class Outline(Struct, frozen=True):
    """The facts that every match has, whatever its game."""

    names: Mapping[Side, str]
    colours: Mapping[Side, str]
    turn: int
    winner: Winner | None
    alike: bool = False
    """Whether the sides' bases look the same, so that `colours` are only those that the sides are drawn in."""


@dataclass(frozen=True)
class Game(Generic[State]):
    """One game's rules. `decide` turns a command into events, and `apply` turns events into the next state."""

    name: str
    title: str
    setup_type: Any
    """The schema of a record's `setup`."""
    command_type: Any
    """The union of its commands, with Roll, Concede and Draw but without Undo."""
    event_type: Any
    """The union of its events."""
    start: Callable[[Any], State]
    decide: Callable[[State, Any], Sequence[Event] | Refusal]
    apply: Callable[[State, Any], State]
    """The state after an event. It judges nothing, so that a corrected ruling never shuts out an old match."""
    legal: Callable[[State], Iterable[Command]]
    """The commands that move play on; not those that are always open, such as corrections."""
    prompt: Callable[[State], Prompt]
    describe: Callable[[State], dict[str, Any]]
    """The state as the API and `replay` give it."""
    tell: Callable[[State, Any], str | None]
    """An event as a sentence for the log, given the state before it; None if it is not worth one."""
    check_invariants: Callable[[State], str | None]
    """Says which invariant a state breaks, if any. It guards against edited records."""
    outline: Callable[[State], Outline]
    board_rows: Callable[[State], Rows] = lambda state: ()
    """The position as the camera should see it; empty for a game that is not played on the squares."""
    runs_on: Callable[[Any, Any], bool] = lambda event, following: False
    """Whether the following event belongs in the same sentence, as the next square of a move does."""
    tell_run: Callable[[State, Sequence[Any]], str | None] = lambda state, events: None
    """Two or more such events as one sentence, given the state before the first."""

    def narrate(self, history: Sequence[tuple[State, Event]]) -> list[str | None]:
        """A sentence or None for each event, which is given with the state before it. A run is told at its end."""
        sentences: list[str | None] = []
        run: list[Event] = []
        for index, (state, event) in enumerate(history):
            run.append(event)
            if index + 1 < len(history) and self.runs_on(event, history[index + 1][1]):
                sentences.append(None)
                continue
            before = history[index + 1 - len(run)][0]
            sentences.append(self.tell_run(before, run) if len(run) > 1 else self.tell(state, event))
            run = []
        return sentences

    def after(self, state: State, commands: Iterable[Command]) -> State | Refusal:
        """Plays commands from a state, and returns the new state or the first refusal."""
        for command in commands:
            events = self.decide(state, command)
            if isinstance(events, Refusal):
                return events
            state = reduce(self.apply, events, state)
        return state
