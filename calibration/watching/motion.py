"""Thumbnails of the board, cheap enough to take of every frame, and how two of them differ.

A thumbnail has one pixel for each cell. Its values are tones: logarithms of the colours, to which light only adds.
"""

from functools import reduce

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from calibration.board import Board, Frame

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

CELLS = 4
"""Along a square's side. A base is then more than two cells wide."""
MARGIN_SQUARES = 1.5
"""How much of the table is watched round the board. An arm crosses all of it, and no leaning mini does."""
MARGIN_CELLS = round(MARGIN_SQUARES * CELLS)
RIM_CELLS = 2
ON_BOARD = np.s_[MARGIN_CELLS:-MARGIN_CELLS, MARGIN_CELLS:-MARGIN_CELLS]

FLARE_LEVEL = 20.0
"""Added before taking logarithms: below this level a pixel is mostly noise and stray light."""
MIN_CHANGE_TONE = 0.15
"""Well over a camera's noise, and well under what a base does to the cork in at least one colour."""
TREMOR_CELLS = 0.2
"""How far a camera on a stand trembles, which changes the cells at every edge."""
MAX_BAND_TONE = 0.35
"""The deepest flicker band. A darker stripe across the picture is an arm."""

_TONES = np.log(np.arange(256, dtype=np.float32) + FLARE_LEVEL)


class CellGrid:
    """The cells of a board and its margin, and where they lie in the camera's frames."""

    def __init__(self, board: Board, frame: Frame) -> None:
        self.board = board
        side = board.grid * CELLS + 2 * MARGIN_CELLS
        middles = (np.indices((side, side))[::-1].transpose(1, 2, 0) + 0.5) / CELLS - MARGIN_SQUARES
        pixels = board.to_pixels(middles)
        self.in_frame: Mask = np.asarray(((pixels >= 0) & (pixels < frame.shape[1::-1])).all(axis=2))
        self.margin: Mask = ~to_cells(np.ones((board.grid, board.grid), bool))
        self.rim: Mask = ~morph(np.pad(self.in_frame, 1), cv2.MORPH_ERODE, 2 * RIM_CELLS + 1)[1:-1, 1:-1]
        """The outermost cells in view, which whatever reaches in must cross."""
        frame_rows = pixels[..., 1].clip(0, len(frame) - 1).ravel()
        self._strips = np.argsort(frame_rows).reshape(side, side)
        """The cells in equal groups, each from a few neighbouring rows of the frame."""
        self._strip_rows = np.median(frame_rows[self._strips], axis=1)
        self._frame_rows = frame_rows.reshape(side, side)

    def take_thumbnail(self, frame: Frame) -> Floats:
        return to_tones(halve(self.board.straighten(frame, 2 * CELLS, MARGIN_SQUARES)))

    def subtract(self, now: Floats, before: Floats) -> Floats:
        """The difference between two thumbnails, less exposure, white balance and the bands of a flickering lamp.

        A rolling shutter exposes one row after another, so mains flicker scales each row of the frame as a whole.
        """
        difference = subtract_exposure(now, before)
        strips = np.sort(difference[..., 1].ravel()[self._strips], axis=1)
        spared = len(strips) // 5  # a band changes all of its row, and even a broad arm leaves a fifth alone
        bands = np.clip(0, strips[:, spared], strips[:, -1 - spared]).clip(-MAX_BAND_TONE, MAX_BAND_TONE)
        flicker = np.interp(self._frame_rows, self._strip_rows, bands).astype(np.float32)
        level = difference - cv2.merge([flicker] * 3)
        # A shadow along most of a row passes for a band, and must not leave its negative on the rest.
        return np.asarray(np.where(np.abs(level) < np.abs(difference), level, difference))

    def has_changed(self, now: Floats, before: Floats) -> bool:
        """Whether anything on the board is not as it was. One cell alone may be a glint."""
        if cv2.norm(now[ON_BOARD], before[ON_BOARD], cv2.NORM_INF) <= MIN_CHANGE_TONE:
            return False
        return bool(np.count_nonzero(find_changes(self.subtract(now, before)[ON_BOARD])) > 1)

    def find_motion(self, now: Floats, before: Floats) -> Mask:
        """The cells that differ by more than a trembling camera explains."""
        return find_changes(self.subtract(now, before), measure_tremor(before))


def to_tones(picture: MatLike) -> Floats:
    return np.asarray(cv2.LUT(picture, _TONES), np.float32)


def halve(picture: Frame) -> Frame:
    """Half the size, and so half the noise."""
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def subtract_exposure(now: Floats, before: Floats) -> Floats:
    """The difference between two thumbnails, less exposure and white balance, which shift all cells alike."""
    difference = now - before
    shifts = np.sort(difference[::3, ::3].reshape(-1, 3), axis=0)
    return np.asarray(difference - shifts[len(shifts) // 2])


def measure_contrast(thumbnail: Floats) -> Floats:
    """The range of tones round each cell."""
    return np.asarray(cv2.morphologyEx(thumbnail, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), np.float32)


def measure_tremor(thumbnail: Floats) -> Floats:
    """By how much each cell may change when the camera trembles."""
    return np.asarray(TREMOR_CELLS * measure_contrast(thumbnail), np.float32)


def find_changes(difference: Floats, slack: Floats | float = 0) -> Mask:
    """The cells in which any colour has changed."""
    return np.asarray(reduce(np.maximum, cv2.split(np.abs(difference) - slack)) > MIN_CHANGE_TONE)


def count_by_square(cells: Mask) -> NDArray[np.int_]:
    """How many of each square's cells are marked, in a mask that includes the margin."""
    on_board = cells[ON_BOARD]
    grid = len(on_board) // CELLS
    return np.asarray(on_board.reshape(grid, CELLS, grid, CELLS).sum(axis=(1, 3)))


def mean_by_square(cells: Floats) -> Floats:
    on_board = cells[ON_BOARD]
    grid = len(on_board) // CELLS
    return np.asarray(cv2.resize(on_board, (grid, grid), interpolation=cv2.INTER_AREA), np.float32)


def to_cells(squares: Mask) -> Mask:
    """The cells of the marked squares, with an unmarked margin."""
    cells = np.zeros((len(squares) * CELLS + 2 * MARGIN_CELLS,) * 2, bool)
    cells[ON_BOARD] = squares.repeat(CELLS, axis=0).repeat(CELLS, axis=1)
    return cells


def morph(mask: Mask, operation: int, size: int) -> Mask:
    """One of OpenCV's morphological operations on a mask, with a square of odd `size`."""
    kernel = np.ones((size, size), np.uint8)
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), operation, kernel) > 0)
