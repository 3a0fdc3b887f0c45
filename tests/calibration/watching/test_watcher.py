"""The watcher, on drawn scenes filmed at ten frames a second with a sensor's noise."""

import cv2
import numpy as np
import pytest

from calibration import watching
from calibration.board import NoBoard
from calibration.watching import Watcher, board_tracker
from companion.engine.signals import Blind
from companion.engine.squares import letters
from tests.calibration.reading.scenes import SIZE, Scene, noisy, rows_of
from tests.calibration.watching.camera import AFTER, BEFORE, HAND, Camera, counted

BLACK = np.zeros((*SIZE[::-1], 3), np.uint8)


@pytest.mark.parametrize("rate", [5, 10, 60])
def test_a_move_is_hidden_and_then_seen_soon_after_the_hand_has_left(scene, rate):
    camera = Camera(scene, rate)
    camera.show(scene.photo(BEFORE))
    assert camera.show(scene.photo(BEFORE, scene.hand("d1"))) == [HAND]
    assert camera.show(scene.photo(AFTER, scene.hand("c2"))) == []
    left = camera.seconds
    assert camera.show(scene.photo(AFTER)) == [AFTER]
    assert camera.view.seconds - left <= 0.21


def test_a_still_board_is_neither_read_nor_searched_while_its_exposure_drifts(scene, camera, monkeypatch):
    readings, searches = (
        counted(monkeypatch, watching, "read_squares"),
        counted(monkeypatch, board_tracker, "follow_board"),
    )
    picture = scene.photo(BEFORE)
    for share in np.linspace(0, 1, 8):
        assert camera.show(noisy(picture, gain=(1 - 0.4 * share, 1 - 0.25 * share, 1), noise=0), 0.2) == []
    assert readings == searches == []


def test_a_hand_that_stays_still_in_a_sleeve_of_a_sides_colour_is_no_move(scene, camera):
    assert camera.show(scene.photo(BEFORE, scene.hand("c5", sleeve=scene.colours[0].bgr)), 15) == [HAND]
    assert camera.show(scene.photo(BEFORE)) == [BEFORE]


def test_what_lies_on_the_board_for_long_is_read_round_and_removes_no_mini(scene, camera):
    *_, rows = camera.show(scene.photo(BEFORE, scene.hand("d4")), 22)
    assert rows[:3] == BEFORE[:3]
    assert rows[5][3] == "A"
    assert "d1" in camera.view.unsure
    assert camera.show(scene.photo(AFTER))[-1] == AFTER


def test_a_die_of_a_sides_colour_is_no_move(scene, camera):
    assert camera.show(scene.photo(BEFORE, scene.die("b3", scene.colours[1].bgr)))[-1] == BEFORE


def test_a_nudge_within_a_square_is_no_move(scene, camera):
    others = (*BEFORE[:3], "......", *BEFORE[4:])
    assert camera.show(scene.photo(others, scene.mini("e3", "A", offset=(-6, 5))))[-1] == BEFORE


def test_a_lamp_switched_on_is_no_move(camera):
    lit = Scene(seed=3, lamp=(1.2, -0.9)).photo(BEFORE) * np.linspace(0.6, 1.3, SIZE[0])[:, None]
    assert set(camera.show(noisy(lit, gain=(0.8, 1, 1.1)), 3)) <= {HAND, BEFORE}
    assert camera.view.rows == BEFORE


def test_a_bumped_board_keeps_its_a1_however_far_it_is_turned_in_the_end(camera):
    for turn in (8, 35, 65, 95):
        bumped = Scene(seed=3, turn=turn, shift=(turn / 8, 4))
        assert camera.show(bumped.photo(BEFORE), 1)[-1] == BEFORE
        assert camera.watcher.board.squares_from(bumped.board) < 0.1


