from companion.games.teeny.rules.commands import End, Move
from tests.companion.games.teeny.flow.players import table
from tests.companion.games.teeny.rules.diagrams import DUEL, stats


def test_undo_takes_back_a_die_and_leaves_its_move_provisional():
    players = table(DUEL, "c4").move("c4-c5").press("SPECIAL", 1, "UNDO")
    assert players.record == []
    assert players.press(6).record == ["dash c4 c5", "attack c4 d4 focus", "roll 6"]


def test_an_undone_move_is_not_read_again_and_the_screen_says_how_to_restore_the_board():
    players = table(DUEL, "c4").move("c4-c5").press("UNDO").reach().withdraw()
    assert players.screen[1:] == ["Put Red 1", "on c4"]
    assert players.move("c5-c4").screen == table(DUEL, "c4").screen


def test_after_undo_the_mini_may_go_straight_to_another_square():
    assert table(DUEL, "c4").move("c4-c5").press("UNDO").move("c5-b3").press("OK").record == ["move c4 b3", "end c4"]


def test_undoing_an_ok_reopens_the_activation():
    players = table(DUEL, "c4").move("c4-c5").press("OK", "UNDO")
    assert players.press(1).record == ["move c4 c5", "attack c4 d4", "roll 1"]


def test_undoing_the_move_that_closed_an_activation_reopens_it():
    players = table(DUEL, "c4").move("c4-c5").move("f6-e6").press("UNDO")
    assert (players.record, players.screen[:3]) == ([], ["Speed 3 Red", "Put Blue 1", "on f6"])


def test_a_mini_that_was_slain_and_lifted_is_asked_back_and_is_no_move_when_it_comes():
    players = table(DUEL, "c4").press(6, 1).lift("d4").press("UNDO")
    assert players.screen[1:] == ["Put Blue 2", "on d4"]
    assert players.put(d4="B").press(6).record == ["attack c4 d4", "roll 6", "roll 6"]


def test_an_undone_confirmation_by_lifting_is_not_read_again():
    crowd = DUEL.replace("5 . . . . . .", "5 . . . B . .")
    players = table(crowd, "c4", d4=stats(speed=6)).press(6).lift("d4")
    assert players.record[-1] == "target d4"
    assert players.press("UNDO").wait(0.5).state.waiting == "target"


def test_undo_takes_back_a_move_together_with_the_passes_that_it_implied():
    players = table(DUEL, "c4", f6=stats(speed=2)).move("c4-c5").press(1)
    before = players.record
    assert players.move("f6-f5").record != before
    assert players.press("UNDO").record == before


def test_undo_takes_back_a_die_together_with_what_the_board_made_of_it():
    players = table(DUEL, "c4").press(4).put(d4="b")
    assert players.record == ["knockdown c4 d4", "roll 4"]
    assert players.press("UNDO").record == []


def test_undo_takes_back_a_held_die():
    assert table(DUEL, "c4").reach().press(1, "UNDO", 2).withdraw().record == ["attack c4 d4", "roll 2"]


def test_undo_withdraws_the_question_of_passing_but_passes_over_one_that_has_lapsed():
    def asked():
        return table(DUEL, "c4").move("c4-c5").press("OK", "OK")

    assert asked().press("UNDO").record == ["move c4 c5", "end c4"]
    assert asked().wait(5).press("UNDO").record == []


def test_undo_reopens_a_match_that_a_mistyped_die_ended():
    lone = DUEL.replace("6 . . . . . B", "6 . . . . . .")
    players = table(lone, "c4", d4=stats(speed=6)).press(6)
    assert (players.cue, players.screen[0]) == ("won", "Red wins")
    assert players.press("UNDO", 1).state.winner is None


def test_undo_has_no_limit_and_then_is_refused():
    players = table(DUEL, "c4")
    start = players.state
    for _ in range(20):
        players.press(*["OK"] * 8, 1, 2)
    assert players.state.turn == 21
    while players.press("UNDO").cue != "refused":
        pass
    assert players.state == start


def test_undo_takes_back_a_whole_tap_and_a_scripts_undo_one_command():
    def tapped():
        return table(DUEL, "c4").tap(Move("c4", "c5"), End("c4"))

    assert tapped().press("UNDO").record == []
    assert tapped().undo_one_command().record == ["move c4 c5"]
