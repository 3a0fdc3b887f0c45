"""From a match's weighed stretches to the answer: where did it turn, and was it the dice or the play?"""

from collections.abc import Sequence
from math import fsum

from companion.games.teeny.state import State
from companion.games.words import SIDES, Side, other
from companion.match import Match
from companion.review.findings import Account, Judgement, Swing
from companion.review.teeny import ledger
from companion.review.teeny.search import gain_for, win_chance
from companion.review.teeny.swings import NOISE, Weighed

TURNING_POINTS = 4
LEAST_TURN = 0.10
"""A smaller swing is no turning point."""
LEAST_EDGE = 0.10
"""Over a whole match, less luck or skill than this is called even."""

CAVEAT = (
    "Win chances are estimates, for two sides that play as well as the hard opponent. A choice is called a mistake"
    f" only if it costs more than {NOISE * 100:.0f} points, both at first sight and on a deeper look."
)


def judgement(match: Match, weighed: Sequence[Weighed]) -> Judgement:
    swings = tuple(each.swing for each in weighed)
    opening = swings[0].before if swings else win_chance(match.state)
    mistakes = sorted((mistake for each in weighed for mistake in each.mistakes), key=lambda mistake: -mistake.loss)
    # Stats that are given at the table show up as drift, in placements that were not judged.
    matchup = opening + fsum(each.swing.drift for each in weighed if each.swing.kind == "placement" and not each.losses)
    history = ledger.happenings(match)
    accounts = {side: _account(side, weighed, history) for side in SIDES}
    return Judgement(
        chances=(opening, *(chance for each in weighed for chance in each.chances)),
        swings=swings,
        turning_points=_turning_points(swings),
        mistakes=tuple(mistakes),
        accounts=accounts,
        fates=ledger.fates(history, match.state),
        noise=NOISE,
        verdict=_verdict(match.state, matchup, accounts),
        caveat=CAVEAT,
    )


def _account(side: Side, weighed: Sequence[Weighed], history: list[ledger.Happening]) -> Account:
    luck = fsum(each.swing.luck for each in weighed)
    losses = [loss for each in weighed if each.swing.side == side for loss in each.losses]
    return Account(gain_for(side, luck), fsum(losses), len(losses), ledger.specials(history, side))


def _turning_points(swings: Sequence[Swing]) -> tuple[Swing, ...]:
    def size(swing: Swing) -> float:
        return abs(swing.after - swing.before)

    played = [swing for swing in swings if swing.kind != "agreement" and size(swing) >= LEAST_TURN]
    return tuple(sorted(sorted(played, key=size)[-TURNING_POINTS:], key=lambda swing: swing.start))


def _verdict(state: State, matchup: float, accounts: dict[Side, Account]) -> str:
    if not any(account.choices for account in accounts.values()):
        return "Nothing has been played yet."
    edges = {"dice": accounts["A"].luck, "play": accounts["B"].given_away - accounts["A"].given_away}
    if abs(matchup - 0.5) >= LEAST_EDGE:
        edges["warband"] = matchup - 0.5
    details = " ".join(_edge(state, cause, edge) for cause, edge in edges.items())
    if state.winner not in SIDES:
        return details
    winner: Side = "A" if state.winner == "A" else "B"
    for_winner = {cause: gain_for(winner, edge) for cause, edge in edges.items()}
    cause = max(for_winner, key=for_winner.__getitem__)
    if state.called_off or for_winner[cause] < LEAST_EDGE:
        return f"{state.name(other(winner))} conceded. " * state.called_off + details
    how = {"dice": "the dice", "play": "better play", "warband": "the stronger warband"}[cause]
    return f"{state.name(winner)} won mostly on {how}. {details}"


def _edge(state: State, cause: str, edge: float) -> str:
    if abs(edge) < LEAST_EDGE:
        return f"The {cause} {'were' if cause == 'dice' else 'was'} about even."
    name, points = state.name("A" if edge > 0 else "B"), f"{abs(edge) * 100:.0f} points"
    return {
        "dice": f"The dice gave {name} {points} of win chance.",
        "play": f"{name}'s choices were {points} better.",
        "warband": f"{name}'s warband started {points} above even.",
    }[cause]
