from tests.companion.games.teeny.flow.players import table
from tests.companion.games.teeny.rules.diagrams import DUEL, stats

CROWD = """6 . . . . . .
           5 . . . B . .
           4 . . A B . .
           3 . . . . B .
           2 . . . . . .
           1 A . . . . ."""

FLOORED = DUEL.replace(". A B", ". a B")


def test_the_screen_says_whose_step_it_is_and_what_the_die_needs():
    assert table(DUEL, "c4").screen == ["Speed 3 Red", "Red 1 or Red 2", "Move or attack"]
    assert (table(DUEL, "c4").pips, table(DUEL, "c4").map) == ((2, 0), None)


def test_next_cycles_the_minis_that_may_act_and_moving_one_selects_it():
    players = table(DUEL, "c4")
    assert [players.press("NEXT").map.up for _ in range(2)] == ["a1", "c4"]
    assert players.move("a1-b2").press(1).record == ["move a1 b2", "attack a1 d4", "roll 1"]


def test_a_move_is_provisional_and_only_where_it_ends_counts():
    players = table(DUEL, "c4").move("c4-a6").move("a6-c2").move("c2-b4")
    assert players.record == []
    assert players.press("OK").record == ["move c4 b4", "end c4"]


def test_squares_beyond_the_allowance_are_dashes_and_are_shown_before_the_die():
    players = table(DUEL, "c4").move("c4-c2")
    assert (players.screen[2], players.pips[1]) == ("Hits on ⚂+", 1)
    assert players.press(1).record == ["move c4 c3", "dash c4 c2", "attack c4 d4", "roll 1"]


def test_focus_makes_every_square_a_dash():
    players = table(DUEL, "c4").move("c4-c5").press("SPECIAL", 1)
    assert players.record == ["dash c4 c5", "attack c4 d4 focus", "roll 1"]


def test_a_mini_that_is_down_stands_up_with_its_activation_and_has_one_square_less():
    assert table(FLOORED, "c4").move("c4-c5").press(1).record == ["stand c4", "dash c4 c5", "attack c4 d4", "roll 1"]
    assert table(FLOORED, "c4").press("OK", "OK").record == ["stand c4", "end c4"]


def test_special_cycles_focus_knockdown_and_neither_skipping_what_is_not_legal():
    players = table(DUEL, "c4")
    assert [players.press("SPECIAL").screen[1:] for _ in range(3)] == [
        ["Red 1", "Focus: ⚁+"],
        ["Knockdown", "Blue 2: ⚃+"],
        ["Red 1", "Hits on ⚂+"],
    ]
    assert table(DUEL, "c4", c4=stats(attack=1)).press("SPECIAL").screen[1] == "Knockdown"
    assert table(DUEL, "c4", specials=(0, 0)).press("SPECIAL").cue == "refused"


def test_a_special_that_a_move_makes_illegal_is_dropped():
    assert table(DUEL, "c4").press("SPECIAL", "SPECIAL").move("c4-b4").screen[2] == "Hits on ⚂+"


def test_the_house_rule_of_one_dash_holds_at_the_table():
    players = table(DUEL, "c4", specials=(6, 6), switches={"dash": "once"})
    assert players.move("c4-c5").press("SPECIAL").screen[1] == "Knockdown"
    assert table(DUEL, "a1", specials=(6, 6), switches={"dash": "once"}).move("a1-e1").remark == "Red 2 went too far"


def test_every_die_is_echoed_with_its_owner_and_verdict():
    players = table(DUEL, "c4", specials=(0, 2)).press(3)
    assert (players.verdict, players.screen) == (("HIT", 3, "Red 1"), ["Speed 3 Red", "Save Blue 2", "Roll ⚃+"])
    assert (players.press(2).verdict, players.screen[0], players.cue) == (
        ("SLAIN", 2, "Blue 2"),
        "Speed 3 Blue",
        "turn",
    )


def test_a_digit_that_the_selected_mini_cannot_use_is_the_next_minis():
    assert table(DUEL, "a1", c4=stats(speed=2)).press(1).record == ["end a1", "attack d4 c4", "roll 1"]


