"""A detection is one account of what is on a square. Detections of every kind compete on one scale of strength."""

from typing import NamedTuple, Protocol

import numpy as np
from msgspec import Struct

from calibration.reading.palette import Palette
from calibration.reading.rectify import Floats, Square

DOUBTFUL, EVEN, CONVINCING = 0.4, 0.5, 0.6
"""Strengths. Between the first and the last, a square is worth asking about."""
MAX_FALLEN_STRENGTH = 0.84
"""Part of a standing base can pass for a fallen one, so no fallen mini outweighs a clear rim."""

Scale = tuple[tuple[float, float], ...]
"""Pairs of one detector's own measure, and the strength that it stands for."""


class Shape(NamedTuple):
    """A stroke with round ends, in pixels, and how surely it accounts for the paint and the cover under it."""

    start: Floats
    end: Floats
    width: float
    paint: float
    cover: float


class Detection(Struct, frozen=True):
    letter: str
    """`.` is a die."""
    strength: float
    """How well the evidence fits, 0 to 1."""
    clarity: float
    """If a piece is there, how plain its side is, 0 to 1."""
    centre: Floats
    """The point that decides which square it is on."""
    shapes: tuple[Shape, ...]
    """The base comes first."""


class Detector(Protocol):
    """Looks for one kind of piece, a square at a time."""

    palette: Palette

    def detect(self, square: Square) -> list[Detection]:
        """What may be standing on the square."""

    def detect_fallen(self, square: Square) -> list[Detection]:
        """What may be lying on it, given what has been explained away so far."""

    def explain_away(self, detection: Detection) -> None:
        """Takes the evidence that a kept detection accounts for, so that no other can rest on it."""

    def bareness(self, square: Square) -> float:
        """How surely what is left of the square is the board itself, 0 to 1."""


def strength_of(measure: float | Floats, scale: Scale) -> float:
    measures, strengths = zip(*scale, strict=True)
    return float(np.interp(measure, measures, strengths))
