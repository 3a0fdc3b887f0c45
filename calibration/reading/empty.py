"""What a photo of the empty board adds: its stains, seams and printing are known not to be minis."""

import cv2
import numpy as np

from calibration.reading.palette import opponent
from calibration.reading.rectify import Floats, Rectified, ramp, to_tones


def novelty(rectified: Rectified, empty: Rectified) -> Floats:
    """0 where the empty board has a mark and the image has the same one, and 1 elsewhere."""
    now, before = _marks(rectified), _marks(empty)
    # It may have been photographed another way up.
    before = np.ascontiguousarray(max((np.rot90(before, turns) for turns in range(4)), key=lambda it: (it * now).sum()))
    size, change = (np.sqrt(cv2.transform(marks * marks, np.ones((1, 3)))) for marks in (before, now - before))
    familiar = ramp(size, 0.08, 0.16) * ramp(change / (size + 1e-6), 0.6, 0.3)
    return np.asarray(1 - familiar, np.float32)


def _marks(rectified: Rectified) -> Floats:
    """How each pixel differs from the bare board, which is the same in any light."""
    marks = opponent(rectified.tones - to_tones(rectified.bare)) * np.array([0.4, 1, 1], np.float32)
    return np.asarray(cv2.GaussianBlur(marks, (0, 0), 1))
