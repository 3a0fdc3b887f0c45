"""The rectified image: the board seen from straight above at a fixed scale, with its units and ways to sample it."""

from typing import Any, SupportsFloat

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import ArrayLike, NDArray

from calibration.board import Board, Frame

Floats = NDArray[np.floating[Any]]
"""Whole images are kept in single precision, for speed."""
Mask = NDArray[np.bool_]
Square = tuple[int, int]
"""A row and a column, from the top left."""

SQUARE_MM = 25.4
SQUARE_PIXELS = 32
MARGIN_PIXELS = 16
"""A fallen mini on an outer square reaches this far off the board."""
MM = SQUARE_PIXELS / SQUARE_MM
"""One millimetre, in rectified pixels."""
SEAM_REACH_MM = 2.0
"""How far from its line on the lattice the edge of a hand-cut square may be."""

FLARE = 20.0
"""Added before taking logarithms: below this level a pixel is mostly noise and stray light."""
HUE_AXES = np.array([[-0.71, 0, 0.71], [-0.41, 0.82, -0.41]], np.float32)
"""Blue to red, and purple to green: what is left of a tone without its shade."""
OPPONENT_AXES = np.vstack([np.full(3, 1 / 3, np.float32), HUE_AXES])


def rectify(frame: Frame, board: Board) -> Floats:
    """Warps the board to `SQUARE_PIXELS` a square. Every pixel of the frame counts, which averages their noise away."""
    while board.square_pixels > 4 * SQUARE_PIXELS:
        frame, board = halve(frame), board.scaled(0.5)
    return np.asarray(halve(board.straighten(frame, 2 * SQUARE_PIXELS, MARGIN_PIXELS / SQUARE_PIXELS)), np.float32)


def halve(image: MatLike) -> MatLike:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def to_tones(colours: MatLike) -> Floats:
    """A tone is the logarithm of a colour, so that light, which multiplies, adds the same to every surface."""
    tones = cv2.log(np.add(colours, FLARE, dtype=np.float32).reshape(1, -1))  # three times as fast as NumPy's
    return np.asarray(tones, np.float32).reshape(np.shape(colours))


def opponent(tones: Floats) -> Floats:
    """Each tone in opponent colours: its shade, then its two parts of hue."""
    return np.asarray(tones @ OPPONENT_AXES.T)


def without_margin(image: MatLike) -> Floats:
    return np.asarray(image, np.float32)[MARGIN_PIXELS:-MARGIN_PIXELS, MARGIN_PIXELS:-MARGIN_PIXELS]


def by_square(image: MatLike) -> Floats:
    """Indexed by row, column, then the pixel's own row and column within that square."""
    inside = without_margin(image)
    grid = len(inside) // SQUARE_PIXELS
    return inside.reshape(grid, SQUARE_PIXELS, grid, SQUARE_PIXELS, *image.shape[2:]).swapaxes(1, 2)


def to_pixels(squares: Mask) -> Mask:
    """A mask of squares as a mask of the image. The margin goes with the square beside it."""
    return np.pad(squares.repeat(SQUARE_PIXELS, axis=0).repeat(SQUARE_PIXELS, axis=1), MARGIN_PIXELS, mode="edge")


def on_seams(size: int) -> Mask:
    """Which of an image's rows, or of its columns, a seam may run along."""
    place = (np.arange(size) - MARGIN_PIXELS + 0.5) % SQUARE_PIXELS
    return np.asarray(np.minimum(place, SQUARE_PIXELS - place) < SEAM_REACH_MM * MM)


def middle(square: Square) -> Floats:
    """A square's middle, as (x, y) in the image."""
    return np.array(square[::-1], np.float32) * SQUARE_PIXELS + (MARGIN_PIXELS + (SQUARE_PIXELS - 1) / 2)


def sample(image: Floats, points: Floats) -> Floats:
    """The image at each (x, y), for points of any shape."""
    table = np.ascontiguousarray(points, np.float32).reshape(-1, points.shape[-2], 2)
    values = cv2.remap(image, table, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(values, np.float32).reshape(*points.shape[:-1], *image.shape[2:])


def planes(image: MatLike) -> list[Floats]:
    return [np.asarray(plane) for plane in cv2.split(image)]


def ramp(values: ArrayLike, none: float, full: float) -> Floats:
    """0 at `none`, 1 at `full`, and in proportion between them."""
    shares = np.asarray(np.subtract(values, float(none), dtype=np.float32))
    shares *= 1 / float(full - none)
    return shares.clip(0, 1, out=shares)


def share(value: SupportsFloat, none: float, full: float) -> float:
    """`ramp`, for one number."""
    return min(max(0.0, (float(value) - none) / (full - none)), 1.0)
