"""Shrinking a picture, and other scales for its colours."""

import cv2
import numpy as np

from calibration.board import Floats, Frame

OPPONENT_AXES = np.array([(1 / 3, 1 / 3, 1 / 3), (0, -0.7, 0.7), (-0.8, 0.4, 0.4)], np.float32)
"""From blue, green and red to lightness, green to red, and blue to yellow."""

_TONES = np.log(np.arange(256, dtype=np.float32) + 16)  # the darkest levels are mostly noise and stray light


def halve(picture: Frame) -> Frame:
    """Half the size, and so half the noise."""
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def shrunk(frame: Frame, factor: float) -> Frame:
    """Resized by exactly `factor`. Halving first is several times faster than one pass that averages."""
    while factor <= 0.5:
        frame, factor = halve(frame), factor * 2
    return cv2.resize(frame, None, fx=factor, fy=factor) if factor < 1 else frame


def to_tones(picture: Frame) -> Floats:
    """A tone is the logarithm of a level, so that light, which multiplies, adds the same to every surface."""
    return np.asarray(cv2.LUT(picture, _TONES), np.float32)
