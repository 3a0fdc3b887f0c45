"""The evidence for minis: what one picture shows of paint, rims and cover, less what detections have explained."""

import cv2
import numpy as np

from calibration.reading.detections import Detection
from calibration.reading.edges import Edges
from calibration.reading.illumination import FlatField
from calibration.reading.palette import Palette
from calibration.reading.parallax import BODY_HEIGHT_MM
from calibration.reading.rectify import (
    MARGIN_PIXELS,
    MM,
    SQUARE_PIXELS,
    Floats,
    Square,
    by_square,
    middle,
    on_seams,
    ramp,
    share,
)
from calibration.reading.rims import RimFinder, Rims
from calibration.reading.segmentation import Segmentation

MAX_BASE_PIXELS = round(23 * MM)
"""No base is this long, however it lies and leans."""
MIDDLE_PIXELS = (20, 20)
NOT_BARE = (0.3, 0.65)
"""The share of a square's middle that is covered, from a neighbour's spear to something that is surely there."""
HINT = 0.7
"""What a sign of cover is worth if it rests on texture alone."""
BUSY_EDGE_LEVELS = (85, 150)
SHARP_NEPERS = (0.008, 0.02)
"""How far a pixel is from the mean of its neighbours, from a shadow's soft edge to a solid's."""
GRAIN_GONE = (0.7, 0.4)
"""As shares of the board's usual grain."""
DARKENED_NEPERS = (0.3, 0.45)
OFF_BOARD_COVER = 0.15
"""What cover is worth beyond the board's edge, where the table differs from the board anyway."""
LONG_RUN_DISCOUNT, THICK_RUN_REPRIEVE = 0.7, 0.8
"""Paint in a run too long for a base is discounted, but less so if it is too thick for a seam."""
TABLE_PAINTED = (0.22, 0.42)
"""The share of the table nearby that has a side's colour, from a fallen base's worth to a cloth's."""
SEAMS_PAINTED = (0.05, 0.15)


class Evidence:
    """`likes` and `cover` dwindle as detections are kept. All else stays as it was measured."""

    def __init__(
        self, flat: FlatField, edges: Edges, rims: Rims, leans: Floats, palette: Palette, novel: Floats
    ) -> None:
        self.flat, self.edges, self.rims, self.leans, self.palette = flat, edges, rims, leans, palette
        self.segmentation = Segmentation(flat, palette)
        self.painted_rims = [RimFinder(edges).of_colour(like, rims.radius) for like in self.segmentation.likes]
        self.likes = [_off_seams(like) * _base_sized(like) * novel for like in self.segmentation.likes]
        """For each side, how surely each pixel is the paint of a base."""
        self.solid = _thick(self.segmentation.covered * novel)
        self.cover: Floats = np.maximum(self.solid, HINT * _unlike_the_grain(flat, edges))
        self.cover *= 1 - (1 - OFF_BOARD_COVER) * _margin(self.cover, MARGIN_PIXELS + 1)

    def explain_away(self, detection: Detection) -> None:
        """Removes the paint and the cover that a kept detection accounts for, so that no other can rest on them."""
        for shape in detection.shapes:
            ends = np.array([shape.start, shape.end])
            left, top = np.maximum(ends.min(axis=0) - shape.width / 2 - 2, 0).astype(int)
            right, bottom = np.maximum(ends.max(axis=0) + shape.width / 2 + 2, 1).astype(int)
            cover = self.cover[top:bottom, left:right]
            start, end = np.rint(ends - (left, top)).astype(int).tolist()
            under = cv2.line(np.zeros_like(cover), start, end, 1, round(shape.width))
            np.minimum(cover, 1 - shape.cover * under, out=cover)
            for like in self.likes:
                like[top:bottom, left:right] *= 1 - shape.paint * under

    def bareness(self, square: Square) -> float:
        """How surely what is left of a square is the board itself, 0 to 1."""
        return 1 - share(self.covered(square), *NOT_BARE)

    def covered(self, square: Square) -> float:
        """The share of a square's middle that is under something not yet accounted for."""
        return self._middle_of(self.cover, square)

    def filled(self, square: Square) -> float:
        """The share of it that is under anything at all."""
        return self._middle_of(self.solid, square)

    def painted(self, square: Square) -> float:
        return max(cv2.mean(by_square(like)[square])[0] for like in self.likes)

    def _middle_of(self, image: Floats, square: Square) -> float:
        x, y = (middle(square) + self.leans[square] * BODY_HEIGHT_MM * MM).tolist()
        return cv2.mean(cv2.getRectSubPix(image, MIDDLE_PIXELS, (x, y)))[0]


