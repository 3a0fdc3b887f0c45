import numpy as np
import pytest

from calibration.board import Board, outline
from companion.engine.errors import Malformed
from tests.calibration.tables import slanted

BENT = slanted(6, tilt=25, turn=20, bend=-0.15)
POINTS = np.array([(0.5, 0.5), (5.9, 0.2), (3, 3), (-1, 7)])


def test_squares_and_pixels_map_both_ways_through_a_bent_lens():
    assert BENT.to_pixels(outline(6)) == pytest.approx(np.array(BENT.corners), abs=0.01)
    assert BENT.to_squares(BENT.to_pixels(POINTS)) == pytest.approx(POINTS, abs=1e-6)


def test_a_scaled_board_follows_the_pixels_of_a_resized_frame():
    assert BENT.scaled(0.5).to_pixels(POINTS) == pytest.approx((BENT.to_pixels(POINTS) + 0.5) / 2 - 0.5, abs=0.01)


def test_straightening_puts_each_square_in_its_place_and_turning_goes_clockwise():
    frame = np.zeros((720, 960), np.uint8)
    x, y = BENT.to_pixels((1.5, 0.5)).round().astype(int)
    frame[y - 9 : y + 9, x - 9 : x + 9] = 255
    assert np.argwhere(BENT.straighten(frame, 1)).tolist() == [[0, 1]]
    assert np.argwhere(BENT.turned(1).straighten(frame, 1)).tolist() == [[1, 5]]


@pytest.mark.parametrize("quarters", range(4))
def test_upright_undoes_any_turn(quarters):
    assert BENT.turned(quarters).upright() == BENT


@pytest.mark.parametrize("order", [(0, 3, 2, 1), (0, 2, 1, 3), (0, 0, 2, 3)])
def test_corners_must_go_round_clockwise(order):
    with pytest.raises(Malformed, match="clockwise"):
        Board.from_corners(np.array(BENT.corners)[list(order)])