def test_a_board_that_creeps_is_followed(camera):
    for step in range(1, 13):
        crept = Scene(seed=3, shift=(0.6 * step, 0))
        camera.show(crept.photo((AFTER, BEFORE)[step % 2]), 0.4)
    assert camera.watcher.board.squares_from(crept.board) < 0.12
    assert camera.view.rows == AFTER


def test_a_board_lost_for_long_is_blindness_until_it_is_back(scene, camera):
    assert camera.show(BLACK, 6) == [HAND, Blind]
    assert camera.watcher.trouble
    assert camera.show(Scene(seed=3, turn=20).photo(AFTER), 3) == [AFTER]
    assert camera.watcher.trouble is None


def test_a_table_with_no_board_is_seldom_searched(scene, monkeypatch):
    searches = counted(monkeypatch, board_tracker, "find_board")
    camera = Camera(scene)
    assert camera.show(BLACK + 120, 65) == [Blind]
    assert len(searches) == 3
    assert camera.show(scene.photo(BEFORE), 0.5) == [BEFORE]


def test_an_arm_that_covers_most_of_the_board_starts_no_search(scene, camera, monkeypatch):
    searches = counted(monkeypatch, board_tracker, "follow_board")
    assert camera.show(scene.photo(BEFORE, *map(scene.hand, ["b6", "d6", "e6"])), 1.5) == [HAND]
    assert camera.show(scene.photo(AFTER)) == [AFTER]
    assert searches == []


def test_frames_may_change_size(scene, camera):
    assert camera.show(cv2.resize(scene.photo(AFTER), (480, 360), interpolation=cv2.INTER_AREA)) == [AFTER]


def test_a_saved_board_is_checked_against_the_picture_and_keeps_its_a1(scene):
    camera = Camera(scene, board=Scene(seed=3, shift=(9, 0)).board.turned(2))
    assert camera.show(scene.photo(BEFORE)) == [tuple(row[::-1] for row in BEFORE[::-1])]


@pytest.mark.parametrize(("pinned", "said"), [(True, BEFORE), (False, Blind)])
def test_only_a_pinned_board_is_read_where_none_can_be_found(scene, monkeypatch, pinned, said):
    def nothing(*_, afar):
        assert afar != pinned
        raise NoBoard("No board.")

    monkeypatch.setattr(board_tracker, "follow_board", nothing)
    assert Camera(scene, board=scene.board, pinned=pinned).show(scene.photo(BEFORE)) == [said]


def test_a_paint_need_only_be_something_like_its_name():
    teal, camera = Scene(seed=3, colours="red,#148c9b"), Camera(Scene(colours="red,blue"))
    camera.show(teal.photo(rows_of("...... " * 6)))
    assert camera.show(teal.photo(BEFORE))[-1] == BEFORE


def test_the_picture_is_of_the_last_clear_view(scene, camera):
    clear = camera.watcher.picture()
    camera.show(scene.photo(BEFORE, scene.hand("c4")))
    assert camera.watcher.picture() == clear
    assert cv2.imdecode(np.frombuffer(clear, np.uint8), cv2.IMREAD_COLOR).shape == (416, 416, 3)
    assert Watcher(scene.colours).picture() is None


def test_the_same_figure_on_the_other_sides_base_is_a_change(scene, camera):
    swapped = (".A..B.", *BEFORE[1:])
    assert camera.show(scene.photo(swapped))[-1] == swapped


@pytest.mark.parametrize("square", ["a3", "b2", "c6", "d5", "e1", "f4"])
def test_a_lone_mini_of_nearly_the_corks_colour_is_seen_to_come_and_to_go(square):
    scene, empty = Scene(seed=5, colours="blue,yellow"), rows_of("...... " * 6)
    camera = Camera(scene)
    camera.show(scene.photo(empty))
    assert letters(camera.show(scene.photo(empty, scene.mini(square, "B")))[-1]) == {square: "B"}
    assert camera.show(scene.photo(empty))[-1] == empty
