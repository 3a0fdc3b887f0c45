"""What the players could do for a better picture, in plain words, the most pressing first."""

from collections.abc import Iterator

import cv2
import numpy as np

from calibration.board import Board, Frame
from calibration.colours import too_alike
from calibration.finding.lattice import sides_of
from calibration.finding.scene import shrunk
from calibration.live.calibration import Calibration
from calibration.live.still import Rows, Still, agreement, best_turn, turned_rows

DARKEST = 45
"""The least that the brighter quarter of the board may read, out of 255."""
MOST_GLARE = 0.15
"""The share of the board that may be pure white. Seams on a white tile take up to a tenth."""
MOST_BLUR_SQUARES = 0.05
"""Over a millimetre, which is a third of the paint that shows round a figure's feet."""
LEAST_SQUARE_PIXELS = 30
MOST_TILT_DEGREES = 42
FLAT_PIXELS = 48


def about_the_picture(still: Still) -> Iterator[str]:
    """With no board, the middle of the frame stands in for it."""
    frame, board = still.frame, still.board
    grey = _flat_grey(frame, board or _middle_of(frame))
    if np.percentile(grey, 75) < DARKEST:
        yield "It is too dark. Switch on a lamp."
    elif np.mean(grey > 250) > MOST_GLARE:
        yield "There is glare on the board. Move the lamp to one side."
    elif blur_pixels(grey) > MOST_BLUR_SQUARES * FLAT_PIXELS:
        yield "The picture is out of focus. Wipe the lens, or move the camera further from the board."
    if still.trouble:
        yield still.trouble
    elif board:
        yield from _about_the_aim(frame, board)


def about_the_colours(calibration: Calibration) -> Iterator[str]:
    for name in calibration.names:
        if not calibration.paint(name):
            yield f"The camera does not know the colour “{name}”. Show it a base."
    a, b = (seen or named for seen, named in zip(calibration.known, calibration.colours, strict=True))
    if too_alike(a, b):
        yield "These two colours are too alike. Give one side other bases."


def about_the_turn(rows: Rows, expected: Rows) -> Iterator[str]:
    quarters, minis = best_turn(rows, expected), agreement(expected, expected)
    if quarters and agreement(turned_rows(rows, quarters), expected) > max(2, 0.75 * minis) > agreement(rows, expected):
        yield f"The minis fit the match if a1 is turned {('once', 'twice', 'three times')[quarters - 1]}."


def blur_pixels(grey: Frame) -> float:
    """The spread of the boldest edges. Blurring flattens a sharp edge far more than one that is blurred already."""
    more = 2.0
    calmed = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.7)  # or noise would pass for detail
    before, after = (_bold_slope(picture) for picture in (calmed, cv2.GaussianBlur(calmed, (0, 0), more)))
    if before < 3:  # a bare table has no edge to judge by
        return 0
    return float(more / np.sqrt(max((before / after) ** 2 - 1, 1e-3)))


def _bold_slope(picture: Frame) -> float:
    slopes = (cv2.Sobel(picture, cv2.CV_32F, dx, 1 - dx, scale=0.125) for dx in (0, 1))
    return float(np.percentile(cv2.magnitude(*slopes), 99.5))


def _about_the_aim(frame: Frame, board: Board) -> Iterator[str]:
    corners = np.array(board.corners)
    if np.any((corners < -1) | (corners > frame.shape[1::-1])):
        yield "A corner of the board is out of view."
    if board.square_pixels < LEAST_SQUARE_PIXELS:
        yield "The board is small in the picture. Bring the camera closer."
    longer, shorter = np.linalg.svd(sides_of(corners), compute_uv=False)
    if shorter / longer < np.cos(np.radians(MOST_TILT_DEGREES)):
        yield "The camera is too slanted, so minis will hide each other. Move it above the board."


def _middle_of(frame: Frame) -> Board:
    height, width = frame.shape[:2]
    return Board.from_corners(
        np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.35 * min(width, height) + (width / 2, height / 2)
    )


def _flat_grey(frame: Frame, board: Board) -> Frame:
    factor = min(1, FLAT_PIXELS / board.square_pixels)
    return board.scaled(factor).straighten(shrunk(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), factor), FLAT_PIXELS)
