"""A match and its flow together, as one pure state machine: an input goes in, and a transition comes out.

It does what is the same in every game: it plays the flow's commands, queues presses that wait for a clear view, and
takes back one input at a time, through any change of mind.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from typing import Any

import msgspec

from companion.errors import Refused
from companion.flow.flow import Flow, Position, flow_for
from companion.games.prompt import Choice, Prompt
from companion.games.values import Command, Undo
from companion.match import Entry, Match
from companion.screen import Cue, Screen
from companion.signals import AiMove, Blind, Press, Signal, Tick

MAX_QUEUE_SECONDS = 3.0
"""How long a press waits for a clear view before the players are asked."""


@dataclass(frozen=True, slots=True, eq=False)
class UndoPoint:
    """How things stood before one input."""

    flow_state: Any
    depth: int
    """How many of the commands that stood then were left standing by the input."""
    below: UndoPoint | None = field(repr=False)
    height: int
    withdrawn: tuple[Command, ...] = ()
    """The rest of them, which a change of mind took back. UNDO plays them again."""

    def encode(self) -> str:
        """The flow state as JSON, in an envelope only if there are withdrawn commands to go with it."""
        stored = {"flow_state": self.flow_state, "withdrawn": self.withdrawn} if self.withdrawn else self.flow_state
        return msgspec.json.encode(stored).decode()


@dataclass(frozen=True, slots=True, eq=False)
class Referee:
    match: Match
    flow: Flow[Any]
    flow_state: Any
    undo_point: UndoPoint | None = None
    queue: tuple[Press, ...] = ()
    """A press that the flow cannot judge while the board is hidden, and the presses behind it."""
    asking: bool = False
    """Whether that press has waited so long that the players have been asked."""

    @classmethod
    def of(cls, match: Match) -> Referee:
        flow = flow_for(match.game)
        return cls(match, flow, flow.begin(match.now))

    @property
    def height(self) -> int:
        """How many inputs have an undo point."""
        return self.undo_point.height if self.undo_point else 0

    def decode_undo_point(self, text: str, depth: int, below: UndoPoint | None, height: int) -> UndoPoint:
        """Reads what `UndoPoint.encode` wrote. Raises msgspec.DecodeError."""
        parts = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        if "withdrawn" not in parts:
            return UndoPoint(self.flow.decode(text), depth, below, height)
        command_type = self.match.game.command_type
        withdrawn = tuple(msgspec.convert(each, command_type) for each in msgspec.json.decode(parts["withdrawn"]))
        return UndoPoint(self.flow.decode(bytes(parts["flow_state"]).decode()), depth, below, height, withdrawn)

    def screen(self) -> Screen:
        screen = self.flow.screen(self.flow_state, self.match.now)
        if not self.queue:
            return screen
        holding = f"Holding the {self.queue[0].button}"
        if self.asking:
            lines = (holding, "Board is hidden.", "Clear it, or OK to go on unseen")
            return Screen(screen.headline, lines, answers=("OK",))
        until = "until the board is clear"
        return Screen(screen.headline, (holding, until), chores=(f"{holding} {until}",))

    def prompt(self) -> Prompt:
        return self.flow.prompt(self.flow_state, self.match.now)

    def pending_commands(self) -> Sequence[Command]:
        return self.flow.pending_commands(self.flow_state, self.match.now)

    def catch_up(self) -> Sequence[Choice]:
        return self.flow.catch_up(self.flow_state, self.match.now) if self.flow.catch_up else ()

    def ai_position(self) -> Position | None:
        return self.flow.ai_position(self.flow_state, self.match.now)

    def on_signal(self, signal: Signal | AiMove) -> Transition:
        if isinstance(signal, AiMove):
            advised = replace(self, flow_state=self.flow.on_ai_move(self.flow_state, signal))
            return Transition(advised, signal.seconds).settle()
        start = Transition(self, signal.seconds)
        return (start.press(signal) if isinstance(signal, Press) else start.step(signal)).settle()

    hear = on_signal  # as released

    def take(self, commands: Sequence[Command], seconds: float) -> Transition:
        """One tap on a phone, or one request from a script. Raises Refused."""
        return Transition(self, seconds).tap(commands).settle()

    def undo(self, seconds: float) -> Transition:
        """A player's UNDO. Raises Refused."""
        return Transition(self, seconds).undo().settle()