def test_the_target_is_asked_only_after_a_hit_and_the_likeliest_kill_comes_first():
    def crowd():
        return table(CROWD, "c4", e3=stats(speed=5))

    assert crowd().press(1).record == ["attack c4 e3", "roll 1"]
    players = crowd().press(6)
    assert [players.map.aim, *(players.press("NEXT").map.aim for _ in range(2))] == ["e3", "d5", "d4"]
    assert players.press(4).record == ["attack c4", "roll 6", "target d4", "roll 4"]


def test_a_lone_speed_six_target_is_slain_at_once_with_its_own_sound():
    players = table(DUEL, "c4", d4=stats(speed=6)).press(3)
    assert (players.state.minis["d4"].slain, players.cue) == (True, "no-save")


def test_among_several_a_speed_six_target_is_confirmed_by_lifting_it_or_by_ok():
    def hit():
        return table(CROWD, "c4", e3=stats(speed=6), d5=stats(speed=6)).press(6)

    assert (hit().cue, hit().record) == ("no-save", ["attack c4", "roll 6"])
    assert hit().press("OK").record[2:] == ["target d5"]
    assert hit().lift("e3").record[2:] == ["target e3"]


def test_with_the_six_saves_switch_speed_six_is_asked_for_its_save():
    players = table(CROWD, "c4", e3=stats(speed=6), switches={"six_saves": True}).press(6, 6)
    assert players.record[2:] == ["target e3", "roll 6"]
    assert not any(mini.slain for mini in players.state.minis.values())


def test_with_knockdown_chosen_next_cycles_its_targets():
    assert table(CROWD, "c4").press("SPECIAL", "SPECIAL", "NEXT", 4).record == ["knockdown c4 d4", "roll 4"]


def test_after_a_strike_the_next_activation_is_shown_while_the_striker_may_still_dash():
    players = table(DUEL, "c4").press(1)
    assert players.screen[0] == "Speed 3 Blue"
    assert players.move("c4-b4").move("f6-e6").record[2:] == ["dash c4 b4", "end c4"]


def test_lifting_the_slain_does_not_close_the_strikers_go_but_a_button_does():
    assert table(DUEL, "c4").press(6, 1).lift("d4").move("c4-d4").press("OK").record[3:] == ["dash c4 d4", "end c4"]
    assert table(DUEL, "c4").press(1, "NEXT").record[-1] == "end c4"


def test_ok_may_be_left_out_when_the_next_mini_moves():
    assert table(DUEL, "c4").move("c4-b4").move("f6-e6").record == ["move c4 b4", "end c4"]


def test_ok_may_be_left_out_when_a_digit_arrives_that_cannot_be_this_minis():
    players = table(DUEL, "c4", f6=stats(attack=5)).move("a1-a2").press(1)
    assert players.record == ["move a1 a2", "end a1", "attack f6 c4", "roll 1"]


def test_a_team_mate_is_chosen_instead_by_putting_the_first_mini_back():
    assert table(DUEL, "c4").move("c4-b4").move("b4-c4", "a1-a2").press("OK").record == ["move a1 a2", "end a1"]


def test_passing_takes_ok_twice():
    players = table(DUEL, "c4").press("OK")
    assert (players.record, players.screen[2]) == ([], "OK to pass")
    assert players.press("OK").record == ["end c4"]


def test_three_seconds_or_any_other_input_withdraws_the_question():
    assert table(DUEL, "c4").press("OK").wait(3).press("OK").record == []
    assert table(DUEL, "c4").press("OK", "NEXT", "OK").record == []
    assert table(DUEL, "c4").press("OK").move("c4-b4").move("b4-c4").press("OK").record == []


def test_an_ok_from_habit_after_a_strike_passes_nobody():
    assert table(DUEL, "c4").press(1, "OK").wait(4).record == ["attack c4 d4", "roll 1", "end c4"]


def test_the_second_of_two_saves_is_asked_for_again():
    players = table(DUEL.replace("A B", "A b"), "c4").press(6)
    assert "⚃+ twice" in players.screen
    assert "⚃+ again" in players.press(4).screen
    first, second = players.referee.screen().verdict, players.press(4).referee.screen().verdict
    assert first.word == second.word == "SAVED" and first != second


def test_the_map_marks_the_mini_that_is_up_where_it_now_stands_and_its_target():
    shown = table(DUEL, "c4").move("c4-c5").map
    assert (shown.up, shown.aim, shown.rows[1][2], shown.rows[2][2]) == ("c5", "d4", "A", ".")
