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


def test_after_three_seconds_with_no_clear_view_the_players_are_asked():
    players = table(DUEL, "c4").reach().press(1).wait(3)
    assert (players.cue, players.screen[2]) == ("refused", "Board is hidden.")
    assert players.press("OK").record == ["attack c4 d4", "roll 1"]


def test_a_save_does_not_wait_for_the_hand():
    assert table(DUEL, "c4").press(6).reach().press(5).record[-1] == "roll 5"


def test_a_move_made_before_the_save_is_pressed_counts_once_it_is():
    players = table(DUEL, "c4").press(6).move("f6-e6")
    assert players.screen[1] == "f6-e6: roll first"
    assert players.press(5, "OK").record[3:] == ["end c4", "move f6 e6", "end f6"]


def test_the_slain_and_the_tripped_are_reminded_of_while_play_goes_on():
    slain = table(DUEL, "c4").press(6, 1)
    assert "Lift d4" in slain.screen
    assert slain.move("f6-e5").press("OK").record[-2:] == ["move f6 e5", "end f6"]
    tripped = table(DUEL, "c4", d4=stats(speed=2)).press("SPECIAL", "SPECIAL", 4)
    assert "Lay d4 down" in tripped.screen
    assert "Lay d4 down" not in tripped.put(d4="b").screen


def test_lifting_the_slain_as_a_team_mate_moves_is_one_move():
    assert table(DUEL, "c4").press(6, 1).move("d4-", "f6-e5").press("OK").record[-2:] == ["move f6 e5", "end f6"]


def test_the_slain_may_be_pushed_aside():
    players = table(DUEL, "c4").press(6, 1).move("d4-e5")
    assert (len(players.record), players.screen[-1]) == (3, "Lift e5")


def test_a_mini_that_takes_the_place_of_a_slain_team_mate_unseen_is_asked_about():
    players = table(DUEL, "c4").press(6, 1).move("d4-", "f6-d4")
    assert players.screen[1:] == ["Is Blue's f6 A2 S3", "on d4? OK: yes"]
    assert players.press("OK", "OK").state.minis["f6"].at == "d4"


def test_a_mini_that_vanishes_or_falls_changes_nothing_and_is_mentioned_after_a_few_seconds():
    vanished, fallen = table(DUEL, "c4").lift("f6"), table(DUEL, "c4").put(f6="b")
    assert vanished.screen == fallen.screen == table(DUEL, "c4").screen
    assert (vanished.wait(4).screen[1], fallen.wait(4).screen[1]) == ("Put A2 S3 on f6", "Stand f6 up")
    assert vanished.put(f6="B").screen == table(DUEL, "c4").screen
    assert vanished.record == fallen.record == []


def test_a_mini_may_be_held_in_the_hand_between_its_squares():
    assert table(DUEL, "c4").lift("c4").wait(9).put(b5="A").press("OK").record == ["move c4 b5", "end c4"]


def test_something_that_looks_like_a_base_is_no_move_and_hides_none():
    players = table(DUEL, "c4").put(b3="A")
    assert players.screen == table(DUEL, "c4").screen
    assert players.move("c4-c5").press("OK").record == ["move c4 c5", "end c4"]


def test_an_illegal_move_is_named_and_clears_by_itself():
    players = table(DUEL, "a1").move("a1-f1")
    assert (players.cue, players.screen[1:]) == ("refused", ["a1-f1: too far", "Put it back,", "or OK to allow"])
    assert players.move("f1-b1").press("OK").record == ["move a1 b1", "end a1"]


def test_ok_allows_an_illegal_move_as_a_correction_and_the_activation_goes_on():
    players = table(DUEL, "a1").move("a1-f2").press("OK", 1)
    assert players.record == ["correct move a1 f2", "attack a1 d4", "roll 1"]


def test_allowing_a_mini_that_is_not_up_only_corrects_its_square():
    players = table(DUEL, "c4").move("c4-c5").move("a1-a2").press("OK")
    assert players.record == ["correct a1 a2"]
    assert players.press("OK").record[1:] == ["move c4 c5", "end c4"]


def test_a_die_rolled_for_an_illegal_move_is_refused_with_the_presses_behind_it():
    players = table(DUEL, "c4").reach().carry("f6-e5").press(6, 2, "OK").withdraw()
    assert (players.record, players.cue) == ([], "refused")


def test_the_same_die_again_goes_on_whatever_the_camera_believes():
    players = table(DUEL, "c4").move("f6-e5").press(6, 2)
    assert (players.record, players.screen[-1]) == ([], "2 again: play on")
    assert players.press(2).record == ["attack c4 d4", "roll 2"]
    assert players.screen[1] == "Put e5 on f6"


def test_two_changes_are_accepted_when_one_legal_story_fits():
    players = table(DUEL, "c4").move("f6-e6", "c4-b4").press("OK")
    assert players.record == ["move c4 b4", "end c4", "move f6 e6", "end f6"]


def test_two_changes_that_fit_two_stories_are_asked_about_and_never_swapped_silently():
    players = table(TEAM, "c4", f6=stats(speed=2), f1=stats(speed=2)).move("c4-b3", "c2-d3")
    assert (players.record, players.screen[1:]) == ([], ["Is Red's c4 A2 S3", "on b3? OK: yes", "NEXT: another"])
    assert players.press("OK", "OK").record == ["move c4 b3", "end c4", "move c2 d3", "end c2"]


def test_enemies_that_have_changed_places_are_swapped_only_with_an_ok():
    players = table(DUEL, "c4").move("c4-d4", "d4-c4")
    assert players.record == []
    assert players.press("OK").state.minis["c4"].at == "d4"
    assert (len(players.record), players.referee.flow_state.question) == (1, None)


def test_a_move_with_one_sure_end_is_taken_and_one_with_none_is_asked_about():
    assert table(DUEL, "c4").carry("c4-c5").withdraw(unsure=("c5",)).screen[1] == "c5 A2 S3"
    doubted = table(DUEL, "c4").carry("c4-c5").withdraw(unsure=("c4", "c5"))
    assert doubted.screen[1:] == ["Is Red's c4 A2 S3", "on c5? OK: yes"]
    assert doubted.press(1, 1).record == ["attack c4 d4", "roll 1"]


def test_an_unsure_square_by_itself_changes_nothing():
    assert table(DUEL, "c4").carry("f6-").withdraw(unsure=("f6",)).wait(9).screen == table(DUEL, "c4").screen
