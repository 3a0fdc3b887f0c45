"""Background subtraction on thumbnails of the whole frame: what is new on the table, and whether a hand brought it.

A thumbnail has one pixel for each cell. Its values are tones, in hundredths: logarithms, to which light only adds.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.board import Frame, Point

Tones = NDArray[np.int16]
"""One plane for each colour."""
Mask = NDArray[np.bool_]

THUMBNAIL_CELLS = 160
"""Along the frame's longer side. The smallest die that can be read is then about four cells wide."""
MIN_CHANGE = 18
"""Well over a camera's noise, and under what a die or its shadow does to a table of its own colour."""
SHADOW_CELLS = 11
"""A change of light is broader than this."""
MAX_SHADOW, DEEP_SHADOW = 130, 55
"""How much a shadow may darken the table, and the depth from which it may be a dark hand."""
MIN_BLOB_CELLS = 8
MIN_ARM_DICE = 4.5
"""The length from which a blob is an arm."""
SETTLE_SECONDS = 2.0
"""Whatever has nothing move near it for this long becomes background: a bumped board, a lamp's light, an idle arm."""

_TONES = np.round(100 * np.log(np.arange(256) + 10)).astype(np.int16)
"""A little flare is added against noise. Any more, and a shadow on felt would seem to change its hue."""


class Blob(NamedTuple):
    """Something new that is too small for an arm, in the frame's pixels."""

    centre: Point
    size: float
    """The side of a square of its area."""
    length: float
    """The longer side of its bounding box."""
    cells: tuple[slice, slice]
    moving: bool
    handled: bool
    """Whether it reaches the frame's edge, or an arm has been where it is with no sight of the bare table since."""
    alone: bool
    """Whether the table all round it is as it was, but for soft shadows. Fingers of any colour have sharp edges."""


