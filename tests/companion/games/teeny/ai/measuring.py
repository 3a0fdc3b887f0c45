"""Results of games with the luck taken out, which tell as much as many times that number of plain ones.

Each die's effect on a quick estimate is subtracted from the result. Over a die's faces that effect averages zero,
however poor the estimate, so the mean result is unchanged.
"""

from math import sqrt
from random import Random
from statistics import fmean, stdev

from companion.engine.values import SIDES, Roll
from companion.games.teeny.ai.search import RESULTS, die_expectation, play, roll_off_expectation, static_value
from tests.companion.games.teeny.ai.players import opponent

BOTH_HARD = dict.fromkeys(SIDES, opponent("hard"))


def mean_and_error(values):
    return fmean(values), stdev(values) / sqrt(len(values))


def without_luck(state, seed, players=BOTH_HARD):
    """Side A's result from a state onwards."""
    luck = 0.0
    for commands, reached in play(state, players, Random(seed)):
        if isinstance(commands[0], Roll) and state.strike:
            luck += _quickly(reached) - _quickly(state)
        elif isinstance(commands[0], Roll) and reached.step:
            luck += static_value(reached) - roll_off_expectation(state.but(side="A"))
        state = reached
    return RESULTS[state.winner] - luck


def _quickly(state):
    return die_expectation(state, _quickly) if state.strike and not state.winner else static_value(state)
