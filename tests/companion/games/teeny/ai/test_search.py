from statistics import fmean

import pytest
from msgspec import structs

from companion.engine.values import FACES, Concede, Draw, Roll, other
from companion.games.teeny.ai.search import awaits_die, static_value, win_chance
from companion.games.teeny.presets import matchup
from companion.games.teeny.rules.commands import Attack, End, Target
from companion.games.teeny.rules.decide import try_commands
from companion.games.teeny.rules.setup import Setup, Sides, Warband
from companion.games.teeny.rules.state import start
from tests.companion.games.teeny.ai.positions import drawn, states_of, unruly_match

DUEL = """A14 B14 . . . .
          .   .   . . . .
          .   .   . . . .
          .   .   . . . .
          .   .   . . . .
          .   .   . . . ."""


def with_sides_swapped(state):
    def swapped(side):
        return side and other(side)

    return state.but(
        minis={name: structs.replace(mini, side=other(mini.side)) for name, mini in state.minis.items()},
        specials={other(side): count for side, count in state.specials.items()},
        **{field: swapped(getattr(state, field)) for field in ("first", "impetus", "side")},
    )


@pytest.mark.parametrize("seed", range(6))
def test_every_state_has_a_chance_that_does_not_depend_on_which_side_is_called_a(seed):
    for state in states_of(unruly_match(seed, length=80))[::3]:
        assert 0 <= win_chance(state) <= 1
        if state.waiting not in ("roll-off", "over"):
            assert win_chance(with_sides_swapped(state)) == pytest.approx(1 - win_chance(state), abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_the_chance_before_a_die_is_the_mean_over_its_faces(seed):
    for state in filter(awaits_die, states_of(unruly_match(seed, length=60))):
        assert win_chance(state) == pytest.approx(fmean(win_chance(try_commands(state, Roll(die))) for die in FACES))


def test_a_match_that_is_over_is_certain():
    state = drawn(DUEL)
    assert [win_chance(try_commands(state, end)) for end in (Concede("B"), Draw(), Concede("A"))] == [1, 0.5, 0]
    assert win_chance(try_commands(state, Attack("a6", "b6"), Roll(6), Roll(1))) == 1


def test_a_duel_is_near_its_exact_value():
    slays = 5 / 6 * 4 / 6
    both_miss = (1 - slays) ** 2
    assert win_chance(drawn(DUEL)) == pytest.approx(slays + both_miss / 2, abs=0.04)


def test_naming_the_target_after_the_hit_die_is_worth_the_same_as_before_it():
    state = drawn(DUEL)
    assert win_chance(try_commands(state, Attack("a6"))) == win_chance(try_commands(state, Attack("a6", "b6")))
    assert win_chance(try_commands(state, Attack("a6"), Roll(5), Target("b6"))) > win_chance(state)


def test_passing_up_a_kill_lowers_the_chance():
    assert win_chance(try_commands(drawn(DUEL), End("a6"))) < win_chance(drawn(DUEL)) - 0.3


def test_each_mini_more_is_a_better_chance():
    chances = [static_value(start(matchup([(2, 4)] * size, [(2, 4)] * 4))) for size in range(1, 9)]
    assert chances == sorted(set(chances))
    assert chances[3] == pytest.approx(0.5)


def test_warbands_with_no_stats_yet_are_even():
    assert win_chance(start(Setup(Sides(Warband(), Warband())))) == pytest.approx(0.5)
