"""Dice, which may be a side's own colour and a base's own size, but have straight edges, flat faces and pips."""

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.reading.detections import CONVINCING, DOUBTFUL, Detection, Shape, strength_of
from calibration.reading.edges import BLUR_MM, DIRECTIONS, LAYERS, OUTWARDS
from calibration.reading.evidence import Evidence
from calibration.reading.illumination import FlatField, uniformity
from calibration.reading.rectify import FLARE, MM, Floats, Square, middle, ramp, sample
from calibration.reading.templates import best_fit, slide, turned

SIDES_MM = (12.0, 14.5, 17.0)
"""The usual sizes, a little enlarged by being nearer to the lens than the board is."""
REACH_MM = 10.0
PIP_MM = 2.4
"""From the middle of a pip to the plain face round it."""
PIP_SHARE = 0.12
"""Of a face, with its blur."""
MIN_FILLED = 0.4
"""The share of a square's middle that a die on it covers, at least."""
PIP_CONTRAST = (0.08, 0.25)
HOLLOW_WEIGHT, PIPLESS_WEIGHT = 0.15, 0.55
"""What is left of a fit with nothing inside its outline, or with no pip: a blur can wipe out a lone one."""
STRENGTHS = ((0.1, 0), (0.24, DOUBTFUL), (0.31, CONVINCING), (0.36, 0.78), (0.47, 0.97), (0.6, 1))
"""By the share of the outline that shows, times the share of the top that is like a die's."""


def detect_die(evidence: Evidence, square: Square) -> Detection | None:
    if evidence.filled(square) < MIN_FILLED:
        return None
    lean = evidence.leans[square]
    outlines, facing = _outlines(middle(square), lean)
    edges = (evidence.edges.layers, evidence.edges.off_seams)  # so an edge along a seam counts for half
    straight = sum(slide(layers, outlines, REACH_MM, facing % LAYERS) for layers in edges) / (2 * 255)
    solid = slide(evidence.solid, outlines - OUTWARDS[facing] * BLUR_MM * MM, REACH_MM)
    fits = straight * (HOLLOW_WEIGHT + (1 - HOLLOW_WEIGHT) * solid)
    (size, turn, *_), shift = best_fit(fits)
    side, bottom = SIDES_MM[size], middle(square) + shift
    top = bottom + lean * side * MM
    along, across = (np.indices((7, 7)).reshape(2, -1) - 3) * side / 8
    plain = uniformity(sample(evidence.flat.colours, top + turned(along, across, OUTWARDS[[turn]])[0]))
    pips = min(_pips(evidence.flat, top), 6)
    fit = fits.max() * (plain + PIP_SHARE * pips) * (PIPLESS_WEIGHT + (1 - PIPLESS_WEIGHT) * min(pips, 1))
    strength = strength_of(fit, STRENGTHS)
    return Detection(".", strength, 1, bottom, (Shape(bottom, top, 1.4 * side * MM, paint=1, cover=1),))


def _outlines(centre: Floats, lean: Floats) -> tuple[Floats, NDArray[np.int_]]:
    """Points on a cube's outline, by size and turn, and the direction that each faces.

    The outline is the near edges of its bottom and the far edges of its top. The points are towards the corners, where
    a circle of the same size has curved away.
    """
    edges = turned(0.5, [-0.4, -0.25, 0.25, 0.4], OUTWARDS) + np.outer(OUTWARDS @ lean > 0, lean)[:, None] * MM
    by_turn = np.arange(DIRECTIONS).reshape(4, -1).T
    facing = by_turn.repeat(4, axis=1)
    return centre + np.multiply.outer(SIDES_MM, edges[by_turn].reshape(*facing.shape, 2)), facing


def _pips(flat: FlatField, top: Floats) -> float:
    """How many spots near a point are lighter than all that is round them, or darker."""
    spots = top + np.moveaxis(np.indices((17, 17)), 0, -1)[:, :, None] - 8
    levels = sample(flat.colours, spots + np.vstack([(0, 0), OUTWARDS[::4] * PIP_MM * MM])).mean(axis=-1) + FLARE
    rises = (levels[..., :1] - levels[..., 1:]) / (levels[..., :1] + levels[..., 1:])
    contrasts = rises.min(axis=-1), -rises.max(axis=-1)
    return max(float(ramp(it[it == cv2.dilate(it, np.ones((5, 5)))], *PIP_CONTRAST).sum()) for it in contrasts)
