"""Random colours, grains and surfaces, and the means to paint shapes on them. Colours are linear BGR."""

from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Image = NDArray[Any]
Range = tuple[float, float]
SUBPIXEL_BITS = 4
_CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.pi * np.arange(1, 56, 2) / 28])


def random_colour(random: Generator, saturation: Range = (0, 1), value: Range = (0.1, 1)) -> Image:
    hsv = np.array([[[random.uniform(0, 360), random.uniform(*saturation), random.uniform(*value)]]], np.float32)
    return np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0] ** 2.2)


def wood_colour(random: Generator) -> Image:
    """Anything from pine and cork to walnut. It does for skin too."""
    green = random.uniform(0.35, 0.8)
    return np.array([green ** random.uniform(1.6, 2.6), green, 1], np.float32) * np.float32(random.uniform(0.12, 0.8))


def any_colour(random: Generator) -> Image:
    greyish = random_colour(random, saturation=(0, 0.15))
    return (greyish, greyish, random_colour(random), wood_colour(random))[random.integers(4)]


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def noise(size: int, grain_px: float, random: Generator, stretch: float = 1) -> Image:
    """Smooth noise of about unit variance, drawn out `stretch` times in a random direction."""
    cells = cv2.resize(random.standard_normal((48, 48), np.float32), (96, 96), interpolation=cv2.INTER_CUBIC)
    warp = cv2.getRotationMatrix2D((0, 0), random.uniform(0, 360), 2 / grain_px) * [[1], [1 / stretch]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(cells, warp, (size, size), flags=flags, borderMode=cv2.BORDER_WRAP)


def fill(picture: Image, outline: Image, colour: Image | float, blur_px: float = 0, opacity: float = 1) -> None:
    """Paints a polygon with smooth edges, in one colour or from a picture of the same size."""
    margin = int(3 * blur_px) + 2
    x, y, width, height = cv2.boundingRect(outline.astype(np.float32))
    left, top = max(x - margin, 0), max(y - margin, 0)
    box = np.s_[top : max(y + height + margin, 0), left : max(x + width + margin, 0)]
    region = picture[box]
    if not region.size:
        return
    mask = np.zeros(region.shape[:2], np.uint8)
    points = ((outline - (left, top)) * 2**SUBPIXEL_BITS).astype(np.int32)
    cv2.fillPoly(mask, [points], 255, cv2.LINE_AA, SUBPIXEL_BITS)
    alpha = cv2.GaussianBlur(mask, (0, 0), blur_px) if blur_px else mask
    paint = colour[box] if isinstance(colour, np.ndarray) and colour.ndim == 3 else colour
    region += (paint - region) * cv2.merge([alpha * np.float32(opacity / 255)] * 3)


def rotation(turn: float) -> Image:
    """The matrix that turns a row of x and y through so many radians."""
    return np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])


def oval(centre: Image, radius: float, aspect: float = 1, turn: float = 0, squareness: float = 1) -> Image:
    """The outline of a superellipse: an ellipse at a `squareness` of 1, and nearer a rectangle as it falls to 0."""
    shape = np.sign(_CIRCLE) * np.abs(_CIRCLE) ** squareness * (radius * aspect, radius)
    return np.asarray(centre + shape @ rotation(turn))


def tint(shade: Image, colour: Image) -> Image:
    """A picture in one colour, lighter where `shade` is above 0 and darker where it is below."""
    light = np.exp(shade, dtype=np.float32)
    return cv2.merge([light * part for part in colour.tolist()])


def random_surface(size: int, random: Generator) -> Image:
    """Felt, paper, wood, cloth or cork, which may be checked or dotted."""
    kind = random.choice(["plain", "wood", "weave", "cork", "checks"], p=[0.38, 0.2, 0.17, 0.12, 0.13])
    colour = wood_colour(random) if kind in ("wood", "cork") and random.random() < 0.8 else any_colour(random)
    shade = noise(size, random.uniform(15, 60), random) * random.uniform(0, 0.12)
    if kind == "wood":
        shade += noise(size, log_uniform(random, 1.5, 10), random, random.uniform(5, 30)) * random.uniform(0.03, 0.35)
    shade += noise(size, log_uniform(random, 1, 4), random) * random.uniform(0, 0.45 if kind == "weave" else 0.08)
    picture = tint(shade + cork_grain(size, random) if kind == "cork" else shade, colour)
    if kind == "checks":
        stripes = np.clip(_waves(size, log_uniform(random, 12, 90), 0, random) * 8 + 0.5, 0, 1)
        cover = stripes.mean(axis=0) if random.random() < 0.6 else np.abs(stripes[0] - stripes[1])
        picture += (any_colour(random) - picture) * cover[..., None]
    elif kind == "weave" and random.random() < 0.5:  # a lattice of spots with no face round it
        waves = _waves(size, log_uniform(random, 4, 16), random.uniform(0, 0.8), random).sum(axis=0)
        picture += (any_colour(random) - picture) * np.clip(waves - random.uniform(0.2, 1.2), 0, 1)[..., None]
    return picture


def cork_grain(size: int, random: Generator) -> Image:
    """A mottled shade with dark specks, the largest of which look like pips."""
    specks = noise(size, log_uniform(random, 1.3, 6), random) - random.uniform(1.1, 2.2)
    mottling = noise(size, log_uniform(random, 1, 4), random) * random.uniform(0, 0.3)
    return np.asarray(mottling - np.clip(2.5 * specks, 0, random.uniform(0.6, 2)))


def _waves(size: int, pitch_px: float, unevenness: float, random: Generator) -> Image:
    """Two sets of waves from -1 to 1, which cross at a right angle."""
    axes = rotation(random.uniform(0, 7)) * [[1], [random.uniform(0.7, 1)]] * 2 * np.pi / pitch_px
    phases = np.tensordot(axes.astype(np.float32), np.indices((size, size), np.float32), 1)
    return np.asarray(np.cos(phases + unevenness * np.stack([noise(size, 2 * pitch_px, random) for _ in phases])))
