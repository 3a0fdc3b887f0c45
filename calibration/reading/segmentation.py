"""What each pixel of the image seems to be: bare board, one side's paint, or something else."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.reading.palette import HUE_AXES, Palette
from calibration.reading.rectify import FLARE, MID_GREY, Floats, Rectified, planes, ramp, share, to_tones

LIGHT_RANGE = (0.3, 2.5)
"""A surface in shadow, or in a patch of sun, gets this share of the light that the board round it gets."""
FLECK_HUE = 0.06
"""How far the bare board's own flecks stray from its hue."""
VIVID = (0.15, 0.4)
"""Paint whose hue is weaker than the first is black, white or grey. Past the second, it is plainly a colour."""
SHADE_WEIGHTS = (0.4, 0.15)
"""What a difference in shade counts for, beside one in hue, for paint at each end of `VIVID`."""
DULLING = 0.4
"""Gloss, blur and light off the board all dull paint, so being dull counts for this much of being another hue."""
DULLEST = 0.65
"""Paint can lose this share of its hue. What has lost more is grey."""


class Segmentation:
    def __init__(self, rectified: Rectified, palette: Palette) -> None:
        self._rectified, self._palette = rectified, palette
        self._shade, *self._hue = _opponent(planes(rectified.tones))
        self._level = np.maximum(np.exp(self._shade) - FLARE, 1)

        # Light and shade keep the board's hue, and change its tone only so far.
        lighter, *hue = self._apart(planes(rectified.bare))
        off_hue, off_shade = cv2.magnitude(*hue), np.abs(lighter)
        self.covered: Floats = np.maximum(ramp(off_hue, FLECK_HUE, 0.14), ramp(off_shade, 1.0, 1.25))
        """How surely something lies over the board, 0 to 1."""
        self.distances = [self._distance(side) for side in range(2)]
        """For each side, how far each pixel is from its paint, in tones."""

        from_bare = np.maximum(cv2.magnitude(off_hue, np.maximum(off_shade - 0.7, 0) / 2), FLECK_HUE)
        from_grey = cv2.magnitude(self._hue[0] - palette.cast[0], self._hue[1] - palette.cast[1])
        self.likes = [self._like(side, from_bare, from_grey) for side in range(2)]
        """For each side, how surely each pixel is its paint, 0 to 1."""

    def _like(self, side: int, from_bare: Floats, from_grey: Floats) -> Floats:
        """It must be near the paint, and nearer to that than to the other side's, to the board or to grey."""
        own, vividness = self.distances[side], self._palette.vividness(side)
        grey = 1.4 * from_grey + share(vividness, VIVID[1], VIVID[0])  # no rival to paint that is itself grey
        other = np.minimum(np.minimum(from_bare, self.distances[1 - side]), grey)
        reach = 0.8 * max(vividness, VIVID[1])
        return ramp(other / (own + other + 1e-6), 0.4, 0.65) * ramp(own, reach, reach / 2)

    def _distance(self, side: int) -> Floats:
        """To be more vivid than the paint, whiter than white or blacker than black is no distance."""
        colour, vividness = np.maximum(np.exp(self._palette.paints[side]) - FLARE, 0), self._palette.vividness(side)
        lighter, *hue = self._apart(colour)
        lighter -= lighter.clip(-0.2, 0.5) if colour.mean() > MID_GREY else lighter.clip(-0.5, 0)
        lighter *= float(np.interp(vividness, VIVID, SHADE_WEIGHTS))
        if vividness > np.mean(VIVID):
            along, across = _resolved(hue, self._palette.hue(side))
            along -= along.clip(0, vividness)
            along = np.minimum(DULLING * along, along + (1 - DULLING) * DULLEST * vividness)
        else:  # with no hue of its own, it takes some from the light that comes off the board
            board = HUE_AXES @ to_tones(np.array(cv2.mean(self._rectified.bare)[:3]))
            along, across = _resolved(hue, board - self._palette.cast)
            along *= 0.6
        return np.asarray(cv2.magnitude(cv2.magnitude(along, across), lighter))

    def _apart(self, surface: Sequence[Floats] | Floats) -> tuple[Floats, Floats, Floats]:
        """How much lighter each pixel is than a surface, and how it differs in hue once that is lit to match it."""
        shade = _opponent([to_tones(part) for part in surface])[0]
        light = (self._level / np.maximum(np.exp(shade) - FLARE, 1)).clip(*LIGHT_RANGE)
        _, red, green = _opponent([to_tones(np.minimum(part * light, self._rectified.ceiling)) for part in surface])
        return self._shade - shade, self._hue[0] - red, self._hue[1] - green


def _opponent(tones: Sequence[Floats]) -> tuple[Floats, Floats, Floats]:
    """Like `palette.opponent`, on whole planes."""
    blue, green, red = tones
    purple = blue + red
    return (purple + green) / 3, (red - blue) * HUE_AXES[0, 2], (2 * green - purple) * (HUE_AXES[1, 1] / 2)


def _resolved(hue: Sequence[Floats], axis: Floats) -> tuple[Floats, Floats]:
    """The parts of a difference in hue that lie along an axis, and across it."""
    x, y = (axis / (np.linalg.norm(axis) + 1e-6)).tolist()
    return x * hue[0] + y * hue[1], x * hue[1] - y * hue[0]
