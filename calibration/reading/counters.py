"""Plain discs, as in draughts or Othello: nothing hides their tops, but they may be the colour of their squares."""

import numpy as np

from calibration.reading.edges import OUTWARDS
from calibration.reading.rectify import Floats, Rectified, by_square, flatness, sample, to_tones
from calibration.reading.rims import BASE_RADIUS, Rims

FLAT = 0.8
"""The flatness of a disc with no figure on it."""


def are_counters(rectified: Rectified, rims: Rims) -> bool:
    """Whether the pieces are flat, and the board or their size says that they are not minis, which may lie down."""
    if rims.radius == BASE_RADIUS and not rectified.dark.any():
        return False
    flat = [flatness(top) > FLAT for top in _tops(rectified, rims)[rims.clear]]
    return 2 * sum(flat) >= len(flat)


def counter_tones(rectified: Rectified, rims: Rims) -> Floats:
    """The tone of the likeliest counter on each square, less most of the glare that the dark squares round it show."""
    tops = np.median(_tops(rectified, rims), axis=2)
    if rectified.dark.any():
        bare = by_square(rectified.bare).mean(axis=(2, 3))
        glare = np.maximum(bare - np.quantile(bare[rectified.dark], 0.25, axis=0), 0) * rectified.dark[..., None]
        tops = np.maximum(tops - 0.6 * glare, tops / 2)
    return to_tones(tops)


def _tops(rectified: Rectified, rims: Rims) -> Floats:
    rings = np.concatenate([OUTWARDS[::2] * rims.radius * share for share in (0.2, 0.4, 0.6)])
    return sample(rectified.colours, rims.centres[:, :, None] + rings)
