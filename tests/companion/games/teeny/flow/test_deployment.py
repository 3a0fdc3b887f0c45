from companion.games.teeny.rules.commands import Correct
from tests.companion.games.teeny.flow.players import empty_table

PAIR = [(1, 6), (4, 2)]


def test_whichever_colour_lands_first_is_first_and_each_base_is_the_next_mini():
    players = empty_table(PAIR, PAIR).put(c5="B")
    assert players.screen == ["Red places", "Red 1 or any", "Attack 1, Speed 6"]
    players.put(a1="A").put(d5="B").put(b1="A")
    assert players.record == ["place B1 c5", "place A1 a1", "place B2 d5", "place A2 b1"]
    assert players.screen == ["Turn 1", "Red rolls", "for specials"]


def test_next_picks_another_mini():
    assert empty_table(PAIR, PAIR).put(c5="B").press("NEXT").put(a1="A").record[-1] == "place A2 a1"


def test_next_picks_the_very_first_mini_whichever_side_places_it():
    assert empty_table(PAIR, PAIR).press("NEXT", "NEXT", "NEXT").put(c5="B").record == ["place B2 c5"]


def test_one_base_of_each_side_at_once_is_placed_in_turn():
    assert empty_table(PAIR, PAIR).put(c5="B").put(d5="B", a1="A").record[1:] == ["place A1 a1", "place B2 d5"]


def test_when_both_first_bases_land_at_once_the_third_shows_who_began():
    players = empty_table(PAIR, PAIR).put(c5="B", a1="A").put(d5="B")
    assert players.record == ["place B1 c5", "place A1 a1", "place B2 d5"]


def test_all_ten_bases_may_be_put_down_at_once_with_no_button():
    five = [(1, 6), (2, 5), (3, 4), (2, 3), (4, 2)]
    board = {f"{file}{rank}": side for file in "bcdef" for rank, side in ((1, "A"), (6, "B"))}
    state = empty_table(five, five).put(**board).state
    assert (state.waiting, {mini.at: mini.side for mini in state.minis.values()}) == ("roll-off", board)


def test_of_minis_placed_together_the_one_that_moves_first_is_the_fast_one():
    players = empty_table(PAIR, [(2, 3)]).put(a1="A", f1="A", c6="B").press(1, 2)
    slow = players.state.minis["A2"].at
    players.move(f"{slow}-{slow[0]}2").press("OK")
    assert players.record[-3:] == ["identify A2 A1, A1 A2", f"move A1 {slow[0]}2", "end A1"]


def test_which_mini_is_which_can_be_put_right_from_the_phone():
    players = empty_table(PAIR, [(2, 3)]).put(a1="A").put(c6="B").put(f1="A").tap(Correct(mini="A1", swap="A2"))
    assert (players.state.minis["A1"].at, players.referee.screen().chores) == ("f1", ())


def test_a_base_placed_out_of_turn_stands_as_the_players_allowed_it():
    assert empty_table(PAIR, PAIR).put(c5="B").put(d5="B").record[1:] == ["correct place B2 d5"]


def test_moving_a_mini_that_was_placed_is_not_another_placement():
    players = empty_table(PAIR, PAIR).put(c5="B").put(a1="A").move("c5-c6")
    assert players.record[2:] == ["correct B1 c6"]


def test_a_base_that_was_only_a_misreading_is_taken_back():
    players = empty_table(PAIR, PAIR).put(a1="A")
    players.board["f6"] = "B"
    del players.withdraw(unsure=("f6",)).board["f6"]
    assert players.withdraw().put(c5="B").record == ["place A1 a1", "place B1 c5"]


def test_an_unsure_base_is_borne_out_when_the_other_side_places_after_it():
    players = empty_table(PAIR, PAIR).put(a1="A")
    players.board["c5"] = "B"
    players.withdraw(unsure=("c5",)).board["b1"] = "A"
    assert players.withdraw(unsure=("c5",)).record[1:] == ["place B1 c5", "place A2 b1"]


def test_minis_left_from_the_last_match_are_not_placements():
    players = empty_table(PAIR, PAIR, board={"c3": "A"})
    assert (players.record, players.screen[1]) == ([], "Clear the board,")
    assert players.move("c3-a1").record == ["place A1 a1"]
    assert empty_table(PAIR, PAIR, board={"c3": "A"}).press("OK").record == ["place A1 c3"]


def test_with_no_warband_two_digits_give_attack_and_speed():
    players = empty_table(1, 1).put(a1="A")
    assert (players.screen[1:], players.map.up) == (["Its Attack?", "Press 1 to 5"], "a1")
    assert players.press(6).cue == players.press(2, 1).cue == "refused"
    assert players.press(4).record == ["place A1 a1 2 4"]


def test_stats_may_be_typed_before_the_hand_has_left():
    players = empty_table(1, 1).reach().press(2, 4)
    players.board["a1"] = "A"
    assert players.withdraw().record == ["place A1 a1 2 4"]


def test_a_mistyped_stat_is_undone_one_digit_at_a_time():
    players = empty_table(1, 1).put(a1="A").press(2, 4, "UNDO", 5)
    assert players.record == ["place A1 a1 2 5"]
    assert players.press("UNDO", "UNDO", 3, 3).record == ["place A1 a1 3 3"]


def test_a_base_taken_back_before_its_stats_are_typed_is_forgotten():
    assert empty_table(1, 1).put(a1="A").press(2).move("a1-b1").press(3, 4).record == ["place A1 b1 3 4"]


def test_an_undone_placement_is_not_read_again():
    players = empty_table(PAIR, PAIR).put(c5="B").press("UNDO").wait(5)
    assert players.record == []
    assert "Lift Blue 1" in players.chores
    assert players.move("c5-d5").record == ["place B1 d5"]
