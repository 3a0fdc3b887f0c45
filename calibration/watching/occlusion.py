"""Finds the squares that an arm, or anything else, hides, by comparing each frame with a model of the open board."""

from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.watching.motion import CELLS, CellGrid, Mask, count_by_square, measure_contrast, morph, to_cells
from calibration.watching.texture import Difference, TextureFeatures

SQUARE_CELLS = CELLS**2
MIN_FINGER_WIDTH_CELLS, MIN_HAND_WIDTH_CELLS, MIN_PALM_WIDTH_CELLS = 3, 5, 7
"""No one mini fills a block as wide as a hand, and no huddle of them one as wide as a palm."""
MIN_FINGERTIP_CELLS = 2
MIN_SMOOTH_SHARE = 0.25
MIN_GHOST_OUTLINE = 1.5
"""A patch whose outline was this much stronger in the background than it is now is where something used to be."""
MIN_OPEN_SEAMS = 0.55
"""Where the lines between the squares show this plainly, the board has changed but nothing covers it."""

FINGERS_PATIENCE_SECONDS, PALM_PATIENCE_SECONDS = 2.0, 20.0
"""What stays on the same squares for longer is resting there, and is making no move."""
MIN_PALM_CELLS = 2 * SQUARE_CELLS
SCENERY_SECONDS = 1.5
"""What lies beside the board for this long has become part of the table."""


class Occlusion(NamedTuple):
    """What is in the way in one frame."""

    hidden: Mask
    """The squares that it covers."""
    near: Mask
    """Those, and the squares that it may be touching."""
    hand: bool
    """Whether it has arrived so lately that it may be making a move."""


