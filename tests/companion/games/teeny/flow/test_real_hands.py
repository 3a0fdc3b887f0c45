from tests.companion.games.teeny.flow.players import table
from tests.companion.games.teeny.rules.diagrams import DUEL, stats

TEAM = """6 . . . . . B
          5 . . . . . .
          4 . . A . . .
          3 . . . . . .
          2 . . A . . .
          1 . . . . . B"""


def test_a_die_under_an_arm_ticks_at_once_and_is_judged_on_the_next_clear_view():
    players = table(DUEL, "c4").reach().carry("a1-b2").press(3)
    assert (players.record, players.cue) == ([], "taken")
    assert players.press(6).withdraw().record == ["move a1 b2", "attack a1 d4", "roll 3", "roll 6"]


def test_a_die_is_judged_unseen_if_the_arm_never_leaves():
    players = table(DUEL, "c4").reach().press(1)
    assert players.screen[1:] == ["Got ⚀", "Hands away"]
    assert players.wait(10).record == ["attack c4 d4", "roll 1"]


def test_a_save_under_an_arm_gets_its_verdict_at_once():
    assert table(DUEL, "c4").press(6).reach().press(5).verdict == ("SAVED", 5, "Blue 2")


def test_a_die_under_an_arm_that_moves_the_mini_again_is_for_where_it_ends_up():
    players = table(DUEL, "c4").move("c4-b4").reach().press(1).carry("b4-c5").withdraw()
    assert players.record == ["move c4 c5", "attack c4 d4", "roll 1"]


def test_a_save_that_is_pressed_after_the_next_move_is_still_the_save():
    players = table(DUEL.replace("A B .", "A . B"), "c4").press(6).move("f6-f5").press(5, "OK")
    assert players.record == ["attack c4 e4", "roll 6", "roll 5", "end c4", "move f6 f5", "end f6"]


def test_the_slain_and_the_tripped_are_reminded_of_while_play_goes_on():
    slain = table(DUEL, "c4").press(6, 1)
    assert "Lift Blue 2" in slain.chores
    assert slain.move("f6-e5").press("OK").record[-2:] == ["move f6 e5", "end f6"]
    tripped = table(DUEL, "c4", d4=stats(speed=2)).press("SPECIAL", "SPECIAL", 4)
    assert "Lay Blue 2 down" in tripped.chores
    assert "Lay Blue 2 down" not in tripped.put(d4="b").chores


def test_lifting_the_slain_as_a_team_mate_moves_is_one_move():
    assert table(DUEL, "c4").press(6, 1).move("d4-", "f6-e5").press("OK").record[-2:] == ["move f6 e5", "end f6"]


def test_the_slain_may_be_pushed_aside_and_left_there():
    players = table(DUEL.replace("A B .", "A . B"), "c4").press(6, 1).carry("e4-").put(f3="b")
    assert (players.record, players.referee.screen().chores) == (["attack c4 e4", "roll 6", "roll 1"], ())
    players.move("a1-a2").move("f6-f5").press(2, 5).move("c4-c3").move("a2-a1").move("f5-f6")
    assert {mini.id: mini.at for mini in players.state.minis.values()} == {
        "c4": "c3",
        "a1": "a1",
        "e4": None,
        "f6": "f5",
    }


def test_enemies_that_have_changed_places_are_swapped_until_they_change_back():
    players = table(DUEL, "c4").move("c4-d4", "d4-c4")
    assert (players.record, players.remark) == (["correct c4 d4"], "They changed places")
    assert players.move("c4-d4", "d4-c4").record == []


def test_a_mini_may_take_the_place_of_a_slain_team_mate():
    assert table(DUEL, "c4").press(6, 1).move("d4-", "f6-d4").press("OK").state.minis["f6"].at == "d4"


def test_a_mini_that_vanishes_or_falls_changes_nothing_and_is_mentioned_after_a_few_seconds():
    vanished, fallen = table(DUEL, "c4").lift("f6"), table(DUEL, "c4").put(f6="b")
    assert vanished.screen == fallen.screen == table(DUEL, "c4").screen
    assert (vanished.wait(6).screen[1:], fallen.wait(6).screen[1:]) == (
        ["Put Blue 1", "on f6"],
        ["Stand Blue 1", "up again"],
    )
    assert vanished.put(f6="B").screen == table(DUEL, "c4").screen
    assert vanished.record == fallen.record == []


