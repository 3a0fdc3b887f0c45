"""Sums a match's evaluated segments into turning points, each side's account, and a verdict."""

import zlib
from collections.abc import Sequence
from math import fsum

import msgspec

from companion.analysis import Evaluator, LuckByDepth, Progress, Run
from companion.analysis.model import Account, Judgement, Swing, gain_for
from companion.engine.match import Match
from companion.engine.values import SIDES, Side, other
from companion.games.teeny.ai import is_plain
from companion.games.teeny.ai.search import win_chance
from companion.games.teeny.ai.weights import FITTED
from companion.games.teeny.review import tallies
from companion.games.teeny.review.swings import NOISE, EvaluatedSegment, evaluate_segment, segments
from companion.games.teeny.rules.commands import TeenyCommand
from companion.games.teeny.rules.state import State
from companion.report.sections import MAX_TURNING_POINTS
from companion.report.wording import counted, listed

METHOD = 5
"""Goes up when the same weights would give other figures, or other words."""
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


class TeenyJudgement(Judgement[TeenyCommand], frozen=True):
    fates: tuple[tallies.Fate, ...]


def judge(match: Match, report: Progress, run: Run) -> tuple[TeenyJudgement, LuckByDepth]:
    """Evaluates each segment of a match as a job of its own, so that the solo opponent can get a turn in between."""
    evaluated = []
    for segment in segments(match):
        report(segment.start / match.now.depth)
        evaluated.append(run(evaluate_segment, segment))
    return _judgement(match, evaluated), {depth: luck for each in evaluated for depth, luck in each.luck.items()}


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
    left_out = f"Luck leaves out {counted(len(unknown), 'roll')} that nobody gave the table." * bool(unknown)
    return TeenyJudgement(
        chances=(opening, *(chance for each in evaluated for chance in each.chances)),
        swings=swings,
        turning_points=_turning_points(swings),
        mistakes=tuple(mistakes),
        accounts=accounts,
        fates=tallies.fates(history, match.state),
        noise=NOISE,
        verdict=_verdict(match.state, edges) if any(each.losses for each in evaluated) else NOT_BEGUN,
        caveat=" ".join(filter(None, [CAVEAT, left_out])),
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
        return (
            ". ".join(filter(None, [_ending(state), ", while ".join(had) or "The dice and the play were about even"]))
            + "."
        )
    won, helped, hindered = _ending(state), advantages(state.winner), advantages(other(state.winner))
    if not helped:
        return f"{won}, with little to choose between the sides."
    how = f"{won} mostly {helped[0][0]}"
    return f"{how}, though {state.name(other(state.winner))} {hindered[0][1]}." if hindered else f"{how}."


def _ending(state: State) -> str:
    if state.winner is None or state.winner == "draw":
        return "A draw" if state.winner else ""
    name, loser = state.name(state.winner), other(state.winner)
    return f"{state.name(loser)} conceded" if state.called_off else f"{name} won"


EVALUATOR = Evaluator(judge, TeenyJudgement, zlib.crc32(msgspec.json.encode((METHOD, FITTED))), is_plain)
