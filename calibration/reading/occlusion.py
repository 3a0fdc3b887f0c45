"""Finds the squares that a hand or an arm hides, from one picture.

Colour cannot say: skin may be the colour of cork, and a sleeve that of a shadow. But light keeps the board's seams and
grain, and anything that lies over the board removes them.
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.reading.rectify import MARGIN_PIXELS, SQUARE_PIXELS, Floats, by_square, ramp, to_tones

SEAM_SEARCH_PIXELS = 3
SIDE_INSET_PIXELS = 4
"""The ends of a square's side are left out, since other seams cross it there."""
GRAIN_INSET_PIXELS = 6
USUAL_QUANTILE = 0.6
"""Above the median, so that the usual seam and the usual grain are the board's even when much of it is hidden."""
MIN_SEAM, MAX_SEAM = 0.02, 0.2
"""Limits to the usual seam, in tone per pixel. Glare can dull a bold one many times over, and leave it plain to see."""
SEAM_GONE = (0.4, 0.2)
"""As shares of the usual seam: from possibly hidden to surely hidden."""
SEAM_BROKEN = (0.8, 0.5)
GRAIN_GONE = (0.55, 0.25)
"""As shares of the usual grain."""
SMOOTH = (0.014, 0.007)
"""The median roughness, in tones, from a fine grain down to the camera's own noise."""


def find_occlusion(image: Floats) -> Floats:
    """For each square of a rectified image, how surely it is hidden, from 0 to 1.

    No one sign is enough. A printed board has no grain, glare wipes out cork's, and hand-cut squares may meet with no
    seam. A knitted sleeve has a grain of its own, and is known only by hiding all four seams.
    """
    tones = to_tones(image)
    seams, grain = np.sort(_measure_seams(tones), axis=2), _measure_grain(tones)
    odd = np.indices(grain.shape).sum(axis=0) % 2 == 1  # a chequered board may have grain on half of its squares
    usual = min(float(np.quantile(grain[squares], USUAL_QUANTILE)) for squares in (odd, ~odd))
    grain_gone = ramp(grain / (usual + 1e-6), *GRAIN_GONE) * (1 - ramp([usual], *SMOOTH))
    signs = (
        np.minimum(grain_gone, ramp(seams[..., 0], *SEAM_BROKEN)),
        np.minimum(ramp(grain, *SMOOTH), ramp(seams[..., 1], *SEAM_GONE)),
        ramp(2 * seams[..., 3], *SEAM_GONE),
    )
    return np.asarray(np.max(signs, axis=0))


def _measure_seams(tones: Floats) -> Floats:
    """How bold each of each square's four sides is, as a share of the usual side."""
    upright, level = _upright_seams(tones), _upright_seams(np.asarray(cv2.transpose(tones))).T
    sides = np.stack([upright[:, :-1], upright[:, 1:], level[:-1], level[1:]], axis=2)
    # The board's outline vanishes on a table of its own colour, so it is taken to be as bold as the side opposite.
    for outer, inner in ((sides[:, 0, 0], upright[:, 1]), (sides[:, -1, 1], upright[:, -2])):
        np.maximum(outer, inner, out=outer)
    for outer, inner in ((sides[0, :, 2], level[1]), (sides[-1, :, 3], level[-2])):
        np.maximum(outer, inner, out=outer)
    return np.asarray(sides / np.clip(np.quantile(sides, USUAL_QUANTILE), MIN_SEAM, MAX_SEAM))


def _upright_seams(tones: Floats) -> Floats:
    """By row and line, the steepest step across the line. It is averaged along the side first, which cancels grain."""
    rows = tones[MARGIN_PIXELS:-MARGIN_PIXELS].reshape(-1, SQUARE_PIXELS, *tones.shape[1:])
    profiles = rows[:, SIDE_INSET_PIXELS:-SIDE_INSET_PIXELS].mean(axis=1)
    steps = np.linalg.norm(profiles[:, 2:] - profiles[:, :-2], axis=2) / 2
    near_lines = sliding_window_view(steps, 2 * SEAM_SEARCH_PIXELS + 2, axis=1)
    return np.asarray(near_lines[:, MARGIN_PIXELS - SEAM_SEARCH_PIXELS - 2 :: SQUARE_PIXELS].max(axis=2))


def _measure_grain(tones: Floats) -> Floats:
    """How far the shade strays from its local mean, within each square."""
    shade, inside = cv2.transform(tones, np.full((1, 3), 1 / 3)), slice(GRAIN_INSET_PIXELS, -GRAIN_INSET_PIXELS, 2)
    roughness = by_square(np.abs(shade - cv2.GaussianBlur(shade, (0, 0), 2)))
    return np.asarray(np.median(roughness[:, :, inside, inside], axis=(2, 3)))
