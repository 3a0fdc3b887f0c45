"""Seeds from smooth patches with four sides: single squares where seams are bold, or the whole board from afar."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from calibration.board import Points
from calibration.finding.lattice import might_be_square, sides_of, spanned
from calibration.finding.pyramid import Pyramid
from calibration.finding.seeds import Seed, parallelogram

EDGE_CONTRASTS = (0.16, 0.09, 0.05, 0.028)
"""In nepers across two pixels. Bold seams round coarse grain come first, then fainter ones round smoother squares."""
MIN_SIDE_PIXELS = 8
SEAM_PIXELS = 3
"""About how much narrower a patch is than its square."""
MIN_SQUARENESS = 0.75


def square_seeds(pyramid: Pyramid, level: int, grid: int, contrasts: Sequence[float] = EDGE_CONTRASTS) -> list[Seed]:
    corners, areas = quadrilaterals(pyramid, level, contrasts, MIN_SIDE_PIXELS, pyramid.max_square_pixels(level, grid))
    across, down = sides_of(corners)
    width, height = (np.linalg.norm(side, axis=-1, keepdims=True) for side in (across, down))
    taper = np.linalg.norm(corners[:, ::2].sum(axis=1) - corners[:, 1::2].sum(axis=1), axis=-1) / (width + height)[:, 0]
    squareness = areas / spanned(across, down) - taper
    whole = parallelogram(corners.mean(axis=1), across * (1 + SEAM_PIXELS / width), down * (1 + SEAM_PIXELS / height))
    return [Seed(whole[n] * 2**level, 1, squareness[n]) for n in np.flatnonzero(squareness >= MIN_SQUARENESS)]


def board_seeds(pyramid: Pyramid, level: int, grid: int) -> list[Seed]:
    """At a scale where its seams have melted away, the board is itself one patch."""
    corners, areas = quadrilaterals(
        pyramid, level, EDGE_CONTRASTS, 4 * grid, grid * pyramid.max_square_pixels(level, grid)
    )
    squareness = areas / spanned(*sides_of(corners))
    middles = corners.mean(axis=1, keepdims=True)
    whole = middles + (corners - middles) * (1 + SEAM_PIXELS / np.sqrt(areas))[:, None, None]
    return [Seed(whole[n] * 2**level, grid, squareness[n]) for n in np.flatnonzero(squareness >= MIN_SQUARENESS)]


def quadrilaterals(
    pyramid: Pyramid, level: int, contrasts: Sequence[float], least_side: float, most_side: float
) -> tuple[Points, Points]:
    """The clockwise corners of each smooth patch that might be a square seen at a slant, and its area."""
    found = [each for contrast in contrasts for each in _patches(pyramid, level, contrast, least_side, most_side)]
    corners = np.reshape([corners for corners, _ in found], (-1, 4, 2)).astype(float)
    likely = might_be_square(*sides_of(corners))
    return corners[likely], np.array([area for _, area in found])[likely]


def _patches(
    pyramid: Pyramid, level: int, contrast: float, least_side: float, most_side: float
) -> Iterator[tuple[Points, float]]:
    smooth = (pyramid.edges(level) < contrast).view(np.uint8)
    for contour in cv2.findContours(smooth, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        area = -cv2.contourArea(contour, oriented=True)  # a hole's outline runs the other way
        if not least_side**2 < area < most_side**2:
            continue
        hull = cv2.convexHull(contour)  # a piece may have taken a bite out of the square
        hull_area = cv2.contourArea(hull)
        if len(hull) >= 4 and area >= 0.4 * hull_area and (corners := cv2.approxPolyN(hull, 4)).size == 8:
            yield np.asarray(corners), hull_area
