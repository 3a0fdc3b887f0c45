"""The image: the board seen from straight above, under even light, beside how it would look bare."""

from typing import Any, SupportsFloat

import cv2
import numpy as np
from cv2.typing import MatLike
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from calibration.board import Board, Frame

Floats = NDArray[np.floating[Any]]
"""Whole pictures are kept in single precision, for speed."""
Square = tuple[int, int]
"""A row and a column, from the top left."""

SQUARE_MM = 25.4
SQUARE_PIXELS = 32
MARGIN_PIXELS = 16
"""A fallen mini on an outer square reaches this far off the board."""
MM = SQUARE_PIXELS / SQUARE_MM
"""One millimetre, in the image's pixels."""

MID_GREY = 128.0
"""The bare board is exposed to this, as a camera that saw nothing else would expose it."""
FLARE = 20.0
"""Added before taking logarithms: below this level a pixel is mostly noise and stray light."""
HUE_AXES = np.array([[-0.71, 0, 0.71], [-0.41, 0.82, -0.41]], np.float32)
"""Blue to red, and purple to green: what is left of a tone without its shade."""
FULL_LEVEL = 250.0
"""Past this, the sensor shows no more light."""
MIN_CHEQUER = 0.15
"""The difference in tone between alternate squares that makes a board chequered."""


class Rectified(Struct, frozen=True):
    """A tone is the logarithm of a colour, so that light, which multiplies, adds the same to every surface."""

    colours: Floats
    tones: Floats
    bare: Floats
    """The colour that each pixel would have with nothing on its square."""
    ceiling: Floats
    """The level at which each pixel is overexposed."""
    dark: NDArray[np.bool_]
    """Which squares are the darker ones of a chequered board. On a plain board, none is."""


def rectify(frame: Frame, board: Board) -> Rectified:
    picture = straightened(frame, board).astype(np.float32)
    corners = _corners(picture)
    dark = _dark_squares(corners)
    # Glare adds to a dark square far more than light multiplies it, so only the light ones tell of the light.
    lighter = _local_median(corners, ~dark, 5 if dark.any() else 13)
    darker = _local_median(corners, dark, 5) if dark.any() else lighter
    light = lighter.mean(axis=2, keepdims=True)
    exposure = 2 * MID_GREY / (np.median(light) + np.median(darker.mean(axis=2)))
    gains = exposure * np.median(light) / light
    gain, bare = _spread(gains), _spread(lighter * gains)
    if dark.any():
        mask = np.pad(dark.astype(np.uint8).repeat(SQUARE_PIXELS, axis=0).repeat(SQUARE_PIXELS, axis=1), MARGIN_PIXELS)
        cv2.copyTo(_spread(darker * gains), mask, bare)
    picture *= cv2.merge([gain] * 3)
    return Rectified(picture, to_tones(picture), bare, gain * FULL_LEVEL, dark)


def to_tones(colours: MatLike) -> Floats:
    return np.asarray(np.log(colours + FLARE, dtype=np.float32))


def straightened(frame: Frame, board: Board) -> Frame:
    """Every pixel of the frame counts towards the image, which averages their noise away."""
    while board.square_pixels > 4 * SQUARE_PIXELS:
        frame, board = cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), board.scaled(0.5)
    doubled = board.straighten(frame, 2 * SQUARE_PIXELS, MARGIN_PIXELS / SQUARE_PIXELS)
    return cv2.resize(doubled, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def by_square(image: MatLike) -> Floats:
    """Indexed by row, column, then the pixel's own row and column within that square."""
    inside = np.asarray(image, np.float32)[MARGIN_PIXELS:-MARGIN_PIXELS, MARGIN_PIXELS:-MARGIN_PIXELS]
    grid = len(inside) // SQUARE_PIXELS
    return inside.reshape(grid, SQUARE_PIXELS, grid, SQUARE_PIXELS, *image.shape[2:]).swapaxes(1, 2)


def middle(square: Square) -> Floats:
    """A square's middle, as (x, y) in the image."""
    return np.array(square[::-1], np.float32) * SQUARE_PIXELS + (MARGIN_PIXELS + (SQUARE_PIXELS - 1) / 2)


def sample(image: Floats, points: Floats) -> Floats:
    """The image at each (x, y), for points of any shape."""
    table = np.ascontiguousarray(points, np.float32).reshape(-1, points.shape[-2], 2)
    values = cv2.remap(image, table, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(values, np.float32).reshape(*points.shape[:-1], *image.shape[2:])


def planes(picture: Floats) -> list[Floats]:
    return [np.asarray(plane) for plane in cv2.split(picture)]


def ramp(values: ArrayLike, none: float, full: float) -> Floats:
    """0 at `none`, 1 at `full`, and in proportion between them."""
    shares = np.asarray(np.subtract(values, float(none), dtype=np.float32))
    shares *= 1 / float(full - none)
    return shares.clip(0, 1, out=shares)


def share(value: SupportsFloat, none: float, full: float) -> float:
    """`ramp`, for one number."""
    return min(max(0.0, (float(value) - none) / (full - none)), 1.0)


def flatness(colours: Floats) -> float:
    """The share of some pixels that are of one colour, as on a flat face with one coat of paint."""
    usual = np.sort(colours, axis=0)[len(colours) // 2]
    tolerance = np.sqrt((usual.mean() + FLARE) * MID_GREY)  # noise grows as the root of the light
    return float(ramp(np.linalg.norm(colours - usual, axis=1) / tolerance, 0.38, 0.14).mean())


def _corners(picture: Floats) -> Floats:
    """The colour in the four corners of each square, which a round base leaves bare."""
    near, far = round(0.17 * SQUARE_PIXELS), round(0.83 * SQUARE_PIXELS) - 1
    return by_square(np.asarray(cv2.blur(picture, (3, 3))))[:, :, [near, near, far, far], [near, far, near, far]] + 1


def _dark_squares(corners: Floats) -> NDArray[np.bool_]:
    odd = np.indices(corners.shape[:2]).sum(axis=0) % 2 == 1
    contrast = to_tones(np.median(corners[odd], axis=(0, 1))) - to_tones(np.median(corners[~odd], axis=(0, 1)))
    return np.asarray((odd == (contrast.mean() < 0)) & (np.abs(contrast).max() > MIN_CHEQUER))


def _local_median(corners: Floats, among: NDArray[np.bool_], count: int) -> Floats:
    """The bare colour at each square, from the `count` nearest. A median ignores those that are not bare."""
    squares = np.indices(among.shape).reshape(2, -1).T
    distances = np.linalg.norm(squares[:, None] - squares[among.ravel()], axis=2)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :count]
    return np.asarray(np.median(corners[among][nearest], axis=(1, 2)).reshape(*among.shape, 3), np.float32)


def _spread(squares: Floats) -> Floats:
    """One value for each square, blended over the whole image."""
    margin = MARGIN_PIXELS
    inside = cv2.resize(squares, None, fx=SQUARE_PIXELS, fy=SQUARE_PIXELS, interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.copyMakeBorder(inside, margin, margin, margin, margin, cv2.BORDER_REPLICATE), np.float32)
