"""Noticing that the match is lost, and Catch up."""

from itertools import islice
from random import Random

from tests.companion.games.teeny.flow.players import empty_table, ladder

THREE = [(2, 6), (2, 4), (2, 2)]


def three_a_side():
    """With no camera. They go in the order A1, B1, A2, B2, A3, B3."""
    return empty_table(THREE, THREE, camera=False).press(*["OK"] * 6, 2, 4)


def catch_up_to(players, mini):
    return players.tap(*next(choice.commands for choice in players.referee.catch_up() if choice.target == mini))


def strikers(players):
    return [words.removeprefix("correct ").split()[1] for words in players.record if "attack" in words]


def test_all_who_come_before_the_mini_have_gone():
    assert strikers(catch_up_to(three_a_side(), "B2").press(1, 1, 1)) == ["B2", "A3", "B3"]


def test_all_who_come_after_an_earlier_mini_have_their_goes_again():
    players = catch_up_to(three_a_side().press(1, 1, 1), "B1")
    assert strikers(players.press(1, 1, 1))[3:] == ["B1", "A2", "B2"]


def test_a_mini_that_has_just_struck_is_on_the_list():
    players = three_a_side().press(1)
    assert [choice.target for choice in players.referee.catch_up()] == ["A1", "B1", "A2", "B2", "A3", "B3", None]
    assert strikers(catch_up_to(players, "A1").press(1)) == ["A1", "A1"]


def shuffle(players, starts):
    """Each of these minis in turn steps off its square, or back onto it."""
    for start in starts:
        aside = start[0] + {"1": "2", "6": "5"}[start[1]]
        players.move(f"{start}-{aside}" if start in players.board else f"{aside}-{start}")
        yield players.referee.is_lost()


def test_the_table_says_that_it_is_lost_when_its_calls_keep_failing_until_the_players_catch_up():
    players = ladder()
    random = Random(0)
    in_no_order = (start for _ in range(6) for start in random.sample(["a1", "f6", "b1", "e6"], 4))
    lost = shuffle(players, in_no_order)
    assert not any(islice(lost, 4))
    assert any(lost)
    assert (players.screen[0][-1], *players.screen[-2:]) == ("?", "Choose Catch up", "in the menu")
    assert not catch_up_to(players, "b1").referee.is_lost()


def test_players_who_keep_the_order_are_never_told_so_though_they_press_nothing():
    assert not any(shuffle(ladder(), ["a1", "f6", "b1", "e6"] * 4))
