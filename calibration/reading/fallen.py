"""Minis that lie down: a base on its edge, which looks like a thin ellipse, with a figure reaching away from it."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.reading.detections import CONVINCING, DOUBTFUL, MAX_FALLEN_STRENGTH, Detection, Shape, strength_of
from calibration.reading.edges import BLUR_MM, DIRECTIONS, LAYERS, OUTWARDS
from calibration.reading.evidence import Evidence
from calibration.reading.parallax import BASE_DIAMETER_MM, BASE_THICKNESS_MM, BODY_HEIGHT_MM, FIGURE_WIDTH_MM
from calibration.reading.rectify import MM, SQUARE_MM, Floats, Square, middle, share
from calibration.reading.rims import tidiness
from calibration.reading.segmentation import VIVID
from calibration.reading.templates import best_fit, slide, turned

BASE_TO_MIDDLE_MM = 10.0
"""A mini lies on the square that its middle is on."""
TIDY_MM = 5.5
"""How far from a square's middle players leave a mini's. Further off is looked for only if need be."""
DROOP = 0.11
"""It rests on its rim and its shoulders, so its head is the lower end, by this slope."""
STRENGTHS = ((0.04, 0), (0.14, DOUBTFUL), (0.2, CONVINCING), (0.39, 0.7), (0.52, 0.78), (0.7, MAX_FALLEN_STRENGTH))
"""By the fit."""
MIN_PAINT = 0.03
MIN_COVER, MIN_PAINTED_COVER = 0.15, 0.02
"""The share of a square's middle that must be covered to be worth a search, without paint on the square and with it."""
PLAIN_COVER, MIN_UNTIDY_STRENGTH = 0.45, 0.65
"""The wider search finds some fit even on a bare square, so it needs one of these."""
MIN_OUTLINE_WEIGHT, MIN_BODY_WEIGHT = 0.4, 0.12
"""What is left of a fit that shows no outline, or no figure."""
BELOW_PENALTY, OUTSIDE_PENALTY = 0.3, 1.3
"""For cover beyond the base's underside, and for paint outside its outline."""
CLEAR_RIVAL = 0.65
"""If the other side fits no more than this share as well, the side is beyond doubt."""


class Templates(NamedTuple):
    """A fallen mini's points for each way that it may head, as offsets from its square's middle."""

    base: Floats
    inside: Floats
    """Just within the base's outline, and `outside` just without."""
    outside: Floats
    outline: Floats
    facing: NDArray[np.int_]
    """The layer of edges for each point of the outline."""
    figure: Floats
    below: Floats
    """What would be below the base, if the mini stood."""


def detect_fallen(evidence: Evidence, square: Square) -> Detection | None:
    covered, painted = evidence.covered(square), evidence.painted(square) > MIN_PAINT
    if covered < (MIN_PAINTED_COVER if painted else MIN_COVER):
        return None
    templates = _templates(evidence.leans[square])
    detection = _best_within(TIDY_MM, templates, evidence, square)
    if detection.strength < CONVINCING and (covered > PLAIN_COVER or (painted and detection.strength > DOUBTFUL / 2)):
        untidy = _best_within(SQUARE_MM / 2, templates, evidence, square)
        if covered > PLAIN_COVER or untidy.strength > MIN_UNTIDY_STRENGTH:
            return untidy
    return detection


def _best_within(reach_mm: float, templates: Templates, evidence: Evidence, square: Square) -> Detection:
    origin = middle(square)

    def under(image: Floats, points: Floats) -> Floats:
        return slide(image, origin + points, reach_mm)

    outline = slide(evidence.edges.layers, origin + templates.outline, reach_mm, templates.facing) / 255
    body = under(evidence.cover, templates.figure)
    below = under(evidence.cover, templates.below)  # shoulders can be a side's colour too, but have a head beyond them
    shape = _at_least(MIN_OUTLINE_WEIGHT, outline) * _at_least(MIN_BODY_WEIGHT, body)
    shape *= (1 - BELOW_PENALTY * below) * tidiness(body.shape[-1])
    paint = [
        under(_widened(like, evidence.palette.vividness(side)), templates.inside)
        - OUTSIDE_PENALTY * under(like, templates.outside)
        for side, like in enumerate(evidence.likes)
    ]
    fits = np.stack(paint) * shape
    (side, heading, *_), shift = best_fit(fits)
    fit, rival = max(float(fits[side].max()), 1e-3), float(fits[1 - side].max())
    base, head = origin + shift + templates.base[heading], origin + shift + templates.figure[heading, -2:].mean(axis=0)
    return Detection(
        "ab"[side],
        strength_of(fit, STRENGTHS),
        share(rival / fit, 1, CLEAR_RIVAL),
        origin + shift,
        (Shape(base, head, (FIGURE_WIDTH_MM + 2) * MM, paint=0.8, cover=0.8),),
    )


def _at_least(floor: float, shares: Floats) -> Floats:
    return floor + (1 - floor) * shares


def _widened(like: Floats, vividness: float) -> Floats:
    """Seen edge on, a base is so thin that rounding can miss it. But a thin grey line is a seam's or a spear's."""
    wider = cv2.dilate(like, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return np.asarray(like + 0.4 * share(vividness, *VIVID) * (wider - like))


def _templates(lean: Floats) -> Templates:
    radius = BASE_DIAMETER_MM / 2
    across = radius * np.array([-0.8, -0.5, -0.17, 0.17, 0.5, 0.8])
    chord = np.sqrt(radius**2 - across**2)
    # The base is an ellipse, as open as the lens's view of its underside. That is negative if it sees the top.
    underside = (DROOP + OUTWARDS @ lean)[:, None]
    half = np.abs(underside) * chord + BASE_THICKNESS_MM / 2
    bases = (lean * radius - OUTWARDS * BASE_TO_MIDDLE_MM) * MM

    def points(*parts: tuple[ArrayLike, ArrayLike]) -> Floats:
        return np.asarray(bases[:, None] + np.concatenate([turned(*part, OUTWARDS) for part in parts], axis=1))

    ends = [0, -1]  # the legs hide all the rest of the top's edge
    shown = np.where(underside > 0, [0, 2, 3, 5], [0, 0, 5, 5])
    inside = points((BLUR_MM - half, across), (np.take_along_axis(half, shown, axis=1) - BLUR_MM, across[shown]))
    beyond = half + 1.3 * BLUR_MM
    tips = np.array([-1, 1]) * (radius + 2 * BLUR_MM)
    outside = points((-beyond, across), (0, tips), (beyond[:, ends], across[ends]), (beyond[:, 2:4] + 1, [-2, 2]))
    slant = np.arctan(np.abs(underside) * across / chord) * DIRECTIONS / (2 * np.pi)
    facing = (np.arange(DIRECTIONS)[:, None] - np.rint(slant).astype(int)) % LAYERS
    figure = points((np.repeat([6, 10, 14, 18], 2), np.tile([-2, 2], 4))) + lean * (BODY_HEIGHT_MM - radius) * MM
    return Templates(
        bases, inside, outside, points((-half, across)), facing, figure, points((-half[:, 2:4] - 2.5, [-1, 1]))
    )
