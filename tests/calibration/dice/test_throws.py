"""What counts as a throw, in rendered films."""

import json

import cv2
import numpy as np
import pytest

from calibration.board import Board
from calibration.colours import parse_colour
from calibration.dice.throws import ThrowWatcher
from companion.cli import main
from companion.engine.errors import Malformed
from companion.engine.recorded_inputs import format_views, read_views
from companion.engine.signals import Throw, ThrownDie, Tumble, View
from tests.calibration.dice.films import BOARD, FELT, RED, SIZE, SKIN, WOOD, Die, Film, Mini

FOUR, SPARE = Die(4, 400, 330), Die(2, 490, 300, pose=1)
on_any_table = pytest.mark.parametrize("table", [FELT, WOOD], ids=["felt", "skin-coloured wood"])


def signals(frames, board=BOARD):
    watcher = ThrowWatcher()
    return [signal for seconds, frame in frames if (signal := watcher.see(frame, seconds, board))]


def throws(frames, board=BOARD):
    return [
        [die.value for die in each.dice] for each in signals(frames, board) if isinstance(each, Throw) and each.dice
    ]


@on_any_table
@pytest.mark.parametrize("fps", [10, 30])
def test_a_thrown_die_tumbles_and_is_read_soon_after_it_stops(table, fps):
    film = Film(table=table, fps=fps).throw(FOUR)
    tumble, throw = signals(film)
    assert (type(tumble), [die.value for die in throw.dice]) == (Tumble, [4])
    assert tumble.seconds <= film.rested_at < throw.seconds < film.rested_at + 0.3


@on_any_table
def test_a_die_that_is_put_down_pushed_or_picked_up_is_no_roll(table):
    film = Film(table=table).put_down(FOUR).push(FOUR, 120)
    assert throws(film.pick_up(film.lying[0])) == []


@on_any_table
def test_a_spare_die_is_no_roll_however_often_an_arm_hides_it(table):
    film = Film(SPARE, table=table).reach(SPARE.x, 400).reach(SPARE.x, 330).throw(FOUR).reach(450, 400)
    assert throws(film.change_light(0.6)) == [[4]]


@pytest.mark.parametrize("leave", [False, True], ids=["taken away", "left"])
@pytest.mark.parametrize(
    ("table", "skin", "board"),
    [(FELT, SKIN, None), ((150, 180, 235), (60, 80, 125), BOARD)],
    ids=["with no board for scale", "on a hand that passes for a shadow"],
)
def test_a_die_that_rides_on_the_fingers_is_no_roll(table, skin, board, leave):
    film = Film(table=table, skin=skin, shadow=0.2, shutter=0.4).carry(Die(6, 400, 330), leave)
    assert throws(film, board) == []


@on_any_table
def test_a_save_is_read_alone_and_before_the_slain_mini_is_lifted(table):
    slain = Mini(250, 300)
    film = Film(slain, table=table, shadow=0.3).throw(FOUR, pause=0.2).pick_up(slain)
    [throw] = [each for each in signals(film) if isinstance(each, Throw) and each.dice]
    assert [die.value for die in throw.dice] == [4] and throw.seconds < film.rested_at + 0.3


def test_a_die_that_was_pushed_aside_is_no_part_of_the_next_throw():
    assert throws(Film(FOUR).push(FOUR, 70).throw(Die(3, 400, 520))) == [[3]]


@pytest.mark.parametrize("quarters", range(4))
def test_a_propped_camera_reads_the_top_whichever_way_up_it_is(quarters):
    frames = [
        (seconds, np.rot90(frame, quarters).copy()) for seconds, frame in Film().throw(FOUR._replace(tilt_deg=50))
    ]
    corners = np.array([(60, 200), (440, 200), (500, 480), (0, 480)]) @ np.linalg.matrix_power(
        [[0, -1], [1, 0]], quarters
    )
    assert throws(frames, Board.from_corners(corners)) == [[4]]


def test_the_same_face_twice_on_the_same_spot_is_two_rolls():
    assert throws(Film().throw(FOUR).pick_up(FOUR).throw(FOUR)) == [[4], [4]]


def test_two_thrown_together_are_one_throw_and_each_has_its_colour():
    white, red = signals(Film().throw(FOUR, Die(5, 520, 420, pose=1, body=RED)))[-1].dice
    assert (white.value, red.value) == (4, 5)
    assert parse_colour(white.colour).green > 200
    assert parse_colour(red.colour).green < 60


def test_a_die_that_cannot_be_read_is_not_guessed():
    assert throws(Film().throw(FOUR._replace(value=0), seconds=0.5)) == [[None]]


def test_a_die_thrown_from_out_of_view_is_read_though_an_idle_camera_missed_its_roll():
    assert throws(list(Film().throw(FOUR, hand=False))[::5]) == [[4]]


def test_read_gives_a_line_for_each_throw_in_a_video(tmp_path, capsys):
    video = cv2.VideoWriter(str(path := tmp_path / "dice.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, SIZE)
    for _, frame in Film().throw(FOUR).put_down(SPARE).throw(Die(6, 200, 400)):
        video.write(frame)
    video.release()
    assert main(["read", str(path), "--dice", "--json"]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [[(die["value"], die["sure"]) for die in line["dice"]] for line in lines] == [[(4, True)], [(6, True)]]


def test_a_views_file_carries_throws(tmp_path):
    seen = [View(0.5, None), Tumble(1), Throw(1.5, (ThrownDie(4, "#aa2020"), ThrownDie(None))), Tumble(3), Throw(4)]
    (path := tmp_path / "views.jsonl").write_bytes(format_views(seen))
    assert read_views(path) == seen
    path.write_text('{"seconds": 1, "dice": [{"value": 7}]}')
    with pytest.raises(Malformed, match="line 1"):
        read_views(path)
