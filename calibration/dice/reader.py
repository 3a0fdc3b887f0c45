"""Reads the dice in one picture: finds candidates on a pyramid of scales, then reads each from several views."""

from collections.abc import Callable, Iterable, Iterator
from math import dist
from typing import NamedTuple

import cv2
import numpy as np

from calibration.board import Frame
from calibration.dice.network import CONTEXT_CELLS, STRIDE_PX, USUAL_SIDE_PX, predict, scan

SMALLEST_LEVEL_PX, LEVEL_RATIO = 36.0, 1.6
"""The size of die that the pyramid's finest level suits, and the step to the next. Each reads 0.65 to 1.5 times it."""
MIN_CANDIDATE_CHANCE, MIN_DIE_CHANCE, MIN_SURE_CHANCE = 0.25, 0.5, 0.75
MIN_GAP_SIDES = 0.75
"""Two top faces are a side apart, less what a slant takes off. Nearer candidates are the same die."""
MIN_MARGIN_SIDES = 0.4
"""A face whose centre is nearer than this to the frame's edge may have pips beyond it."""
MAX_SIDE_FRAMES = 0.8
"""A larger face shows no outline, and may be only a table with coins on it for pips."""
VIEWS = 8
VIEW_SIDES_PX = (22, 27)

Region = tuple[int, int, int, int]
"""Left, top, width and height, as `cv2.boundingRect` gives them."""


class Die(NamedTuple):
    """A die's top face, in the frame's pixels."""

    value: int
    at: tuple[float, float]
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


def read_dice(frame: Frame, side_px: float | None = None, region: Region | None = None) -> list[Die]:
    """The dice in a BGR frame, from left to right.

    A caller that knows a die's `side_px` to within a third pays for one scale. With a `region`, only that is searched,
    so it should hold each die whole.
    """
    left, top, width, height = region or (0, 0, frame.shape[1], frame.shape[0])
    part = frame[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    levels = [side_px] if side_px else _levels(min(part.shape[:2]))
    found = (die for level in levels for die in _detect(part, level, (max(left, 0), max(top, 0))))
    # Until it is verified, a large candidate must not hide the small ones within it: it may be their tray.
    dice = _suppress((die for candidate in _suppress(found, min) if (die := _verify(frame, candidate))), max)
    return sorted(dice, key=lambda die: die.at)


def _levels(max_side_px: float) -> Iterator[float]:
    side_px = SMALLEST_LEVEL_PX
    while side_px <= max_side_px:
        yield side_px
        side_px *= LEVEL_RATIO


def _detect(part: Frame, side_px: float, origin: tuple[int, int]) -> Iterator[Die]:
    """A candidate for each cell that may hold a die of about this size. Its confidence is that it is a die at all."""
    scale = USUAL_SIDE_PX / side_px
    if min(part.shape[:2]) * scale < STRIDE_PX:
        return
    chances, centres, sides_px = scan(_resized(part, scale))
    found = 1 - chances[..., 0] >= MIN_CANDIDATE_CHANCE
    for chance, centre, side in zip(chances[found], centres[found], sides_px[found], strict=True):
        x, y = ((centre + 0.5) / scale - 0.5 + origin).tolist()
        yield Die(int(chance[1:].argmax()) + 1, (x, y), float(side / scale), float(1 - chance[0]))


def _suppress(dice: Iterable[Die], side_of_pair: Callable[[float, float], float]) -> list[Die]:
    """Greedy non-maximum suppression."""
    kept: list[Die] = []
    for die in sorted(dice, key=lambda die: -die.confidence):
        if all(dist(die.at, other.at) >= MIN_GAP_SIDES * side_of_pair(die.side_px, other.side_px) for other in kept):
            kept.append(die)
    return kept


def _verify(frame: Frame, candidate: Die) -> Die | None:
    """Reads a candidate centred, turned and mirrored. A true face reads alike every way, and a chance likeness not."""
    (x, y), (height, width) = candidate.at, frame.shape[:2]
    if candidate.side_px > MAX_SIDE_FRAMES * min(height, width):
        return None
    middle = np.s_[:, CONTEXT_CELLS, CONTEXT_CELLS]
    chances = predict(_views(frame, candidate)).chances[middle].mean(axis=0)
    if 1 - chances[0] < MIN_DIE_CHANCE:
        return None
    value = int(chances[1:].argmax()) + 1
    whole = min(x, y, width - x, height - y) >= MIN_MARGIN_SIDES * candidate.side_px
    return candidate._replace(value=value, confidence=float(chances[value]) * (1 if whole else MIN_DIE_CHANCE))


def _views(frame: Frame, die: Die) -> list[Frame]:
    reach = round(2 * die.side_px)
    scale = max(VIEW_SIDES_PX) / die.side_px
    patch = _resized(cv2.getRectSubPix(frame, (2 * reach + 1, 2 * reach + 1), die.at), scale)
    centre, middle = (reach + 0.5) * scale - 0.5, CONTEXT_CELLS * STRIDE_PX
    views = []
    for n in range(VIEWS):
        zoom = VIEW_SIDES_PX[n // 2 % 2] / max(VIEW_SIDES_PX)
        warp = np.asarray(cv2.getRotationMatrix2D((centre, centre), 360 * n / VIEWS, zoom), np.float64)
        warp[:, 2] += middle - centre
        view = cv2.warpAffine(patch, warp, (2 * middle + 1, 2 * middle + 1), flags=cv2.INTER_CUBIC)
        views.append(cv2.flip(view, 1) if n >= VIEWS / 2 else view)
    return views


def _resized(picture: Frame, scale: float) -> Frame:
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
