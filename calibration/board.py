"""The homography and lens distortion that map between the board's squares and a frame's pixels.

A point on the board is (x, y) in squares from the top left corner, so a6's middle is (0.5, 0.5) and the bottom right
corner is (grid, grid). A pixel's middle has whole coordinates, as in OpenCV.
"""

from functools import cached_property, lru_cache
from typing import Annotated, Any, Self

import cv2
import numpy as np
from cv2.typing import MatLike
from msgspec import Meta, Struct
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from companion.engine.errors import CompanionError, Malformed

GRIDS = range(4, 11)
SQUARE_MM, BASE_DIAMETER_MM = 25.4, 16.0
MAX_KEPT_TABLES = 6
"""Enough for the sizes at which the live camera often straightens its board. One table takes up to 4 MB."""
BAND_ROWS = 64

Frame = MatLike
"""Rows of blue, green, red bytes."""
Point = tuple[float, float]
Points = NDArray[np.float64]
"""Any shape that ends in (x, y)."""
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


class NoBoard(CompanionError):
    """The picture does not show one whole board, beyond doubt."""


class Distortion(Struct, frozen=True):
    """Radial distortion: a pixel at distance r from `centre` belongs at r / (1 + bend r²). A barrel's is negative."""

    centre: Point = (0.0, 0.0)
    bend: float = 0.0

    def undistort(self, pixels: Points) -> Points:
        offsets = pixels - self.centre
        return np.asarray(self.centre + offsets / (1 + self.bend * _squared(offsets)))

    def distort(self, ideal: Points) -> Points:
        offsets = ideal - self.centre
        root = np.sqrt(np.maximum(1 - 4 * self.bend * _squared(offsets), 0))
        return np.asarray(self.centre + 2 * offsets / (1 + root))


class Board(Struct, frozen=True, dict=True):
    """`corners` are the playing area's, in pixels, clockwise from the one that the players call top left."""

    grid: Annotated[int, Meta(ge=GRIDS[0], le=GRIDS[-1])]
    corners: tuple[Point, Point, Point, Point]
    lens: Distortion = Distortion()

    def __post_init__(self) -> None:
        sides = np.roll(self.corners, -1, axis=0) - self.corners
        following = np.roll(sides, -1, axis=0)
        if not np.all(sides[:, 0] * following[:, 1] > sides[:, 1] * following[:, 0]):
            raise Malformed("The four corners must go clockwise round the board, without crossing.")

    @classmethod
    def from_corners(cls, corners: ArrayLike, grid: int = 6, lens: Distortion | None = None) -> Self:
        a, b, c, d = ((float(x), float(y)) for x, y in np.reshape(corners, (4, 2)))
        return cls(grid, (a, b, c, d), lens or Distortion())

    @cached_property
    def homography(self) -> Points:
        """From squares to pixels, before the lens bends them."""
        ideal = self.lens.undistort(np.array(self.corners))
        return np.asarray(cv2.getPerspectiveTransform(outline(self.grid).astype(np.float32), ideal.astype(np.float32)))

    @property
    def square_pixels(self) -> float:
        """The side of an average square."""
        return float(np.sqrt(cv2.contourArea(np.array(self.corners, np.float32)))) / self.grid

    def to_pixels(self, points: ArrayLike) -> Points:
        return self.lens.distort(project(self.homography, points))

    def to_squares(self, pixels: ArrayLike) -> Points:
        return project(np.linalg.inv(self.homography), self.lens.undistort(np.asarray(pixels, float)))

    def straighten(self, frame: Frame, pixels_per_square: int, margin_squares: float = 0.0) -> Frame:
        """The board seen from straight above. What lies outside the frame repeats the frame's edge.

        Each pixel is sampled, not averaged: shrink a frame whose squares are far larger than `pixels_per_square` first.
        """
        tables = _straightening(self, pixels_per_square, margin_squares)
        return cv2.remap(frame, *tables, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def turned(self, quarters: int) -> Self:
        """The same board, with its straightened picture turned clockwise."""
        return self.from_corners(np.roll(self.corners, quarters, axis=0), self.grid, self.lens)

    def scaled(self, factor: float) -> Self:
        """The same board in a frame resized by `factor`."""
        x, y = ((value + 0.5) * factor - 0.5 for value in self.lens.centre)
        lens = replace(self.lens, centre=(x, y), bend=self.lens.bend / factor**2)
        return self.from_corners((np.array(self.corners) + 0.5) * factor - 0.5, self.grid, lens)

    def upright(self) -> Self:
        """Turned so that its top is the side nearest to the top of the frame."""
        return self.turned_like(outline(1))

    def turned_like(self, corners: ArrayLike) -> Self:
        """Turned to face as nearly as it can the way that other corners did."""
        own, other = (np.asarray(points) - np.mean(points, axis=0) for points in (self.corners, np.asarray(corners)))
        return self.turned(max(range(4), key=lambda quarters: np.sum(np.roll(own, quarters, axis=0) * other)))

    def squares_from(self, other: "Board") -> float:
        """How far the corner that moved most is from where it is on `other`, in squares."""
        return float(np.linalg.norm(np.subtract(self.corners, other.corners), axis=1).max()) / self.square_pixels


def outline(grid: int) -> Points:
    """A board's corners in squares, clockwise from the top left."""
    return np.array([(0, 0), (grid, 0), (grid, grid), (0, grid)], float)


def name_squares(squares: Mask) -> tuple[str, ...]:
    """The marked squares' names, such as "c4", from the top left."""
    return tuple(f"{chr(ord('a') + column)}{len(squares) - row}" for row, column in np.argwhere(squares).tolist())


def project(homography: ArrayLike, points: ArrayLike) -> Points:
    matrix = np.asarray(homography)
    mapped = np.asarray(points, float) @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def remap_table(homography: Points, lens: Distortion, xs: ArrayLike, ys: ArrayLike) -> NDArray[np.float32]:
    """The pixel for every x at every y. It is `to_pixels` on whole planes of single precision, for speed."""
    across, down = np.asarray(xs, np.float32)[None, :], np.asarray(ys, np.float32)[:, None]
    centred = homography - np.outer((*lens.centre, 0), homography[2])
    x, y, depth = (a * across + (b * down + c) for a, b, c in centred.astype(np.float32))
    x /= depth
    y /= depth
    stretch = 2 / (1 + np.sqrt(np.maximum(1 - 4 * lens.bend * (x * x + y * y), 0)))
    return np.asarray(cv2.merge([x * stretch + lens.centre[0], y * stretch + lens.centre[1]]), np.float32)


@lru_cache(MAX_KEPT_TABLES)
def _straightening(board: Board, pixels_per_square: int, margin_squares: float) -> tuple[MatLike, MatLike]:
    """The remap tables in fixed point, good to a 32nd of a pixel, which OpenCV samples faster."""
    side = round((board.grid + 2 * margin_squares) * pixels_per_square)
    steps = (np.arange(side) + 0.5) / pixels_per_square - margin_squares
    pixels, fractions = np.empty((side, side, 2), np.int16), np.empty((side, side), np.uint16)
    for top in range(0, side, BAND_ROWS):  # all at once, the working would take six times the tables' memory
        band = slice(top, top + BAND_ROWS)
        across, down = cv2.split(remap_table(board.homography, board.lens, steps, steps[band]))
        pixels[band], fractions[band] = cv2.convertMaps(across, down, cv2.CV_16SC2)
    return pixels, fractions


def _squared(offsets: Points) -> Points:
    return np.asarray(offsets[..., :1] ** 2 + offsets[..., 1:] ** 2)
