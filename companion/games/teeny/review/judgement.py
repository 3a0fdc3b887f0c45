"""Judges a match: splits each segment's change in win chance into luck and choice, and sums them up in a verdict."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import fsum
from typing import NamedTuple

import msgspec

from companion.analysis import Evaluator, LuckByDepth, Progress, Run
from companion.analysis.model import Account, Judgement, Mistake, Swing, SwingKind, for_side, gain_for
from companion.engine.match import Entry, Match
from companion.engine.prompt import counted, listed
from companion.engine.values import SIDES, Roll, Side, other
from companion.games.teeny.ai import is_plain
from companion.games.teeny.ai.search import (
    Commands,
    cached_choices,
    lookahead_value,
    play_legal,
    static_value,
    win_chance,
)
from companion.games.teeny.ai.weights import FITTED
from companion.games.teeny.review import tallies, wording
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.commands import Act, Place, Target, TeenyCommand, UnknownRoll, UnknownRollOff
from companion.games.teeny.rules.decide import try_commands
from companion.games.teeny.rules.state import State
from companion.report.sections import MAX_TURNING_POINTS

METHOD = 5
"""Goes up when the same weights would give other figures, or other words."""
NOISE = 0.04
"""The least loss of win chance that may be a mistake. tests/benchmarks/review.py checks that larger ones are real."""
CONFIRMATION_DEPTH = 2
"""How many more activations are searched before a choice is called a mistake."""
MIN_TURNING_POINT = 0.10
"""A smaller swing is no turning point."""
MIN_EDGE = 0.10
"""Over a whole match, less luck or skill than this is called even."""

CAVEAT = (
    "Win chances are estimates, for two sides that play as well as the hard opponent. A choice is called a mistake"
    f" only if it costs more than {NOISE * 100:.0f} points, both at first sight and on a deeper look."
)
NOT_BEGUN = "Nothing has been played yet."
CAUSES = {
    "dice": ("on the dice", "had the better dice"),
    "play": ("by playing better", "played better"),
    "warband": ("by bringing the stronger warband", "had the stronger warband"),
    "unknown": ("on unrecorded dice", "had the better of the unrecorded dice"),
}
"""How each is said of a side that won by it, and of one that only had it."""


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


class TeenyJudgement(Judgement[TeenyCommand], frozen=True):
    fates: tuple[tallies.Fate, ...]


def judge(match: Match, report: Progress, run: Run) -> tuple[TeenyJudgement, LuckByDepth]:
    """Evaluates each segment of a match as a job of its own, so that the solo opponent can get a turn in between."""
    evaluated = []
    for segment in _segments(match):
        report(segment.start / match.now.depth)
        evaluated.append(run(_evaluate_segment, segment))
    return _judgement(match, evaluated), {depth: luck for each in evaluated for depth, luck in each.luck.items()}


def _segments(match: Match) -> list[Segment]:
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


def _evaluate_segment(segment: Segment) -> EvaluatedSegment:
    """Finds the luck of each die in a segment, and what each choice cost beside the best one."""
    states, start = segment.states, segment.start
    chances = [win_chance(state) for state in states]
    luck, unknown_luck = {}, []
    for index, entry in enumerate(segment.entries):
        # The chance before a die is the mean over its faces, so the difference is the die's luck.
        change = chances[index + 1] - chances[index]
        if isinstance(entry.command, Roll):
            luck[start + index + 1] = change
        elif isinstance(entry.command, UnknownRoll | UnknownRollOff):
            unknown_luck.append(change)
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
    told = wording.describe_segment(segment.kind, states, segment.entries)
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


def _judgement(match: Match, evaluated: Sequence[EvaluatedSegment]) -> TeenyJudgement:
    swings = tuple(each.swing for each in evaluated)
    opening = swings[0].before if swings else win_chance(match.state)
    mistakes = sorted((mistake for each in evaluated for mistake in each.mistakes), key=lambda mistake: -mistake.loss)
    # Stats that are given at the table show up as drift, in placements that were not judged.
    matchup = opening + fsum(
        each.swing.drift for each in evaluated if each.swing.kind == "placement" and not each.losses
    )
    history = tallies.event_history(match)
    accounts = {side: _account(side, evaluated, history) for side in SIDES}
    unknown = [luck for each in evaluated for luck in each.unknown_luck]
    edges = {
        "dice": accounts["A"].luck,
        "play": accounts["B"].given_away - accounts["A"].given_away,
        "warband": matchup - 0.5,
        "unknown": fsum(unknown),
    }
    left_out = f"Luck leaves out {counted(len(unknown), 'roll')} that nobody gave the table."
    return TeenyJudgement(
        chances=(opening, *(chance for each in evaluated for chance in each.chances)),
        swings=swings,
        turning_points=_turning_points(swings),
        mistakes=tuple(mistakes),
        accounts=accounts,
        fates=tallies.fates(history, match.state),
        noise=NOISE,
        verdict=_verdict(match.state, edges) if any(each.losses for each in evaluated) else NOT_BEGUN,
        caveat=f"{CAVEAT} {left_out}" if unknown else CAVEAT,
    )


def _account(side: Side, evaluated: Sequence[EvaluatedSegment], history: list[tallies.HistoryItem]) -> Account:
    luck = fsum(each.swing.luck for each in evaluated)
    losses = [loss for each in evaluated if each.swing.side == side for loss in each.losses]
    return Account(gain_for(side, luck), fsum(losses), len(losses), tallies.count_specials(history, side))


def _turning_points(swings: Sequence[Swing]) -> tuple[Swing, ...]:
    def size(swing: Swing) -> float:
        return abs(swing.after - swing.before)

    played = [swing for swing in swings if swing.kind != "agreement" and size(swing) >= MIN_TURNING_POINT]
    return tuple(sorted(sorted(played, key=size)[-MAX_TURNING_POINTS:], key=lambda swing: swing.start))


def _verdict(state: State, edges: dict[str, float]) -> str:
    """Says in one line whether the dice, the play or the warbands decided the match. `edges` favour side A."""

    def advantages(side: Side) -> list[tuple[str, str]]:
        ranked = sorted(edges, key=lambda cause: -gain_for(side, edges[cause]))
        return [CAUSES[cause] for cause in ranked if gain_for(side, edges[cause]) >= MIN_EDGE]

    if state.winner is None or state.winner == "draw" or state.called_off:
        had = [f"{state.name(side)} {listed([had for _, had in own])}" for side in SIDES if (own := advantages(side))]
        balance = ", while ".join(had) or "The dice and the play were about even"
        return f"{_ending(state)}. {balance}." if state.winner else f"{balance}."
    won, helped, hindered = _ending(state), advantages(state.winner), advantages(other(state.winner))
    if not helped:
        return f"{won}, with little to choose between the sides."
    how = f"{won} mostly {helped[0][0]}"
    return f"{how}, though {state.name(other(state.winner))} {hindered[0][1]}." if hindered else f"{how}."


def _ending(state: State) -> str:
    assert state.winner
    if state.winner == "draw":
        return "A draw"
    name, loser = state.name(state.winner), other(state.winner)
    return f"{state.name(loser)} conceded" if state.called_off else f"{name} won"


EVALUATOR = Evaluator(judge, TeenyJudgement, zlib.crc32(msgspec.json.encode((METHOD, FITTED))), is_plain)
