"""Counters: pieces that are the same all round and never lie down, such as draughtsmen, chessmen and Othello's discs.

They come in any size, and may be the colour of their squares, so outline, relief and colour are weighed together.
"""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.colours import Colours
from calibration.reading.detections import EVEN, Detection, Shape
from calibration.reading.edges import OUTWARDS, gradients
from calibration.reading.illumination import FlatField
from calibration.reading.palette import Known, colour_distance, learn_palette
from calibration.reading.parallax import BASE_SLACK_MM
from calibration.reading.rectify import (
    MM,
    SQUARE_PIXELS,
    Floats,
    Square,
    by_square,
    middle,
    ramp,
    sample,
    share,
    to_tones,
)
from calibration.reading.rims import BASE_RADIUS, RimFinder, Rims

PAINT_INSETS_PIXELS = np.array([1.8, 3.0])
"""A piece's colour is read this far inside its rim, since its middle may have a king's sticker or a highlight."""
MIDDLE = slice(7, -7, 2)
"""The pixels of a square that any piece on it mostly covers."""
GLARE_SHARES = np.array([0.6, 0, 0.3, 0.9], np.float32)
"""How much of the glare on its square a piece may show too. The usual share comes first."""
MIN_SYMMETRY = 0.68
"""The share of a counter, at least, that has the colour that is usual at its distance from the centre."""
ONE_COLOUR = 0.2
"""The most that two parts of a piece differ, as `colour_distance` measures it, if they have the same paint."""
FAR_FROM_PAINT = 0.5
"""Beyond this distance, a colour is simply not a side's."""
MAX_DISSENT = 0.13
"""The share of a piece in the other side's colour, times how far the rest is from its own, that makes it a toss-up."""
PAINT_TOLERANCE = 0.1
"""Added to that distance, so that dissent counts even against a perfect match."""
MIN_RELIEF = 0.005
RELIEF_PER_DISTANCE = 0.1
"""A flat piece as wide as its square has no edge within it, but is unlike the board."""
STRAY_ARC_QUANTILE, MAX_STRAY_ARC = 0.2, 0.2
"""The faintest rims on a board show what its grain and noise make by chance, unless the board is full."""
LIKELY_ARC = 0.25
"""Paint is learned from rims this faint too, or a black piece on a black square would never teach its own."""
NOT_BARE_ARC = (0.35, 0.55)
NOT_BARE_DISTANCE = (0.45, 0.75)
"""With this much of a rim, or this unlike the bare board, a square holds something, though it be neither side's."""


class Features(NamedTuple):
    """What decides whether a square holds a counter."""

    arc: float
    from_paint: float
    log_relief: float
    off_centre_mm: float


WEIGHTS, BIAS = Features(arc=34, from_paint=-30, log_relief=4.4, off_centre_mm=-2.3), 9.9
"""A logistic regression, fitted to photographs of draughts, chess and Othello under added shadows and glare."""
LOG_ODDS_PER_STRENGTH = 20.0


def are_counters(flat: FlatField, rims: Rims) -> bool:
    """Whether the board or the pieces' size says that they need not be minis, and they are the same all round."""
    if rims.radius == BASE_RADIUS and not flat.dark.any():
        return False
    if not rims.clear.any():
        return True
    radii = np.multiply.outer([0.25, 0.5, 0.75], OUTWARDS * rims.radius)
    rings = sample(flat.tones, rims.centres[rims.clear][:, None, None] + radii)
    return bool((colour_distance(rings, np.median(rings, axis=2)[:, :, None]) < ONE_COLOUR).mean() >= MIN_SYMMETRY)