def _thick(covered: Floats) -> Floats:
    """Without seams, flecks and spears."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
    return np.asarray(cv2.morphologyEx(cv2.GaussianBlur(covered, (3, 3), 0), cv2.MORPH_OPEN, disc))


def _unlike_the_grain(flat: FlatField, edges: Edges) -> Floats:
    """Where texture shows a figure that has the colour of the board, or of a shadow on it.

    A figure has more edges than the board, and sharper ones than a shadow. A cloak hides the grain that a shadow keeps.
    """
    shade = cv2.transform(flat.from_bare, np.full((1, 3), 1 / 3))
    roughness = cv2.blur(np.abs(shade - cv2.blur(shade, (3, 3))), (3, 3))
    usual = np.median(by_square(roughness)[:, :, 6:-6:4, 6:-6:4])
    smooth = ramp(roughness / (usual + 1e-6), *GRAIN_GONE) * ramp(-shade, *DARKENED_NEPERS)
    edginess = cv2.GaussianBlur(edges.off_seams.max(axis=0), (0, 0), 2 * MM)
    busy = ramp(edginess, *BUSY_EDGE_LEVELS) * ramp(cv2.blur(roughness, (5, 5)), *SHARP_NEPERS)
    busy *= 1 - _margin(busy, MARGIN_PIXELS + 4)
    return np.asarray(np.maximum(busy, cv2.dilate(cv2.blur(smooth, (3, 3)), np.ones((3, 3), np.uint8))))


def _off_seams(like: Floats) -> Floats:
    """If the seams are often a side's colour, as a dark one's fringe may be, thin lines of it on them are dropped."""
    seams, across = on_seams(len(like)), np.ones((3, 1), np.uint8)
    thick = np.where(seams[:, None], cv2.morphologyEx(like, cv2.MORPH_OPEN, across), like)
    thick = np.where(seams, cv2.morphologyEx(thick, cv2.MORPH_OPEN, across.T), thick)
    thin, grid = like - thick, len(like) // SQUARE_PIXELS - 1
    seam_pixels = 2 * (grid + 1) * grid * SQUARE_PIXELS
    return np.asarray(like - thin * share(thin.sum() / seam_pixels, *SEAMS_PAINTED))


def _base_sized(like: Floats) -> Floats:
    """A weight that is low where a side's colour runs on further than a base could: along a seam, or on the table."""
    wide = cv2.dilate(cv2.convertScaleAbs(like, alpha=255), np.ones((3, 3), np.uint8))
    lines = np.ones((1, MAX_BASE_PIXELS), np.uint8), np.ones((MAX_BASE_PIXELS, 1), np.uint8)
    long = np.maximum(*(cv2.morphologyEx(wide, cv2.MORPH_OPEN, line) for line in lines)).astype(np.float32) / 255
    off_board, near = _margin(like, MARGIN_PIXELS), (2 * SQUARE_PIXELS + 1,) * 2
    thick = cv2.dilate(cv2.morphologyEx(like, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)), np.ones((3, 3), np.uint8))
    long *= 1 - THICK_RUN_REPRIEVE * (1 - off_board) * thick  # a base may adjoin legs, or a seam, of its own colour
    table = cv2.blur(like * off_board, near) / (cv2.blur(off_board, near) + 1e-3)
    return np.asarray((1 - LONG_RUN_DISCOUNT * long) * (1 - off_board * ramp(table, *TABLE_PAINTED)))


def _margin(image: Floats, width: int) -> Floats:
    margin = np.ones_like(image)
    margin[width:-width, width:-width] = 0
    return margin
