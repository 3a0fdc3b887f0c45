"""Scenarios: one ruling to a test."""

from fractions import Fraction

import msgspec
import pytest

from companion.engine.errors import Malformed
from companion.engine.record import opening, parse_record
from companion.engine.values import Roll, Undo
from companion.games.teeny.arranging import arrange
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import Correct, Dash, Move, Place, UnknownRoll, UseSpecial
from companion.games.teeny.rules.scenario import KNOCKDOWN, Special
from tests.companion.games.teeny.rules.diagrams import DUEL, Play, stats, teeny
from tests.web import records


def special(effect, target="enemy", range=1, needs=1):
    return {"specials": [{"name": "Trick", "target": target, "range": range, "needs": needs, "effect": effect}]}


def trick(mini, target):
    return UseSpecial(mini, "Trick", target)


def deploying(scenario, a=2, b=2):
    return Play(opening(parse_record(records.teeny(a=[(2, 3)] * a, b=[(2, 3)] * b, scenario=scenario))))


def whereabouts(match, mini):
    return match.state.minis[mini].at, match.state.minis[mini].down


def finish_turn(match):
    turn = match.state.turn
    while match.up and match.state.turn == turn:
        match.end(match.up[0])
    return match


def test_nobody_enters_a_blocked_square_but_attacks_pass_over_it():
    match = teeny(DUEL, "c4", scenario={"blocked": ["d5", "e5"]}, c4=stats(attack=3))
    for command in (Move("c4", "d5"), Dash("c4", "d5"), Correct("c4", at="d5"), Correct(allow=Move("c4", "d5"))):
        assert match.refusal(command) == "d5 is blocked."
    assert match.attack("c4", "f6").waiting == "hit"
    assert deploying({"blocked": ["D5"]}).refusal(Place("A1", "d5")) == "d5 is blocked."


def test_cover_adds_one_to_each_save():
    match = teeny(DUEL.replace("A B", "A b"), "c4", scenario={"cover": ["d4"]}).attack("c4", "d4").hit_die(6)
    die = GAME.prompt(match.state).die
    assert (die.needs, die.sum, die.odds()["Saved"]) == ("3+", "+1 for cover", Fraction(4, 6))
    assert match.save_die(3).save_die(3).slain == []


def test_speed_six_in_cover_saves_on_a_six():
    match = teeny(DUEL, "c4", scenario={"cover": ["d4"]}, c4=stats(speed=6), d4=stats(speed=6))
    assert match.attack("c4", "d4").hit_die(6).save_die(6).slain == []
    assert match.do(Undo()).save_die(5).slain == ["d4"]


@pytest.mark.parametrize("diagram", [DUEL, DUEL.replace("A B", "A b")])
def test_a_failed_save_ends_the_strike(diagram):
    match = teeny(diagram, "c4", scenario={"cover": ["d4"], "turns": 3}).attack("c4", "d4").hit_die(6).save_die(2)
    assert (match.slain, match.waiting) == (["d4"], "activation")
    assert match.refusal(Roll(6))


def test_a_side_with_a_zone_deploys_only_there_unless_both_allow_it():
    match = deploying({"zones": {"A": ["a1", "b1", "c1"]}})
    assert match.refusal(Place("A1", "c3")) == "c3 is outside Ann's zone."
    assert {choice.target for choice in GAME.prompt(match.state).choices if choice.piece == "A1"} == {"a1", "b1", "c1"}
    match.do(Correct(allow=Place("A1", "c3")), Place("B1", "f4"), Place("A2", "b1"))


def test_a_side_may_not_take_the_room_that_the_other_needs():
    match = deploying({"zones": {"A": ["a1", "b1"]}})
    assert match.refusal(Place("B1", "a1")) == "Ann needs a1, or its zone would be too small."


def test_a_zone_that_a_correction_has_filled_does_not_jam_deployment():
    match = deploying({"zones": {"A": ["a1"]}}, a=1).do(Correct(allow=Place("B1", "a1")))
    assert match.do(Place("A1", "c3")).state.side == "B"


def test_a_photo_may_show_scenery_and_a_mini_outside_its_zone():
    match = deploying({"blocked": ["a6"], "zones": {"A": ["a1", "b1"]}})
    proposal = arrange(match.state, ["B....A", *["......"] * 5], {})
    assert proposal.commands == (Correct(allow=Place("A1", "f6")),)


def test_objectives_score_as_the_turn_ends_for_minis_that_are_standing():
    match = teeny(DUEL.replace("A B", "A b"), "c4", scenario={"objectives": ["a1", "c4", "d4", "e1"]})
    assert GAME.describe(match.end("c4").state)["points"] == {"A": 0, "B": 0}
    assert GAME.describe(finish_turn(match).state)["points"] == {"A": 2, "B": 0}


@pytest.mark.parametrize(
    ("diagram", "objectives", "winner"),
    [(DUEL.replace("1 A", "1 ."), ["c4"], "A"), (DUEL.replace("1 A", "1 ."), ["c4", "d4"], "B"), (DUEL, [], "draw")],
)
def test_after_the_last_turn_more_points_wins_and_then_more_minis(diagram, objectives, winner):
    state = finish_turn(teeny(diagram, "c4", scenario={"objectives": objectives, "turns": 1})).state
    assert (state.winner, state.turn, GAME.check_invariants(state)) == (winner, 1, None)


