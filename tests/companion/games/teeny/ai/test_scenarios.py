"""The opponent plays to a scenario."""

import msgspec
from msgspec import structs

from companion.games.teeny.ai import choose, estimate, is_plain
from companion.games.teeny.ai.search import play_legal, static_value
from companion.games.teeny.presets import PRESETS
from companion.games.teeny.rules.commands import UseSpecial
from companion.games.teeny.rules.scenario import Scenario, Special
from companion.games.teeny.scenarios import BUILT_IN
from tests.companion.games.teeny.ai.positions import drawn

FAR_APART = """B13 . . . . .
               .   . . . . .
               .   . . . . .
               .   . . . . .
               .   . . . . .
               .   . . . . A14"""


def within(state, **scenario):
    return state.but(setup=structs.replace(state.setup, scenario=msgspec.convert(scenario, Scenario)))


def test_it_goes_for_an_objective():
    for objective in ("d1", "f3"):
        state = within(drawn(FAR_APART), objectives=[objective], turns=2)
        assert play_legal(state, *choose(state, "hard", 0)).minis["f1"].at == objective


def test_it_pushes_the_holder_off_an_objective_to_win_the_last_turn():
    gust = msgspec.to_builtins(Special("Gust", "enemy", range=5, needs=1, effect="push"))
    state = within(drawn(FAR_APART, (1, 0), acted="a6"), objectives=["a6", "f1"], turns=1, specials=[gust])
    assert choose(state, "hard", 0) == (UseSpecial("f1", "Gust", "a6"),)


def test_a_lead_is_worth_more_as_the_turns_run_out():
    ahead = drawn(FAR_APART).but(points=(2, 0))
    early, late = (static_value(within(ahead, objectives=["c3"], turns=turns)) for turns in (6, 1))
    assert early < late > 0.95


def test_cover_is_worth_something():
    state = drawn(FAR_APART, (0, 6))
    assert static_value(within(state, cover=["f1"])) > static_value(state)


def test_it_knows_a_scenario_from_the_plain_game_and_estimates_no_matchup():
    plain = PRESETS[0].setup
    well = structs.replace(plain, scenario=BUILT_IN["the-well"])
    named = structs.replace(plain, scenario=Scenario("Tuesday"))
    assert [is_plain(setup) for setup in (plain, named, well)] == [True, True, False]
    assert estimate(well) is None
