"""A match and its flow together, as one pure state machine: an input goes in, and a ruling comes out.

It does what is the same in every game: presses that wait for a clear view, and taking back one input at a time.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from companion.errors import Refused
from companion.flow.flow import Flow, Position, flow_for
from companion.games.prompt import Prompt
from companion.games.values import Command, Undo
from companion.match import Entry, Match
from companion.screen import Cue, Screen
from companion.signals import AiMove, Blind, Press, Signal, Tick

TIMEOUT_SECONDS = 3.0
"""How long a die waits for a clear view before the players are asked."""


@dataclass(frozen=True, slots=True, eq=False)
class UndoPoint:
    """How things stood before one input: a place that UNDO can go back to."""

    flow_state: Any
    depth: int
    below: UndoPoint | None = field(repr=False)
    height: int


@dataclass(frozen=True, slots=True, eq=False)
class Referee:
    match: Match
    flow: Flow[Any, Any]
    flow_state: Any
    undo_point: UndoPoint | None = None
    queue: tuple[Press, ...] = ()
    """A die that was pressed while the board was hidden, and the presses behind it."""
    asking: bool = False
    """Whether that die has waited so long that the players have been asked."""

    @classmethod
    def of(cls, match: Match) -> Referee:
        flow = flow_for(match.game)
        return cls(match, flow, flow.begin(match.state))

    @property
    def height(self) -> int:
        """How many inputs UNDO knows the way back from."""
        return self.undo_point.height if self.undo_point else 0

    def screen(self) -> Screen:
        screen = self.flow.screen(self.flow_state, self.match.state)
        if not self.queue:
            return screen
        flow_state = f"Holding the {self.queue[0].button}"
        if self.asking:
            return Screen(
                screen.headline, (flow_state, "Board is hidden.", "Clear it, or OK to go on unseen"), answers=("OK",)
            )
        return Screen(
            screen.headline,
            (flow_state, "until the board is clear"),
            chores=(f"{flow_state} until the board is clear",),
        )

    def prompt(self) -> Prompt:
        return self.flow.prompt(self.flow_state, self.match.state)

    def pending_commands(self) -> Sequence[Command]:
        return self.flow.pending_commands(self.flow_state, self.match.state)

    def ai_position(self) -> Position[Any] | None:
        return self.flow.ai_position(self.flow_state, self.match.state)

    def has_lapsed(self, undo_point: UndoPoint) -> bool:
        """Whether taking an input back would now change nothing, as with a mini that was moved and put back."""
        state, flow = self.match.state, self.flow
        if undo_point.depth != self.match.now.depth:
            return False
        return flow.screen(flow.rewind(undo_point.flow_state, self.flow_state, state), state) == flow.screen(
            self.flow_state, state
        )

    def on_signal(self, signal: Signal | AiMove) -> Transition:
        if isinstance(signal, AiMove):
            return Transition(
                replace(self, flow_state=self.flow.on_ai_move(self.flow_state, signal)), signal.seconds
            ).settled()
        transition = Transition(self, signal.seconds)
        transition = transition.pressed(signal) if isinstance(signal, Press) else transition.stepped(signal)
        return transition.settled()

    hear = on_signal  # as released

    def take(self, commands: Sequence[Command], seconds: float) -> Transition:
        """One tap on a phone, or one request from a script. Raises Refused."""
        return Transition(self, seconds).tapped(commands).settled()

    def undo(self, seconds: float) -> Transition:
        """A player's UNDO. Raises Refused."""
        return Transition(self, seconds).undone().settled()