@dataclass(frozen=True, slots=True)
class Transition:
    """What came of one input: the referee after it, the entries to store, and the sound to make."""

    referee: Referee
    seconds: float
    entries: tuple[Entry, ...] = ()
    cue: Cue | None = None

    def press(self, press: Press) -> Transition:
        referee = self.referee
        if press.button == "MENU":
            return self
        if press.button == "UNDO":
            try:
                return self.undo()
            except Refused:
                return replace(self, cue="refused")
        if referee.asking and press.button == "OK":
            return self.step(Blind(press.seconds))
        if referee.queue or referee.flow.must_wait(referee.flow_state, referee.match.now, press):
            return self._to(replace(referee, queue=(*referee.queue, press)), "taken")
        return self.step(press)

    def step(self, signal: Signal) -> Transition:
        """Hands a signal to the flow, and plays the commands that it answers with."""
        referee = self.referee
        step = referee.flow.on_signal(referee.flow_state, referee.match.now, signal)
        point = referee.undo_point
        if step.amends and point:
            point = _amend(point, referee.match, step.commands) if step.commands else point
        elif step.commands or step.undoable:
            point = _push(referee, step.undo_state or referee.flow_state, step.commands)
        played = self._play(step.commands)
        return played._to(replace(played.referee, flow_state=step.flow_state, undo_point=point), step.cue)

    def tap(self, commands: Sequence[Command]) -> Transition:
        referee, before = self.referee, self.referee.match.now
        if all(isinstance(command, Undo) for command in commands):
            return self._play(commands)._forget_undone_inputs()
        commands = [*referee.flow.before_command(referee.flow_state, before, commands[0]), *commands]
        played = self._play(commands)
        flow_state = referee.flow.after_command(referee.flow_state, before, played.referee.match.now)
        point = _push(referee, referee.flow_state, commands)
        return played._to(replace(played.referee, flow_state=flow_state, undo_point=point, queue=()), "taken")

    def undo(self) -> Transition:
        referee = self.referee
        if referee.queue:
            return self._to(replace(referee, queue=referee.queue[:-1]), "taken")
        match, point = referee.match, referee.undo_point
        while point and _has_lapsed(point, referee):
            point = point.below
        if point is None:  # an imported match: its entries still say which came together
            undos = [Undo()] * max(1, match.now.depth - match.depth_before_last_input())
            return self._play(undos)._forget_undone_inputs()
        played = self._play([*[Undo()] * (match.now.depth - point.depth), *point.withdrawn])
        flow_state = referee.flow.rewind(point.flow_state, referee.flow_state, played.referee.match.now)
        return played._to(replace(played.referee, flow_state=flow_state, undo_point=point.below), "taken")

    def settle(self) -> Transition:
        """Lets the flow look at the new state, and hands it the queued presses that need wait no longer."""
        ticked = self.step(Tick(self.seconds))
        referee = ticked.referee
        if not referee.queue:
            return ticked._to(replace(referee, asking=False))
        first, behind = referee.queue[0], referee.queue[1:]
        if referee.flow.must_wait(referee.flow_state, referee.match.now, first):
            overdue = self.seconds - first.seconds >= MAX_QUEUE_SECONDS
            return ticked._to(replace(referee, asking=overdue), "refused" if overdue and not referee.asking else None)
        judged = replace(ticked, cue=None).step(Press(self.seconds, first.button))
        # The presses behind a refused one were meant for what it would have led to.
        return judged._to(replace(judged.referee, queue=() if judged.cue == "refused" else behind)).settle()

    def _forget_undone_inputs(self) -> Transition:
        """Drops the undo points of inputs whose commands have been undone one by one."""
        referee, now = self.referee, self.referee.match.now
        point = referee.undo_point
        while point and point.depth >= now.depth:
            point = point.below
        flow_state = referee.flow.rewind(referee.flow.begin(now), referee.flow_state, now)
        return self._to(replace(referee, flow_state=flow_state, undo_point=point, queue=()), "taken")

    def _play(self, commands: Iterable[Command]) -> Transition:
        match, entries = self.referee.match, list(self.entries)
        for number, command in enumerate(commands):
            entries.append(Entry(command, match.judge(command), joined=number > 0, seconds=round(self.seconds, 2)))
            match = match.with_entry(entries[-1])
        return replace(self, referee=replace(self.referee, match=match), entries=tuple(entries))

    def _to(self, referee: Referee, cue: Cue | None = None) -> Transition:
        return replace(self, referee=referee, cue=cue or self.cue)


def _push(referee: Referee, flow_state: Any, commands: Sequence[Command]) -> UndoPoint:
    """The undo point for an input that is about to play these commands."""
    point = UndoPoint(flow_state, referee.match.now.depth, referee.undo_point, referee.height + 1)
    return _amend(point, referee.match, commands)


def _amend(point: UndoPoint, match: Match, commands: Sequence[Command]) -> UndoPoint:
    """The undo point, keeping whatever these commands are about to take back from beneath it."""
    undos = len(list(takewhile(lambda command: isinstance(command, Undo), commands)))
    lost = [each.entry.command for each in islice(match.backwards(), undos) if each.entry and each.depth <= point.depth]
    return replace(point, depth=point.depth - len(lost), withdrawn=(*reversed(lost), *point.withdrawn))


def _has_lapsed(point: UndoPoint, referee: Referee) -> bool:
    """Whether taking an input back would now change nothing, as with a mini that was moved and put back."""
    now, flow, latest = referee.match.now, referee.flow, referee.flow_state
    if point.depth != now.depth or point.withdrawn:
        return False
    return flow.screen(flow.rewind(point.flow_state, latest, now), now) == flow.screen(latest, now)


Ruling = Transition  # as released
