"""Players who bend the order of things, each in their own way."""

from tests.companion.games.teeny.flow.players import empty_table, table
from tests.companion.games.teeny.rules.diagrams import DUEL, stats

APART = """6 . . . . . B
           5 . . . . . .
           4 . . . . B .
           3 . . . . . .
           2 . . A . . .
           1 A . . . . ."""


def whose_go(players):
    shown = players.referee.glance()
    return shown.waiting, shown.step, shown.side


def short_ranged(**options):
    """c2 goes first, and is one step short of e4. Nobody else has anybody in range."""
    speeds = {"c2": 5, "e4": 4, "a1": 3, "f6": 2}
    return table(APART, "c2", **{at: stats(1, speed) for at, speed in speeds.items()}, **options)


def test_whoever_goes_first_shows_whose_die_was_whose_in_the_roll_off():
    players = empty_table([(1, 4), (1, 4)], [(1, 4), (1, 4)]).put(a1="A").put(a6="B").put(f1="A").put(f6="B")
    assert players.press(2, 5).state.specials == {"A": 2, "B": 5}
    players.move("a6-a5").move("a1-a2").move("f6-f5")
    assert (players.state.impetus, players.state.specials) == ("B", {"A": 5, "B": 2})


def test_a_hit_die_before_the_move_that_brings_it_in_range_is_one_activation():
    assert short_ranged().press(1).move("c2-d3").record == ["move c2 d3", "attack c2 e4", "roll 1"]


def test_a_die_that_nothing_follows_from_is_left_out():
    players = short_ranged().press(3).move("c2-b2").move("e4-e5")
    assert (players.record, whose_go(players)) == (["move c2 b2", "end c2"], ("activation", 4, "B"))


def test_a_roll_equal_to_attack_that_slays_with_no_focus_to_be_had_stands():
    players = table(DUEL, "c4", specials=(0, 0), d4=stats(speed=2), c4=stats(3, 5)).press(3, 1).lift("d4")
    assert players.state.minis["d4"].slain
    assert players.record == ["attack c4", "correct roll 3", "target d4", "roll 1"]


def test_a_roll_equal_to_speed_that_the_players_take_for_a_save_stands():
    players = table(DUEL, "c4", specials=(0, 0), c4=stats(speed=5), d4=stats(speed=4), f6=stats(speed=2))
    players.move("c4-c5").press(5, 4).move("d4-e4")
    assert players.record == ["move c4 c5", "attack c4 d4", "roll 5", "correct roll 4", "end c4"]


def test_the_match_is_not_over_while_the_last_mini_plays_on():
    last = DUEL.replace("6 . . . . . B", "6 . . . . . .")
    players = table(last, "c4", specials=(0, 0), c4=stats(speed=5), d4=stats(speed=4))
    assert players.move("c4-c5").press(5, 4).state.winner == "A"
    assert players.move("d4-e4").press(1).record[-3:] == ["move d4 e4", "attack d4 c4", "roll 1"]


def test_a_slain_mini_may_lie_where_it_fell_until_somebody_needs_the_square():
    players = table(DUEL, "c4").press(5, 1).put(d4="b").move("f6-e5")
    assert (players.state.minis["d4"].slain, players.referee.screen().chores) == (True, ())
    assert players.move("e5-d4").press("OK").state.minis["f6"].at == "d4"


def test_a_hit_that_may_be_a_failed_knockdown_awaits_its_save_and_calls_the_next_go():
    players = table(DUEL, "c4").press(3)
    assert (players.state.waiting, whose_go(players)) == ("save", ("activation", 3, "B"))
    assert players.screen == ["Speed 3 Blue", "Save Blue 2", "Roll ⚃+", "if it hit"]


def test_a_hit_that_can_be_nothing_else_calls_no_next_go():
    assert whose_go(table(DUEL, "c4", specials=(0, 0)).move("c4-c5").press(3)) == ("save", 3, "A")


def test_a_mini_that_stays_down_while_play_goes_on_is_down_though_no_knockdown_fits():
    players = short_ranged(specials=(0, 0)).put(f6="b")
    for move in ("c2-b2", "b2-b3", "e4-e5", "e5-d5", "a1-b1"):
        players.move(move)
    assert players.state.minis["f6"].down


def test_nothing_is_said_to_have_changed_while_the_story_only_grows():
    players = short_ranged()
    for move in ("c2-b2", "e4-e5", "a1-b1", "f6-f5", None, "b2-b3", "e5-d5", "b1-c1", "f5-f4"):
        players.move(move) if move else players.press(2, 5)
        assert players.referee.flow_state.last_input.notice is None
