"""What holds in any scenario, tried on seeded random ones."""

from copy import deepcopy
from fractions import Fraction
from random import Random

import pytest

from companion.analysis import analyse
from companion.engine.errors import Refused
from companion.engine.match import Entry
from companion.engine.parsing import parse_json
from companion.engine.record import exported, imported, parse_record, written
from companion.engine.values import FACES, Roll, Undo
from companion.games.teeny.ai import choose
from companion.games.teeny.ai.expectation import _value_exactly
from companion.games.teeny.ai.options import list_options
from companion.games.teeny.ai.search import awaits_die
from companion.games.teeny.ai.weights import FITTED
from companion.games.teeny.rules import GAME, activations
from companion.games.teeny.rules.commands import Attack, Correct, StrikeCommand, UseSpecial
from companion.games.teeny.rules.decide import legal_commands, try_commands
from tests.companion.games.teeny.ai.test_options import through_the_rules
from tests.companion.games.teeny.rules.chance import any_command, any_scenario_match

pytestmark = pytest.mark.slow


def any_scenario_command(random, state):
    mini, target = random.choices(list(state.minis), k=2)
    use = UseSpecial(mini, f"Trick {random.randrange(3)}", target)
    odd = [use, Correct(allow=use), Correct(side=random.choice("AB"), points=random.randint(-1, 4))]
    return random.choice(odd) if random.random() < 0.1 else any_command(random, state)


def states(seed):
    """Those of a match played at random. Specials are kept coming, so that they are tried."""
    random = Random(seed)
    state = any_scenario_match(random).state
    for _ in range(150):
        if state.winner:
            return
        yield state
        state = try_commands(state, random.choice(legal_commands(state)))
        if state.step and not state.active:
            state = state.but(specials={"A": 2, "B": 3})


@pytest.mark.parametrize("seed", range(10))
def test_any_commands_leave_a_possible_state_with_a_way_on_a_way_back_and_a_true_record(seed):
    random = Random(seed)
    match, entries = any_scenario_match(random), []
    for _ in range(130):
        before, command = match.state, any_scenario_command(random, match.state)
        described = deepcopy(GAME.describe(before))
        try:
            entries.append(Entry(command, match.judge(command)))
        except Refused:
            assert GAME.describe(match.state) == described
            continue
        match = match.with_entry(entries[-1])
        assert GAME.check_invariants(match.state) is None
        assert match.state.winner or legal_commands(match.state)
        assert all(sentence.endswith((".", ":")) for sentence in match.told(match.now))
        assert match.play(Undo()).state == before
    again, _ = imported(parse_record(parse_json(written(exported(match, entries)), "It")))
    assert again.state == match.state


def enumerated(state, succeeded):
    if not state.strike:
        return Fraction(succeeded(state))
    return sum(enumerated(try_commands(state, Roll(die)), succeeded) for die in FACES) / len(FACES)


@pytest.mark.parametrize("seed", range(6))
def test_odds_equal_enumeration(seed):
    compared = 0
    for state in [state for state in states(seed) if state.may_act() and not state.active][:12]:
        for command in (each for each in legal_commands(state) if isinstance(each, StrikeCommand)):
            mini, target, kind = state.minis[command.mini], state.minis[command.target], activations.kind_of(command)
            if isinstance(command, Attack):
                hoped = state.with_mini(target.id, at=None, down=False, slain=True)
            else:
                hoped = activations.after_effect(state, mini, activations.special_of(state.scenario, kind), target)
            if hoped.minis != state.minis:  # a mini that is down, and pushed against a wall, shows nothing
                found = enumerated(try_commands(state, command), lambda end, hoped=hoped: end.minis == hoped.minis)
                assert activations.strike_chance(state, mini, kind, target) == found
                compared += 1
    assert compared


@pytest.mark.parametrize("seed", range(4))
def test_the_prompt_and_the_opponent_offer_only_what_is_legal(seed):
    for state in list(states(seed))[::7]:
        if state.turn:
            assert all(try_commands(state, *choice.commands) for choice in GAME.prompt(state).choices)
        assert awaits_die(state) or try_commands(state, *choose(state, "hard", seed))


@pytest.mark.parametrize("seed", range(6))
def test_an_option_is_worth_what_playing_it_through_the_rules_gives(seed):
    for state in [state for state in states(seed) if state.waiting == "activation"][::25]:
        every = [option for mini in state.may_act() for option in list_options(state, mini)]
        valued = list(zip(every, _value_exactly(state, every, FITTED), strict=True))
        for option, chance in valued[:: -(len(every) // 3 + 1)]:
            assert chance == pytest.approx(through_the_rules(try_commands(state, *option.commands(state))), abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_no_scenario_is_given_a_win_chance(seed):
    random = Random(seed)
    match = any_scenario_match(random)
    while not match.state.winner and match.now.depth < 50:
        match = match.play(random.choice(legal_commands(match.state)))
    assert analyse(match).judgement is None
