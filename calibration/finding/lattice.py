"""A block of squares with its homography, which can grow, slide and be fitted to the seams in the picture."""

from functools import cached_property
from typing import Self

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from calibration.board import Board, Distortion, Points, outline, project

MAX_FORESHORTENING = 0.6
"""The least area of a square seen at a slant, as a share of its longer side squared."""
SEAM_WANDER_SQUARES = 0.04
"""How far a hand-cut seam strays from its line."""
USUAL_CHANGE = np.array([1, 0.2, 0.2, 1, 0.2, 0.2, 0.015, 0.015])
"""What one fit usually changes, by the square: shift, stretch and shear for x, then for y, then perspective."""
USUAL_BEND = 0.05
"""A lens's distortion at the frame's corner, as a share of the distance from its centre."""


class Lattice(Struct, frozen=True, dict=True):
    """`columns` by `rows` squares, counted from (0, 0) at the block's first corner."""

    homography: Points
    lens: Distortion
    columns: int = 1
    rows: int = 1

    @classmethod
    def of_block(cls, corners: Points, squares: int, lens: Distortion) -> Self:
        homography = cv2.getPerspectiveTransform(outline(squares).astype(np.float32), corners.astype(np.float32))
        return cls(np.asarray(homography), lens, squares, squares)

    @classmethod
    def of_board(cls, board: Board) -> Self:
        return cls(board.homography, board.lens, board.grid, board.grid)

    @cached_property
    def corners(self) -> Points:
        return self.to_pixels(outline(1) * (self.columns, self.rows))

    @property
    def square_pixels(self) -> float:
        return float(np.sqrt(cv2.contourArea(self.corners.astype(np.float32)) / (self.columns * self.rows)))

    def to_pixels(self, points: ArrayLike) -> Points:
        return self.lens.distort(project(self.homography, points))

    def to_squares(self, pixels: Points) -> Points:
        return project(np.linalg.inv(self.homography), self.lens.undistort(pixels))

    def might_be_squares(self) -> bool:
        across, down = sides_of(self.corners)
        return bool(might_be_square(across / self.columns, down / self.rows))

    def holds(self, other: "Lattice") -> bool:
        """Whether the other's middle is within this block."""
        middle = self.to_squares(other.corners.mean(axis=0))
        return bool(np.all((middle > 0) & (middle < (self.columns, self.rows))))

    def shares_lines_with(self, other: "Lattice") -> bool:
        return bool(self.has_blocks(other.corners[None], other.columns)[0])

    def has_blocks(self, corners: Points, squares: int) -> NDArray[np.bool_]:
        """For each block of so many squares a side, whether its squares are this lattice's own."""
        there = self.to_squares(corners)
        same_size = np.abs(np.abs(there[:, 2] - there[:, 0]) - squares).max(axis=1) < 0.5
        return np.asarray(same_size & (np.abs(there - there.round()).max(axis=(1, 2)) < 0.2))

    def moved(self, left: int, top: int, right: int, bottom: int) -> Self:
        """With each edge moved outwards by so many squares."""
        shift = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
        return replace(
            self, homography=self.homography @ shift, columns=self.columns + left + right, rows=self.rows + top + bottom
        )

    def fitted(self, seen: Points, axes: Points, errors: Points, weights: Points, *, with_lens: bool) -> Self:
        """Moved onto seams `seen` at these points, each `errors` squares off its line along the unit vector in `axes`.

        One step of Gauss-Newton, reweighted so that an edge that is no seam has no pull.
        """
        middle = np.array([self.columns, self.rows]) / 2
        offsets = seen - middle
        affine = np.column_stack([np.ones(len(seen)), offsets])
        along = (offsets * axes).sum(axis=1, keepdims=True)
        bend_unit = USUAL_BEND / np.hypot(*self.lens.centre) ** 2
        by_bending = np.zeros(len(seen))
        if with_lens:
            by_bending = ((self.with_distortion(bend_unit).to_squares(self.to_pixels(seen)) - seen) * axes).sum(axis=1)
        slopes = np.column_stack([affine * axes[:, :1], affine * axes[:, 1:], -along * offsets, by_bending])
        stiffness = np.diag((SEAM_WANDER_SQUARES / np.append(USUAL_CHANGE, 1)) ** 2)
        pull = stiffness[8] * -self.lens.bend / bend_unit * with_lens
        step = np.zeros(9)
        for tolerance in SEAM_WANDER_SQUARES * np.array([5, 2.5, 1.5, 1.5]):
            trust = weights / (1 + ((errors + slopes @ step) / tolerance) ** 2) ** 2
            step = np.linalg.solve((slopes.T * trust) @ slopes + stiffness, pull - (slopes.T * trust) @ errors)
        change = np.eye(3) + np.array([step[[1, 2, 0]], step[[4, 5, 3]], [step[6], step[7], 0]])
        centring = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, 1]])
        homography = self.homography @ np.linalg.inv(change @ centring) @ centring
        return replace(self.with_distortion(float(step[8] * bend_unit)), homography=homography)

    def with_distortion(self, more: float) -> Self:
        return replace(self, lens=Distortion(self.lens.centre, float(self.lens.bend + more)))


def sides_of(corners: Points) -> tuple[Points, Points]:
    """The way across, and the way down, any number of quadrilaterals."""
    a, b, c, d = (corners[..., n, :] for n in range(4))
    return (b - a + c - d) / 2, (d - a + c - b) / 2


def spanned(across: Points, down: Points) -> Points:
    """The area between two sides, if the second is clockwise from the first."""
    return across[..., 0] * down[..., 1] - across[..., 1] * down[..., 0]


def might_be_square(across: Points, down: Points) -> NDArray[np.bool_]:
    """Whether a slanted camera could see these as a square's sides."""
    longer = np.maximum((across * across).sum(axis=-1), (down * down).sum(axis=-1))
    return np.asarray(spanned(across, down) > MAX_FORESHORTENING * longer)
