"""Players who say nothing, and forget things."""

from companion.engine.values import Roll
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import Attack
from tests.companion.games.teeny.flow.players import ladder, table
from tests.companion.games.teeny.rules.diagrams import DUEL, stats

CROWD = """6 . . . . . .
           5 . . . B . .
           4 . . A . . .
           3 . . . . B .
           2 . . . . . .
           1 A . . . . ."""


def test_when_a_mini_moves_whose_go_comes_later_those_before_it_passed():
    assert ladder().move("b1-b2").record == ["end a1", "end f6"]


def test_a_move_that_is_put_back_never_happened_and_nor_did_the_passes():
    assert ladder().move("b1-b2").move("b2-b1").record == []


def test_a_die_that_nobody_could_strike_with_is_the_roll_off():
    players = ladder().move("a1-a2").move("f6-f5").move("b1-b2").press(2, 5)
    assert (players.record[-3:], players.state.specials) == (["end e6", "roll 2", "roll 5"], {"A": 2, "B": 5})


def test_a_die_one_short_says_so_and_was_focus_if_the_enemy_then_falls():
    players = table(DUEL, "c4", d4=stats(1), f6=stats(1)).press(2)
    assert players.verdict == ("MISS", 2, "unless Focus")
    assert players.press(1).remark == "So that was Focus"
    assert players.lift("d4").record == ["attack c4 d4 focus", "roll 2", "roll 1"]


def test_a_change_of_mind_is_appended_and_the_log_tells_the_story_that_stands():
    match = table(DUEL, "c4").press(4).put(d4="b").referee.match
    assert (match.revision, match.now.depth) == (6, 2)
    told = [sentence for moment in match.moments() for sentence in match.told(moment)]
    assert told == ["Red 1 tries to knock down Blue 2.", "Red rolls 4: Blue 2 is knocked down."]


def test_the_mini_that_is_lifted_after_a_hit_was_the_target():
    for square in ("d5", "e3"):
        assert table(CROWD, "c4").press(6, 1).lift(square).record[2:] == [f"target {square}", "roll 1"]


def test_a_mini_lifted_with_no_die_is_in_a_hand_until_play_goes_on():
    players = table(DUEL, "c4").lift("d4")
    assert players.record == []
    assert players.move("f6-f5").record == ["attack c4 d4", "unknown-roll succeeded", "unknown-roll False", "end c4"]


def test_a_fast_mini_that_moves_again_begins_a_turn_whose_pools_limit_nothing():
    players = ladder().move("a1-a2").move("f6-f5").move("b1-b2").move("e6-e5").move("a2-a6").press("OK")
    assert (players.state.turn, players.state.minis["a1"].at) == (2, "a6")
    assert GAME.describe(players.state)["specials"] == {"A": None, "B": None}


def test_a_move_that_no_order_allows_is_out_of_turn_and_the_go_then_returns():
    players = ladder().move("b1-b2").move("a1-a2").move("f6-f5").move("e6-e5")
    assert players.record[:5] == ["out-of-turn b1", "move b1 b2", "end b1", "move a1 a2", "end a1"]


def test_a_mini_that_is_down_may_stand_up_and_strike_out_of_turn():
    speeds = {"a1": stats(1, 6), "f6": stats(1, 5), "d4": stats(2, 2), "c4": stats(2, 6)}
    players = table(DUEL.replace("A B", "A b"), "a1", **speeds).put(d4="B").press(6).lift("c4")
    players.move("a1-a2").move("f6-f5")
    assert players.record[:4] == ["out-of-turn d4", "stand d4", "attack d4 c4", "roll 6"]


def test_a_square_that_flickers_changes_nothing():
    players = ladder().put(c3="A").lift("c3").move("a1-a2").move("f6-f5")
    assert players.record == ["move a1 a2", "end a1"]


def test_a_board_that_is_turned_is_followed():
    players = table(CROWD, "c4").move("c4-d3", "d5-c2", "e3-b4", "a1-f6")
    assert (players.record, players.remark) == ([], "The board was turned")
    assert players.move("d3-d2").press("OK").record == ["move c4 c5", "end c4"]


def test_what_a_button_or_a_phone_has_stated_is_never_revised():
    pressed = table(DUEL, "c4").press("SPECIAL", 4).put(d4="b")
    tapped = table(DUEL, "c4").tap(Attack("c4", "d4"), Roll(4)).put(d4="b")
    assert pressed.record[:2] == ["attack c4 d4 focus", "roll 4"]
    assert tapped.record[:2] == ["attack c4 d4", "roll 4"]


def test_catching_up_takes_the_board_as_it_stands_and_asks_only_whose_go_it_is():
    players = ladder().move("a1-a3", "b1-d1", "f6-f1").catch_up("Blue 1, Speed 2")
    assert {mini.at: mini.side for mini in players.state.minis.values()} == players.board
    assert (players.screen[0], players.referee.screen().chores) == ("Speed 2 Blue", ())