def test_a_mini_may_be_held_in_the_hand_between_its_squares():
    assert table(DUEL, "c4").lift("c4").wait(9).put(b5="A").press("OK").record == ["move c4 b5", "end c4"]


def test_something_that_looks_like_a_base_is_no_move_and_hides_none():
    players = table(DUEL, "c4").put(b3="A")
    assert players.screen == table(DUEL, "c4").screen
    assert players.move("c4-c5").press("OK").record == ["move c4 c5", "end c4"]


def test_an_illegal_move_is_pointed_out_and_stands_unless_it_is_put_back():
    def too_far():
        return table(DUEL, "a1").move("a1-f1")

    assert (too_far().cue, too_far().remark) == ("refused", "Red 2 went too far")
    assert too_far().press("OK").record == ["correct move a1 f1", "end a1"]
    assert too_far().move("f1-b1").press("OK").record == ["move a1 b1", "end a1"]


def test_two_changes_are_accepted_when_one_legal_story_fits():
    players = table(DUEL, "c4").move("f6-e6", "c4-b4").press("OK")
    assert players.record == ["move c4 b4", "end c4", "move f6 e6", "end f6"]


def test_two_close_stories_that_differ_in_who_is_where_are_asked_about_in_a_lull():
    def in_doubt():
        far = TEAM.replace("1 . . . . . B", "1 . . . . . .").replace("6 . . . . . B", "6 B . . . . B")
        return table(far, "c4", f6=stats(speed=2), a6=stats(speed=2), c2=stats(1)).move("c4-b3", "c2-d3").wait(6)

    assert in_doubt().screen[1:] == ["Red 1 on b3?", "OK: yes", "NEXT: no"]
    assert in_doubt().press("OK", "OK").state.minis["c4"].at == "b3"
    assert in_doubt().press("NEXT", "OK").state.minis["c4"].at == "d3"
    assert in_doubt().move("f6-f5").map.up == "f5"


def test_players_who_press_only_dice_are_asked_at_the_first_pause_and_again_until_it_is_settled():
    out_of_range = TEAM.replace("1 . . . . . B", "1 . . . . . .").replace("6 . . . . . B", "6 B . . . . B")
    players = table(out_of_range, "c4", f6=stats(speed=2), a6=stats(speed=2), c2=stats(1)).move("c4-b3", "c2-d3")
    assert players.wait(3).referee.screen().answers == ("OK", "NEXT")
    assert players.move("f6-f5").referee.screen().answers == ()
    assert players.wait(3).press("NEXT").state.minis["c4"].at == "d3"
    assert players.wait(6).referee.screen().answers == ()


def test_a_move_is_taken_though_the_camera_is_unsure_of_either_end():
    for unsure in [("c5",), ("c4", "c5")]:
        assert table(DUEL, "c4").carry("c4-c5").withdraw(unsure).map.up == "c5"


def test_a_mini_that_is_seen_nowhere_is_on_the_square_in_doubt():
    assert table(DUEL, "c4").carry("c4-").withdraw(unsure=("c5",)).press(1).record[0] == "move c4 c5"


def test_an_unsure_square_by_itself_changes_nothing():
    assert table(DUEL, "c4").carry("f6-").withdraw(unsure=("f6",)).wait(9).screen == table(DUEL, "c4").screen


def test_of_two_team_mates_the_die_under_the_arm_is_the_one_that_moves():
    players = table(TEAM, "c4", f6=stats(speed=2), f1=stats(speed=2), c4=stats(3), c2=stats(3))
    assert players.reach().press(1).carry("c2-d2").withdraw().press(1).record[0] == "move c2 d2"


def test_an_ok_from_habit_after_the_last_kill_changes_nothing():
    lone = DUEL.replace("6 . . . . . B", "6 . . . . . .")
    assert table(lone, "c4").press("NEXT", "NEXT", 4, 2, "OK").lift("d4").state.winner == "A"


def test_a_verdict_that_was_given_under_a_hand_is_not_given_again_when_it_leaves():
    players = table(DUEL, "c4").press(6).reach().press(5)
    given = players.referee.screen().verdict
    assert given and players.withdraw().referee.screen().verdict == given
