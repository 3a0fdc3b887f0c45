"""A still as the JPEGs that a phone shows."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.annotation import annotated, annotated_dice
from calibration.board import Board, Distortion, Frame
from calibration.dice import Die
from calibration.finding.pyramid import shrunk
from calibration.live.still import Still
from calibration.photos import as_jpeg

PREVIEW_PIXELS = 720
WHOLE_PIXELS = 1280
THUMBNAIL_PIXELS = 144
SQUARE_PIXELS = 128
MARGIN_SQUARES = 0.7
"""Room for the names of the files and ranks."""


def preview(still: Still) -> bytes:
    """Close on the board, with what was read drawn on it; or the whole frame, to aim by, while there is no board."""
    if not (still.board and still.reading):
        return whole(still, PREVIEW_PIXELS)
    frame, board = _close_up(still.frame, still.board)
    return as_jpeg(annotated(frame, board, still.reading, still.colours), quality=75)


def whole(still: Still, pixels: int = WHOLE_PIXELS) -> bytes:
    return as_jpeg(shrunk(still.frame, pixels / max(still.frame.shape)), quality=75)


def thumbnail(still: Still) -> bytes:
    """The board from above, or else the whole frame, small enough to ask for all through a match."""
    if not still.board:
        return whole(still, THUMBNAIL_PIXELS)
    return as_jpeg(still.board.straighten(still.frame, THUMBNAIL_PIXELS // still.board.grid), quality=75)


def with_dice(frame: Frame, dice: Sequence[Die]) -> bytes:
    """The whole frame, with each die ringed and its value beside it."""
    return as_jpeg(shrunk(annotated_dice(frame, dice), PREVIEW_PIXELS / max(frame.shape)), quality=75)


def from_above(frame: Frame, board: Board) -> bytes:
    return as_jpeg(board.straighten(frame, SQUARE_PIXELS))


def _close_up(frame: Frame, board: Board) -> tuple[Frame, Board]:
    """A square picture, black where the frame ends."""
    corners = np.array(board.corners)
    side = round(np.ptp(corners, axis=0).max() + 2 * MARGIN_SQUARES * board.square_pixels)
    origin = np.round((corners.min(axis=0) + corners.max(axis=0) - side) / 2)
    cut = cv2.warpAffine(frame, np.column_stack([np.eye(2), -origin]), (side, side), flags=cv2.INTER_NEAREST)
    x, y = board.lens.centre - origin
    moved = Board.from_corners(corners - origin, board.grid, Distortion((float(x), float(y)), board.lens.bend))
    factor = min(1, PREVIEW_PIXELS / side)
    return shrunk(cut, factor), moved.scaled(factor)