@dataclass(frozen=True, slots=True)
class Transition:
    """What came of one input: the referee after it, the entries to store, and the sound to make."""

    referee: Referee
    seconds: float
    entries: tuple[Entry, ...] = ()
    cue: Cue | None = None

    def pressed(self, press: Press) -> Transition:
        referee = self.referee
        if press.button == "MENU":
            return self
        if press.button == "UNDO":
            try:
                return self.undone()
            except Refused:
                return self._with(cue="refused")
        if referee.asking and press.button == "OK":
            return self.stepped(Blind(press.seconds))
        if referee.queue or referee.flow.must_wait(referee.flow_state, referee.match.state, press):
            return self._with(cue="taken", queue=(*referee.queue, press))
        return self.stepped(press)

    def stepped(self, signal: Signal) -> Transition:
        referee = self.referee
        step = referee.flow.on_signal(referee.flow_state, referee.match.state, signal)
        transition = self._marked() if step.commands or step.undoable else self
        return transition._played(step.commands)._with(cue=step.cue, flow_state=step.flow_state)

    def tapped(self, commands: Sequence[Command]) -> Transition:
        referee, before = self.referee, self.referee.match.state
        if all(isinstance(command, Undo) for command in commands):
            return self._played(commands)._rewound()
        preface = referee.flow.preface(referee.flow_state, before, commands[0])
        transition = self._marked()._played([*preface, *commands])
        now = transition.referee.match.now
        flow_state = referee.flow.follow(referee.flow_state, before, now.state)
        flow_state = referee.flow.after_last_command(flow_state, (now.earlier or now).state, commands[-1])
        return transition._with(cue="taken", flow_state=flow_state, queue=())

    def undone(self) -> Transition:
        referee = self.referee
        if referee.queue:
            return self._with(cue="taken", queue=referee.queue[:-1])
        match, undo_point = referee.match, referee.undo_point
        while undo_point and referee.has_lapsed(undo_point):
            undo_point = undo_point.below
        if undo_point is None:  # an imported match: its entries still say which came together
            return self._played([Undo()] * max(1, match.now.depth - match.depth_before_last_input()))._rewound()
        transition = self._played([Undo()] * (match.now.depth - undo_point.depth))
        flow_state = referee.flow.rewind(undo_point.flow_state, referee.flow_state, transition.referee.match.state)
        return transition._with(cue="taken", flow_state=flow_state, undo_point=undo_point.below)

    def settled(self) -> Transition:
        """Lets the flow look again at the new state, and judges the presses that need wait no longer."""
        transition = self.stepped(Tick(self.seconds))
        referee = transition.referee
        if not referee.queue:
            return transition._with(asking=False)
        first, behind = referee.queue[0], referee.queue[1:]
        if referee.flow.must_wait(referee.flow_state, referee.match.state, first):
            overdue = self.seconds - first.seconds >= TIMEOUT_SECONDS
            return transition._with(cue="refused" if overdue and not referee.asking else None, asking=overdue)
        transition = replace(transition, cue=None).stepped(Press(self.seconds, first.button))
        # The presses behind a refused die were meant for what it would have led to.
        return transition._with(queue=() if transition.cue == "refused" else behind).settled()

    def _rewound(self) -> Transition:
        """Forgets the inputs whose commands have been undone one by one."""
        referee, state = self.referee, self.referee.match.state
        undo_point = referee.undo_point
        while undo_point and undo_point.depth >= referee.match.now.depth:
            undo_point = undo_point.below
        flow_state = referee.flow.rewind(referee.flow.begin(state), referee.flow_state, state)
        return self._with(cue="taken", flow_state=flow_state, undo_point=undo_point, queue=())

    def _marked(self) -> Transition:
        referee = self.referee
        return self._with(
            undo_point=UndoPoint(referee.flow_state, referee.match.now.depth, referee.undo_point, referee.height + 1)
        )

    def _played(self, commands: Iterable[Command]) -> Transition:
        match, entries = self.referee.match, list(self.entries)
        for number, command in enumerate(commands):
            entries.append(Entry(command, match.judge(command), joined=number > 0, seconds=round(self.seconds, 2)))
            match = match.with_entry(entries[-1])
        return replace(self, entries=tuple(entries))._with(match=match)

    def _with(self, cue: Cue | None = None, **changes: Any) -> Transition:
        return replace(self, referee=replace(self.referee, **changes), cue=cue or self.cue)


Ruling = Transition  # as released
