"""Circles, found by their rims: a figure hides a base's middle and its far side, but not the rest."""

from collections.abc import Iterable, Iterator
from functools import cache

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from calibration.reading.edges import LAYERS, OUTWARDS, Bytes, Edges, without_seams
from calibration.reading.illumination import FlatField
from calibration.reading.parallax import BASE_DIAMETER_MM, BASE_SLACK_MM
from calibration.reading.rectify import (
    MARGIN_PIXELS,
    MM,
    SQUARE_MM,
    SQUARE_PIXELS,
    Floats,
    opponent,
    ramp,
    sample,
    to_tones,
)

BASE_RADIUS = BASE_DIAMETER_MM / 2 * MM
OTHER_RADII = (8.0, 9.0, 11.0, 12.0, 13.0, 14.0)
"""In the image's pixels. A draughtsman may be anything from half as wide as its square to nearly all of it."""
RIM_MM = 1.8
"""How far inside its edge a base shows its own colour, clear of the blur and of the figure's feet."""
OTHER_SIZE_COST = 0.06
"""Of a rim, for each pixel that it differs from the usual size: a smaller circle may be a sticker on the piece."""
CLEAR_RIM = 0.5
"""Hardly a shield, shadow or fallen base shows this much of a base's circle."""
MIN_SUPPORT, RIGHT_SIZE_ARC = 0.1, 0.62
"""Circles of a wrong size fit no rims so well, on average."""
OTHER_SIZE_FACTOR, OTHER_SIZE_LEAD = 1.4, 0.2
"""How much more support another size needs than a base's."""
SMALL_RADII, SIZE_RANGE_PIXELS = (6.0, 7.0), (-3.2, 2.2)
"""A pawn's or a rook's radius, beside that of most of a set."""
ON_THE_LINE_WEIGHT = 0.62


class Rims(Struct, frozen=True):
    """The likeliest circle on each square, by row and column."""

    radius: float
    """That of most of the pieces."""
    radii: Floats
    centres: Floats
    arcs: Floats
    """How much of each circle is there to see, 0 to 1."""

    @property
    def clear(self) -> NDArray[np.bool_]:
        return self.arcs > CLEAR_RIM

    @property
    def support(self) -> float:
        return float(np.maximum(self.arcs - CLEAR_RIM, 0).sum())


class RimFinder:
    """Counts, for every possible centre, the edges that lie on a circle round it."""

    def __init__(self, edges: Edges) -> None:
        self._edges = edges.off_seams
        self._found: dict[float, Rims] = {}

    def of_any_colour(self) -> Rims:
        """All the bases on a board are one size: 16 mm, unless another shows far more clear rims."""
        usual = self._of_radius(BASE_RADIUS)
        if usual.support > MIN_SUPPORT and usual.arcs[usual.clear].mean() > RIGHT_SIZE_ARC:
            return usual
        best = max(map(self._of_radius, OTHER_RADII), key=lambda rims: rims.support)
        return best if best.support > OTHER_SIZE_FACTOR * usual.support + OTHER_SIZE_LEAD else usual

    def of_about(self, radius: float) -> Rims:
        """The clearest rim of nearly this radius on each square, since a pawn is narrower than a rook."""
        least, most = np.add(radius, SIZE_RANGE_PIXELS)
        sizes = [self._of_radius(it) for it in (*SMALL_RADII, BASE_RADIUS, *OTHER_RADII) if least <= it <= most]
        fits = [it.arcs - OTHER_SIZE_COST * abs(it.radius - radius) for it in sizes]
        best = (np.argmax(fits, axis=0), *np.indices(fits[0].shape))
        radii, centres, arcs = (
            np.array(part)[best] for part in zip(*((r.radii, r.centres, r.arcs) for r in sizes), strict=True)
        )
        return Rims(radius, radii, centres, arcs)

    def _of_radius(self, radius: float) -> Rims:
        if radius not in self._found:
            self._found[radius] = self._best(_round(self._edges, radius), radius)
        return self._found[radius]

    def of_colour(self, likeness: Floats, radius: float) -> Rims:
        """Only edges that have the colour just inside them count."""
        inside = _round(np.asarray(cv2.convertScaleAbs(likeness, alpha=255), np.uint8)[None], radius - RIM_MM * MM)
        pairs = zip(_round(self._edges, radius), inside, strict=True)
        return self._best((np.asarray(cv2.multiply(*pair, scale=1 / 255)) for pair in pairs), radius)

    def _best(self, evidence: Iterable[Bytes], radius: float) -> Rims:
        votes = _total(evidence)
        grid = len(votes) // SQUARE_PIXELS
        by_square = votes.reshape(grid, SQUARE_PIXELS, grid, SQUARE_PIXELS).swapaxes(1, 2)
        arcs = (by_square * _worth(radius)).reshape(grid, grid, -1)
        down, across = np.divmod(arcs.argmax(axis=2), SQUARE_PIXELS)
        rows, columns = np.indices((grid, grid)) * SQUARE_PIXELS + MARGIN_PIXELS
        centres = np.stack([columns + across, rows + down], axis=2).astype(np.float32)
        return Rims(radius, np.full((grid, grid), radius, np.float32), centres, arcs.max(axis=2))


