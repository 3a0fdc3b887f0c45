"""Counters: pieces that are the same all round and never lie down, such as draughtsmen, chessmen and Othello's discs.

They come in any size, and may be the colour of their squares, so outline, relief and colour are weighed together.
"""

import cv2
import numpy as np

from calibration.colours import Colours
from calibration.reading.detections import EVEN, Detection, Shape
from calibration.reading.edges import OUTWARDS, gradients
from calibration.reading.illumination import FlatField, uniformity
from calibration.reading.palette import Known, colour_distance, learn_palette
from calibration.reading.rectify import SQUARE_PIXELS, Floats, Square, by_square, ramp, sample, share, to_tones
from calibration.reading.rims import BASE_RADIUS, RimFinder, Rims

PAINT_INSETS_PIXELS = np.array([1.8, 3.0])
"""A piece's colour is read this far inside its rim, since its middle may have a king's sticker or a highlight."""
GLARE_SHARES = np.array([0.6, 0, 0.3, 0.9], np.float32)
"""How much of the glare on its square a piece may show too. The usual share comes first."""
MIDDLE = slice(7, -7, 2)
"""The pixels of a square that any piece on it mostly covers."""
MIN_UNIFORMITY = 0.7
ONE_COLOUR = 0.2
"""The most that two parts of a piece differ, as `colour_distance` measures it, if they have the same paint."""
AGREEMENT = (0.5, 0.9)

LOG_ODDS_BIAS, PER_ARC, PER_PAINT_DISTANCE, PER_LOG_RELIEF = 5.0, 46.0, -26.0, 3.5
"""A logistic regression for whether a square is taken, fitted to photographs of draughts, chess and Othello."""
LOG_ODDS_PER_STRENGTH = 20.0
FAR_FROM_PAINT = 0.5
"""Beyond this distance, a colour is simply not a side's."""
MIN_RELIEF = 0.005
STRAY_ARC_QUANTILE, MAX_STRAY_ARC = 0.2, 0.2
"""The faintest rims on a board show what its grain and noise make by chance, unless the board is full."""
NOT_BARE_ARC = (0.4, 0.6)
NOT_BARE_DISTANCE = (0.45, 0.75)
"""With this much of a rim, or this unlike the bare board, a square holds something, though it be neither side's."""


def are_counters(flat: FlatField, rims: Rims) -> bool:
    """Whether the board or the pieces' size says that they need not be minis, and most have no figure on them.

    A figure is unlike its base in colour, and is not round.
    """
    if rims.radius == BASE_RADIUS and not flat.dark.any():
        return False
    if not rims.clear.any():
        return True
    radii = np.multiply.outer([0.25, 0.5, 0.75], OUTWARDS * rims.radius)
    rings = sample(flat.colours, rims.centres[rims.clear][:, None, None] + radii)
    tones = to_tones(rings)
    alike = colour_distance(tones, np.median(tones[:, -1], axis=1)[:, None, None]) < ONE_COLOUR
    plain = np.maximum(alike.mean(axis=(1, 2)), [uniformity(ring) for ring in rings[:, -1]])
    return bool(np.median(plain) >= MIN_UNIFORMITY)


class Counters:
    """The likeliest counter on each square."""

    def __init__(self, flat: FlatField, finder: RimFinder, usual: Rims, colours: Colours, learned: Known) -> None:
        rims = finder.of_about(usual.radius)
        self._rims, self._relief = rims, _measure_relief(flat)
        self._stray_arc = min(float(np.quantile(rims.arcs, STRAY_ARC_QUANTILE)), MAX_STRAY_ARC)
        rings = np.multiply.outer(rims.radii[..., None] - PAINT_INSETS_PIXELS, OUTWARDS)
        seen = np.median(sample(flat.colours, rims.centres[:, :, None, None] + rings), axis=(2, 3))
        self._tones_image = flat.tones
        bare = by_square(flat.bare)[:, :, SQUARE_PIXELS // 2, SQUARE_PIXELS // 2]
        middles = np.median(by_square(flat.colours)[:, :, MIDDLE, MIDDLE], axis=(2, 3))
        self._from_bare = colour_distance(to_tones(middles), to_tones(bare))
        # Gloss adds the lamp's colour to the paint's. The dark squares show how much, by being lighter than usual.
        glare = np.zeros_like(bare)
        if flat.dark.any():
            glare[flat.dark] = np.maximum(bare[flat.dark] - np.quantile(bare[flat.dark], 0.25, axis=0), 0)
        self._tones = to_tones(np.maximum(seen - np.multiply.outer(GLARE_SHARES, glare), seen / 2))
        self.palette = learn_palette(colours, learned, self._tones[0, usual.clear])

    def detect(self, square: Square) -> list[Detection]:
        centre, arc = self._rims.centres[square], self._rims.arcs[square] - self._stray_arc
        distances = colour_distance(self._tones[:, *square, None], self.palette.paints).min(axis=0) + 1e-6
        side = int(distances.argmin())
        log_odds = (
            LOG_ODDS_BIAS
            + PER_ARC * arc
            + PER_PAINT_DISTANCE * min(distances[side], FAR_FROM_PAINT)
            + PER_LOG_RELIEF * np.log(self._relief[square] + MIN_RELIEF)
        )
        strength = float(np.clip(EVEN + log_odds / LOG_ODDS_PER_STRENGTH, 0, 1))
        known_colour = share(distances[side], 2 * FAR_FROM_PAINT, 0.6 * FAR_FROM_PAINT)
        clarity = min(share(distances[side] / distances[1 - side], 1, 0.4), known_colour)
        if strength > EVEN:
            clarity = min(clarity, share(self._agreement(square, side), *AGREEMENT))
        disc = Shape(centre, centre, 2 * self._rims.radius + 2, paint=1, cover=1)
        return [Detection("AB"[side], strength, clarity, centre, (disc,))]

    def detect_fallen(self, square: Square) -> list[Detection]:
        return []

    def explain_away(self, detection: Detection) -> None:
        """A counter keeps to its own square, so it explains nothing on another."""

    def _agreement(self, square: Square, side: int) -> float:
        """Of the parts of a piece that have either side's colour, the share that have this side's."""
        rings = np.multiply.outer([0.45, 0.65, 0.85], OUTWARDS * self._rims.radii[square])
        tones = sample(self._tones_image, self._rims.centres[square] + rings)
        distances = colour_distance(tones[..., None, :], self.palette.paints) + 1e-6
        near, nearer = ramp(distances, 2 * ONE_COLOUR, ONE_COLOUR), ramp(distances / distances[..., ::-1], 1, 0.5)
        votes = (near * nearer).sum(axis=(0, 1))
        return float((votes[side] + 1) / (votes.sum() + 1))

    def bareness(self, square: Square) -> float:
        """How surely a square with no side's counter on it has nothing else on it either, 0 to 1."""
        arc = self._rims.arcs[square] - self._stray_arc
        return 1 - max(share(arc, *NOT_BARE_ARC), share(self._from_bare[square], *NOT_BARE_DISTANCE))


def _measure_relief(flat: FlatField) -> Floats:
    """How steep the steeper edges within each square are, in tone per pixel. Anything solid has shading."""
    across, down = gradients(flat.tones)
    power = by_square(cv2.transform(across * across + down * down, np.full((1, 3), 1 / 3)))
    return np.asarray(np.sqrt(np.quantile(power[:, :, 4:-4, 4:-4], 0.85, axis=(2, 3))))
