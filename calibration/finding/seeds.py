"""Stage 1: places that might be part of the board. One true seed is enough to grow it from, so a choice is offered."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from calibration.board import Points
from calibration.finding.lattice import Lattice
from calibration.finding.pyramid import Pyramid

MAX_TRIES = 8
MIN_HOPE = 0.1
TRAIT_SPREAD = 0.55
"""Seeds are alike within this, in nepers of colour and of area."""
OFF_CENTRE, ALIKE, EXPLAINED = 0.3, 0.15, 0.3
"""What a seed's promise loses for being in the frame's corner, like one that failed, or on a lattice that failed."""


class Seed(NamedTuple):
    """A block of `squares` a side. Its corners run clockwise, and its `promise` from 0 to 1."""

    corners: Points
    squares: int
    promise: float


class SeedRanker:
    """Picks seeds unlike those that have failed, since a checked cloth offers hundreds that are all the same."""

    def __init__(self, pyramid: Pyramid) -> None:
        self._pyramid = pyramid
        self._tried: list[Points] = []
        self.failed: list[Lattice] = []

    def pick(self, seeds: Sequence[Seed]) -> Iterator[Seed]:
        """The most promising, one at a time. Lattices added to `failed` meanwhile are taken into account."""
        if not seeds:
            return
        corners = np.array([seed.corners for seed in seeds])
        middles, centre = corners.mean(axis=1), self._pyramid.centre
        sides = np.linalg.norm(corners[:, 2] - corners[:, 0], axis=1) / np.sqrt(2) / [seed.squares for seed in seeds]
        traits = np.column_stack([self._pyramid.colours_at(middles), 2 * np.log(sides)])
        off_centre = np.linalg.norm(middles - centre, axis=1) / np.hypot(*centre)
        promise = np.array([seed.promise for seed in seeds]) - OFF_CENTRE * off_centre
        for _ in range(MAX_TRIES):
            alike = sum(np.exp(-((traits - tried) ** 2).sum(axis=1) / TRAIT_SPREAD**2) for tried in self._tried)
            explained = sum(lattice.has_blocks(corners, seeds[0].squares) for lattice in self.failed)
            hopes = promise - ALIKE * alike - EXPLAINED * explained
            best = int(hopes.argmax())
            if hopes[best] < MIN_HOPE:
                return
            self._tried.append(traits[best])
            promise[np.abs(corners - corners[best]).max(axis=(1, 2)) < sides[best] / 4] = -np.inf
            yield seeds[best]


def parallelogram(middle: Points, across: Points, down: Points) -> Points:
    spokes = np.stack([-across - down, across - down, across + down, down - across], axis=-2)
    return middle[..., None, :] + spokes / 2
