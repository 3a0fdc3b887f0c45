"""A match and its flow together, as one pure state machine: an input goes in, and a transition comes out.

It does what is the same in every game: it plays the flow's commands, queues presses that wait for a clear view or
for a die to stop, lets a digit correct a read die, and takes back one input at a time, through any change of mind.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from typing import Any

import msgspec

from companion.engine.errors import Refused
from companion.engine.match import Entry, Match
from companion.engine.prompt import Choice, Prompt
from companion.engine.record import parse_command
from companion.engine.screen import Cue, Screen
from companion.engine.signals import MAX_TUMBLE_SECONDS, AiMove, Blind, Press, Signal, Tap, Throw, Tick, Tumble
from companion.engine.values import Command, Undo
from companion.flow.dice import MAX_ECHO_SECONDS, MAX_OFFER_SECONDS, DiceState, FlowSignal, Input, ReadDie
from companion.flow.flow import Flow, Position, flow_for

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
class LastDie:
    """The die that the camera has just read, with what it takes to judge it again as another face."""

    seconds: float
    before: Referee
    signals: tuple[FlowSignal, ...]
    """The die, and all that the flow has been given since."""

    def is_face(self, digit: int | None) -> bool:
        return isinstance(die := self.signals[0], Input) and die.digit == digit


@dataclass(frozen=True, slots=True, eq=False)
class Referee:
    match: Match
    flow: Flow[Any]
    flow_state: Any
    undo_point: UndoPoint | None = None
    queue: tuple[Input, ...] = ()
    """A press that cannot be judged while the board is hidden or a die tumbles, and all that came behind it."""
    asking: bool = False
    """Whether that press has waited so long that the players have been asked."""
    dice: DiceState = field(default_factory=DiceState)
    last_die: LastDie | None = None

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
        if not self.queue or self.dice.tumbling_since is not None:
            return self.dice.annotate(screen)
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

    def on_signal(self, signal: Signal | Tap | AiMove) -> Transition:
        if isinstance(signal, Tap):
            return self._replay(signal)
        if isinstance(signal, AiMove):
            advised = replace(self, flow_state=self.flow.on_ai_move(self.flow_state, signal))
            return Transition(advised, signal.seconds).settle()
        start = Transition(self, signal.seconds)
        match signal:
            case Press():
                return start.press(signal).settle()
            case Tumble() if self.dice.tumbling_since is None:
                return start.with_dice(replace(self.dice, tumbling_since=signal.seconds))
            case Tumble():
                return start
            case Throw():
                return start.throw(signal).settle()
            case Tick():
                return start.settle()
        return start.step(signal).settle()

    def offer_dice(self, seconds: float) -> Transition:
        """Says for a few seconds that the camera could read the dice."""
        return Transition(self, seconds).with_dice(DiceState(offered_at=seconds))

    def take(self, commands: Sequence[Command], seconds: float) -> Transition:
        """One tap on a phone, or one request from a script. Raises Refused."""
        return Transition(self, seconds).forget_dice().tap(commands).settle()

    def undo(self, seconds: float) -> Transition:
        """A player's UNDO. Raises Refused."""
        return Transition(self, seconds).forget_dice().undo().settle()

    def _replay(self, tap: Tap) -> Transition:
        """A recorded tap, which may no longer fit if the tracker has changed since."""
        commands = [parse_command(self.match.game, each, "A tap's command") for each in tap.commands]
        try:
            return self.take(commands, tap.seconds) if commands else self.undo(tap.seconds)
        except Refused:
            return Transition(self, tap.seconds, cue="refused")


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
        if (last := self._die_meant_by(press)) and last.is_face(press.digit):  # from habit
            return replace(self, cue="taken")
        if press.button == "UNDO" and referee.dice.tumbling_since is None:
            return self._judge(press)
        if referee.asking and press.button == "OK":
            return self.step(Blind(press.seconds))
        return self._to(replace(referee, queue=(*referee.queue, press)), "taken")

    def throw(self, throw: Throw) -> Transition:
        """Queues the dice ahead of the presses that were made while they tumbled, or asks for them."""
        referee, since = self.referee, self.referee.dice.tumbling_since
        if not throw.dice:
            return self.with_dice(replace(referee.dice, tumbling_since=None))
        dice: Sequence[ReadDie] = [ReadDie(throw.seconds, die.value, die.colour) for die in throw.dice if die.value]
        if len(throw.dice) > 1:
            is_read = len(dice) == len(throw.dice)
            dice = referee.flow.order_dice(referee.flow_state, referee.match.now, dice) if is_read else ()
        if not dice:
            asked = DiceState(request="Press those dice" if len(throw.dice) > 1 else "Press that die")
            return self._to(replace(referee, dice=asked, last_die=None), "refused")
        ahead = sum(since is None or each.seconds < since for each in referee.queue)
        queue = (*referee.queue[:ahead], *dice, *referee.queue[ahead:])
        return self._to(replace(referee, queue=queue, dice=DiceState()))

    def with_dice(self, dice: DiceState) -> Transition:
        return self._to(replace(self.referee, dice=dice))

    def forget_dice(self) -> Transition:
        """No die is to be corrected or asked for any more."""
        return self._to(replace(self.referee, dice=replace(self.referee.dice, request=None), last_die=None))

    def step(self, signal: FlowSignal) -> Transition:
        """Hands a signal to the flow, and plays the commands that it answers with."""
        referee = self.referee
        step = referee.flow.on_signal(referee.flow_state, referee.match.now, signal)
        point = referee.undo_point
        if step.amends and point:
            point = _amend(point, referee.match, step.commands) if step.commands else point
        elif step.commands or step.undoable:
            point = _push(referee, step.undo_state or referee.flow_state, step.commands)
        played, last = self._play(step.commands), referee.last_die
        if last and step.flow_state is not referee.flow_state:
            last = replace(last, signals=(*last.signals, signal))
        after = replace(played.referee, flow_state=step.flow_state, undo_point=point, last_die=last)
        return played._to(after, step.cue)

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
        """Hands the flow the queued inputs that need wait no longer, and lets it look at each new state."""
        settled = self._expire()
        while (referee := settled.referee).queue and referee.dice.tumbling_since is None:
            first, behind = referee.queue[0], referee.queue[1:]
            if referee.flow.must_wait(referee.flow_state, referee.match.now, first):
                overdue = self.seconds - first.seconds >= MAX_QUEUE_SECONDS
                asked = settled._to(replace(referee, asking=overdue), "refused" if overdue > referee.asking else None)
                return asked.step(Tick(self.seconds))
            settled = replace(settled, referee=replace(referee, queue=()), cue=None)._judge(first)
            # The presses behind a refused one were meant for what it would have led to.
            is_refused = settled.cue == "refused" and isinstance(first, Press)
            settled = settled._to(replace(settled.referee, queue=() if is_refused else behind), settled.cue or self.cue)
        return settled._to(replace(settled.referee, asking=False)).step(Tick(self.seconds))

    def _expire(self) -> Transition:
        referee, dice = self.referee, self.referee.dice
        if dice.tumbling_since is not None and self.seconds - dice.tumbling_since >= MAX_TUMBLE_SECONDS:
            dice = replace(dice, tumbling_since=None)
        if dice.offered_at is not None and self.seconds - dice.offered_at >= MAX_OFFER_SECONDS:
            dice = replace(dice, offered_at=None)
        last, earliest = referee.last_die, referee.queue[0].seconds if referee.queue else self.seconds
        is_past = last and earliest - last.seconds > MAX_ECHO_SECONDS
        return self._to(replace(referee, dice=dice, last_die=None if is_past else last))

    def _judge(self, given: Input) -> Transition:
        if given.button == "UNDO":
            try:
                return self.forget_dice().undo()
            except Refused:
                return replace(self, cue="refused")
        if isinstance(given, ReadDie):
            before = self.forget_dice()
            judged = before.step(given)
            return judged._to(replace(judged.referee, last_die=LastDie(given.seconds, before.referee, (given,))))
        if last := self._die_meant_by(given):
            return replace(self, cue="taken") if last.is_face(given.digit) else self._correct(last, given)
        return (self.forget_dice() if given.digit else self).step(given)

    def _die_meant_by(self, press: Press) -> LastDie | None:
        last = self.referee.last_die
        return last if last and press.digit and press.seconds - last.seconds <= MAX_ECHO_SECONDS else None

    def _correct(self, last: LastDie, press: Press) -> Transition:
        """Judges everything since the read die again with the digit in its place, and appends the difference."""
        again = Transition(last.before, self.seconds)
        for signal in (signals := (press, *last.signals[1:])):
            again = again.step(signal)
        corrected = self._play(self.referee.match.commands_to_reach(again.referee.match.now))
        referee = replace(corrected.referee, flow_state=again.referee.flow_state, undo_point=again.referee.undo_point)
        return corrected._to(replace(referee, last_die=replace(last, signals=signals)), again.cue or "taken")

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
