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

LONGER_THAN_A_BASE = round(23 * MM)
MIDDLE_PIXELS = (20, 20)
NOT_BARE = (0.3, 0.65)
"""The share of a square's middle that is covered, from a neighbour's spear to something that is surely there."""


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
        self.cover: Floats = np.maximum(self.solid, _busy(edges))
        self.cover *= 1 - 0.85 * _margin(self.cover, MARGIN_PIXELS + 1)  # the table differs from the board anyway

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


def _busy(edges: Edges) -> Floats:
    """A figure painted the colour of cork still has more edges than cork has."""
    edginess = cv2.GaussianBlur(edges.off_seams.max(axis=0), (0, 0), 2 * MM)
    busy = 0.7 * ramp(edginess, 85, 150)
    return busy * (1 - _margin(busy, MARGIN_PIXELS + 4))


def _off_seams(like: Floats) -> Floats:
    """If the seams are often a side's colour, as a dark one's fringe may be, thin lines of it on them are dropped."""
    seams, across = on_seams(len(like)), np.ones((3, 1), np.uint8)
    thick = np.where(seams[:, None], cv2.morphologyEx(like, cv2.MORPH_OPEN, across), like)
    thick = np.where(seams, cv2.morphologyEx(thick, cv2.MORPH_OPEN, across.T), thick)
    thin, grid = like - thick, len(like) // SQUARE_PIXELS - 1
    seam_pixels = 2 * (grid + 1) * grid * SQUARE_PIXELS
    return np.asarray(like - thin * share(thin.sum() / seam_pixels, 0.05, 0.15))


def _base_sized(like: Floats) -> Floats:
    """A weight that is low where a side's colour runs on further than a base could: along a seam, or on the table."""
    wide = cv2.dilate(cv2.convertScaleAbs(like, alpha=255), np.ones((3, 3), np.uint8))
    lines = np.ones((1, LONGER_THAN_A_BASE), np.uint8), np.ones((LONGER_THAN_A_BASE, 1), np.uint8)
    long = np.maximum(*(cv2.morphologyEx(wide, cv2.MORPH_OPEN, line) for line in lines)).astype(np.float32) / 255
    off_board, near = _margin(like, MARGIN_PIXELS), (2 * SQUARE_PIXELS + 1,) * 2
    table = cv2.blur(like * off_board, near) / (cv2.blur(off_board, near) + 1e-3)
    return np.asarray((1 - 0.7 * long) * (1 - off_board * ramp(table, 0.22, 0.42)))


def _margin(image: Floats, width: int) -> Floats:
    margin = np.ones_like(image)
    margin[width:-width, width:-width] = 0
    return margin
