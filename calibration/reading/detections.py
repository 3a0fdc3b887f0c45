"""A detection is one account of what is on a square. Detections of every kind compete on one scale."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from calibration.reading.rectify import SQUARE_PIXELS, Floats, Square, middle, share

DOUBTFUL, EVEN, CONVINCING = 0.4, 0.5, 0.6
"""Strengths. Between the first and the last, a square is worth asking about."""

Scale = tuple[tuple[float, float], ...]
"""Pairs of one kind of detection's own measure, and the strength that it stands for."""


class Shape(NamedTuple):
    """A stroke with round ends, in the image's pixels, and how surely it accounts for the paint and cover under it."""

    start: Floats
    end: Floats
    width: float
    paint: float
    cover: float


class Detection(Struct, frozen=True):
    letter: str
    strength: float
    """How well the evidence fits, 0 to 1."""
    clarity: float
    """If something is there, how plain its side and its square are, 0 to 1."""
    shapes: tuple[Shape, ...]


def strength_of(measure: float | Floats, scale: Scale) -> float:
    measures, strengths = zip(*scale, strict=True)
    return float(np.interp(measure, measures, strengths))


def clear_of_lines(point: Floats, square: Square) -> float:
    """1 for a point well within a square, and 0 on its edge."""
    return share(abs(point - middle(square)).max() / SQUARE_PIXELS, 0.5, 0.34)
