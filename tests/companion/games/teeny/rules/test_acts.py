import pytest

from companion.engine.values import Roll
from companion.games.teeny.rules.commands import Attack, Dash, Knockdown, Move, Stand, Target
from tests.companion.games.teeny.rules.diagrams import DUEL, stats, teeny

FLOORED = """6 . . . . . B
             5 . . . . . .
             4 . . A b . .
             3 . . . . . .
             2 . . . . . .
             1 a . . . . ."""


def test_a_mini_moves_two_squares_one_at_a_time():
    match = teeny(DUEL, to_act="c4")
    assert match.refusal(Move("c4", "c6")) == "c6 is not next to c4."
    assert match.refusal(Move("c4", "d4")) == "There is already a mini on d4."
    assert match.move("c4", "d5", "e5").refusal(Move("c4", "e6")) == "Red 1 has no action left to move with."


def test_a_strike_forfeits_the_action_that_is_left():
    match = teeny(DUEL, to_act="c4").attack("c4", "d4").hit_die(1)
    assert match.refusal(Move("c4", "c5")) == "Red 1 has struck, so it cannot move now."
    assert match.refusal(Attack("c4", "d4")) == "Red 1 has struck, so it cannot attack now."


def test_two_moves_leave_no_strike_and_the_refusal_says_how_to_keep_one():
    def refusal(specials):
        return teeny(DUEL, to_act="c4", specials=specials).move("c4", "c5", "d5").refusal(Attack("c4", "d4"))

    assert refusal((0, 0)) == "Red 1 has no action left to attack with."
    assert refusal((1, 0)) == f"{refusal((0, 0))} Undo, and Dash a square to keep one."


def test_a_mini_that_is_down_can_only_stand_and_that_costs_an_action():
    match = teeny(FLOORED, to_act="a1")
    assert match.refusal(Move("a1", "a2")) == match.refusal(Dash("a1", "a2"))
    assert match.refusal(Move("a1", "a2")) == "Red 2 is down, and must stand up first."
    assert match.stand("a1").refusal(Stand("a1")) == "Red 2 is already standing."
    assert match.move("a1", "a2").refusal(Move("a1", "a3")) == "Red 2 has no action left to move with."


def test_an_attack_reaches_attack_squares_through_anybody():
    match = teeny(DUEL, to_act="c4", c4=stats(attack=3))
    assert match.refusal(Attack("c4", "f6")) is None
    assert match.refusal(Attack("a1", "d4")) == "Blue 2 is 3 squares from Red 2, whose Attack reaches 2."
    assert match.refusal(Attack("c4", "a1")) == "Red 2 is on the same side."


@pytest.mark.parametrize(
    ("attack", "focus", "lowest"),
    [(1, False, 2), (2, False, 3), (5, False, 6), (2, True, 2), (3, True, 3), (5, True, 5)],
)
def test_an_attack_hits_above_attack_with_one_more_for_focus_but_never_on_a_one(attack, focus, lowest):
    def hits(die):
        match = teeny(DUEL, to_act="c4", c4=stats(attack=attack))
        return match.attack("c4", "d4", focus).hit_die(die).waiting == "save"

    assert [die for die in range(1, 7) if hits(die)] == list(range(lowest, 7))


@pytest.mark.parametrize("speed", [2, 3, 4, 5])
def test_a_target_saves_above_its_speed(speed):
    def slain(die):
        match = teeny(DUEL, to_act="c4", d4=stats(speed=speed))
        return match.attack("c4", "d4").hit_die(6).save_die(die).slain

    assert (slain(speed), slain(speed + 1)) == (["d4"], [])


def test_a_mini_that_is_down_must_save_twice():
    match = teeny(FLOORED, to_act="c4").attack("c4", "d4").hit_die(3).save_die(4)
    assert match.waiting == "save"
    assert match.save_die(3).slain == ["d4"]
    assert not match.state.minis["d4"].down


def test_the_second_save_is_not_asked_for_after_a_failure():
    assert teeny(FLOORED, to_act="c4").attack("c4", "d4").hit_die(3).save_die(1).waiting == "activation"


