import re
from random import Random

import pytest

from companion.games.teeny.ai import choose
from companion.games.teeny.rules.commands import Attack, Move, Place
from tests.companion.games.teeny.flow.players import empty_table, table
from tests.companion.games.teeny.rules.diagrams import DUEL

PAIR = [(1, 5), (1, 4)]


def test_with_no_camera_the_buttons_alone_take_a_match_to_its_winner():
    players = empty_table(PAIR, PAIR, camera=False).press("OK", "OK", "OK", "OK", 1, 2)
    assert (players.verdict, players.screen) == (("SPECIALS", 2, "Blue"), ["Speed 5 Red", "Red 1", "Hits on ⚁+"])
    players.press(6, 1)
    assert (players.verdict, players.screen[0]) == (("SLAIN", 1, "Blue 1"), "Speed 4 Red")
    assert players.press(6, 1).state.winner == "A"


def test_with_no_camera_two_digits_place_a_mini():
    players = empty_table(1, 1, camera=False).press(2, 3, 4, 5)
    assert [mini.stats for mini in players.state.minis.values()] == ["A2 S3", "A4 S5"]


def test_when_the_camera_is_lost_the_players_judge_range():
    players = table(DUEL, "a1").lose_camera().press("NEXT", 6, 1)
    assert players.record == ["correct attack a1", "roll 6", "target d4", "roll 1"]


def test_losing_the_camera_frees_a_held_die():
    assert table(DUEL, "c4").reach().press(1).lose_camera().record == ["attack c4 d4", "roll 1"]


def test_a_move_made_in_a_moments_blindness_is_read_as_any_other():
    assert table(DUEL, "c4").lose_camera().carry("c4-c5").withdraw().press("OK").record == ["move c4 c5", "end c4"]


def test_once_minis_have_acted_unseen_the_table_catches_up_with_the_board():
    players = table(DUEL, "c4").lose_camera().carry("c4-c5", "f6-e6").press(*["OK"] * 8, 1, 2).withdraw()
    assert (players.remark, players.record[-2:]) == ("Caught up", ["correct c4 c5", "correct f6 e6"])
    assert players.move("a1-a2").press("OK").record[-2:] == ["move a1 a2", "end a1"]


def test_with_no_camera_next_lets_the_second_side_place_first():
    players = empty_table(PAIR, PAIR, camera=False)
    assert players.screen[1:] == ["Red 1", "Attack 1, Speed 5", "Place it, then OK", "NEXT: Blue first"]
    assert players.press("NEXT", "OK").state.first == "B"


@pytest.mark.parametrize("solo", [None, {"side": "B"}])
@pytest.mark.parametrize("seed", range(3))
def test_with_no_camera_no_square_is_ever_named(seed, solo):
    random, warband = Random(seed), [(2, 6), (1, 3), (3, 2)]
    players = empty_table(warband, warband, camera=False, solo=solo).press("OK")
    for _ in range(400):
        while position := players.referee.ai_position():
            players.advise(*choose(position.state, "easy", seed))
        said = [choice.note for choice in players.referee.prompt().choices if choice.kind == "solo"] if solo else []
        assert not re.search(r"\b[a-f][1-6]\b", " ".join([*players.screen, *said]))
        if players.press(random.choice([*"123456", "OK", "OK", "NEXT", "SPECIAL", "SPECIAL"])).state.winner:
            break
    assert players.state.winner


def test_with_no_camera_the_player_judges_the_opponents_range():
    players = empty_table([(2, 3)], [(2, 4)], camera=False, solo={"side": "B"}).press("OK")
    players.advise(Place("B1", "a6")).press("OK", 1, 2).advise(Move("B1", "a5"), Attack("B1", "A1"))
    assert players.screen[1:] == ["Move Blue 1", "towards Red 1", "Attack Red 1: ⚂+", "Too far? OK"]
    assert players.press("OK").screen[0] == "Speed 3 Red"
