"""Edges that stand out from the bare board's own grain, sorted by the way that they face."""

import cv2
import numpy as np
from cv2.typing import MatLike
from msgspec import Struct
from numpy.typing import NDArray

from calibration.reading.illumination import FlatField
from calibration.reading.rectify import Floats, Mask, by_square, on_seams, ramp, to_pixels

DIRECTIONS = 32
ANGLES = np.arange(DIRECTIONS) * (2 * np.pi / DIRECTIONS)
OUTWARDS = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1).astype(np.float32)
LAYERS = DIRECTIONS // 2
"""An edge from dark to light is also one from light to dark, so opposite directions share a layer."""

CLEAR_EDGE_GRAINS = 3.3
"""An edge this many times as steep as the grain counts for half."""
MIN_GRAIN = 0.005
"""In tone per pixel: what rounding and sharpening leave on a smooth surface."""
BLUR_MM = 1.3
"""A point this far from an edge is clear of it."""

Bytes = NDArray[np.uint8]
"""Shares from 0 to 1, kept as 0 to 255 since there are many to add up."""


class Edges(Struct, frozen=True):
    layers: Bytes
    """For each direction, how surely each pixel is on an edge that runs across it."""
    off_seams: Bytes
    """The same, without those that the lattice would give anyway, which are evidence of nothing."""

    def round(self, centres: Floats, radius: float) -> Floats:
        """How surely there is an edge in each direction round each circle, 0 to 1."""
        x, y = np.moveaxis(np.rint(centres[..., None, :] + OUTWARDS * radius).astype(int), -1, 0)
        return np.asarray(self.layers[np.arange(DIRECTIONS) % LAYERS, y, x] / 255, np.float32)


def find_edges(flat: FlatField, novel: Floats) -> Edges:
    """`novel` is 0 where the picture shows only what the empty board did."""
    slopes = gradients(flat.tones)
    across, down = _in_grains(slopes, ~flat.dark)
    if flat.dark.any():  # dark squares have a grain of their own, and more noise
        for whole, part in zip((across, down), _in_grains(slopes, flat.dark), strict=True):
            cv2.copyTo(part, to_pixels(flat.dark).astype(np.uint8), whole)
    xx, yy, xy = (cv2.transform(a * b, np.ones((1, 3))) for a, b in ((across, across), (down, down), (across, down)))
    size, twice_angle = cv2.cartToPolar(xx - yy, 2 * xy)
    energy = xx + yy
    fringe = 0.03 * cv2.dilate(energy, np.ones((5, 5), np.uint8))  # a steep edge blurs and rings into its neighbours
    strength = cv2.convertScaleAbs(novel * size / (energy + fringe + CLEAR_EDGE_GRAINS**2), alpha=255)
    facing = cv2.convertScaleAbs(twice_angle, alpha=255 / (2 * np.pi))
    agreements = ramp(np.cos(np.linspace(0, 2 * np.pi, 256) - 2 * ANGLES[:LAYERS, None]), 0.65, 0.95)
    tables = (agreements * 255).astype(np.uint8)
    layers = np.array([cv2.multiply(cv2.LUT(facing, table), strength, scale=1 / 255) for table in tables], np.uint8)
    return Edges(layers, without_seams(layers))


def gradients(tones: Floats) -> list[Floats]:
    """The change for each pixel across, and down."""
    return [np.asarray(cv2.Scharr(tones, -1, dx, 1 - dx, scale=1 / 32)) for dx in (1, 0)]


def without_seams(layers: Bytes) -> Bytes:
    clear = (~on_seams(layers.shape[1])).astype(np.uint8)
    kept = layers.copy()
    for layer, (x, y) in zip(kept, np.abs(OUTWARDS[:LAYERS]), strict=True):
        if max(x, y) > 0.95:
            layer *= clear if x > y else clear[:, None]
    return kept


def _in_grains(slopes: list[Floats], squares: Mask) -> list[MatLike]:
    """The slopes, as multiples of those that are usual within these squares."""
    usual = np.concatenate([by_square(slope)[squares, 6:-6:3, 6:-6:3].reshape(-1, 3) for slope in slopes])
    matrix = _whitening(usual)
    return [cv2.transform(slope, matrix) for slope in slopes]


def _whitening(slopes: Floats) -> Floats:
    """The matrix that measures a change of colour in grains: cork's flecks differ far more in shade than in hue."""
    spread = np.eye(3)
    for _ in range(2):
        sizes = ((slopes @ np.linalg.inv(spread)) * slopes).sum(axis=1)
        calm = slopes[sizes <= np.quantile(sizes, 0.7)]  # the rest may be minis
        spread = 2 * calm.T @ calm / len(calm) + MIN_GRAIN**2 * np.eye(3)
    return np.asarray(np.linalg.cholesky(np.linalg.inv(spread)).T, np.float32)
