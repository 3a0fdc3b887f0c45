from random import Random

import pytest
from msgspec import structs

from companion.engine.values import Roll
from companion.games.teeny.ai import NOTICED_SHARE, choose
from companion.games.teeny.ai.search import awaits_die
from companion.games.teeny.presets import PRESETS
from companion.games.teeny.rules.commands import Attack, End, Place, Target
from companion.games.teeny.rules.decide import try_commands
from companion.games.teeny.rules.setup import Setup, Sides, Solo, Warband
from companion.games.teeny.rules.state import start
from tests.companion.games.teeny.ai.players import at_random, opponent
from tests.companion.games.teeny.ai.positions import drawn, played, states_of, unruly_match

NO_STATS = Setup(Sides(Warband(size=3), Warband(size=3)), solo=Solo("B"))


@pytest.mark.parametrize("seed", range(12))
def test_whatever_has_happened_its_choice_is_legal_and_runs_up_to_a_die_or_an_end(seed):
    random = Random(seed)
    for state in states_of(unruly_match(seed, setup=NO_STATS if seed % 4 == 0 else None))[::2]:
        commands = choose(state, random.choice(list(NOTICED_SHARE)), seed)
        assert bool(commands) != bool(state.winner or awaits_die(state))
        if commands:
            reached = try_commands(state, *commands)
            assert awaits_die(reached) or not reached.active or state.waiting == "target"


@pytest.mark.parametrize("strength", NOTICED_SHARE)
def test_it_plays_a_match_to_its_end_and_the_same_way_again(strength):
    first, second = (played(PRESETS[1].setup, (opponent(strength), at_random), seed=2) for _ in range(2))
    assert first.state.winner and not first.state.called_off
    assert states_of(first) == states_of(second)


def test_it_takes_the_enemy_that_has_yet_to_strike():
    state = drawn(
        """B24 A25 B24 . . .
           .   .   .   . . .
           .   .   .   . . .
           .   .   .   . . .
           .   .   .   . . .
           .   .   .   . . .""",
        acted="a6",
    )
    assert choose(state, "hard", 0)[-1] == Attack("b6", "c6")
    assert choose(try_commands(state, Attack("b6"), Roll(6)), "hard", 0) == (Target("c6"),)


def test_it_dashes_out_of_reach_after_a_miss():
    state = drawn(
        """A25 B14 . . . .
           .   .   . . . .
           .   .   . . . .
           .   .   . . . .
           .   .   . . . .
           .   .   . . . .""",
        specials=(3, 0),
    )
    missed = try_commands(state, Attack("a6", "b6"), Roll(1))
    *dashes, end = choose(missed, "hard", 0)
    assert dashes[-1].to[1] == "3"
    assert end == End("a6")


def test_it_uses_focus_when_nobody_else_needs_the_special():
    state = drawn("A56 . . . . B12\n" + ". . . . . .\n" * 5, specials=(1, 0), acted="f6")
    assert choose(state, "hard", 0) == (Attack("a6", "f6", focus=True),)


def test_it_places_first_for_its_own_side():
    state = start(structs.replace(PRESETS[0].setup, solo=Solo("B")))
    [place] = choose(state, "fair", 0)
    assert state.minis[place.mini].side == "B"


def test_when_stats_are_given_at_the_table_it_matches_the_players():
    [place] = choose(try_commands(start(NO_STATS), Place("A1", "a1", 4, 3)), "hard", 0)
    assert (place.attack, place.speed) == (4, 3)
