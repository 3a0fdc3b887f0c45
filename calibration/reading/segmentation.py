"""What each pixel of the image seems to be: bare board, one side's paint, or something else."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.reading.illumination import MID_GREY, FlatField
from calibration.reading.palette import Palette
from calibration.reading.rectify import FLARE, HUE_AXES, Floats, opponent, planes, ramp, share, to_tones

LIGHT_RANGE = (0.3, 2.5)
"""A surface in shadow, or in a patch of sun, gets this share of the light that the board round it gets."""
MAX_SHADOW_NEPERS = 0.7
"""What is darker than this is no shadow, though it have the board's hue, as an underside lit by the board does."""
FOREIGN_NEPERS = (0.1, 0.35)
"""How much darker again a pixel is, from possibly covered to surely so."""
FLECK_HUE, FOREIGN_HUE = 0.06, 0.14
"""How far the bare board's own flecks stray from its hue, and how far is surely something else."""
VIVID = (0.15, 0.4)
"""Paint whose hue is weaker than the first is black, white or grey. Past the second, it is plainly a colour."""
SHADE_WEIGHTS = (0.4, 0.15)
"""What a difference in shade counts for, beside one in hue, for paint at each end of `VIVID`."""
DULLING = 0.4
"""Gloss, blur and light off the board all dull paint, so being dull counts for this much of being another hue."""
DULLEST = 0.65
"""Paint can lose this share of its hue. What has lost more is grey."""


class Segmentation:
    def __init__(self, flat: FlatField, palette: Palette) -> None:
        self._flat, self._palette = flat, palette
        self._ceiling = planes(flat.ceiling)
        self._shade, *self._hue = _opponent(planes(flat.tones))
        self._level = np.maximum(np.exp(self._shade) - FLARE, 1)

        # Light and shade keep the board's hue, and change its tone only so far.
        lighter, *hue = self._apart(planes(flat.bare))
        along, across = _resolved(hue, -flat.tint) if flat.tint.any() else hue
        along -= along.clip(0, np.linalg.norm(flat.tint) * np.maximum(-lighter, 0))
        off_hue, off_shade = cv2.magnitude(along, across), np.maximum(np.abs(lighter) - MAX_SHADOW_NEPERS, 0)
        self.covered: Floats = np.maximum(ramp(off_hue, FLECK_HUE, FOREIGN_HUE), ramp(off_shade, *FOREIGN_NEPERS))
        """How surely something lies over the board, 0 to 1."""
        self.distances = [self._distance(side) for side in range(2)]
        """For each side, how far each pixel is from its paint, in tones."""

        from_bare = np.maximum(cv2.magnitude(off_hue, off_shade), FLECK_HUE)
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
            board = HUE_AXES @ to_tones(np.array(cv2.mean(self._flat.bare)[:3]))
            along, across = _resolved(hue, board - self._palette.cast)
            along *= 0.6
        return np.asarray(cv2.magnitude(cv2.magnitude(along, across), lighter))

    def _apart(self, surface: Sequence[Floats] | Floats) -> tuple[Floats, Floats, Floats]:
        """How much lighter each pixel is than a surface, and how it differs in hue once that is lit to match it."""
        shade = _opponent([to_tones(part) for part in surface])[0]
        light = (self._level / np.maximum(np.exp(shade) - FLARE, 1)).clip(*LIGHT_RANGE)
        _, red, green = _opponent(
            [to_tones(np.minimum(part * light, most)) for part, most in zip(surface, self._ceiling, strict=True)]
        )
        return self._shade - shade, self._hue[0] - red, self._hue[1] - green


def _opponent(tones: Sequence[Floats]) -> tuple[Floats, Floats, Floats]:
    """Like `rectify.opponent`, on whole planes."""
    blue, green, red = tones
    purple = blue + red
    return (purple + green) / 3, (red - blue) * HUE_AXES[0, 2], (2 * green - purple) * (HUE_AXES[1, 1] / 2)


def _resolved(hue: Sequence[Floats], axis: Floats) -> tuple[Floats, Floats]:
    """The parts of a difference in hue that lie along an axis, and across it."""
    x, y = (axis / (np.linalg.norm(axis) + 1e-6)).tolist()
    return x * hue[0] + y * hue[1], x * hue[1] - y * hue[0]


def novelty(flat: FlatField, empty: FlatField) -> Floats:
    """0 where the empty board has a mark and the image has the same one, and 1 elsewhere."""
    now, before = _marks(flat), _marks(empty)
    # It may have been photographed another way up.
    before = np.ascontiguousarray(max((np.rot90(before, turns) for turns in range(4)), key=lambda it: (it * now).sum()))
    size, change = (np.sqrt(cv2.transform(marks * marks, np.ones((1, 3)))) for marks in (before, now - before))
    familiar = ramp(size, 0.08, 0.16) * ramp(change / (size + 1e-6), 0.6, 0.3)
    return np.asarray(1 - familiar, np.float32)


def _marks(flat: FlatField) -> Floats:
    """How each pixel differs from the bare board, which is the same in any light."""
    marks = opponent(flat.from_bare) * np.array([0.4, 1, 1], np.float32)
    return np.asarray(cv2.GaussianBlur(marks, (0, 0), 1))
