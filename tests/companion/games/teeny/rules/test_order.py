import msgspec
import pytest

from companion.engine.match import Match
from companion.engine.values import Concede, Draw, Roll
from companion.games.teeny.presets import matchup
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import End, Move, Place
from companion.games.teeny.rules.setup import Setup
from tests.companion.games.teeny.rules.diagrams import DUEL, Play, stats, teeny


def deploying(a=2, b=2, **switches):
    setup = msgspec.to_builtins(matchup([(2, 3)] * a, [(2, 3)] * b)) | {"switches": switches}
    return Play(Match.begin(GAME, msgspec.convert(setup, Setup)))


def deployed(**switches):
    return deploying(1, 1, **switches).do(Place("B1", "f6"), Place("A1", "a1"))


def test_either_side_may_place_first_and_then_they_alternate():
    match = deploying().do(Place("B2", "c3"))
    assert match.refusal(Place("B1", "d3")) == "It is Red's turn to place."
    assert match.refusal(Place("A1", "c3")) == "There is already a mini on c3."
    assert match.refusal(Place("A1", "g7")) == "g7 is not a square: they run from a1 to f6."
    assert match.refusal(Place("A1", "c4")) is None


def test_the_side_with_minis_left_over_places_the_rest():
    match = deploying(a=1, b=3).do(Place("A1", "a1"), Place("B1", "f6"), Place("B2", "f5"), Place("B3", "f4"))
    assert (match.state.turn, match.waiting) == (1, "roll-off")


def test_a_warband_with_no_stats_gives_them_as_each_mini_is_placed():
    match = Play(Match.begin(GAME, msgspec.convert({"sides": {"A": {"size": 1}, "B": {"size": 1}}}, Setup)))
    assert match.refusal(Place("A1", "a1")) == "A mini needs an Attack from 1 to 5."
    assert match.refusal(Place("A1", "a1", 5, 1)) == "A mini needs a Speed from 2 to 6."
    placed = match.do(Place("A1", "a1", 5, 2)).state.minis["A1"]
    assert (placed.at, placed.stats) == ("a1", "A5 S2")


def test_the_lower_die_has_impetus_and_each_die_is_its_own_sides_specials():
    state = deployed().roll_off(5, 2).state
    assert (state.impetus, state.side, state.specials) == ("B", "B", {"A": 5, "B": 2})


def test_a_tie_is_rolled_again():
    match = deployed().roll_off(3, 3)
    assert match.waiting == "roll-off"
    assert match.roll_off(1, 2).state.impetus == "A"


def test_with_the_swap_switch_a_tie_goes_to_the_first_placer_and_then_changes_hands():
    match = deployed(tie="swap").roll_off(3, 3)
    assert (match.state.impetus, match.state.specials) == ("B", {"A": 3, "B": 3})
    assert match.end("B1", "A1").roll_off(6, 6).state.impetus == "A"


def test_specials_are_lost_at_the_turns_end():
    assert deployed().roll_off(1, 6).end("A1", "B1").state.specials == {"A": 0, "B": 0}


@pytest.mark.parametrize("value", [0, 7, -1])
def test_a_die_shows_one_to_six(value):
    assert deployed().refusal(Roll(value)) == "A die shows 1 to 6."


def test_the_sides_alternate_within_a_step_and_the_owner_picks_the_mini():
    match = teeny(DUEL, to_act="c4")
    assert match.up == ["c4", "a1"]
    assert match.end("a1").up == ["f6", "d4"]
    assert match.refusal(End("c4")) == "It is Blue's go."
    assert match.end("d4").up == ["c4"]
    assert match.refusal(End("a1")) == "Red 2 has already acted this turn."


def test_the_impetus_side_opens_every_step_and_empty_steps_are_skipped():
    match = teeny(DUEL, to_act="c4", c4=stats(speed=6), a1=stats(speed=2), d4=stats(speed=2), f6=stats(speed=2))
    assert match.refusal(End("a1")) == "Red 2 has Speed 2, and this is step 6."
    assert (match.end("c4").state.step, match.up) == (2, ["a1"])
    assert match.end("a1", "f6").up == ["d4"]


def test_an_activation_is_closed_only_by_end():
    match = teeny(DUEL, to_act="c4").move("c4", "c5", "c6")
    assert match.refusal(Move("d4", "d5")) == "Red 1 has not ended its activation."


def test_the_slain_lose_their_go():
    match = teeny(DUEL, to_act="c4").attack("c4", "d4").hit_die(6).save_die(1).end("c4")
    assert match.up == ["f6"]
    assert match.refusal(End("d4")) == "Blue 2 has been slain."


def test_the_last_side_with_a_mini_wins_at_once():
    match = teeny(DUEL, to_act="c4").correct(mini="f6", slain=True).attack("c4", "d4").hit_die(6).save_die(1)
    assert (match.waiting, match.state.winner) == ("over", "A")
    assert match.refusal(End("c4")) == match.refusal(Draw()) == "The match is over."


def test_conceding_and_a_draw_are_open_even_mid_roll():
    assert teeny(DUEL, to_act="c4").attack("c4", "d4").do(Concede("A")).state.winner == "B"
    assert deploying().do(Draw()).state.winner == "draw"
