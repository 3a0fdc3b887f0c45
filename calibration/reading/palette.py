"""How the two sides' paint looks in this light."""

from typing import NamedTuple

import numpy as np

from calibration.colours import Colour, Colours
from calibration.reading.rectify import FLARE, HUE_AXES, Floats, opponent, to_tones

Known = tuple[Colour | None, Colour | None]
"""Each side's bases as the camera has seen them, on a board exposed to mid grey."""

LIGHT_SPREAD = (0.45, 0.2, 0.08)
"""How far a room and a camera move every tone together: in shade, and along each hue axis."""
PAINT_SPREAD = (0.33, 0.18, 0.18)
"""How far one pot of paint is from what its name says."""
BASE_SPREAD = (0.2, 0.08, 0.08)
"""How far one base is from its fellows, through shadow and gloss."""
SHADE_WEIGHT = 0.4
STRAY = 14.0
"""The most that one odd rim can count against a palette, in squared spreads: it may be a shield's, or a die's."""


class Palette(NamedTuple):
    paints: Floats
    """Each side's tone."""
    cast: Floats
    """The hue that grey has in this light."""

    def hue(self, side: int) -> Floats:
        return np.asarray(HUE_AXES @ self.paints[side] - self.cast)

    def vividness(self, side: int) -> float:
        return float(np.linalg.norm(self.hue(side)))


def learn_palette(named: Colours, learned: Known, seen: Floats) -> Palette:
    """The likeliest palette, given the tones of the bases `seen`. A side with none is as named, in the same light."""
    colours = [known or name for known, name in zip(learned, named, strict=True)]
    expected = opponent(to_tones(np.array([colour.bgr for colour in colours], np.float32)))
    bases = opponent(seen)
    light, paint, base = (np.square(spread) for spread in (LIGHT_SPREAD, PAINT_SPREAD, BASE_SPREAD))

    # The two sides differ along the line between their names, so the right split is a cut somewhere across it.
    order = np.argsort(np.argsort(bases @ ((expected[1] - expected[0]) / (paint + base))))
    members = (order >= np.arange(len(bases) + 1)[:, None])[:, None] == np.arange(2)[:, None]  # by cut, side and base
    weights = members.astype(float)
    for _ in range(3):  # share each side's offset between the light and the paint, then discount the odd ones out
        counts = weights.sum(axis=2, keepdims=True)
        offsets = weights @ bases / (counts + 1e-9) - expected
        trust = counts / (counts * paint + base)
        cast = (trust * offsets).sum(axis=1, keepdims=True) / (trust.sum(axis=1, keepdims=True) + 1 / light)
        own = trust * paint * (offsets - cast)
        tones = expected + cast + own
        misfits = 1 + ((bases - tones[:, :, None]) ** 2 / base).sum(axis=3) / 6
        weights = members / misfits
    strays = (members * np.minimum(9 * np.log(misfits), STRAY)).sum(axis=(1, 2))
    best = np.argmin((cast**2 / light).sum(axis=(1, 2)) + (own**2 / paint).sum(axis=(1, 2)) + strays)
    paints = tones[best, :, :1] + tones[best, :, 1:] @ np.linalg.pinv(HUE_AXES).T
    return Palette(paints.astype(np.float32), cast[best, 0, 1:].astype(np.float32))


def colour_distance(a: Floats, b: Floats) -> Floats:
    """How far apart two tones are. Shade counts for less than hue, since it varies more across one piece."""
    return np.asarray(np.linalg.norm(opponent(a - b) * (SHADE_WEIGHT, 1, 1), axis=-1))


def as_colour(tone: Floats) -> Colour:
    blue, green, red = np.clip(np.rint(np.exp(tone) - FLARE), 0, 255).astype(int).tolist()
    return Colour(red, green, blue)
