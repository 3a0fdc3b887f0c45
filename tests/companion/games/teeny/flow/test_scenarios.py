"""The table follows a scenario through its rules alone."""

import pytest

from tests.companion.games.teeny.flow.players import empty_table, table
from tests.companion.games.teeny.rules.diagrams import DUEL


def special(effect, needs=3, target="enemy", reach=1):
    return {"name": "Trick", "target": target, "range": reach, "needs": needs, "effect": effect}


def duel(*args, diagram=DUEL, **options):
    return table(diagram, "c4", scenario={"specials": [special(*args, **options)]})


def test_a_match_with_terrain_a_push_and_an_objective_is_followed_from_views_and_dice_alone():
    scenario = {"blocked": ["c3"], "cover": ["e4"], "objectives": ["d4"], "turns": 2, "specials": [special("push")]}
    players = empty_table([(2, 5)], [(2, 3)], board={"c3": "B"}, scenario=scenario)  # a blue rock
    players.put(b3="A").put(d4="B").press(3, 4)
    players.move("b3-c4").press(5).move("d4-e4")  # Red shoves Blue off the objective
    players.press(1).press(2, 6)  # Blue misses from there, and they roll off
    players.move("c4-d4").press(6, 3)  # Red takes the objective and hits, but cover saves Blue
    players.press(2).wait(6)
    assert players.record[4:] == [
        *("move A1 c4", "special A1 Trick B1", "roll 5", "end A1", "attack B1 A1", "roll 1", "end B1"),
        *("roll 2", "roll 6"),
        *("move A1 d4", "attack A1 B1", "roll 6", "roll 3", "end A1", "attack B1 A1", "roll 2", "end B1"),
    ]
    assert (players.state.winner, players.state.points) == ("A", (1, 0))


def test_with_no_camera_the_win_that_is_shown_after_the_last_strike_is_recorded():
    players = empty_table([(5, 5)], [(5, 3)], camera=False, scenario={"objectives": ["a3"], "turns": 1})
    players.press("OK", "OK", 3, 4).press(1).press(1)
    assert (players.screen[0], players.state.winner) == ("Red wins", None)
    assert players.wait(6).state.winner == "A"


def test_a_die_and_its_push_under_one_arm_with_the_next_move():
    players = duel("push").reach().press(3).carry("d4-e4", "f6-f5").withdraw()
    assert (players.record, players.state.minis["d4"].acted) == (["special c4 Trick d4", "roll 3", "end c4"], False)


def test_a_push_that_nobody_carries_out_was_an_attack():
    assert duel("push").press(3, 5).move("f6-f5").record[0] == "attack c4 d4"


@pytest.mark.parametrize(("needs", "die"), [(1, []), (3, ["unknown-roll succeeded"])])
def test_a_swap_is_no_move_of_either_mini(needs, die):
    assert duel("swap", needs).move("c4-d4", "d4-c4").record == ["special c4 Trick d4", *die]


def test_a_mini_may_move_and_swap_under_one_arm():
    assert duel("swap", 1).move("c4-d4", "d4-c5").record == ["move c4 c5", "special c4 Trick d4"]


def test_a_friend_that_is_stood_up_by_a_special_keeps_its_go():
    fallen = DUEL.replace("1 A", "1 a")
    players = table(
        fallen, "c4", scenario={"specials": [special("stand", 1, "friend", 5)]}, a1={"attack": 1, "speed": 2}
    )
    assert players.put(a1="A").record == ["special c4 Trick a1"]


def test_special_cycles_the_home_made_too_and_ok_uses_one_that_needs_no_die():
    assert duel("push").press("SPECIAL", "SPECIAL", "SPECIAL", 2).record == ["special c4 Trick d4", "roll 2"]
    pushed = duel("push", 1).press("SPECIAL", "SPECIAL", "SPECIAL", "OK")
    assert (pushed.record, len(pushed.referee.screen().chores)) == (["special c4 Trick d4"], 1)
    assert pushed.move("d4-e4").referee.screen().chores == ()


def test_a_base_outside_its_zone_is_pointed_out_and_stands():
    players = empty_table(*[[(2, 3)]] * 2, scenario={"zones": {"A": ["a1"]}}).put(c4="A")
    assert (players.cue, players.remark, players.state.minis["A1"].at) == ("refused", "That is outside its zone", "c4")


def test_with_no_camera_the_stand_in_squares_are_open_and_in_the_zones():
    scenario = {"blocked": ["a4"], "zones": {"A": ["f1"]}}
    players = empty_table(*[[(2, 3)]] * 2, camera=False, scenario=scenario).press("OK", "OK")
    assert players.record == ["place A1 f1", "place B1 b4"]
