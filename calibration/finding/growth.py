"""Stages 2 and 3: grow one square into a block of the board's size, then settle that block on the board."""

import numpy as np

from calibration.board import Points
from calibration.finding.lattice import Lattice
from calibration.finding.line_fit import LineFit
from calibration.finding.pyramid import Pyramid

MIN_PROMISE = 0.15
"""A block whose strips look less like a board than this is given up."""


def grow(pyramid: Pyramid, lattice: Lattice, grid: int) -> Lattice | None:
    """Adds a column and a row at a time, each on its likelier side, and fits again: no guess reaches far."""
    lattice = LineFit(pyramid, lattice).fitted()
    while lattice.columns < grid:
        fit = LineFit(pyramid, lattice)
        columns, rows = fit.strips
        if min(columns[1:-1].mean(), rows[1:-1].mean()) < MIN_PROMISE:
            return None
        left, top = int(columns[0] > columns[-1]), int(rows[0] > rows[-1])
        lattice = fit.fitted().moved(left, top, 1 - left, 1 - top)
    return lattice


def settle(pyramid: Pyramid, lattice: Lattice) -> LineFit:
    """Fits the lens too, and slides the block for as long as it gains a better strip than it loses."""
    fit = LineFit(pyramid, lattice)
    for _ in range(lattice.columns):
        before = fit.lattice
        left, top = map(slide, fit.strips)
        fit = LineFit(pyramid, fit.fitted(with_lens=True).moved(left, top, -left, -top))
        if np.abs(fit.lattice.corners - before.corners).max() < 0.04 * before.square_pixels:
            break
    return fit


def slide(strips: Points) -> int:
    """1 to go back by a strip, -1 to go on, 0 to stay."""
    back, on = strips[0] - strips[-2], strips[-1] - strips[1]
    return 0 if max(back, on) < 0.1 else 1 if back > on else -1
