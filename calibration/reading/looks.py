"""A mini's look: a histogram of the colours within its figure's outline, boiled down to a few numbers.

Shares of colours stay much the same when a figure is turned or laid down. They tell figures apart better than a
vector that the network learns, and a saved warband's looks go on meaning the same when the network is trained again.
"""

from functools import cache
from math import prod

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.board import Floats, Mask
from calibration.pixels import OPPONENT_AXES

BINS = (10, 14, 14)
"""Along each opponent axis."""
LOOK_SIZE = 64


def measure_looks(tones: Floats, outlines: Floats, wanted: Mask) -> Floats:
    """For each wanted square, a vector of length 1. `tones` is the straightened board with half a square round it.

    A square's outline says how likely each cell of its window is to show its figure. The window is two squares wide.
    """
    side, looks = len(tones) // (len(wanted) + 1), np.zeros((*wanted.shape, LOOK_SIZE))
    if not wanted.any():
        return looks
    bins, counts = _find_bins(tones, side // 2), []
    for row, column in np.argwhere(wanted):
        window = bins[row * side : (row + 2) * side, column * side : (column + 2) * side]
        figure = cv2.resize(outlines[row, column].astype(np.float32), window.shape).ravel()
        weights = figure * np.sqrt(figure), np.square(np.square(1 - figure))
        counts += [np.bincount(window.ravel(), each, prod(BINS)) / each.sum() for each in weights]
    blurs, cosines, slowest = _make_transforms()
    histograms = _transform(np.array(counts, np.float32), blurs)
    inside, outside = histograms[::2], histograms[1::2]
    own = inside * inside / (inside + 0.3 * outside + 1e-9)  # an outline is coarse, and lets in some of the board
    terms = _transform((own + 1e-20) ** 0.4, cosines)[:, slowest]  # a small patch of a rare colour says much
    looks[wanted] = terms / np.linalg.norm(terms, axis=1, keepdims=True)
    return looks


def _find_bins(tones: Floats, margin: int) -> NDArray[np.int16]:
    """Each pixel's bin. Those near grey are the narrowest, since most paints are dull."""
    board = np.median(tones[margin:-margin:6, margin:-margin:6].reshape(-1, 3), axis=0)
    light = (board + board.mean()) / 2  # the board's hue is partly the light's, and partly its own
    lightness, *hues = cv2.split(cv2.transform(tones, np.column_stack([OPPONENT_AXES, -OPPONENT_AXES @ light])))
    places = [lightness / 0.3 + 6, *(2.6 * np.arcsinh(hue / 0.07) + 7 for hue in hues)]
    first, second, third = (each.astype(np.int16).clip(0, size - 1) for each, size in zip(places, BINS, strict=True))
    return np.asarray((first * BINS[1] + second) * BINS[2] + third, np.int16)


def _transform(histograms: Floats, matrices: list[Floats]) -> Floats:
    """Multiplies each flattened histogram by one matrix along each of its axes."""
    first, second, third = matrices
    planes = second @ (histograms.reshape(-1, BINS[2]) @ third.T).reshape(-1, *BINS[1:])
    return np.asarray((first @ planes.reshape(len(histograms), BINS[0], -1)).reshape(histograms.shape))


@cache
def _make_transforms() -> tuple[list[Floats], list[Floats], NDArray[np.intp]]:
    """A blur, a cosine transform, and its slowest terms, as JPEG keeps them. The very slowest is the same for all."""
    gaps = [np.subtract.outer(np.arange(size), np.arange(size)) for size in BINS]
    blurs = [(np.exp(-(gap**2) / 0.65) * (abs(gap) < 3)).astype(np.float32) for gap in gaps]
    cosines = [np.asarray(cv2.dct(np.eye(size), flags=cv2.DCT_ROWS).T, np.float32) for size in BINS]
    return blurs, cosines, np.argsort((np.indices(BINS) ** 2).sum(axis=0), axis=None, kind="stable")[1 : LOOK_SIZE + 1]