def tidiness(size: int) -> Floats:
    """A weight for each pixel round a square's middle. Players set a mini within its square, not on the line."""
    off_centre = np.abs(np.indices((size, size)) - (size - 1) / 2).max(axis=0) / MM
    return np.asarray(np.interp(off_centre, (BASE_SLACK_MM, SQUARE_MM / 2), (1, ON_THE_LINE_WEIGHT)), np.float32)


def in_view(lean: Floats) -> Floats:
    """A weight for each direction round a base. The part nearest the lens is the least likely to be the figure."""
    return np.asarray((1 - 3 * lean @ OUTWARDS.T).clip(0.2, 2))


def rim_tones(flat: FlatField, edges: Edges, rims: Rims, leans: Floats) -> Floats:
    """The commonest tone just inside each clear rim, counting only where the rim shows and is unlike the board."""
    if not rims.support:
        return np.zeros((0, 3), np.float32)
    centres = rims.centres[rims.clear]
    inside = centres[:, None] + OUTWARDS * (rims.radius - RIM_MM * MM)
    tones = sample(flat.tones, inside)
    unlike = np.linalg.norm(opponent(tones - to_tones(sample(flat.bare, inside))) * (0.3, 1, 1), axis=2)
    shows = (edges.round(centres, rims.radius) * np.minimum(unlike, 0.5)) ** 2 + 1e-6
    shows *= in_view(leans[rims.clear])
    alike = ramp(np.linalg.norm(tones[:, :, None] - tones[:, None], axis=3), 0.5, 0.1) * shows[:, None]
    weights = alike[np.arange(len(tones)), alike.sum(axis=2).argmax(axis=1)][..., None]
    return np.asarray((tones * weights).sum(axis=1) / weights.sum(axis=1), np.float32)


@cache
def _worth(radius: float) -> Floats:
    """What a vote is worth at each point of a square: more where the seams leave fewer votes to be had."""
    size = SQUARE_PIXELS + 2 * MARGIN_PIXELS
    possible = _total(_round(without_seams(np.full((LAYERS, size, size), 255, np.uint8)), radius))
    return np.asarray(tidiness(SQUARE_PIXELS) / possible, np.float32)


def _round(layers: Bytes, radius: float) -> Iterator[Bytes]:
    """For each direction, what each pixel of the board has `radius` away in it. The layers take turns."""
    end = layers.shape[1] - MARGIN_PIXELS
    for direction, (dx, dy) in enumerate(np.rint(OUTWARDS * radius).astype(int).tolist()):
        yield layers[direction % len(layers), MARGIN_PIXELS + dy : end + dy, MARGIN_PIXELS + dx : end + dx]


def _total(images: Iterable[Bytes]) -> NDArray[np.uint16]:
    first, *others = images
    total = first.astype(np.uint16)
    for image in others:
        total += image
    return total
