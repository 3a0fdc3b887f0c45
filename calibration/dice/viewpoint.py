"""What the board's outline says of how dice look from the camera: how large, how slanted, and which way up."""

import math

import numpy as np

from calibration.board import SQUARE_MM, Board


def estimate_die_px(board: Board) -> float:
    """The side of a common die of 16 mm, beside squares of an inch."""
    return board.square_pixels * 16 / SQUARE_MM


def measure_tilt(board: Board) -> float:
    """In degrees from straight above, by how much a square in the middle of the board is foreshortened."""
    middle, across, down = board.to_pixels(board.grid / 2 + np.array([(0, 0), (0.1, 0), (0, 0.1)]))
    longer, shorter = np.linalg.svd([across - middle, down - middle], compute_uv=False)
    return math.degrees(math.acos(shorter / longer))


def count_quarters(board: Board) -> int:
    """The quarter turns anticlockwise that bring the nearest part of the table to the bottom of the frame."""
    nearness = np.linalg.inv(board.homography)[2]  # times a pixel, it is inversely as the table's depth there
    across, down, _ = nearness / (nearness @ (*board.corners[0], 1))
    return round(math.atan2(-across, down) / (math.pi / 2)) % 4
