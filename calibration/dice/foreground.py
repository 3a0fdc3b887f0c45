"""Background subtraction on thumbnails of the whole frame: what is new on the table, and whether a hand brought it.

A thumbnail has one pixel for each cell. Its values are tones, in hundredths: logarithms, to which light only adds.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.board import Frame, Point
from calibration.dice.reader import Region
from calibration.watching.motion import Mask, halve, morph

Tones = NDArray[np.int16]
"""One plane for each colour."""

THUMBNAIL_CELLS = 160
"""Along the frame's longer side. The smallest die that can be read is then about four cells wide."""
MIN_CHANGE = 18
"""Well over a camera's noise, and under what a die or its shadow does to a table of its own colour."""
SHADOW_CELLS = 11
"""A change of light is broader than this."""
MAX_SHADOW, MAX_GLOW, DEEP_SHADOW = 130, 20, 55
"""How much light may darken and brighten the table, and the depth from which a shadow may be a dark hand."""
MIN_BLOB_CELLS, MIN_BLOB_PX = 5, 24
"""Its area in a thumbnail, and its size in the frame: two thirds of the smallest die that can be read."""
MARGIN_CELLS = 4
MIN_ARM_DICE, MIN_FINGERS_DICE = 4.5, 2.4
"""In dice: the length from which a blob is an arm, and the size if it reaches in from the frame's edge."""
SETTLE_SECONDS = 1.5
"""Whatever has nothing move near it for this long becomes background: a bumped board, a lamp's light, an idle arm."""

FLARE_LEVEL = 10
"""Added before taking logarithms, against noise. Any more, and a shadow on felt would seem to change its hue."""

_TONES = np.round(100 * np.log(np.arange(256) + FLARE_LEVEL)).astype(np.int16)
_PALER = 0.76 * np.eye(3) + 0.08
"""Mixes a little of each colour into the others: the red of green felt is nearly nothing, and so mostly noise."""
_BROAD = np.ones((SHADOW_CELLS, SHADOW_CELLS), np.uint8)


class Blob(NamedTuple):
    """Something new that is too small for an arm, in the frame's pixels."""

    box: Region
    centre: Point
    size: float
    """The side of a square of its area."""
    cells: tuple[slice, slice]
    moving: bool
    handled: bool
    """Whether an arm has been where it is, with no sight of the bare table there since."""
    at_edge: bool
    bare_at: float
    """When the table was last bare there."""

    @property
    def pixels(self) -> tuple[slice, slice]:
        left, top, width, height = self.box
        return np.s_[top : top + height, left : left + width]

    def holds(self, point: Point) -> bool:
        left, top, width, height = self.box
        return left <= point[0] <= left + width and top <= point[1] <= top + height


def take_thumbnail(frame: Frame) -> Frame:
    scale = 2 * THUMBNAIL_CELLS / max(frame.shape)
    return halve(cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR))


