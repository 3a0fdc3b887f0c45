"""Stage 4: is this block the whole board and nothing else? One that is a square out would misread every mini."""

from typing import NamedTuple

import numpy as np

from calibration.finding.line_fit import LineFit
from calibration.finding.pyramid import Pyramid

MIN_SEAMS = 0.35
MIN_LINES = 0.3
"""A lattice that is too fine or too coarse meets the true seams on every other line at most."""
MIN_DROP = 0.4
"""By what share the strip outside each edge must look less like a board than the strip inside it."""
MIN_STRIP = 0.25
"""Of a usual strip. Minis crowd some strips, and hand-cut squares may meet with no gap."""
OVERHANG_SQUARES = 0.25
"""How far a corner may be out of view while a base on its square is still seen."""


class Doubt(NamedTuple):
    """Of several doubts, the one with most `weight` came nearest to being the board, and is the one to tell."""

    weight: float
    cause: str


NO_SQUARES = Doubt(0, "No board was found: there is no grid of squares in the picture.")


def validate(pyramid: Pyramid, fit: LineFit) -> Doubt | None:
    lattice, size = fit.lattice, f"{fit.lattice.columns}×{fit.lattice.rows}"
    columns, rows = fit.strips
    usual = fit.clearness
    if usual < MIN_SEAMS or fit.inner_lines < MIN_LINES or not lattice.might_be_squares():
        return NO_SQUARES
    inside = np.array([columns[1], rows[1], columns[-2], rows[-2]])
    outside = np.array([columns[0], rows[0], columns[-1], rows[-1]])
    overhangs = np.maximum(-lattice.corners, lattice.corners - (pyramid.width, pyramid.height)).max(axis=1)
    cut_off = overhangs > OVERHANG_SQUARES * lattice.square_pixels
    weight = usual * (1 + float(np.sum(outside < usual / 2)))
    if np.any(outside > (1 - MIN_DROP) * usual) or fit.halfway_lines() > (1 - MIN_DROP) * usual:
        return Doubt(weight / 2, f"No {size} board was found: the grid in the picture has more squares than that.")
    if cut_off.any():
        return Doubt(weight, "A corner of the board is out of view.")
    if np.any(outside >= (1 - MIN_DROP) * inside) or min(*columns[1:-1], *rows[1:-1]) < MIN_STRIP * usual:
        return Doubt(weight, f"No whole {size} board was found: part is hidden, or it has fewer squares.")
    return None


def is_certain(fit: LineFit) -> bool:
    """Rows of round pieces make faint lattices of their own, along the diagonals, but none as clear as this."""
    return fit.clearness >= 0.7 or fit.inner_lines >= 0.8


def explains_better(rival: LineFit, fit: LineFit) -> bool:
    """Whether the same place is much better explained by other lines."""
    return (
        rival.inner_lines > fit.inner_lines + 0.2
        and rival.lattice.holds(fit.lattice)
        and not (rival.lattice.shares_lines_with(fit.lattice))
    )
