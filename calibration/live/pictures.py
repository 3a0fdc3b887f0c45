"""A still as the JPEGs that a phone shows."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.annotation import annotated, annotated_dice
from calibration.board import Board, Distortion, Frame
from calibration.dice import Die
from calibration.live.still import Still
from calibration.photos import as_jpeg
from calibration.pixels import shrunk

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


def portrait(frame: Frame, board: Board, row: int, column: int, pixels: int = 160) -> bytes:
    """The mini on a square, as a square JPEG. It is cut from the frame itself, and turned so that its head is up."""
    middle, *beside = board.to_pixels(np.add((column + 0.5, row + 0.5), [(0, 0), (1, 0), (0, 1)]))
    width, depth = np.linalg.svd(beside - middle, compute_uv=False)
    slant = np.sqrt(1 - (depth / width) ** 2)
    towards = np.linalg.inv(board.homography)[2]  # square to the horizon, and longer the more slanted the view
    down = towards[:2] * np.sign(towards @ (*middle, 1)) if slant > 0.3 else np.array([0, 1])
    down = down / np.linalg.norm(down)
    step = width * (1 + slant / 2) / pixels
    axes = step * np.array([(down[1], down[0]), (-down[0], down[1])])
    corner = middle - down * slant * width / 2 - axes @ (pixels / 2, pixels / 2)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return as_jpeg(cv2.warpAffine(frame, np.column_stack([axes, corner]), (pixels, pixels), flags=flags))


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
