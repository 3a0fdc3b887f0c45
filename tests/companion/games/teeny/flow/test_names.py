"""Which mini is which, when they have been put down in any order."""

import pytest

from tests.companion.games.teeny.flow.players import empty_table, table
from tests.companion.games.teeny.rules.diagrams import stats

WARBAND = [(1, 6), (1, 4), (1, 2)]
LOOKS = [tuple(100 * (axis == number) for axis in range(6)) for number in range(6)]

PAIRS = """6 B . . . . B
           5 . . . . . .
           4 . . . . . .
           3 . . . . . .
           2 . . . . . .
           1 A . A . . ."""


def deployed():
    players = empty_table(WARBAND, WARBAND)
    for file in "ace":
        players.put(**{f"{file}1": "A"}).put(**{f"{file}6": "B"})
    return players


def squares(players, side):
    return {name: at for name, at in players.referee.glance().minis.items() if name[0] == side}


def test_who_moves_in_which_step_names_the_minis():
    players = deployed().press(2, 5)
    for move in ("e1-e2", "c6-c5", "a1-a2", "e6-f6", "c1-c2", "a6-b6"):
        players.move(move)
    assert squares(players, "A") == {"A1": "e2", "A2": "a2", "A3": "c2"}
    assert squares(players, "B") == {"B1": "c5", "B2": "f6", "B3": "b6"}
    assert not any(words.startswith(("out-of-turn", "correct")) for words in players.record)


def test_the_step_is_called_before_the_names_are_known_and_no_name_is_said():
    players = deployed().press(2, 5).move("e1-e2").move("c6-c5").move("a1-a2").press("OK")
    assert players.screen[0] == "Speed 4 Blue"
    assert {"B2", "B3"} <= set(players.referee.flow_state.nameless)
    assert "Blue 2" not in " ".join(players.screen)


def test_a_line_up_names_each_mini_as_it_is_placed():
    def recruit(side, number, look):
        return {"id": f"{side}{number + 1}", "attack": 1, "speed": 6 - number, "looks": [list(look)]}

    sides = {side: {"minis": [recruit(side, n, LOOKS[n + 3 * (side == "B")]) for n in range(3)]} for side in "AB"}
    players, looks = empty_table(0, 0, sides=sides), {}
    for square, figure in {"a1": 2, "a6": 4, "c1": 0, "c6": 5, "e1": 1, "e6": 3}.items():
        players.board[square], looks[square] = "AB"[figure // 3], LOOKS[figure]
        players.reach().see(looks=dict(looks))
    assert squares(players, "A") == {"A1": "c1", "A2": "e1", "A3": "a1"}
    assert squares(players, "B") == {"B1": "e6", "B2": "a6", "B3": "c6"}
    assert players.referee.flow_state.nameless == ()


@pytest.mark.parametrize("ends", [("b1", "b2"), ("b2", "b1")])
def test_looks_tell_which_team_mate_went_where_under_one_arm(ends):
    players, looks = empty_table([(1, 4), (2, 4)], [(1, 2)]), {}
    for figure, (square, side) in enumerate({"a1": "A", "f6": "B", "c1": "A"}.items()):
        players.board[square], looks[square] = side, LOOKS[figure]
        players.reach().see(looks=dict(looks))
    players.press(2, 5).reach().carry(f"a1-{ends[0]}", f"c1-{ends[1]}")
    players.see(looks={ends[0]: LOOKS[0], "f6": LOOKS[1], ends[1]: LOOKS[2]})
    assert squares(players, "A") == {"A1": ends[0], "A2": ends[1]}


def test_with_alike_bases_the_sides_place_by_turns_and_a_begins_nearer_rank_1():
    players = empty_table(WARBAND[:2], WARBAND[:2])
    for square in ("b5", "b2", "e4", "e3"):
        players.board[square] = "A"
        players.reach().see(alike=True)
    assert {mini.at: mini.side for mini in players.state.minis.values()} == {"b5": "B", "b2": "A", "e4": "B", "e3": "A"}


def test_after_a_lost_camera_play_puts_right_team_mates_who_came_back_swapped():
    speeds = {"a1": 6, "a6": 5, "c1": 4, "f6": 3}
    players = table(PAIRS, "a1", **{at: stats(1, speed) for at, speed in speeds.items()}).lose_camera()
    players.carry("a1-c2", "c1-a2").press(*["OK"] * 8, 1, 2).withdraw()
    players.move("c2-d2").move("a6-a5").move("a2-b2")
    assert (players.referee.glance().minis["a1"], players.referee.glance().minis["c1"]) == ("d2", "b2")
    assert not any(words.startswith("out-of-turn") for words in players.record)