class Foreground:
    def __init__(self, thumbnail: Frame, cell_px: float, seconds: float) -> None:
        self.cell_px = cell_px
        self.is_stirring = False
        """Whether anything moved between the last two thumbnails."""
        self.is_disturbed = False
        """Whether there is an arm in the last thumbnail, or a broad shadow."""
        self._background = _to_tones(thumbnail)
        self._previous, self._relit = self._background.copy(), self._background.copy()
        self._handled: Mask = np.zeros(thumbnail.shape[:2], bool)
        self._disturbed = self._handled.copy()
        self._bare_at = np.full(thumbnail.shape[:2], seconds)
        self._stirred_at = np.full(thumbnail.shape[:2], -np.inf)
        self._thresholds = _thresholds(self._background)

    def update(self, thumbnail: Frame, seconds: float, die_px: float) -> list[Blob]:
        tones = _to_tones(thumbnail)
        motion = _largest(_subtract_exposure(tones, self._previous)) > self._thresholds
        self._previous, self.is_stirring = tones, bool(np.count_nonzero(motion) > 2)
        if self.is_stirring:
            self._stirred_at[morph(motion, cv2.MORPH_DILATE, SHADOW_CELLS + 4)] = seconds

        difference = _subtract_exposure(tones, self._background)
        if np.count_nonzero(_largest(difference) > self._thresholds) < MIN_BLOB_CELLS:
            self._handled[:], self._bare_at[:], self.is_disturbed = False, seconds, False
            return []
        light = _estimate_light(difference)
        difference -= light
        self._relit = self._background + difference
        # Shadows have a hue of their own, so the deeper one is, the less a difference in it means.
        changed = morph(_largest(difference) > self._thresholds + np.abs(light) // 5, cv2.MORPH_CLOSE, 3)
        np.copyto(self._bare_at, seconds, where=~changed)
        blobs = self._find_blobs(changed, light, motion, die_px)
        self._disturbed = changed | (np.abs(light) > MIN_CHANGE * 2 // 3)
        settled = self._stirred_at < seconds - SETTLE_SECONDS
        if np.count_nonzero(settled & self._disturbed) >= MIN_BLOB_CELLS:
            np.copyto(self._background, self._relit + light, where=settled)
            self._thresholds = _thresholds(self._background)
        return blobs

    def is_alone(self, blob: Blob) -> bool:
        """Whether the table all round it is as it was, with no shadow on it."""
        around = tuple(np.s_[max(span.start - MARGIN_CELLS, 0) : span.stop + MARGIN_CELLS] for span in blob.cells)
        return int(self._disturbed[around].sum() - self._disturbed[blob.cells].sum()) < MIN_BLOB_CELLS

    def absorb(self, blob: Blob) -> None:
        """Makes it part of the background, as it would look out of any shadow."""
        self._background[:, *blob.cells] = self._relit[:, *blob.cells]
        self._thresholds = _thresholds(self._background)

    def correlate(self, centre: Point, side_px: float) -> float:
        """How well what lies at a point correlates with the background there, or a cell or two away: at most 1."""
        x, y, reach = (round(pixels / self.cell_px) for pixels in (centre[0], centre[1], 0.7 * side_px))

        def patch(tones: Tones, reach: int) -> NDArray[np.float32]:
            cut = tones[:, max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]
            return np.ascontiguousarray(cut.transpose(1, 2, 0), np.float32)

        now, before = patch(self._relit, max(reach, 2)), patch(self._background, max(reach, 2) + 2)
        return float(cv2.matchTemplate(before, now, cv2.TM_CCOEFF_NORMED).max())

    def _find_blobs(self, changed: Mask, light: Tones, motion: Mask, die_px: float) -> list[Blob]:
        _, labels, stats, centres = cv2.connectedComponentsWithStats(changed.view(np.uint8), ltype=cv2.CV_16U)
        (rows, columns), cell = changed.shape, self.cell_px
        self._handled &= changed
        self._handled |= light < -DEEP_SHADOW
        self.is_disturbed = bool(light.min() < -MIN_CHANGE)
        blobs = []
        for label, (x, y, width, height, area) in enumerate(stats.tolist()):
            if not label or area < MIN_BLOB_CELLS:
                continue
            cells = np.s_[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
            own = labels[cells] == label
            at_edge = x == 0 or y == 0 or x + width == columns or y + height == rows
            size = area**0.5 * cell
            if max(width, height) * cell > MIN_ARM_DICE * die_px or (at_edge and size > MIN_FINGERS_DICE * die_px):
                self._handled[cells] |= own
                self.is_disturbed = True
                continue
            if size < MIN_BLOB_PX:
                continue
            moving = bool(np.count_nonzero(motion[cells] & own) > area / 8)
            handled = bool(np.count_nonzero(self._handled[cells] & own) > area / 2)
            bare_at = float(self._bare_at[cells][own].mean())
            box = round(x * cell), round(y * cell), round(width * cell), round(height * cell)
            across, down = ((centres[label] + 0.5) * cell).tolist()
            blobs.append(Blob(box, (across, down), size, cells, moving, handled, at_edge, bare_at))
        return blobs


def _to_tones(thumbnail: Frame) -> Tones:
    return np.asarray(cv2.split(cv2.LUT(cv2.transform(thumbnail, _PALER), _TONES)), np.int16)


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
    darker = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _BROAD)
    return np.asarray(cv2.morphologyEx(darker, cv2.MORPH_OPEN, _BROAD), np.int16).clip(-MAX_SHADOW, MAX_GLOW)


def _thresholds(background: Tones) -> Tones:
    """The least change that counts in each cell: more at an edge, which a trembling camera moves."""
    contrast = cv2.morphologyEx(background[1], cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return np.asarray(MIN_CHANGE + contrast // 5, np.int16)
