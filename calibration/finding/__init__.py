"""Finds the board with no markers: seed, grow, settle, and refuse if there is any doubt."""

from collections.abc import Iterator

from calibration.board import Board, Frame, Lens, NoBoard
from calibration.finding.contour_seeds import EDGE_CONTRASTS, single_squares, whole_boards
from calibration.finding.fourier_seeds import repeating_squares
from calibration.finding.growth import grow, settle
from calibration.finding.lattice import Lattice
from calibration.finding.line_fit import LineFit
from calibration.finding.pyramid import Pyramid
from calibration.finding.seeds import Seed, SeedRanker
from calibration.finding.validation import NO_SQUARES, beyond_question, doubt_about, outshines

ENOUGH_FAINT_BOARDS = 4
"""By then the search is only finding the same one again."""


def find_board(frame: Frame, grid: int = 6) -> Board:
    """The board of `grid` squares a side, with its top towards the top of the frame. Raises `NoBoard`."""
    return search(Pyramid(frame), grid).upright()


def follow_board(frame: Frame, previous: Board, *, afar: bool = True) -> Board:
    """The board again after a bump, with a1 where it was. If it is not close by, it is searched for `afar`."""
    pyramid = Pyramid(frame)
    last = previous.scaled(pyramid.scale)
    fit = settle(pyramid, Lattice.of_board(Board(last.grid, last.corners, Lens(pyramid.centre, last.lens.bend))))
    if not (doubt := doubt_about(pyramid, fit)):
        return as_board(pyramid, fit.lattice).turned_like(previous.corners)
    if not afar:
        raise NoBoard(doubt.cause)
    return search(pyramid, previous.grid).turned_like(previous.corners)


def search(pyramid: Pyramid, grid: int) -> Board:
    """A clear board is taken at once. A faint one must wait, in case a better lattice turns up in the same place."""
    fits, faint, doubts = [], [], [NO_SQUARES]
    for fit in candidates(pyramid, grid):
        fits.append(fit)
        if doubt := doubt_about(pyramid, fit):
            doubts.append(doubt)
        elif beyond_question(fit):
            return as_board(pyramid, fit.lattice)
        else:
            faint.append(fit)
            if len(faint) == ENOUGH_FAINT_BOARDS:
                break
    if unrivalled := [fit for fit in faint if not any(outshines(rival, fit) for rival in fits)]:
        return as_board(
            pyramid, max(unrivalled, key=lambda each: each.inner_lines * each.lattice.square_pixels).lattice
        )
    raise NoBoard(max(doubts).cause)


def candidates(pyramid: Pyramid, grid: int) -> Iterator[LineFit]:
    """Blocks of the right size, each settled where it looks most like a board."""
    ranker = SeedRanker(pyramid)
    for seeds in batches_of_seeds(pyramid, grid):
        for seed in ranker.pick(seeds):
            if lattice := grow(pyramid, Lattice.of_block(seed.corners, seed.squares, Lens(pyramid.centre)), grid):
                fit = settle(pyramid, lattice)
                yield fit
                ranker.failed.append(fit.lattice)


def batches_of_seeds(pyramid: Pyramid, grid: int) -> Iterator[list[Seed]]:
    """The likeliest first. The others cost nothing unless they are asked for."""
    fine, coarse = pyramid.level_within(700), pyramid.level_within(175)
    yield single_squares(pyramid, fine, grid, EDGE_CONTRASTS[:1])
    yield single_squares(pyramid, fine, grid, EDGE_CONTRASTS[1:])
    for seeds, level in (
        (repeating_squares, coarse),
        (repeating_squares, coarse - 1),
        (whole_boards, coarse),
        (whole_boards, coarse - 1),
        (single_squares, fine + 1),
        (repeating_squares, coarse + 1),
        (repeating_squares, coarse - 2),
        (single_squares, fine - 1),
    ):
        if level >= 0:
            yield seeds(pyramid, level, grid)


def as_board(pyramid: Pyramid, lattice: Lattice) -> Board:
    return Board.from_corners(lattice.corners, lattice.columns, lattice.lens).scaled(1 / pyramid.scale)
