"""A match and its flow together, as one pure state machine: an input goes in, and a transition comes out.

It does what is the same in every game: it passes inputs through the gate, plays the commands that the flow answers
with, and takes back one input at a time.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from companion.engine.errors import Refused
from companion.engine.match import Entry, Match
from companion.engine.prompt import Choice, Prompt
from companion.engine.record import parse_command
from companion.engine.screen import Cue, Screen
from companion.engine.signals import AiMove, Blind, Press, Signal, Tap, Throw, Tick, Tumble, View
from companion.engine.values import Command, Undo
from companion.flow.flow import AiTask, Flow, Glance, Input, ReadDie, Step, flow_for
from companion.flow.gate import MAX_ECHO_SECONDS, Gate, corrected, is_about, last_die_among
from companion.flow.undo import UndoPoint


@dataclass(frozen=True, slots=True, eq=False)
class LastDie:
    """The die that the camera has just read, with what it takes to judge it again as another face."""

    read: ReadDie
    given: Input
    """The read die itself, or the digit that has corrected it."""
    before: Referee
    since: tuple[tuple[Input, ...] | View | Blind | Tick, ...]
    """The inputs that it was judged among, and all that the flow has been given since."""


@dataclass(frozen=True, slots=True, eq=False)
class Referee:
    match: Match
    flow: Flow[Any]
    flow_state: Any
    undo_point: UndoPoint | None = None
    gate: Gate = field(default_factory=Gate)
    last_die: LastDie | None = None

    @classmethod
    def of(cls, match: Match) -> Referee:
        flow = flow_for(match.game)
        return cls(match, flow, flow.begin(match.now))

    @property
    def height(self) -> int:
        """How many inputs have an undo point."""
        return self.undo_point.height if self.undo_point else 0

    def screen(self) -> Screen:
        if self.gate.held and self.flow.preview:
            return self.gate.annotate(*self.flow.preview(self.flow_state, self.match.now, self.gate.held))
        return self.gate.annotate(self.flow.screen(self.flow_state, self.match.now), answered=0)

    def glance(self) -> Glance:
        if self.flow.glance:
            return self.flow.glance(self.flow_state, self.match.now)
        state = self.match.game.describe(self.match.state)
        return Glance(state.get("waiting"), side=state.get("side"))

    def prompt(self) -> Prompt:
        return self.flow.prompt(self.flow_state, self.match.now)

    def pending_commands(self) -> Sequence[Command]:
        return self.flow.pending_commands(self.flow_state, self.match.now)

    def catch_up(self) -> Sequence[Choice]:
        return self.flow.catch_up(self.flow_state, self.match.now) if self.flow.catch_up else ()

    def is_lost(self) -> bool:
        return self.flow.is_lost(self.flow_state)

    def ai_position(self) -> AiTask | None:
        return self.flow.ai_position(self.flow_state, self.match.now)

    def on_signal(self, signal: Signal | Tap | AiMove) -> Transition:
        start = Transition(self, signal.seconds)
        match signal:
            case Tap():
                return self._replay(signal)
            case AiMove():
                return start.but(flow_state=self.flow.on_ai_move(self.flow_state, signal)).settle()
            case Press():
                return start.press(signal).settle()
            case Tumble() if self.gate.tumbling_since is None:
                return start.with_gate(tumbling_since=signal.seconds)
            case Tumble():
                return start
            case Throw():
                return start.throw(signal).settle()
            case Tick():
                return start.settle()
        return start.observe(signal).settle()

    def acknowledge(self, press: Press) -> Transition:
        """As `on_signal`, but an UNDO only takes back. The next Tick judges whatever it has uncovered.

        That may be a hand's move which was judged together with the undone press, and now needs a search of its own.
        """
        return Transition(self, press.seconds).press(press) if press.button == "UNDO" else self.on_signal(press)

    def offer_dice(self, seconds: float) -> Transition:
        """Says for a few seconds that the camera could read the dice."""
        return Transition(self, seconds).with_gate(offered_at=seconds)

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
        """Puts a press in the gate, unless it is an UNDO or is about a die that the camera has just read."""
        gate, last = self.referee.gate, self.referee.last_die
        if press.button == "MENU":
            return self
        held_die = last_die_among(gate.held)
        if held_die and not is_about(press, held_die):
            held_die = None
        if last and (not is_about(press, last.read) or any(each.digit for each in gate.held)):
            last = None
        if (held_die and press.digit == held_die.digit) or (last and press.digit == last.given.digit):
            return self.but("taken")  # the players press a die that was read out of habit
        if gate.tumbling_since is not None:
            return self.with_gate("taken", behind_the_die=(*gate.behind_the_die, press))
        if press.button == "UNDO":
            try:
                return self.forget_dice().undo()
            except Refused:
                return self.but("refused")
        if held_die:
            return self.with_gate("taken", held=corrected(gate.held, held_die, press))
        if last:
            return self._correct(last, press)
        return self.with_gate("taken", held=(*gate.held, press), request=None if press.digit else gate.request)

    def throw(self, throw: Throw) -> Transition:
        """Puts the dice in the gate ahead of the presses that were made while they tumbled, or asks for them."""
        referee, gate = self.referee, self.referee.gate
        if not throw.dice:
            return self._end_tumble()
        dice: Sequence[ReadDie] = [ReadDie(throw.seconds, die.value, die.colour) for die in throw.dice if die.value]
        if len(throw.dice) > 1:
            can_be_ordered = len(dice) == len(throw.dice) and not gate.held
            dice = referee.flow.order_dice(referee.flow_state, referee.match.now, dice) if can_be_ordered else ()
        if not dice:
            request = "Press those dice" if len(throw.dice) > 1 else "Press that die"
            return self.forget_dice().with_gate("refused", request=request)._end_tumble()
        return self.forget_dice().with_gate("taken", held=(*gate.held, *dice))._end_tumble()

    def observe(self, signal: View | Blind | Tick) -> Transition:
        """Hands the flow a signal that is no input of the players'."""
        referee = self.referee
        step = referee.flow.on_signal(referee.flow_state, referee.match.now, signal)
        is_no_news = step.flow_state is referee.flow_state and step == Step(step.flow_state)
        return self if is_no_news else self._follow(step, signal)

    def tap(self, commands: Sequence[Command]) -> Transition:
        referee, before = self.referee, self.referee.match.now
        if all(isinstance(command, Undo) for command in commands):
            return self._play(commands)._forget_undone_inputs()
        commands = [*referee.flow.before_command(referee.flow_state, before, commands[0]), *commands]
        played = self._play(commands)
        flow_state = referee.flow.after_command(referee.flow_state, before, played.referee.match.now)
        point = _push(referee, referee.flow_state, commands)
        return played.but("taken", flow_state=flow_state, undo_point=point, gate=Gate())

    def undo(self) -> Transition:
        referee = self.referee
        if referee.gate.inputs:
            return self.but("taken", gate=referee.gate.without_last())
        match, point = referee.match, referee.undo_point
        while point and _has_lapsed(point, referee):
            point = point.below
        if point is None:  # an imported match: its entries still say which came together
            undos = [Undo()] * max(1, match.now.depth - match.depth_before_last_input())
            return self._play(undos)._forget_undone_inputs()
        played = self._play([*[Undo()] * (match.now.depth - point.depth), *point.withdrawn])
        flow_state = referee.flow.rewind(point.flow_state, referee.flow_state, played.referee.match.now)
        return played.with_gate(held=point.held).but("taken", flow_state=flow_state, undo_point=point.below)

    def settle(self) -> Transition:
        """Hands the flow the inputs that need wait no longer, and lets it look at each new state."""
        settled = self._expire()
        while settled._may_judge():
            gate = settled.referee.gate
            count = len(gate.held) if settled.referee.flow.on_inputs else 1
            inputs, behind = gate.held[:count], gate.held[count:]
            judged = replace(settled, cue=None).with_gate(held=())._judge(inputs)
            # The presses behind a refused one were meant for what it would have led to.
            is_refused = judged.cue == "refused" and isinstance(inputs[0], Press)
            settled = judged.with_gate(judged.cue or settled.cue, held=() if is_refused else behind)
        return settled.observe(Tick(self.seconds))

    def but(self, cue: Cue | None = None, **changes: Any) -> Transition:
        """The transition with these fields of its referee changed, and with this cue if one is given."""
        return replace(self, referee=replace(self.referee, **changes), cue=cue or self.cue)

    def with_gate(self, cue: Cue | None = None, **changes: Any) -> Transition:
        """As `but`, for the fields of the gate."""
        return self.but(cue, gate=replace(self.referee.gate, **changes))

    def forget_dice(self) -> Transition:
        """No die is to be corrected or asked for any more."""
        return self.with_gate(request=None).but(last_die=None)

    def _may_judge(self) -> bool:
        """Whether the gate holds inputs that need wait no longer."""
        referee, gate = self.referee, self.referee.gate
        if not gate.held:
            return False
        must_wait = referee.flow.must_wait(referee.flow_state, referee.match.now, gate.held[0])
        return not must_wait or gate.is_overdue(self.seconds)

    def _end_tumble(self) -> Transition:
        """Lets in the presses that were made while a die tumbled."""
        ended = self.with_gate(tumbling_since=None, behind_the_die=())
        return reduce(Transition.press, self.referee.gate.behind_the_die, ended)

    def _expire(self) -> Transition:
        expired = self._end_tumble() if self.referee.gate.has_tumbled_too_long(self.seconds) else self
        gate, last = expired.referee.gate, expired.referee.last_die
        if gate.has_offered_long_enough(self.seconds):
            expired = expired.with_gate(offered_at=None)
        if last and not gate.behind_the_die and self.seconds - last.read.seconds > MAX_ECHO_SECONDS:
            expired = expired.but(last_die=None)
        return expired

    def _judge(self, inputs: tuple[Input, ...]) -> Transition:
        """Hands the flow some inputs, and remembers how to judge them again if the last die was the camera's."""
        if not any(each.digit for each in inputs):
            return self._give(inputs)
        before = self.but(last_die=None)
        judged, die = before._give(inputs), last_die_among(inputs)
        return judged.but(last_die=LastDie(die, die, before.referee, (inputs,)) if die else None)

    def _give(self, inputs: tuple[Input, ...]) -> Transition:
        flow, flow_state, now = self.referee.flow, self.referee.flow_state, self.referee.match.now
        step = flow.on_inputs(flow_state, now, inputs) if flow.on_inputs else flow.on_signal(flow_state, now, inputs[0])
        return self._follow(step, inputs)

    def _follow(self, step: Step[Any], cause: tuple[Input, ...] | View | Blind | Tick) -> Transition:
        """Plays the commands that the flow has answered with."""
        referee, point = self.referee, self.referee.undo_point
        if step.amends and point:
            point = point.before(referee.match, step.commands) if step.commands else point
        elif step.commands or step.undoable:
            point = _push(referee, step.undo_state or referee.flow_state, step.commands)
            point = replace(point, held=cause[:-1]) if isinstance(cause, tuple) else point
        last = referee.last_die and replace(referee.last_die, since=(*referee.last_die.since, cause))
        return self._play(step.commands).but(step.cue, flow_state=step.flow_state, undo_point=point, last_die=last)

    def _correct(self, last: LastDie, press: Press) -> Transition:
        """Judges everything since the read die again with the digit in its place, and appends the difference."""
        since = tuple(corrected(each, last.given, press) if isinstance(each, tuple) else each for each in last.since)
        again = Transition(last.before, self.seconds)
        for each in since:
            again = again._give(each) if isinstance(each, tuple) else again.observe(each)
        played = self._play(self.referee.match.commands_to_reach(again.referee.match.now))
        played = played.but(flow_state=again.referee.flow_state, undo_point=again.referee.undo_point)
        return played.but(again.cue or "taken", last_die=replace(last, given=press, since=since))

    def _forget_undone_inputs(self) -> Transition:
        """Drops the undo points of inputs whose commands have been undone one by one."""
        referee, now = self.referee, self.referee.match.now
        point = referee.undo_point
        while point and point.depth >= now.depth:
            point = point.below
        flow_state = referee.flow.rewind(referee.flow.begin(now), referee.flow_state, now)
        return self.but("taken", flow_state=flow_state, undo_point=point, gate=Gate())

    def _play(self, commands: Iterable[Command]) -> Transition:
        match, entries = self.referee.match, list(self.entries)
        for number, command in enumerate(commands):
            entries.append(Entry(command, match.judge(command), joined=number > 0, seconds=round(self.seconds, 2)))
            match = match.with_entry(entries[-1])
        return replace(self.but(match=match), entries=tuple(entries))


def _push(referee: Referee, flow_state: Any, commands: Sequence[Command]) -> UndoPoint:
    """The undo point for an input that is about to play these commands."""
    point = UndoPoint(flow_state, referee.match.now.depth, referee.undo_point, referee.height + 1)
    return point.before(referee.match, commands)


def _has_lapsed(point: UndoPoint, referee: Referee) -> bool:
    """Whether taking an input back would now change nothing, as with a mini that was moved and put back."""
    now, flow, latest = referee.match.now, referee.flow, referee.flow_state
    if point.depth != now.depth or point.withdrawn or point.held:
        return False
    rewound = flow.rewind(point.flow_state, latest, now)
    return all(show(rewound, now) == show(latest, now) for show in (flow.screen, flow.glance) if show)
