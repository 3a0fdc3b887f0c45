"""Sums a match's evaluated segments into turning points, each side's account, and a verdict."""

import zlib
from collections.abc import Sequence
from math import fsum

import msgspec

from companion.games.teeny.ai.search import win_chance
from companion.games.teeny.ai.weights import FITTED
from companion.games.teeny.review import tallies
from companion.games.teeny.review.swings import NOISE, EvaluatedSegment, evaluate_segment, segments
from companion.games.teeny.rules.commands import TeenyCommand
from companion.games.teeny.rules.state import State
from companion.games.values import SIDES, Side, other
from companion.match import Match
from companion.review.findings import Account, Judgement, Swing, gain_for
from companion.review.game_review import Evaluator, Luck, Progress, Run

METHOD = 2
"""Goes up when the same weights would give other figures."""
TURNING_POINTS = 4
MIN_TURN = 0.10
"""A smaller swing is no turning point."""
MIN_EDGE = 0.10
"""Over a whole match, less luck or skill than this is called even."""

CAVEAT = (
    "Win chances are estimates, for two sides that play as well as the hard opponent. A choice is called a mistake"
    f" only if it costs more than {NOISE * 100:.0f} points, both at first sight and on a deeper look."
)


class TeenyJudgement(Judgement[TeenyCommand], frozen=True):
    fates: tuple[tallies.Fate, ...]


def judge(match: Match, report: Progress, run: Run) -> tuple[TeenyJudgement, Luck]:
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
    return TeenyJudgement(
        chances=(opening, *(chance for each in evaluated for chance in each.chances)),
        swings=swings,
        turning_points=_turning_points(swings),
        mistakes=tuple(mistakes),
        accounts=accounts,
        fates=tallies.fates(history, match.state),
        noise=NOISE,
        verdict=_verdict(match.state, matchup, accounts),
        caveat=CAVEAT,
    )


def _account(side: Side, evaluated: Sequence[EvaluatedSegment], history: list[tallies.HistoryItem]) -> Account:
    luck = fsum(each.swing.luck for each in evaluated)
    losses = [loss for each in evaluated if each.swing.side == side for loss in each.losses]
    return Account(gain_for(side, luck), fsum(losses), len(losses), tallies.count_specials(history, side))


def _turning_points(swings: Sequence[Swing]) -> tuple[Swing, ...]:
    def size(swing: Swing) -> float:
        return abs(swing.after - swing.before)

    played = [swing for swing in swings if swing.kind != "agreement" and size(swing) >= MIN_TURN]
    return tuple(sorted(sorted(played, key=size)[-TURNING_POINTS:], key=lambda swing: swing.start))


def _verdict(state: State, matchup: float, accounts: dict[Side, Account]) -> str:
    """Says whether the dice, the play or the warbands decided the match."""
    if not any(account.choices for account in accounts.values()):
        return "Nothing has been played yet."
    edges = {"dice": accounts["A"].luck, "play": accounts["B"].given_away - accounts["A"].given_away}
    if abs(matchup - 0.5) >= MIN_EDGE:
        edges["warband"] = matchup - 0.5
    details = " ".join(_edge(state, cause, edge) for cause, edge in edges.items())
    if state.winner not in SIDES:
        return details
    winner: Side = "A" if state.winner == "A" else "B"
    for_winner = {cause: gain_for(winner, edge) for cause, edge in edges.items()}
    cause = max(for_winner, key=for_winner.__getitem__)
    if state.called_off or for_winner[cause] < MIN_EDGE:
        return f"{state.name(other(winner))} conceded. " * state.called_off + details
    how = {"dice": "the dice", "play": "better play", "warband": "the stronger warband"}[cause]
    return f"{state.name(winner)} won mostly on {how}. {details}"


def _edge(state: State, cause: str, edge: float) -> str:
    if abs(edge) < MIN_EDGE:
        return f"The {cause} {'were' if cause == 'dice' else 'was'} about even."
    name, points = state.name("A" if edge > 0 else "B"), f"{abs(edge) * 100:.0f} points"
    return {
        "dice": f"The dice gave {name} {points} of win chance.",
        "play": f"{name}'s choices were {points} better.",
        "warband": f"{name}'s warband started {points} above even.",
    }[cause]


EVALUATOR = Evaluator(judge, TeenyJudgement, zlib.crc32(msgspec.json.encode((METHOD, FITTED))))
