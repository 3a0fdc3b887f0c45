import cv2
import numpy as np
import pytest

from calibration.board import GRIDS, Board, NoBoard
from calibration.finding import find_board, follow_board
from calibration.finding.contour_seeds import board_seeds
from calibration.finding.fourier_seeds import fourier_seeds
from calibration.finding.pyramid import Pyramid
from tests.calibration import spoiling, tables
from tests.calibration.tables import photograph

CLOSE_SQUARES = 0.12


def crowd(grid=6, share=0.3):
    return tables.scattered(np.random.default_rng(grid), grid, share)


def miss(frame, truth):
    return find_board(frame, truth.grid).turned_like(truth.corners).squares_from(truth)


@pytest.mark.parametrize("cloth", tables.CLOTHS)
@pytest.mark.parametrize("kind", [tables.cork, tables.chequered, tables.ruled])
def test_every_kind_of_board_is_found_on_every_cloth(kind, cloth):
    assert miss(*photograph(1, kind=kind, cloth=cloth, rows=crowd())) < CLOSE_SQUARES


@pytest.mark.parametrize("grid", GRIDS)
def test_every_size_of_grid_is_found(grid):
    assert miss(*photograph(grid, rows=crowd(grid))) < CLOSE_SQUARES


@pytest.mark.parametrize(("turn", "towards", "bend"), [(0, 0, 0), (30, 100, -0.15), (45, 200, 0.05), (70, 300, -0.1)])
def test_the_camera_may_be_tilted_turned_and_bent(turn, towards, bend):
    drawn = photograph(turn, rows=crowd(), cloth=tables.wood, tilt=30, towards=towards, turn=turn, bend=bend, fill=0.55)
    assert miss(*drawn) < CLOSE_SQUARES


@pytest.mark.parametrize("cloth", [tables.cutting_mat, tables.checked_cloth])
def test_a_cloth_may_have_the_boards_own_pitch_and_be_square_with_it(cloth):
    drawn = photograph(2, cloth=lambda random, side: cloth(random, side, tables.UNIT), rows=crowd(), askew=0)
    assert miss(*drawn) < CLOSE_SQUARES


def test_a_board_full_of_discs_is_found():
    discs = {"rows": crowd(8, 0.9), "colours": ((20, 20, 20), (235, 235, 235)), "base": 0.82}
    assert miss(*photograph(3, kind=tables.ruled, **discs)) < 2 * CLOSE_SQUARES


@pytest.mark.parametrize("spoil", spoiling.WAYS)
def test_a_spoilt_photo_gives_the_same_board(spoil):
    assert miss(*spoil(*photograph(4, rows=crowd(), tilt=20), np.random.default_rng(0))) < CLOSE_SQUARES


def test_the_top_of_the_board_is_the_top_of_the_picture():
    frame, truth = photograph(turn=100)
    assert find_board(frame).squares_from(truth.turned(1)) < CLOSE_SQUARES


def test_ripples_give_a_seed_on_the_lattice():
    frame, truth = photograph(rows=crowd(), turn=25)
    best = max(fourier_seeds(Pyramid(frame), 3, 6), key=lambda seed: seed.promise)
    there = truth.to_squares(best.corners)
    assert there == pytest.approx(there.round(), abs=0.2)
    assert np.abs(there[2] - there[0]).round().tolist() == [2, 2]


def test_from_afar_the_boards_outline_is_a_seed():
    frame, truth = photograph(cloth=tables.cutting_mat)
    outlines = [Board.from_corners(seed.corners).upright() for seed in board_seeds(Pyramid(frame), 3, 6)]
    assert min(outline.squares_from(truth) for outline in outlines) < 0.4


@pytest.mark.parametrize(
    ("cloth", "cause"),
    [(tables.wood, "no grid of squares"), (tables.cutting_mat, "more squares"), (tables.checked_cloth, "more squares")],
)
def test_a_cloth_with_no_board_is_refused(cloth, cause):
    with pytest.raises(NoBoard, match=cause):
        find_board(cloth(np.random.default_rng(0), 600))


@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_frame_is_refused(level):
    with pytest.raises(NoBoard, match="no grid of squares"):
        find_board(np.full((480, 640, 3), level, np.uint8))


@pytest.mark.parametrize(("drawn", "asked"), [(8, 6), (8, 4), (6, 5), (6, 8)])
def test_a_board_of_another_size_is_refused(drawn, asked):
    with pytest.raises(NoBoard, match=f"{asked}×{asked}"):
        find_board(photograph(rows=crowd(drawn), fill=0.55)[0], asked)


def test_a_board_that_runs_out_of_the_picture_is_refused():
    with pytest.raises(NoBoard, match="out of view"):
        find_board(photograph(shift=(0, 2.6))[0])


def test_a_board_with_a_file_hidden_is_not_made_up_from_the_cloth():
    frame, truth = photograph(cloth=lambda random, side: tables.cutting_mat(random, side, tables.UNIT), askew=0)
    cv2.fillConvexPoly(frame, np.int32(truth.to_pixels([(-1, -1), (1, -1), (1, 7), (-1, 7)])), (60, 60, 60))
    with pytest.raises(NoBoard):
        find_board(frame)


@pytest.mark.parametrize("bump", [{"shift": (0.15, 0.1)}, {"shift": (1, 0)}, {"turn": 40, "shift": (-1.5, 0.3)}])
def test_a1_stays_where_it_was_through_a_bump(bump):
    before = tables.slanted(6, fill=0.55).turned(1)
    frame, truth = photograph(rows=crowd(), fill=0.55, **bump)
    assert follow_board(frame, before).squares_from(truth.turned(1)) < CLOSE_SQUARES


def test_rough_corners_are_sharpened_without_a_search():
    frame, truth = photograph(rows=crowd())
    rough = Board.from_corners(np.add(truth.corners, [(9, -6), (-8, 7), (5, 9), (-9, -4)]))
    assert follow_board(frame, rough, afar=False).squares_from(truth) < CLOSE_SQUARES
    with pytest.raises(NoBoard):
        follow_board(frame, tables.slanted(6, turn=45, fill=0.3), afar=False)
