"""What the board network is shown: the picture, and how each of its pixels compares with the two sides' paints.

A small network hardly learns to compare colours by itself. Given the comparison, it finds a rim that is one pixel wide.
"""

import cv2
import numpy as np

from calibration.board import Floats
from calibration.colours import Colours
from calibration.pixels import OPPONENT_AXES, to_tones


def prepare(tones: Floats, colours: Colours | None) -> tuple[Floats, Floats]:
    """Six planes, and seven hints: each paint on the opponent axes, and a 1 to say that they are given."""
    # Lightness counts for less than hue, since every shadow changes it.
    axes = OPPONENT_AXES * np.array([[1], [2.5], [2.5]], np.float32)
    picture = _mix(tones, axes)
    if not colours:
        return np.dstack([picture, np.zeros_like(picture)]), np.zeros((7, 1, 1), np.float32)
    # The board is taken to be mid-grey, since its mean has been taken from every tone.
    paints = to_tones(np.array([[each.bgr for each in colours]], np.uint8))[0] - np.log(140)
    a, b = paints @ axes.T
    board = np.array(cv2.mean(picture[16:-16, 16:-16])[:3])
    offsets = _mix(picture, np.column_stack([np.eye(3), -board]))
    power = _mix(offsets * offsets, np.array([[1, 1, 1, 0.05]]))
    likenesses = [_measure_likeness(offsets, power, paint - board) for paint in (a, b)]
    hints = np.append(paints @ OPPONENT_AXES.T, 1).astype(np.float32)
    planes = cv2.merge([picture, *likenesses, _measure_leaning(picture, a, b)])
    return np.asarray(planes, np.float32), hints[:, None, None]


def _measure_likeness(offsets: Floats, power: Floats, way: Floats) -> Floats:
    """How far each pixel lies from the board's colour, and how straight along the way to a paint."""
    length = float(np.linalg.norm(way)) + 0.1
    along = np.maximum(_mix(offsets, way[None] / length), 0)
    return np.asarray(3 * np.minimum(along / length, 1) * (along * along / power) ** 2)


def _measure_leaning(picture: Floats, a: Floats, b: Floats) -> Floats:
    """Which paint each pixel is nearer: about 1 at A's and -1 at B's."""
    way = 2 * (a - b) / ((a - b) @ (a - b) + 0.1)
    return _mix(picture, np.append(way, -way @ (a + b) / 2)[None]).clip(-2, 2)


def _mix(picture: Floats, matrix: Floats) -> Floats:
    """Multiplies each pixel by the matrix. A fourth column is added to the result."""
    return np.asarray(cv2.transform(picture, matrix), np.float32)
