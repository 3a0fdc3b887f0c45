"""A frame made ready for finding: small, and in logarithms, so that an edge is as strong in shadow as in light."""

import cv2
import numpy as np
from cv2.typing import MatLike

from calibration.board import Frame, Points
from calibration.pixels import shrunk

MAX_SIDE_PIXELS = 1024
NOISE_FLOOR = 0.1
"""Of the frame's mean brightness. It is added before the logarithm, which would otherwise blow up noise in the dark."""
LEVELS_PER_NEPER = 50
"""Byte values to each factor of e."""
FAINTEST_EDGE = 0.03 * LEVELS_PER_NEPER


class Pyramid:
    """`levels` halve in size one after the other. Pixel (x, y) of level n is pixel (x, y) × 2ⁿ of the first."""

    def __init__(self, frame: Frame) -> None:
        self.scale = min(1.0, MAX_SIDE_PIXELS / max(frame.shape[:2]))
        small = shrunk(frame, self.scale)
        self.height, self.width = small.shape[:2]
        floor = max(2.0, NOISE_FLOOR * float(small[::8, ::8].mean()))
        logarithms = (LEVELS_PER_NEPER * np.log1p(np.arange(256) / floor)).round().astype(np.uint8)
        self.levels = [cv2.LUT(small, logarithms)]
        for _ in range(4):
            self.levels.append(cv2.pyrDown(self.levels[-1]))
        self.centre = (self.width / 2, self.height / 2)
        self._edges: dict[int, MatLike] = {}

    def level_within(self, pixels: int) -> int:
        """The first level whose longer side is at most this."""
        return next(level for level, picture in enumerate(self.levels) if max(picture.shape[:2]) <= pixels)

    def max_square_pixels(self, level: int, grid: int) -> float:
        """In that level's pixels. The nearest squares of a slanted board are larger than their share of it."""
        return 1.3 * float(min(self.levels[level].shape[:2])) / grid

    def edges(self, level: int) -> MatLike:
        """The largest change in any colour, in nepers. Unlike a gradient, it has no gap along a thin line."""
        if level not in self._edges:
            cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
            blue, green, red = cv2.split(cv2.morphologyEx(self.levels[level], cv2.MORPH_GRADIENT, cross))
            most = cv2.max(cv2.max(blue, green), red).astype(np.float32)
            self._edges[level] = cv2.blur(most, (3, 3)) / LEVELS_PER_NEPER
        return self._edges[level]

    def colours_at(self, pixels: Points) -> Points:
        """In nepers, averaged over the grain."""
        coarse = self.levels[3]
        x, y = np.clip(pixels / 2**3 + 0.5, 0, (coarse.shape[1] - 1, coarse.shape[0] - 1)).astype(int).T
        return np.asarray(coarse[y, x] / LEVELS_PER_NEPER)


def channel_mean(picture: MatLike) -> MatLike:
    return cv2.transform(picture, np.full((1, 3), 1 / 3))
