"""Flat-field correction: estimates the light on each pixel, colour and all, and divides it out.

A table is often lit by two sources, such as a warm lamp and a cool window, so a shadow has a hue of its own. The bare
board is one colour (or two, if chequered), and so shows the light wherever it is in view.
"""

import cv2
import numpy as np
from msgspec import Struct

from calibration.reading.rectify import (
    FLARE,
    MARGIN_PIXELS,
    OPPONENT_AXES,
    SQUARE_PIXELS,
    Floats,
    Mask,
    by_square,
    halve,
    on_seams,
    opponent,
    planes,
    ramp,
    to_pixels,
    to_tones,
    without_margin,
)

MID_GREY = 128.0
"""The bare board is exposed to this, as a camera that saw nothing else would expose it."""
FULL_LEVEL = 250.0
"""Past this, the sensor shows no more light."""
BLACK_LEVEL = 4.0
"""Keeps the logarithm of a black pixel finite."""
LEVELS_PER_NEPER = 60
"""OpenCV takes wide medians only of bytes. This fits the logarithm of any colour into one."""
CORNER_INSET = 0.17
"""In squares. A point this far in from both sides is clear of the seams, and of a round base."""
MIN_CHEQUER = 0.15
"""The difference in tone between alternate squares that makes a board chequered."""
MAX_TINT = 0.6
"""The most that a shadow changes hue, for each neper that it darkens."""
HUE_TOLERANCE = 0.12
"""How far bare board strays from the hue that its light gives it."""
SHADE_TOLERANCE = 0.2
MEDIAN_WINDOWS = (17, 13)
"""In pixels at half size. Each is wider than a base, so that only shadows larger than one are taken for light."""
OUTER_SEAM_PIXELS = 2
"""Also at half size."""
MINI_SHADOW_NEPERS = (0.2, 0.9)
"""How much darker than the board a mini's shadow is, at least and at most."""
MIN_SHADOW_PIXELS = 60


class FlatField(Struct, frozen=True):
    """The rectified image under even light."""

    colours: Floats
    tones: Floats
    bare: Floats
    """The colour that each pixel would have with nothing on its square."""
    from_bare: Floats
    """How each pixel's tone differs from the bare board's."""
    ceiling: Floats
    """The colour at which each pixel is overexposed."""
    dark: Mask
    """Which squares are the darker ones of a chequered board. On a plain board, none is."""
    tint: Floats
    """How the hue changes for each neper of shade in the shadows that are left, which are the minis' own."""


def flatten(image: Floats, hidden: Mask) -> FlatField:
    """Relights a rectified image so that all of it has the board's main light. `hidden` squares are not consulted."""
    corners = corner_colours(image)
    dark = _dark_squares(corners, hidden)
    # Glare adds to a dark square far more than light multiplies it, so only the light ones tell of the light.
    light = _estimate_light(image, corners, _among(~dark, hidden), chequered=bool(dark.any()))
    samples = light[MARGIN_PIXELS::8, MARGIN_PIXELS::8].reshape(-1, 3)
    lit = np.median(samples[samples.sum(axis=1) >= np.median(samples.sum(axis=1))], axis=0)
    gain, bare = lit / light, np.full_like(image, lit)
    darker = lit
    if dark.any():
        squares = _local_median(corner_colours(image * gain), _among(dark, hidden), 5)
        np.copyto(bare, _enlarge(squares, len(image)), where=to_pixels(dark)[..., None])
        darker = np.median(squares, axis=(0, 1))
    exposure = float(2 * MID_GREY / (lit + darker).mean())
    gain *= exposure
    bare *= exposure
    colours = image * gain
    tones = to_tones(colours)
    from_bare = tones - to_tones(bare)
    return FlatField(colours, tones, bare, from_bare, gain * FULL_LEVEL, dark, _shadow_tint(from_bare))


