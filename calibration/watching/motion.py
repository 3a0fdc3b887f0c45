"""Thumbnails of the board, cheap enough to take of every frame, and how two of them differ.

A thumbnail has one pixel for each cell. Its values are tones: logarithms of the colours, to which light only adds.
"""

from functools import reduce

import cv2
import numpy as np

from calibration.board import Board, Floats, Frame, Mask
from calibration.pixels import halve, to_tones

CELLS = 4
"""Along a square's side. A base is then more than two cells wide."""
MIN_CHANGE_TONE = 0.15
"""Well over a camera's noise, and well under what a mini does to the cork in at least one colour."""
TREMOR_CELLS = 0.2
"""How far a camera on a stand trembles, which changes the cells at every edge."""
MAX_BAND_TONE = 0.35
"""The deepest flicker band. A darker stripe across the picture is an arm."""


class CellGrid:
    """The cells of a board, and where they lie in the camera's frames."""

    def __init__(self, board: Board) -> None:
        self.board = board
        side = board.grid * CELLS
        self._frame_rows = board.to_pixels((np.indices((side, side))[::-1].transpose(1, 2, 0) + 0.5) / CELLS)[..., 1]
        self._strips = np.argsort(self._frame_rows, axis=None).reshape(side, side)
        """The cells in equal groups, each from a few neighbouring rows of the frame."""
        self._strip_rows = np.median(self._frame_rows.ravel()[self._strips], axis=1)

    def take_thumbnail(self, frame: Frame) -> Floats:
        return to_tones(halve(self.board.straighten(frame, 2 * CELLS)))

    def find_changed_squares(self, now: Floats, before: Floats, slack: Floats | float = 0) -> Mask:
        """The squares that differ by more than `slack` in two cells. One cell alone may be a glint."""
        grid = self.board.grid
        if cv2.norm(now, before, cv2.NORM_INF) <= MIN_CHANGE_TONE:
            return np.zeros((grid, grid), bool)
        cells = find_changes(self._subtract(now, before), slack)
        return np.asarray(cells.reshape(grid, CELLS, grid, CELLS).sum(axis=(1, 3)) > 1)

    def _subtract(self, now: Floats, before: Floats) -> Floats:
        """The difference between two thumbnails, less exposure, white balance and the bands of a flickering lamp.

        A rolling shutter exposes one row after another, so mains flicker scales each row of the frame as a whole.
        """
        difference = subtract_exposure(now, before)
        strips = np.sort(difference[..., 1].ravel()[self._strips], axis=1)
        spared = len(strips) // 5  # a band changes all of its row, and even a broad arm leaves a fifth alone
        bands = np.minimum(np.maximum(strips[:, spared], 0), strips[:, -1 - spared]).clip(-MAX_BAND_TONE, MAX_BAND_TONE)
        level = difference - np.interp(self._frame_rows, self._strip_rows, bands).astype(np.float32)[..., None]
        # A shadow along most of a row passes for a band, and must not leave its negative on the rest.
        # The board's corners have few cells to a row, so bands are known only roughly there.
        return np.asarray(np.maximum(np.minimum(np.abs(level), np.abs(difference)) - 0.2 * np.ptp(bands), 0))


def subtract_exposure(now: Floats, before: Floats) -> Floats:
    """The difference between two thumbnails, less exposure and white balance, which shift all cells alike."""
    difference = now - before
    shifts = np.sort(difference[::2, ::2].reshape(-1, 3), axis=0)
    return np.asarray(difference - shifts[len(shifts) // 2])


def measure_tremor(thumbnail: Floats) -> Floats:
    """By how much each cell may change when the camera trembles."""
    return np.asarray(TREMOR_CELLS * cv2.morphologyEx(thumbnail, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))


def find_changes(difference: Floats, slack: Floats | float) -> Mask:
    """The cells in which any colour has changed."""
    return np.asarray(reduce(np.maximum, cv2.split(np.abs(difference) - slack)) > MIN_CHANGE_TONE)
