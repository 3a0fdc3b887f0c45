"""Finds the board with no markers: seed, grow, settle, and refuse if there is any doubt."""

from collections.abc import Iterator

import numpy as np

from calibration.board import Board, Distortion, Frame, NoBoard, Points
from calibration.finding.contour_seeds import EDGE_CONTRASTS, board_seeds, square_seeds
from calibration.finding.fourier_seeds import fourier_seeds
from calibration.finding.lattice import Lattice
from calibration.finding.line_fit import LineFit
from calibration.finding.pyramid import Pyramid
from calibration.finding.seeds import Seed, SeedRanker
from calibration.finding.validation import NO_SQUARES, explains_better, is_certain, validate

ENOUGH_FAINT_BOARDS = 4
"""By then the search is only finding the same one again."""


def find_board(frame: Frame, grid: int = 6) -> Board:
    """The board of `grid` squares a side, with its top towards the top of the frame. Raises `NoBoard`."""
    return search(Pyramid(frame), grid).upright()


def follow_board(frame: Frame, previous: Board, *, afar: bool = True) -> Board:
    """The board again after a bump, with a1 where it was. If it is not close by, it is searched for `afar`."""
    pyramid = Pyramid(frame)
    last = previous.scaled(pyramid.scale)
    fit = fit_to_board(
        pyramid, Lattice.of_board(Board(last.grid, last.corners, Distortion(pyramid.centre, last.lens.bend)))
    )
    if not (doubt := validate(pyramid, fit)):
        return as_board(pyramid, fit.lattice).turned_like(previous.corners)
    if not afar:
        raise NoBoard(doubt.cause)
    return search(pyramid, previous.grid).turned_like(previous.corners)


def search(pyramid: Pyramid, grid: int) -> Board:
    """A clear board is taken at once. A faint one must wait, in case a better lattice turns up in the same place."""
    fits, faint, doubts = [], [], [NO_SQUARES]
    for fit in candidates(pyramid, grid):
        fits.append(fit)
        if doubt := validate(pyramid, fit):
            doubts.append(doubt)
        elif is_certain(fit):
            return as_board(pyramid, fit.lattice)
        else:
            faint.append(fit)
            if len(faint) == ENOUGH_FAINT_BOARDS:
                break
    if unrivalled := [fit for fit in faint if not any(explains_better(rival, fit) for rival in fits)]:
        return as_board(
            pyramid, max(unrivalled, key=lambda each: each.inner_lines * each.lattice.square_pixels).lattice
        )
    raise NoBoard(max(doubts).cause)


def candidates(pyramid: Pyramid, grid: int) -> Iterator[LineFit]:
    """Blocks of the right size, each settled where it looks most like a board."""
    ranker = SeedRanker(pyramid)
    for seeds in seed_batches(pyramid, grid):
        for seed in ranker.pick(seeds):
            if lattice := grow(pyramid, Lattice.of_block(seed.corners, seed.squares, Distortion(pyramid.centre)), grid):
                fit = fit_to_board(pyramid, lattice)
                yield fit
                ranker.failed.append(fit.lattice)


def seed_batches(pyramid: Pyramid, grid: int) -> Iterator[list[Seed]]:
    """The likeliest first. The others cost nothing unless they are asked for."""
    fine, coarse = pyramid.level_within(700), pyramid.level_within(175)
    yield square_seeds(pyramid, fine, grid, EDGE_CONTRASTS[:1])
    yield square_seeds(pyramid, fine, grid, EDGE_CONTRASTS[1:])
    for seeds, level in (
        (fourier_seeds, coarse),
        (fourier_seeds, coarse - 1),
        (board_seeds, coarse),
        (board_seeds, coarse - 1),
        (square_seeds, fine + 1),
        (fourier_seeds, coarse + 1),
        (fourier_seeds, coarse - 2),
        (square_seeds, fine - 1),
    ):
        if level >= 0:
            yield seeds(pyramid, level, grid)


def as_board(pyramid: Pyramid, lattice: Lattice) -> Board:
    return Board.from_corners(lattice.corners, lattice.columns, lattice.lens).scaled(1 / pyramid.scale)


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


def fit_to_board(pyramid: Pyramid, lattice: Lattice) -> LineFit:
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
