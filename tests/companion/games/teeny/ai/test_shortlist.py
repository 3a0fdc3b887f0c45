"""The shortlist, held to the search that has none."""

import numpy as np
import pytest

from companion.analysis.model import for_side
from companion.games.teeny.ai import expectation
from companion.games.teeny.ai.options import list_options
from companion.games.teeny.ai.weights import FITTED
from companion.games.teeny.presets import matchup
from tests.companion.games.teeny.ai.players import greedy, opponent
from tests.companion.games.teeny.ai.positions import drawn, played, states_of

CROWD = """A13 .   A23 .   .   B13
           .   .   .   .   B23 .
           A33 .   .   .   .   B33
           .   .   A43 .   .   .
           A23 .   .   .   B43 .
           .   .   .   B23 .   ."""


def offered(state):
    return [option for mini in state.may_act() for option in list_options(state, mini)]


def both_ways(state):
    return (
        for_side(state.side, value(state, offered(state), FITTED))
        for value in (expectation.option_values, expectation._value_exactly)
    )


def crowded_states():
    for seed, speed in enumerate((2, 4, 6)):
        warband = [(attack, speed) for attack in (1, 2, 2, 3, 4)]
        for state in states_of(played(matchup(warband, warband), (opponent("fair"), greedy), seed)):
            if len(state.may_act()) >= 3:
                yield state


@pytest.mark.slow
def test_it_overrates_no_option_and_hardly_ever_misses_the_best():
    losses = []
    for state in crowded_states():
        quick, full = both_ways(state)
        assert (quick <= full + 1e-6).all()
        assert quick.max() == pytest.approx(full[quick.argmax()], abs=1e-6)
        losses.append(full.max() - quick.max())
    assert len(losses) > 15
    assert np.mean(losses) < 0.001


@pytest.mark.parametrize("side", "AB")
def test_in_a_crowd_it_still_finds_the_best_retreat(side):
    quick, full = both_ways(drawn(CROWD, specials=(6, 6)).but(side=side))
    assert quick.max() == pytest.approx(full.max(), abs=1e-6)


def test_one_mini_alone_is_always_searched_in_full():
    state = drawn(CROWD, specials=(6, 6), acted="a6 c6 a4 c3")
    quick, full = both_ways(state)
    assert (quick == full).all()
