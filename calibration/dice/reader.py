"""Reads the dice in one picture: finds candidates on a pyramid of scales, then reads each from several views."""

from collections.abc import Callable, Iterable, Iterator
from math import dist
from typing import NamedTuple

import cv2
import numpy as np

from calibration.board import Frame, Point
from calibration.dice.network import CONTEXT_CELLS, STRIDE_PX, USUAL_SIDE_PX, predict, scan

MIN_DIE_PX = 35
"""The smallest top face that is read reliably, and the size that the pyramid's finest level suits."""
LEVEL_RATIO = 1.6
"""From one level of the pyramid to the next. Each reads dice from 0.65 to 1.5 times the size that it suits."""
MIN_DIE_CHANCE, MIN_SURE_CHANCE = 0.4, 0.75
MIN_GAP_SIDES = 0.75
"""Two top faces are a side apart, less what a slant takes off. Nearer candidates are the same die."""
VIEWS = ((-14, 23), (0, 29), (14, 26))
"""Each one's turn in degrees, and the die's side in it in pixels. None is turned far, because from a propped phone a
side is as large as the top, and only being lower in the picture tells it apart."""


class Die(NamedTuple):
    """A die's top face, in the frame's pixels."""

    value: int
    at: Point
    side_px: float
    confidence: float
    """The chance of this value, from 0 to 1, averaged over the views."""

    @property
    def sure(self) -> bool:
        return self.confidence >= MIN_SURE_CHANCE

    @property
    def label(self) -> str:
        """Its value, with a question mark if that is unsure."""
        return f"{self.value}{'' if self.sure else '?'}"


def read_dice(frame: Frame, quarters: int = 0) -> list[Die]:
    """The dice in a BGR frame, from left to right. So many quarter turns anticlockwise must stand the frame upright."""
    upright = np.ascontiguousarray(np.rot90(frame, quarters))
    # Until it is verified, a large candidate must not hide the small ones within it: it may be their tray.
    verified = [die for candidate in _suppress(_detect(upright), min) if (die := _verify(upright, candidate))]
    dice = _suppress((die for die in verified if not any(_holds(die, other) for other in verified)), max)
    height, width = upright.shape[:2]
    for _ in range(quarters % 4):
        dice, height, width = [die._replace(at=(height - 1 - die.at[1], die.at[0])) for die in dice], width, height
    return sorted(dice, key=lambda die: die.at)


def _detect(frame: Frame) -> Iterator[Die]:
    """A candidate for each cell of each level that may hold a die. Its confidence is that it is a die at all."""
    scale = USUAL_SIDE_PX / MIN_DIE_PX
    while min(frame.shape[:2]) * scale >= USUAL_SIDE_PX:
        chances, centres, sides_px = scan(_resize(frame, scale))
        found = 1 - chances[..., 0] >= MIN_DIE_CHANCE
        for chance, centre, side in zip(chances[found], centres[found], sides_px[found], strict=True):
            x, y = ((centre + 0.5) / scale - 0.5).tolist()
            yield Die(int(chance[1:].argmax()) + 1, (x, y), float(side / scale), float(1 - chance[0]))
        scale /= LEVEL_RATIO


def _suppress(dice: Iterable[Die], side_of_pair: Callable[[float, float], float]) -> list[Die]:
    """Greedy non-maximum suppression."""
    kept: list[Die] = []
    for die in sorted(dice, key=lambda die: -die.confidence):
        if all(dist(die.at, other.at) >= MIN_GAP_SIDES * side_of_pair(die.side_px, other.side_px) for other in kept):
            kept.append(die)
    return kept


def _holds(tray: Die, die: Die) -> bool:
    """Whether what looks like a face has a real die for a pip."""
    return die.sure and die.side_px < tray.side_px / 2 and dist(die.at, tray.at) < MIN_GAP_SIDES * tray.side_px


def _verify(frame: Frame, candidate: Die) -> Die | None:
    """Reads a candidate centred, turned and mirrored. A true face reads alike every way, and a chance likeness not."""
    (x, y), (height, width) = candidate.at, frame.shape[:2]
    chances = predict(_take_views(frame, candidate)).chances[:, CONTEXT_CELLS, CONTEXT_CELLS].mean(axis=0)
    if 1 - chances[0] < MIN_DIE_CHANCE:
        return None
    value = int(chances[1:].argmax()) + 1
    is_cut = min(x, y, width - x, height - y) < candidate.side_px / 2  # there may be pips beyond the frame's edge
    return candidate._replace(value=value, confidence=min(float(chances[value]), MIN_DIE_CHANCE if is_cut else 1))


def _take_views(frame: Frame, die: Die) -> list[Frame]:
    reach, middle = round(2 * die.side_px), CONTEXT_CELLS * STRIDE_PX
    patch = cv2.getRectSubPix(frame, (2 * reach + 1, 2 * reach + 1), die.at)
    views = []
    for degrees, side_px in VIEWS:
        scale = side_px / die.side_px
        centre = (reach + 0.5) * scale - 0.5
        warp = np.asarray(cv2.getRotationMatrix2D((centre, centre), degrees, 1), np.float64)
        warp[:, 2] += middle - centre
        views.append(cv2.warpAffine(_resize(patch, scale), warp, (2 * middle + 1,) * 2, flags=cv2.INTER_CUBIC))
    return views + [cv2.flip(view, 1) for view in views]


def _resize(picture: Frame, scale: float) -> Frame:
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
