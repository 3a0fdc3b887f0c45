"""A drawn table, and a camera that shows it to an eye."""

from functools import cache

import cv2
import numpy as np

from calibration.board import outline
from companion.engine.signals import View
from tests.calibration.reading.scenes import Scene, noisy

EMPTY = ("......",) * 6
POSITION = (".B....", "..B...", "......", "..A..B", "A.....", ".A....")
TURNED = (".A....", "A....B", "..A.B.", "......", "......", "..B...")
"""`POSITION`, a quarter turn clockwise."""


@cache
def scene(colours="red,blue", **view):
    return Scene(1, colours, **view)


@cache
def frame(rows=POSITION, colours="red,blue", **view):
    return noisy(scene(colours, **view).photo(rows))


@cache
def covered():
    """`POSITION`, with an arm lying over a part of it."""
    return noisy(scene().photo(POSITION, scene().hand("d2")))


@cache
def seamless(rows=POSITION, **view):
    """One sheet of cork with no squares cut in it, on which no board can be found."""
    uncut = Scene(1, **view)
    grain = cv2.resize(np.random.default_rng(0).normal(1, 0.1, (300, 400)), (800, 600))
    sheet = np.uint8(np.clip(grain[..., None] * (85, 135, 185), 0, 255))
    mask = cv2.fillConvexPoly(np.zeros((600, 800), np.uint8), np.int32(uncut.board.to_pixels(outline(6.2) - 0.1)), 1)
    cv2.copyTo(sheet, mask, uncut.bare)
    return noisy(uncut.photo(rows))


def shares(board):
    return ((np.array(board.corners) + 0.5) / (800, 600)).tolist()


class Camera:
    def __init__(self, eye):
        self.eye, self.seconds = eye, 0.0

    def shows(self, picture):
        """For long enough to settle. Gives the rows that the eye now reports, or None."""
        for _ in range(3):
            self.seconds += 0.2
            self.eye.observe(picture, self.seconds)
        return self.eye.signal.rows if isinstance(self.eye.signal, View) else None