class Counters:
    """The `Detector` of counters: it gives the likeliest one on each square."""

    def __init__(self, flat: FlatField, finder: RimFinder, usual: Rims, colours: Colours, learned: Known) -> None:
        self._colours, self._rims = flat.colours, (rims := finder.of_about(usual.radius))
        self._arcs = rims.arcs - min(float(np.quantile(rims.arcs, STRAY_ARC_QUANTILE)), MAX_STRAY_ARC)
        bare = by_square(flat.bare)[:, :, SQUARE_PIXELS // 2, SQUARE_PIXELS // 2]
        middles = np.median(by_square(flat.colours)[:, :, MIDDLE, MIDDLE], axis=(2, 3))
        self._from_bare = colour_distance(to_tones(middles), to_tones(bare))
        self._relief = _measure_relief(flat) + RELIEF_PER_DISTANCE * self._from_bare + MIN_RELIEF
        self._glare = np.multiply.outer(GLARE_SHARES, _measure_glare(flat, bare))
        rings = np.multiply.outer(rims.radii[..., None] - PAINT_INSETS_PIXELS, OUTWARDS)
        seen = np.median(sample(flat.colours, rims.centres[:, :, None, None] + rings), axis=(2, 3))
        self._tones = _without_glare(seen, self._glare)
        self.palette = learn_palette(colours, learned, self._tones[0, usual.clear | (self._arcs > LIKELY_ARC)])

    def detect(self, square: Square) -> list[Detection]:
        centre = self._rims.centres[square]
        by_glare = colour_distance(self._tones[:, *square, None], self.palette.paints) + 1e-6
        distances = by_glare.min(axis=0)
        side = int(distances.argmin())
        features = Features(
            self._arcs[square],
            min(distances[side], FAR_FROM_PAINT),
            np.log(self._relief[square]),
            max(abs(centre - middle(square)).max() / MM - BASE_SLACK_MM, 0),
        )
        strength = float(np.clip(EVEN + (BIAS + np.dot(WEIGHTS, features)) / LOG_ODDS_PER_STRENGTH, 0, 1))
        known_colour = share(distances[side], 2 * FAR_FROM_PAINT, 0.6 * FAR_FROM_PAINT)
        clarity = min(share(distances[side] / distances[1 - side], 1, 0.4), known_colour)
        if strength > EVEN:
            glare = self._glare[by_glare[:, side].argmin(), *square]
            dissent = self._dissent(square, side, glare) * (distances[side] + PAINT_TOLERANCE)
            clarity = min(clarity, share(dissent, MAX_DISSENT, 0))
        disc = Shape(centre, centre, 2 * self._rims.radius + 2, paint=1, cover=1)
        return [Detection("AB"[side], strength, clarity, centre, (disc,))]

    def detect_fallen(self, square: Square) -> list[Detection]:
        return []

    def explain_away(self, detection: Detection) -> None:
        """A counter keeps to its own square, so it explains nothing on another."""

    def bareness(self, square: Square) -> float:
        """How surely a square with no side's counter on it has nothing else on it either, 0 to 1."""
        return 1 - max(share(self._arcs[square], *NOT_BARE_ARC), share(self._from_bare[square], *NOT_BARE_DISTANCE))

    def _dissent(self, square: Square, side: int, glare: Floats) -> float:
        """Of the parts of a piece that have either side's colour, the share that have the other side's.

        A highlight can give most of a dark piece the paler side's colour, but seldom all of it.
        """
        rings = np.multiply.outer([0.55, 0.7, 0.85], OUTWARDS * self._rims.radii[square])
        tones = _without_glare(sample(self._colours, self._rims.centres[square] + rings), glare)
        distances = colour_distance(tones[..., None, :], self.palette.paints) + 1e-6
        near, nearer = ramp(distances, 2 * ONE_COLOUR, ONE_COLOUR), ramp(distances / distances[..., ::-1], 1, 0.5)
        votes = (near * nearer).sum(axis=(0, 1))
        return float(votes[1 - side] / (votes.sum() + 1))


def _measure_glare(flat: FlatField, bare: Floats) -> Floats:
    """The lamp's colour that gloss adds on each square. Dark squares show it, by being lighter than most of them."""
    glare = np.zeros_like(bare)
    if flat.dark.any():
        glare[flat.dark] = np.maximum(bare[flat.dark] - np.quantile(bare[flat.dark], 0.25, axis=0), 0)
    return glare


def _without_glare(colours: Floats, glare: Floats) -> Floats:
    return to_tones(np.maximum(colours - glare, colours / 2))


def _measure_relief(flat: FlatField) -> Floats:
    """How steep the steeper edges within each square are, in tone per pixel. Anything solid has shading."""
    across, down = gradients(flat.tones)
    power = by_square(cv2.transform(across * across + down * down, np.full((1, 3), 1 / 3)))
    return np.asarray(np.sqrt(np.quantile(power[:, :, 4:-4, 4:-4], 0.85, axis=(2, 3))))