def uniformity(colours: Floats) -> float:
    """The share of some pixels that are of one colour, as on a flat face with one coat of paint."""
    usual = np.sort(colours, axis=0)[len(colours) // 2]
    tolerance = np.sqrt((usual.mean() + FLARE) * MID_GREY)  # noise grows as the root of the light
    return float(ramp(np.linalg.norm(colours - usual, axis=1) / tolerance, 0.38, 0.14).mean())


def _estimate_light(image: Floats, corners: Floats, among: Mask, *, chequered: bool) -> Floats:
    """The colour that the squares `among` would have at each pixel, if they were bare and covered the whole image.

    The squares' corners give a coarse field. Median filters, which keep a shadow's edge where a blur would not, then
    refine it from every pixel that has a colour of bare board. Any other pixel keeps the estimate so far.
    """
    logs = _logs(halve(without_margin(image)))
    coarse = _coarse_light(corners, among)
    field = np.asarray(cv2.resize(coarse, logs.shape[:2], interpolation=cv2.INTER_LINEAR))
    if not chequered:  # or a shadow's edge would be known on only half of the squares
        seams = on_seams(len(image))
        usable = halve(without_margin((to_pixels(among) & ~seams & ~seams[:, None]).astype(np.uint8))) == 1
        bare = (usable & _is_bare(np.asarray(cv2.blur(logs, (2, 2))), coarse))[..., None]
        # The filters repeat the outermost pixels. Those must be board and not seam, or a sliver of light is outvoted.
        inner = np.arange(len(logs)).clip(OUTER_SEAM_PIXELS, len(logs) - 1 - OUTER_SEAM_PIXELS)
        logs, bare = logs[inner][:, inner], bare[inner][:, inner]
        for window in MEDIAN_WINDOWS:
            field = _median(np.where(bare, logs, field), window)
        # A wide median rounds a shadow's corners. A narrow one restores them, but may not go beyond the light nearby.
        nearby = np.ones((MEDIAN_WINDOWS[-1],) * 2, np.uint8)
        field = np.clip(_median(np.where(bare, logs, field), 7), cv2.erode(field, nearby), cv2.dilate(field, nearby))
    return _enlarge(np.exp(cv2.GaussianBlur(field, (0, 0), 1)) * BLACK_LEVEL, len(image))


def _coarse_light(corners: Floats, among: Mask) -> Floats:
    """The log colour of the bare board at each corner of each square, as an image of two pixels to a square."""
    grid = len(among)
    logs = _logs(corners).reshape(grid, grid, 2, 2, 3).swapaxes(1, 2).reshape(2 * grid, 2 * grid, 3)
    usable = among.repeat(2, axis=0).repeat(2, axis=1)
    change = opponent(logs - np.median(logs[usable], axis=0))
    lit_alike = np.hypot(change[..., 1], change[..., 2]) < 2 * HUE_TOLERANCE + MAX_TINT * np.abs(change[..., 0])
    return _local_median(logs[:, :, None], usable & lit_alike if (usable & lit_alike).any() else usable, 9)


def _is_bare(logs: Floats, coarse: Floats) -> Mask:
    """Which pixels have a colour that the board has in some light: on the line from its shadows to its highlights."""
    known = opponent(coarse.reshape(-1, 3))
    mean = known.mean(axis=0)
    offsets = known - mean
    slope = offsets[:, 0] @ offsets[:, 1:] / (offsets[:, 0] @ offsets[:, 0] + SHADE_TOLERANCE**2)
    shade, red, green = planes(cv2.transform(logs, OPPONENT_AXES) - mean)
    in_range = (shade > offsets[:, 0].min() - SHADE_TOLERANCE) & (shade < offsets[:, 0].max() + SHADE_TOLERANCE)
    return np.asarray(in_range & (np.hypot(red - slope[0] * shade, green - slope[1] * shade) < HUE_TOLERANCE))


def _shadow_tint(change: Floats) -> Floats:
    """The usual hue for each neper of shade, over the patches that differ from the bare board as a shadow might."""
    shade, red, green = planes(cv2.transform(halve(without_margin(change)), OPPONENT_AXES))
    least, most = MINI_SHADOW_NEPERS
    dimmed = (-shade > least) & (-shade < most) & (np.hypot(red, green) < -MAX_TINT * shade)
    patches = cv2.erode(dimmed.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    if patches.sum() < MIN_SHADOW_PIXELS:
        return np.zeros(2, np.float32)
    return np.array([np.median(hue[patches] / shade[patches]) for hue in (red, green)], np.float32)


def corner_colours(image: Floats) -> Floats:
    """The colour in the four corners of each square, which a round base leaves bare."""
    near = round(CORNER_INSET * SQUARE_PIXELS)
    far = SQUARE_PIXELS - 1 - near
    return by_square(cv2.blur(image, (3, 3)))[:, :, [near, near, far, far], [near, far, near, far]]


def _dark_squares(corners: Floats, hidden: Mask) -> Mask:
    """Neighbours are compared, so that a shadow over half of the board neither makes a chequer nor hides one."""
    odd = np.indices(hidden.shape).sum(axis=0) % 2 == 1
    tones = to_tones(np.median(corners, axis=2))
    steps = (tones[:, 1:] - tones[:, :-1]) * np.where(odd[:, 1:, None], 1, -1)
    contrast = np.median(steps[_among(np.ones_like(odd[:, 1:]), hidden[:, 1:] | hidden[:, :-1])], axis=0)
    return np.asarray((odd == (contrast.mean() < 0)) & (np.abs(contrast).max() > MIN_CHEQUER))


def _among(squares: Mask, hidden: Mask) -> Mask:
    """Those of the squares that are in view, or all of them if none is."""
    return squares & ~hidden if (squares & ~hidden).any() else squares


def _local_median(samples: Floats, among: Mask, count: int) -> Floats:
    """At each cell of a grid, the median colour of the samples in the `count` nearest cells that are `among`."""
    cells = np.indices(among.shape, np.int16).reshape(2, -1)
    distances = sum((axis[:, None] - axis[among.ravel()]) ** 2 for axis in cells)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :count]
    return np.asarray(np.median(samples[among][nearest], axis=(1, 2)).reshape(*among.shape, 3), np.float32)


def _logs(colours: Floats | cv2.typing.MatLike) -> Floats:
    return np.asarray(np.log(np.maximum(colours, BLACK_LEVEL) / BLACK_LEVEL), np.float32)


def _median(logs: Floats, window: int) -> Floats:
    levels = cv2.medianBlur(cv2.convertScaleAbs(logs, alpha=LEVELS_PER_NEPER), window)
    return np.asarray(levels * np.float32(1 / LEVELS_PER_NEPER))


def _enlarge(board: Floats, size: int) -> Floats:
    """A small image of the board alone, at full size and carried on into the margin."""
    inside = cv2.resize(board, (size - 2 * MARGIN_PIXELS,) * 2, interpolation=cv2.INTER_LINEAR)
    margin = MARGIN_PIXELS
    return np.asarray(cv2.copyMakeBorder(inside, margin, margin, margin, margin, cv2.BORDER_REPLICATE), np.float32)
