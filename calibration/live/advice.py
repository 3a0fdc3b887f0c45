"""What the players could do for a better picture, in plain words, the most pressing first."""

from collections.abc import Iterator

import numpy as np

from calibration.board import Board, Frame
from calibration.colours import too_alike
from calibration.finding.lattice import sides_of
from calibration.live.calibration import Calibration
from calibration.live.focus import MAX_BLUR_SQUARES, is_dark, measure_blur
from calibration.live.still import Rows, Still, agreement, best_turn, turned_rows

MAX_GLARE = 0.15
"""The share of the board that may be pure white. Seams on a white tile take up to a tenth."""
MIN_SQUARE_PIXELS = 30
MAX_TILT_DEGREES = 50


def picture_advice(still: Still) -> Iterator[str]:
    flat = still.flatten()
    if is_dark(flat):
        yield "It is too dark. Switch on a lamp."
    elif np.mean(flat > 250) > MAX_GLARE:
        yield "There is glare on the board. Move the lamp to one side."
    elif (measure_blur(flat) or 0) > MAX_BLUR_SQUARES:
        yield "The picture is out of focus. Wipe the lens, or move the camera further from the board."
    if still.trouble:
        yield still.trouble
    elif still.board:
        yield from _aim_advice(still.frame, still.board)


def colour_advice(calibration: Calibration) -> Iterator[str]:
    for name in calibration.names:
        if not calibration.paint(name):
            yield f"The camera does not know the colour “{name}”. Tap “Point to a base”."
    if too_alike(*calibration.colours):
        yield "These two colours are too alike. Start the match as one whose bases look the same."


def orientation_advice(rows: Rows, expected: Rows) -> Iterator[str]:
    quarters, minis = best_turn(rows, expected), agreement(expected, expected)
    if quarters and agreement(turned_rows(rows, quarters), expected) > max(2, 0.75 * minis) > agreement(rows, expected):
        yield "The minis fit the match from another side of the board. Tap “Where we sit”."


def _aim_advice(frame: Frame, board: Board) -> Iterator[str]:
    corners = np.array(board.corners)
    if np.any((corners < -1) | (corners > frame.shape[1::-1])):
        yield "A corner of the board is out of view."
    if board.square_pixels < MIN_SQUARE_PIXELS:
        yield "The board is small in the picture. Bring the camera closer."
    longer, shorter = np.linalg.svd(sides_of(corners), compute_uv=False)
    if shorter / longer < np.cos(np.radians(MAX_TILT_DEGREES)):
        yield "The camera is too slanted, so minis will hide each other. Move it above the board."
