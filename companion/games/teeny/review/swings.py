"""Cuts a match into segments, and splits each one's change in win chance into luck and choice."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import fsum
from typing import NamedTuple

from companion.analysis.model import Mistake, Swing, SwingKind, for_side, gain_for
from companion.engine.match import Entry, Match
from companion.engine.values import Roll, Side, other
from companion.games.teeny.ai.search import (
    Commands,
    cached_choices,
    lookahead_value,
    play_legal,
    static_value,
    win_chance,
)
from companion.games.teeny.review import wording
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.commands import Act, Place, Target, TeenyCommand, UnknownRoll, UnknownRollOff
from companion.games.teeny.rules.decide import try_commands
from companion.games.teeny.rules.state import State

NOISE = 0.04
"""The least loss of win chance that may be a mistake. tests/benchmarks/review.py checks that larger ones are real."""
CONFIRMATION_DEPTH = 2
"""How many more activations are searched before a choice is called a mistake."""


class Segment(NamedTuple):
    """A placement, a roll-off, an activation or an agreement. It holds no `Moment`, so it is cheap to pickle."""

    kind: SwingKind
    start: int
    states: list[State]
    """From before its first entry to after its last."""
    entries: list[Entry]


class EvaluatedSegment(NamedTuple):
    swing: Swing
    chances: list[float]
    """After each entry."""
    luck: dict[int, float]
    """For side A, by the depth of each die."""
    unknown_luck: list[float]
    """Likewise for each die that nobody gave. It is no part of anybody's luck, since it was only inferred."""
    losses: list[float]
    """What each choice cost the side that made it."""
    mistakes: list[Mistake[TeenyCommand]]


def segments(match: Match) -> list[Segment]:
    found: list[Segment] = []
    for before, moment in pairwise(match.moments()):
        assert moment.entry
        kind = _kind(before.state, moment.entry)
        goes_on = kind == "roll-off" or (kind == "activation" and before.state.active)
        if not (goes_on and found and found[-1].kind == kind):
            found.append(Segment(kind, before.depth, [before.state], []))
        found[-1].states.append(moment.state)
        found[-1].entries.append(moment.entry)
    return found


def _kind(state: State, entry: Entry) -> SwingKind:
    if isinstance(entry.command, Place):
        return "placement"
    if isinstance(entry.command, Roll | UnknownRollOff) and state.waiting == "roll-off":
        return "roll-off"
    return "activation" if isinstance(entry.command, Roll | UnknownRoll | Act | Target) else "agreement"


def evaluate_segment(segment: Segment) -> EvaluatedSegment:
    """Finds the luck of each die in a segment, and what each choice cost beside the best one."""
    states, start = segment.states, segment.start
    chances = [win_chance(state) for state in states]
    # The chance before a die is the mean over its faces, so the difference is the die's luck.
    luck = {
        start + index + 1: chances[index + 1] - chances[index]
        for index, entry in enumerate(segment.entries)
        if isinstance(entry.command, Roll)
    }
    unknown_luck = [
        chances[index + 1] - chances[index]
        for index, entry in enumerate(segment.entries)
        if isinstance(entry.command, UnknownRoll | UnknownRollOff)
    ]
    side = _acting_side(segment)
    losses, mistakes = [], []
    for index, played in _choices_made(segment):
        assert side
        state = states[index].but(side=side)
        choices = cached_choices(state, side)
        loss = max(0.0, float(choices.chances.max()) - for_side(side, _value_after(play_legal(state, *played))))
        losses.append(loss)
        if mistake := _mistake(state, start + index, side, played, choices.best, loss):
            mistakes.append(mistake)
    luck_in_all = fsum(luck.values())
    choice = gain_for(other(side), fsum(losses)) if side else 0.0
    drift = chances[-1] - chances[0] - luck_in_all - choice
    told = wording.segment(segment.kind, states, segment.entries)
    swing = Swing(
        segment.kind, start, start + len(segment.entries), states[0].turn, side, told,
        before=chances[0], after=chances[-1], luck=luck_in_all, choice=choice, drift=drift,
    )  # fmt: skip
    return EvaluatedSegment(swing, chances[1:], luck, unknown_luck, losses, mistakes)


def _acting_side(segment: Segment) -> Side | None:
    state = segment.states[0]
    if segment.kind == "placement":
        placed = (event.mini for event in segment.entries[0].events if isinstance(event, did.Placed))
        return next((state.minis[mini].side for mini in placed), state.side)
    return state.side if segment.kind == "activation" else None


def _choices_made(segment: Segment) -> Iterator[tuple[int, Commands]]:
    """Each run of commands between dice, and where it starts."""
    run: list[TeenyCommand] = []
    for count, entry in enumerate([*segment.entries, None]):
        if entry and isinstance(entry.command, Place | Act | Target):
            run.append(entry.command)
        elif run:
            if _can_be_judged(segment.states[count - len(run)], run, segment.states[count]):
                yield count - len(run), tuple(run)
            run = []


def _can_be_judged(state: State, played: Sequence[TeenyCommand], reached: State) -> bool:
    """Whether a choice can be evaluated: today's rules play it the same way, and no stats are still unknown."""
    if try_commands(state, *played) != reached:
        return False
    first = played[0]
    return not isinstance(first, Place) or all(mini.attack for mini in state.unplaced(state.minis[first.mini].side))


def _value_after(state: State) -> float:
    """Values the state after a played choice at the same depth as the search valued its alternatives."""
    return win_chance(state) if state.active else static_value(state)


def _mistake(
    state: State, start: int, side: Side, played: Commands, better: Commands, loss: float
) -> Mistake[TeenyCommand] | None:
    """Returns a mistake if the loss exceeds the noise, both in the search and in a deeper one."""
    if loss <= NOISE:
        return None
    if_better, if_played = (
        for_side(side, lookahead_value(play_legal(state, *each), CONFIRMATION_DEPTH)) for each in (better, played)
    )
    least = min(loss, if_better - if_played)
    if least <= NOISE:
        return None
    return Mistake(
        start, start + len(played), state.turn, side, loss, "clear" if least > 2 * NOISE else "likely",
        played, wording.describe_choice(state, played), better, wording.describe_choice(state, better),
    )  # fmt: skip