def test_speed_six_is_slain_with_no_die_asked_for():
    assert teeny(DUEL, to_act="c4", d4=stats(speed=6)).attack("c4", "d4").hit_die(3).slain == ["d4"]


@pytest.mark.parametrize(("die", "slain"), [(5, ["d4"]), (6, [])])
def test_with_the_six_saves_switch_a_natural_six_saves_speed_six(die, slain):
    match = teeny(DUEL, to_act="c4", d4=stats(speed=6), switches={"six_saves": True})
    assert match.attack("c4", "d4").hit_die(3).save_die(die).slain == slain


def test_an_attack_with_no_target_asks_for_one_only_after_a_hit():
    assert teeny(DUEL, to_act="c4").attack("c4").hit_die(2).waiting == "activation"
    match = teeny(DUEL, to_act="c4").attack("c4").hit_die(3)
    assert match.refusal(Roll(4)) == "Say which enemy was hit first."
    assert match.refusal(Target("f6")) == "Blue 1 is 3 squares from Red 1, whose Attack reaches 2."
    assert match.target("d4").waiting == "save"
    assert teeny(DUEL, to_act="a1").refusal(Attack("a1")) == "No enemy is in range of Red 2."


def test_focus_takes_a_special_and_both_actions_but_a_dash_is_no_move():
    assert "takes both actions" in teeny(DUEL, to_act="c4").move("c4", "c5").refusal(Attack("c4", "d4", True))
    assert "takes both actions" in teeny(FLOORED, to_act="d4").stand("d4").refusal(Attack("d4", "c4", True))
    match = teeny(DUEL, to_act="c4").dash("c4", "c5").attack("c4", "d4", focus=True)
    assert match.state.specials["A"] == 0


def test_focus_cannot_help_attack_one():
    match = teeny(DUEL, to_act="c4", c4=stats(attack=1))
    assert match.refusal(Attack("c4", "d4", True)) == "Focus cannot help Attack 1: only a natural 1 misses."


@pytest.mark.parametrize(("die", "down"), [(3, False), (4, True)])
def test_a_knockdown_needs_four_and_spends_its_special_either_way(die, down):
    match = teeny(DUEL, to_act="c4").knockdown("c4", "d4").knockdown_die(die)
    assert (match.state.minis["d4"].down, match.state.specials["A"], match.waiting) == (down, 1, "activation")


def test_a_knockdown_needs_a_standing_enemy_beside_it_and_a_special():
    assert teeny(FLOORED, to_act="c4").refusal(Knockdown("c4", "d4")) == "Blue 2 is already down."
    assert teeny(DUEL, to_act="c4").refusal(Knockdown("c4", "f6")) == "Blue 1 is not next to Red 1."
    broke = teeny(DUEL, to_act="c4", specials=(0, 6))
    assert broke.refusal(Knockdown("c4", "d4")) == "Red has no special left for a Knockdown."


def test_a_dash_comes_before_or_after_anything_while_the_pool_lasts():
    match = teeny(DUEL, to_act="c4").dash("c4", "c5").move("c4", "d5").attack("c4", "d4").hit_die(1).dash("c4", "c6")
    assert match.refusal(Dash("c4", "b6")) == "Red has no special left for a Dash."


def test_with_the_once_switch_there_is_one_dash_and_none_with_focus():
    def once():
        return teeny(DUEL, to_act="c4", specials=(6, 6), switches={"dash": "once"})

    dashed, focused = once().dash("c4", "c5"), once().attack("c4", "d4", focus=True).hit_die(1)
    assert dashed.refusal(Dash("c4", "c6")) == "The house rule allows one Dash an activation."
    assert dashed.refusal(Attack("c4", "d4", True)) == "The house rule allows no Focus with a Dash."
    assert focused.refusal(Dash("c4", "c5")) == "The house rule allows no Dash with Focus."


def test_each_of_two_saves_is_called_by_its_number():
    match = teeny(FLOORED, to_act="c4").attack("c4", "d4").hit_die(3)
    for which in ("first", "second"):
        assert match.match.game.prompt(match.state).detail == f"Blue rolls to save Blue 2, the {which} of two."
        match.save_die(4)
        assert match.match.told(match.match.now) == [f"Blue rolls 4, the {which} of two: saved."]
