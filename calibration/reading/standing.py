"""Minis that stand: a rim with a side's paint inside it, under a figure that leans away from the lens."""

import numpy as np

from calibration.reading.detections import CONVINCING, DOUBTFUL, Detection, Shape, strength_of
from calibration.reading.edges import BLUR_MM, OUTWARDS
from calibration.reading.evidence import Evidence
from calibration.reading.illumination import uniformity
from calibration.reading.parallax import BASE_THICKNESS_MM, FIGURE_HEIGHT_MM, FIGURE_WIDTH_MM
from calibration.reading.rectify import MM, Floats, Square, middle, sample, share
from calibration.reading.rims import RIM_MM, in_view

MIN_ARCS = 0.45
"""The rim of any colour and the painted one, added together, of the faintest base that is worth a look."""
MIN_RING_ARC, RING_WORTH = 0.28, 0.8
"""A ring of paint counts only with this much of a rim, since white seams can make one too."""
CLEAR_LEAD = 0.5
"""The mean vote, from -1 to 1, that leaves no doubt of a rim's side."""
MIN_PAINTED_ARC = 0.2
"""With less of its rim in a side's colour, a disc may be a coin or a third side's base."""
UNDERSIDE_ARC, MAX_UNDERSIDE_ARC = 0.35, 0.33
"""How much of a circle a fallen base shows from straight above, and the most that one is credited with."""
MIN_UNDERSIDE_OFFSET_MM = 4.5
MIN_UNDERSIDE_PAINT = 0.8
STRENGTHS = ((0.15, 0), (0.25, DOUBTFUL), (0.30, CONVINCING), (0.42, 0.8), (0.47, 0.86), (1, 1))
"""By the share of the rim that shows. Flecks and shadows add up to a fifth; a figure seldom hides two thirds."""


def detect_standing(evidence: Evidence, square: Square) -> Detection | None:
    segmentation, radius, lean = evidence.segmentation, evidence.rims.radius, evidence.leans[square]
    painted = max(evidence.painted_rims, key=lambda rims: rims.arcs[square])
    arc, painted_arc = evidence.rims.arcs[square], painted.arcs[square]
    if arc + painted_arc < MIN_ARCS:
        return None
    centre = (painted if 2 * painted_arc > arc else evidence.rims).centres[square]
    ring = centre + OUTWARDS * (radius - BLUR_MM * MM)
    rim = evidence.edges.round(centre, radius) + 1e-3
    # A shadow can be round, but it covers nothing.
    real = np.max([sample(image, ring) for image in (segmentation.covered, *segmentation.likes)], axis=0) + 1e-3
    shown = (arc * np.average(real, weights=rim) + painted_arc) / 2

    # Each part of the rim votes for a side. The part nearest the lens is the least likely to be the figure's cloak.
    from_a, from_b = (sample(distance, ring) + 1e-6 for distance in segmentation.distances)
    votes = (2 * (from_b - from_a) / (from_a + from_b)).clip(-1, 1)
    lead = np.average(votes, weights=rim * real * in_view(lean))
    side = int(lead < 0)
    clarity = min(share(abs(lead), 0, CLEAR_LEAD), share(painted_arc, 0, MIN_PAINTED_ARC))
    if shown > MIN_RING_ARC:
        shown = max(shown, RING_WORTH * _painted_ring(segmentation.likes[side], centre, radius))
    roundest = UNDERSIDE_ARC + np.linalg.norm(lean)  # a fallen base is only as round as the view of it is slanted
    if shown < roundest and _like_an_underside(evidence, square, centre, side):
        shown = min(shown, MAX_UNDERSIDE_ARC)
    strength = strength_of(shown, STRENGTHS)
    base = Shape(centre, centre + lean * BASE_THICKNESS_MM * MM, 2 * radius + 2, paint=1, cover=0.7)
    figure = Shape(centre, centre + lean * FIGURE_HEIGHT_MM * MM, FIGURE_WIDTH_MM * MM, paint=0.3, cover=0.6)
    return Detection("AB"[side], strength, clarity, centre, (base, figure))


def _painted_ring(like: Floats, centre: Floats, radius: float) -> float:
    """How much of a ring of paint there is, with none outside it or in its middle. It outlasts edges in a blur."""
    radii = np.array([radius / 4, radius - RIM_MM * MM, radius + 2 * BLUR_MM * MM], np.float32)
    inner, ring, outer = sample(like, centre + np.multiply.outer(radii, OUTWARDS))
    return float(np.maximum(ring - outer, 0).mean() * (1 - inner.mean()))


def _like_an_underside(evidence: Evidence, square: Square, centre: Floats, side: int) -> bool:
    """A fallen base that faces the lens is nearly round, but off centre, and bare where a figure's legs would be."""
    lean, radius = evidence.leans[square], evidence.rims.radius
    if np.linalg.norm(centre - lean * BASE_THICKNESS_MM / 2 * MM - middle(square)) < MIN_UNDERSIDE_OFFSET_MM * MM:
        return False
    legs = centre + 0.35 * radius * lean / (np.linalg.norm(lean) + 0.1)
    points = legs + np.concatenate([OUTWARDS[::2] * radius * part for part in (0.15, 0.35)])
    painted = sample(evidence.segmentation.likes[side], points).mean()
    return bool(painted * uniformity(sample(evidence.flat.colours, points)) > MIN_UNDERSIDE_PAINT)