class Foreground:
    def __init__(self, frame: Frame) -> None:
        self.is_stirring = False
        """Whether anything moved between the last two frames."""
        self.is_disturbed = False
        """Whether there is an arm in the last frame, or a broad shadow."""
        self._cell_px = max(frame.shape) / THUMBNAIL_CELLS
        self._background = self._take_thumbnail(frame)
        self._previous, self._relit = self._background.copy(), self._background.copy()
        self._handled: Mask = np.zeros(self._background.shape[1:], bool)
        self._disturbed = self._handled.copy()
        self._stirred_at = np.full(self._handled.shape, -np.inf)
        self._thresholds = _measure_thresholds(self._background)

    def update(self, frame: Frame, seconds: float, die_px: float) -> list[Blob]:
        tones = self._take_thumbnail(frame)
        motion = _largest(_subtract_exposure(tones, self._previous)) > self._thresholds
        self._previous, self.is_stirring = tones, bool(np.count_nonzero(motion) > 2)
        if self.is_stirring:
            self._stirred_at[_morph(motion.view(np.uint8), cv2.MORPH_DILATE, SHADOW_CELLS + 4) > 0] = seconds

        difference = _subtract_exposure(tones, self._background)
        if np.count_nonzero(_largest(difference) > self._thresholds) < MIN_BLOB_CELLS:
            self._handled[:], self._disturbed[:], self._relit, self.is_disturbed = False, False, tones, False
            return []
        light = _estimate_light(difference)
        self._relit = self._background + difference - light
        # Shadows have a hue of their own, so the deeper one is, the less a difference in it means.
        changed = _largest(difference - light) > self._thresholds + np.abs(light) // 5
        changed = _morph(changed.view(np.uint8), cv2.MORPH_CLOSE, 3) > 0
        self._handled = self._handled & changed | (light < -DEEP_SHADOW)
        self._disturbed = changed | (np.abs(light) > MIN_CHANGE * 2 // 3)
        self.is_disturbed = bool(light.min() < -MIN_CHANGE)
        return self._find_blobs(difference, changed, motion, die_px)

    def settle(self, seconds: float) -> None:
        """Makes whatever has been still for long part of the background."""
        settled = self._stirred_at < seconds - SETTLE_SECONDS
        if np.count_nonzero(settled & self._disturbed) >= MIN_BLOB_CELLS:
            np.copyto(
                self._background, self._background + _subtract_exposure(self._previous, self._background), where=settled
            )
            self._thresholds = _measure_thresholds(self._background)

    def absorb(self, blob: Blob) -> None:
        """Makes it part of the background, as it would look out of any shadow."""
        self._background[:, *blob.cells] = self._relit[:, *blob.cells]
        self._thresholds = _measure_thresholds(self._background)

    def correlate(self, centre: Point, side_px: float) -> float:
        """How well what lies at a point correlates with the background there, or a cell or two away: at most 1."""
        x, y, reach = (round(pixels / self._cell_px) for pixels in (centre[0], centre[1], 0.7 * side_px))

        def patch(tones: Tones, reach: int) -> NDArray[np.float32]:
            cut = tones[:, max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]
            return np.ascontiguousarray(cut.transpose(1, 2, 0), np.float32)

        now, before = patch(self._relit, max(reach, 2)), patch(self._background, max(reach, 2) + 2)
        return float(cv2.matchTemplate(before, now, cv2.TM_CCOEFF_NORMED).max())

    def _take_thumbnail(self, frame: Frame) -> Tones:
        # Each cell is the mean of a few samples, which costs far less than the mean of all its pixels.
        doubled = cv2.resize(frame, None, fx=2 / self._cell_px, fy=2 / self._cell_px, interpolation=cv2.INTER_LINEAR)
        return to_tones(cv2.resize(doubled, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))

    def _find_blobs(self, difference: Tones, changed: Mask, motion: Mask, die_px: float) -> list[Blob]:
        _, labels, stats, centres = cv2.connectedComponentsWithStats(changed.view(np.uint8), ltype=cv2.CV_16U)
        rows, columns = changed.shape
        blobs = []
        for label, (x, y, width, height, area) in enumerate(stats.tolist()):
            if not label or area < MIN_BLOB_CELLS:
                continue
            cells = np.s_[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
            own, length = labels[cells] == label, max(width, height) * self._cell_px
            if length > MIN_ARM_DICE * die_px:
                self._handled[cells] |= own
                self.is_disturbed = True
                continue
            moving = bool(np.count_nonzero(motion[cells] & own) > area / 8)
            at_edge = x == 0 or y == 0 or x + width == columns or y + height == rows
            handled = at_edge or bool(np.count_nonzero(self._handled[cells] & own) > area / 2)
            across, down = ((centres[label] + 0.5) * self._cell_px).tolist()
            alone = not at_edge and self._is_alone(difference, cells)
            blobs.append(Blob((across, down), area**0.5 * self._cell_px, length, cells, moving, handled, alone))
        return blobs

    def _is_alone(self, difference: Tones, cells: tuple[slice, slice]) -> bool:
        near, around = (tuple(np.s_[max(span.start - by, 0) : span.stop + by] for span in cells) for by in (1, 4))
        edges = np.zeros_like(self._handled)
        gradients = [_morph(plane[around], cv2.MORPH_GRADIENT, 2) for plane in difference]
        # A tremor lightens one side of the table's own edges and darkens the other, so they need more slack here.
        edges[around] = np.max(gradients, axis=0) > MIN_CHANGE + 3 * (self._thresholds[around] - MIN_CHANGE)
        edges[near] = False
        return bool(np.count_nonzero(edges) < MIN_BLOB_CELLS)


def to_tones(picture: Frame) -> Tones:
    # The red of green felt is nearly nothing, and so mostly noise, until a little of the others is mixed in.
    paler = cv2.transform(picture, 0.76 * np.eye(3) + 0.08)
    return np.asarray(cv2.split(cv2.LUT(paler, _TONES)), np.int16)


def _morph(cells: Frame, operation: int, size: int) -> Tones:
    return np.asarray(cv2.morphologyEx(cells, operation, np.ones((size, size), np.uint8)), np.int16)


def _largest(difference: Tones) -> Tones:
    """Of the three colours' changes."""
    return np.asarray(np.abs(difference).max(axis=0))


def _subtract_exposure(now: Tones, before: Tones) -> Tones:
    difference = now - before
    shifts = np.sort(difference[:, 4::8, 4::8].reshape(3, -1))
    return np.asarray(difference - shifts[:, shifts.shape[1] // 2, None, None])


def _estimate_light(difference: Tones) -> Tones:
    """The part of a difference that is broad, and alike in all colours."""
    grey = (difference[0] + difference[1] + difference[2]) // 3
    darker = _morph(grey, cv2.MORPH_CLOSE, SHADOW_CELLS)
    return _morph(darker, cv2.MORPH_OPEN, SHADOW_CELLS).clip(-MAX_SHADOW, MIN_CHANGE)


def _measure_thresholds(background: Tones) -> Tones:
    """The least change that counts in each cell: more at an edge, which a trembling camera moves."""
    return np.asarray(MIN_CHANGE + _morph(background[1], cv2.MORPH_GRADIENT, 3) // 5, np.int16)
