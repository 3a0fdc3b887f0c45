"""How blurred the picture is, and when the camera should look for its focus again."""

import math

import cv2
import numpy as np

from calibration.board import Frame
from calibration.live.still import FLAT_PIXELS, Still

MAX_BLUR_SQUARES = 0.05
"""Over a millimetre, which is a third of the paint that shows round a figure's feet."""
MIN_EDGE_SLOPE = 3
"""In grey levels a pixel. A bare table, or a lens that is far out of focus, shows nothing bolder."""
MIN_BRIGHTNESS = 45
"""The least that the brighter quarter of the board may read, out of 255."""
CHECK_SECONDS = 3.0
BLURRED_CHECKS = 3
"""In a row, since a passing hand is blurred too."""
MIN_RETRY_SECONDS, MAX_RETRY_SECONDS = 30.0, 300.0


class FocusMonitor:
    """Refocusing blinds the table for seconds, so each try that does not help doubles the wait for the next."""

    def __init__(self) -> None:
        self._next_check = self._next_try = -math.inf
        self._retry_seconds = MIN_RETRY_SECONDS
        self._blurred_checks = 0

    def should_refocus(self, still: Still, seconds: float) -> bool:
        if seconds < self._next_check:
            return False
        self._next_check = seconds + CHECK_SECONDS
        if not _may_be_out_of_focus(still):
            self._blurred_checks, self._retry_seconds = 0, MIN_RETRY_SECONDS
            return False
        self._blurred_checks += 1
        if self._blurred_checks < BLURRED_CHECKS or seconds < self._next_try:
            return False
        self._next_try = seconds + self._retry_seconds
        self._blurred_checks, self._retry_seconds = 0, min(2 * self._retry_seconds, MAX_RETRY_SECONDS)
        return True


def is_dark(flat: Frame) -> bool:
    return bool(np.percentile(flat, 75) < MIN_BRIGHTNESS)


def measure_blur(flat: Frame) -> float | None:
    """The spread of the boldest edges in `Still.flatten`'s picture, in squares, or None if it has no edge to judge by.

    Blurring flattens a sharp edge far more than one that is blurred already.
    """
    more_pixels = 2.0
    calmed = cv2.GaussianBlur(flat.astype(np.float32), (0, 0), 0.7)  # or noise would pass for detail
    before, after = (_bold_slope(picture) for picture in (calmed, cv2.GaussianBlur(calmed, (0, 0), more_pixels)))
    if before < MIN_EDGE_SLOPE:
        return None
    return more_pixels / math.sqrt(max((before / after) ** 2 - 1, 1e-3)) / FLAT_PIXELS


def _may_be_out_of_focus(still: Still) -> bool:
    if is_dark(flat := still.flatten()):
        return False
    blur = measure_blur(flat)
    return not still.board if blur is None else blur > MAX_BLUR_SQUARES


def _bold_slope(picture: Frame) -> float:
    slopes = (cv2.Sobel(picture, cv2.CV_32F, dx, 1 - dx, scale=0.125) for dx in (0, 1))
    return float(np.percentile(cv2.magnitude(*slopes), 99.5))
