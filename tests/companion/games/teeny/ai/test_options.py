"""The search's short cuts, held to the rules."""

from statistics import fmean

import pytest

from companion.engine.values import FACES, Roll
from companion.games.teeny.ai.expectation import _value_exactly
from companion.games.teeny.ai.options import list_options
from companion.games.teeny.ai.search import static_value
from companion.games.teeny.ai.weights import FITTED
from companion.games.teeny.rules.commands import Attack, End, Knockdown
from companion.games.teeny.rules.decide import legal_commands, try_commands
from tests.companion.games.teeny.ai.positions import drawn, states_of, unruly_match


def activations(seed, every=7):
    states = states_of(unruly_match(seed))
    return [state for state in states if state.waiting == "activation" and max(state.specials.values()) < 10][::every]


def key(state, mini):
    return state.minis[mini].at, state.minis[mini].down, state.specials[state.side], state.active


def reachable(state, mini):
    """Every state that legal steps lead to, with the strike on the way if there is one. Strikes all miss."""
    found = {(None, *key(state, mini)): state}
    frontier = [(None, state)]
    for strike, here in frontier:
        for command in legal_commands(here):
            if command.mini == mini and not isinstance(command, End):
                striking = isinstance(command, Attack | Knockdown)
                there = try_commands(here, command, *[Roll(1)] * striking)
                so_far = command if striking else strike
                if found.setdefault((so_far, *key(there, mini)), there) is there:
                    frontier.append((so_far, there))
    return found


def most_specials_left(found):
    """For each strike and each square to end on, standing."""
    best = {}
    for strike, square, down, specials, _ in found:
        if not down:
            best[strike, square] = max(specials, best.get((strike, square), 0))
    return best


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_whatever_the_rules_allow_an_option_does_for_no_more_specials(seed):
    for state in activations(seed, every=30):
        mini = state.may_act()[0]
        offered, explored = [], set()
        for option in list_options(state, mini):
            *steps, last = option.commands(state)
            if not option.strike:
                offered.append((None, *key(try_commands(state, *steps), mini.id)))
            elif (last, key(missed := try_commands(state, *steps, last, Roll(1)), mini.id)) not in explored:
                explored.add((last, key(missed, mini.id)))
                for retreat in list_options(missed, missed.minis[mini.id]):
                    offered.append((last, *key(try_commands(missed, *retreat.commands(missed)[:-1]), mini.id)))
        assert most_specials_left(offered) == most_specials_left(reachable(state, mini.id))


def through_the_rules(state):
    """What the search should find, with every die and every retreat put to the rules."""
    if state.winner or not state.active:
        return static_value(state)
    if state.strike:
        outcomes = [try_commands(state, Roll(die)) for die in FACES]
        values = {index: through_the_rules(outcomes[index]) for index in set(map(outcomes.index, outcomes))}
        return fmean(values[outcomes.index(outcome)] for outcome in outcomes)
    retreats = [
        static_value(try_commands(state, *option.commands(state))) for option in list_options(state, state.actor)
    ]
    return max(retreats) if state.side == "A" else min(retreats)


@pytest.mark.parametrize("seed", range(6))
def test_an_option_is_worth_what_playing_it_through_the_rules_gives(seed):
    for state in activations(seed, every=20):
        every = [option for mini in state.may_act() for option in list_options(state, mini)]
        for option, chance in list(zip(every, _value_exactly(state, every, FITTED), strict=True))[::-1][
            :: len(every) // 3 + 1
        ]:
            assert chance == pytest.approx(through_the_rules(try_commands(state, *option.commands(state))), abs=1e-4)


def test_a_mini_that_is_walled_in_can_leave_through_the_square_of_the_one_that_it_slays():
    state = drawn(
        """A16 B16 .   . . .
           B16 B16 .   . . .
           .   .   .   . . .
           .   .   .   . . .
           .   .   .   . . .
           .   .   .   . . .""",
        specials=(6, 0),
    )
    every = list_options(state, state.minis["a6"])
    assert {option.square for option in every} == {"a6"}
    for option, chance in zip(every, _value_exactly(state, every, FITTED), strict=True):
        assert chance == pytest.approx(through_the_rules(try_commands(state, *option.commands(state))), abs=1e-4)