class Background:
    """The board and the table round it, each cell as it last looked in the open."""

    def __init__(self, features: TextureFeatures, cells: CellGrid) -> None:
        self.features, self._cells = features, cells
        self._still_since = np.full(cells.margin.shape, np.inf)
        """For each foreign cell, since when it has not moved."""
        self._covered_since = np.full((cells.board.grid,) * 2, np.inf)
        self._occluders: Mask = np.zeros_like(cells.margin)
        self.has_newcomers = False
        """Whether something has been put down that will be taken in if it stays."""

    def move_to(self, features: TextureFeatures, cells: CellGrid) -> None:
        """The board has been moved, with its minis on it, and so has another part of the table round it."""
        self.features, self._cells = self.features.patch(features, cells.margin), cells

    def find_occlusion(self, now: TextureFeatures, difference: Difference, motion: Mask, seconds: float) -> Occlusion:
        self._still_since = update_timers(self._still_since, difference.foreign & ~motion, seconds)
        blobs = [blob for blob in self._find_blobs(difference) if self._is_occluder(blob, now, difference, seconds)]
        self._occluders = reduce(np.logical_or, blobs, np.zeros_like(self._occluders))
        covered = count_by_square(self._occluders)
        hidden = count_by_square(morph(self._occluders, cv2.MORPH_DILATE, 3)) > CELLS // 2
        near = count_by_square(morph(self._occluders, cv2.MORPH_DILATE, 5)) > 0
        # A square at a resting thing's outline comes and goes, and must not count as a new arrival each time.
        self._covered_since = update_timers(
            self._covered_since, hidden | (near & (self._covered_since < np.inf)), seconds
        )
        age = np.where(covered > 0, seconds - self._covered_since, np.inf)[hidden]
        palm = covered[hidden][age < PALM_PATIENCE_SECONDS].sum() >= MIN_PALM_CELLS
        return Occlusion(hidden, near, bool(palm or (age < FINGERS_PATIENCE_SECONDS).any()))

    def learn_squares(self, now: TextureFeatures, squares: Mask) -> None:
        """Takes in squares that have just been read, with whatever leans from them over the margin."""
        cells = to_cells(squares)
        cells |= morph(cells, cv2.MORPH_DILATE, CELLS + 1) & self._cells.margin & ~self._occluders
        self.features = self.features.patch(now, cells)

    def learn_light(self, now: TextureFeatures, difference: Difference, unread: Mask, seconds: float) -> None:
        """Takes in all of a calm frame but what is in the way, what has only just come, and the `unread` squares."""
        newcomers = difference.foreign & (seconds - self._still_since < SCENERY_SECONDS)
        left_out = morph(self._occluders | newcomers, cv2.MORPH_DILATE, 3) | to_cells(unread)
        self.features = self.features.patch(now, ~left_out)
        self.has_newcomers = bool((newcomers & (self._still_since < np.inf)).any())

    def _find_blobs(self, difference: Difference) -> list[Mask]:
        """The solid patches of foreign cells that reach onto the board. Seams and shadows in a new light are thin."""
        majority = cv2.medianBlur(difference.foreign.view(np.uint8), 3) > 0
        solid = morph(morph(majority, cv2.MORPH_OPEN, MIN_FINGER_WIDTH_CELLS), cv2.MORPH_CLOSE, MIN_FINGER_WIDTH_CELLS)
        # A fingertip tapers, so it is given back what the opening took.
        tapered = solid | (morph(solid, cv2.MORPH_DILATE, 3) & difference.foreign)
        _, labels = cv2.connectedComponents(tapered.view(np.uint8), connectivity=4)
        sizes = np.bincount(labels[difference.foreign & ~self._cells.margin])
        return [labels == label for label in np.flatnonzero(sizes >= MIN_FINGERTIP_CELLS) if label]

    def _is_occluder(self, blob: Mask, now: TextureFeatures, difference: Difference, seconds: float) -> bool:
        """Whether a blob hides the board, and is not minis that have come or gone, or the place an arm has left."""
        on_board = blob & ~self._cells.margin
        area, smoothed = np.count_nonzero(on_board), np.count_nonzero(on_board & difference.smoothed)
        reaches_in = (blob & self._cells.rim).any() and np.count_nonzero(blob) >= SQUARE_CELLS
        if not (reaches_in or smoothed >= SQUARE_CELLS or _is_as_wide_as(on_board, MIN_PALM_WIDTH_CELLS)):
            return False
        if area >= SQUARE_CELLS and now.measure_seams(blob, self.features) > MIN_OPEN_SEAMS:
            return False
        still_seconds = seconds - np.sort(self._still_since[blob & difference.foreign])[-MIN_FINGERTIP_CELLS]
        if still_seconds < 0 or smoothed >= SQUARE_CELLS:
            return True
        if _measure_outline(blob, self.features) > MIN_GHOST_OUTLINE * _measure_outline(blob, now):
            return False
        if smoothed >= max(MIN_FINGERTIP_CELLS, MIN_SMOOTH_SHARE * area):
            return True
        # It has detail of its own, like a knitted sleeve or like minis. If it keeps still, the reader must judge.
        if area >= MIN_PALM_CELLS:
            return bool(still_seconds < PALM_PATIENCE_SECONDS)
        has_stopped = np.count_nonzero(blob & self._occluders) > np.count_nonzero(self._occluders) / 2 > 0
        return bool(still_seconds < FINGERS_PATIENCE_SECONDS) and (
            bool(has_stopped) or _is_as_wide_as(blob, MIN_HAND_WIDTH_CELLS)
        )


def _is_as_wide_as(blob: Mask, cells: int) -> bool:
    return bool(morph(blob, cv2.MORPH_ERODE, cells).any())


def _measure_outline(blob: Mask, features: TextureFeatures) -> float:
    """How much contrast a frame has along a blob's edge."""
    return float(measure_contrast(features.thumbnail)[morph(blob, cv2.MORPH_GRADIENT, 3)].sum())


def update_timers(since: NDArray[np.float64], holds: Mask, seconds: float) -> NDArray[np.float64]:
    """Since when something has held in each place without a break, or infinity where it does not hold now."""
    return np.where(holds, np.minimum(since, seconds), np.inf)