def test_a_correction_after_the_last_turn_is_scored():
    match = finish_turn(teeny(DUEL, "c4", scenario={"objectives": ["c4"], "turns": 1}))
    assert (match.correct(mini="c4", swap="d4").state.points, match.state.winner) == ((0, 1), "B")
    assert match.correct(side="A", points=1).state.winner == "draw"


def test_wiping_out_the_enemy_wins_whatever_the_points():
    match = teeny(DUEL.replace(". B\n", ". .\n"), "c4", scenario={"objectives": ["d4"], "turns": 3, **special("slay")})
    assert match.correct(side="B", points=5).do(trick("c4", "d4")).state.winner == "A"


def test_a_special_is_a_strike_that_is_paid_for_whatever_the_die_shows():
    match = teeny(DUEL, "c4", scenario=special("slay", needs=5)).do(trick("c4", "d4"))
    assert (match.waiting, GAME.prompt(match.state).die.needs) == ("special", "5+")
    assert (match.do(Roll(4)).slain, match.state.specials["A"], match.state.active.actions) == ([], 1, 0)
    assert match.do(Undo(), Roll(5)).slain == match.do(Undo(), UnknownRoll(True)).slain == ["d4"]


@pytest.mark.parametrize(
    ("diagram", "blocked", "target", "result"),
    [
        (DUEL, [], "d4", ("e4", False)),
        (DUEL.replace("A B", "A b"), [], "d4", ("e4", True)),
        (DUEL.replace("5 . . . . .", "5 . . . . B"), [], "f6", ("f6", True)),
        (DUEL.replace("3 . . . . .", "3 . . . . B"), [], "e3", ("f2", False)),
        (DUEL.replace("A B .", "A B B"), [], "d4", ("d4", True)),
        (DUEL, ["e4"], "d4", ("d4", True)),
    ],
)
def test_a_push_goes_one_square_away_or_else_knocks_down(diagram, blocked, target, result):
    match = teeny(diagram, "c4", scenario={"blocked": blocked, **special("push", range=3)})
    assert whereabouts(match.do(trick("c4", target)), target) == result


def test_a_swap_neither_raises_nor_fells():
    match = teeny(DUEL.replace("1 A", "1 a"), "c4", scenario=special("swap", "friend", 3)).do(trick("c4", "a1"))
    assert (whereabouts(match, "c4"), whereabouts(match, "a1")) == (("a1", False), ("c4", True))


def test_a_friend_that_is_stood_up_keeps_its_own_actions():
    match = teeny(DUEL.replace("1 A", "1 a"), "c4", scenario=special("stand", "friend", 3)).do(trick("c4", "a1"))
    assert whereabouts(match.end("c4", "d4").move("a1", "a2", "a3"), "a1") == ("a3", False)


@pytest.mark.parametrize(
    ("scenario", "target", "why"),
    [
        ({}, "d4", "This match has no special called Trick."),
        (special("slay", range=2), "f6", "Blue 1 is 3 squares from Red 1, and Trick reaches only 2."),
        (special("slay", range=5), "a1", "Red 2 is on the same side."),
        (special("swap", "friend"), "d4", "Blue 2 is not a friend."),
        (special("swap", "friend"), "c4", "Red 1 cannot be its own target."),
        (special("stand"), "d4", "Blue 2 is already standing."),
    ],
)
def test_a_special_is_refused_with_the_cause(scenario, target, why):
    assert teeny(DUEL, "c4", scenario=scenario).refusal(trick("c4", target)) == why


@pytest.mark.parametrize("die", range(1, 7))
def test_a_knockdown_is_such_a_special(die):
    scenario = {"specials": [msgspec.to_builtins(KNOCKDOWN) | {"name": "Trick"}]}
    home_made = teeny(DUEL, "c4", scenario=scenario).do(trick("c4", "d4"), Roll(die))
    assert home_made.state == teeny(DUEL, "c4", scenario=scenario).knockdown("c4", "d4").knockdown_die(die).state


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ({"zones": {"B": ["a1", "a2"]}, "blocked": ["a2"]}, "The zone of Bo has 1 open square, too few for 2 minis"),
        ({"zones": {"A": []}}, "The zone of side A has no open square"),
        ({"zones": {"A": ["a1", "a2"], "B": ["a2", "a3"]}}, "the two zones have 3 open squares, too few for 4"),
        ({"objectives": ["c3"], "blocked": ["C3"]}, "The objective on c3 is blocked"),
        (
            {"objectives": ["a1"], "blocked": ["a2", "b1", "b2"], "zones": {"A": ["c3", "c4"], "B": ["d3", "d4"]}},
            "The objective on a1 is walled off",
        ),
        ({"cover": ["g7"]}, "'g7' is not a square"),
        ({"specials": special("push")["specials"] * 2}, "Two specials are called Trick"),
        (special("push", range=6), "range"),
        ({"turns": 0}, "turns"),
        ({"bloked": []}, "bloked"),
    ],
)
def test_a_scenario_that_cannot_be_played_is_refused_with_the_cause(scenario, cause):
    with pytest.raises(Malformed, match=cause):
        deploying(scenario)


def test_a_special_reads_back_as_a_sentence():
    assert KNOCKDOWN.sentence() == "Knockdown: on a 4+, knock down an adjacent enemy."
    blink = Special("Blink", "friend", range=3, needs=1, effect="swap")
    assert blink.sentence() == "Blink: with no die, change squares with a friend within 3 squares."
