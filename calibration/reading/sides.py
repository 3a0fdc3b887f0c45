"""The network judges each base alone. These add that the bases of one side are alike. Logits are those of side A."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.board import Floats, Mask
from calibration.colours import Colours
from calibration.pixels import OPPONENT_AXES, halve

SAME_PAINT, OTHER_HUE = 0.2, 0.35
"""How far apart two bases of one paint may seem in the planes, and how far a third colour is from a side's hue."""


def pool_sides(logits: Floats, planes: Floats, bases: Floats, figures: Floats, standing: Mask) -> Floats:
    """Bases that look the same are of one side, so they share their evidence, as far as no figure hides them."""
    cells = halve(halve(planes))[..., :3]
    step = bases.shape[2] // 2
    windows = sliding_window_view(cells, bases.shape[2:], axis=(0, 1))[::step, ::step][standing]
    weights = bases[standing, None] ** 4 + 1e-9
    colours = (windows * weights).sum(axis=(2, 3)) / weights.sum(axis=(2, 3))
    base, figure = (each[standing].sum(axis=(1, 2)) for each in (bases, figures))
    in_view = (base / (base + figure)) ** 2
    alike = np.exp(-np.square((colours[:, None] - colours) / SAME_PAINT).sum(axis=2)) * np.outer(in_view, in_view)
    np.fill_diagonal(alike, 0)
    pooled = logits.copy()
    # Their errors are partly shared too, so two bases are not worth twice one.
    pooled[standing] = (logits[standing] + alike @ logits[standing].clip(-5, 5)) / np.sqrt(1 + alike.sum(axis=1))
    return pooled


def doubt_strays(logits: Floats, seen: Floats, standing: Mask, colours: Colours) -> Floats:
    """A base whose hue is neither side's, and no other base's, may be anybody's."""
    hues = seen[standing][:, 1:]
    others = np.vstack([hues, np.array([each.bgr for each in colours]) / 255 @ OPPONENT_AXES[1:].T])
    distances = np.linalg.norm(hues[:, None] - others, axis=2)
    np.fill_diagonal(distances, np.inf)
    is_stray = standing.copy()
    is_stray[standing] = distances.min(axis=1) > OTHER_HUE
    return np.where(is_stray, logits.clip(-1, 1), logits)
