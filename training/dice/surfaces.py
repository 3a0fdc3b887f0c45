"""Random tables for dice to lie on, and the clutter that must not be taken for dice. Colours are linear BGR."""

import string
from collections.abc import Callable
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
    left, top = np.maximum(outline.min(axis=0).astype(int) - margin, 0)
    right, bottom = np.maximum(outline.max(axis=0).astype(int) + margin, 0)
    region = picture[top:bottom, left:right]
    if not region.size:
        return
    mask = np.zeros(region.shape[:2], np.uint8)
    points = ((outline - (left, top)) * 2**SUBPIXEL_BITS).astype(np.int32)
    cv2.fillPoly(mask, [points], 255, cv2.LINE_AA, SUBPIXEL_BITS)
    alpha = cv2.GaussianBlur(mask, (0, 0), blur_px) if blur_px else mask
    paint = colour[top:bottom, left:right] if isinstance(colour, np.ndarray) and colour.ndim == 3 else colour
    region += (paint - region) * (alpha * np.float32(opacity / 255))[..., None]


def oval(centre: Image, radius: float, aspect: float = 1, turn: float = 0, squareness: float = 1) -> Image:
    """The outline of a superellipse: an ellipse at a `squareness` of 1, and nearer a rectangle as it falls to 0."""
    shape = np.sign(_CIRCLE) * np.abs(_CIRCLE) ** squareness * (radius * aspect, radius)
    return np.asarray(centre + shape @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]))


def random_table(size: int, random: Generator) -> Image:
    """One surface, often with part of another across it, such as a board, a tray or a sheet of paper."""
    picture = _surface(size, random)
    for _ in range(random.choice(3, p=[0.55, 0.35, 0.1])):
        centre, radius = random.uniform(-40, size + 40, 2), random.uniform(25, 110)
        outline = oval(centre, radius, random.uniform(1, 2), random.uniform(0, 7), random.choice([0.02, 0.02, 0.3, 1]))
        fill(picture, outline + random.normal(0, 3, 2), 0, random.uniform(1, 4), random.uniform(0, 0.7))
        if random.random() < 0.4:
            fill(picture, outline, wood_colour(random))
            outline = centre + (outline - centre) * random.uniform(0.8, 0.95)
        fill(picture, outline, _surface(size, random))
    return picture


def _surface(size: int, random: Generator) -> Image:
    kind = random.choice(["plain", "wood", "weave", "cork", "checks", "board"], p=[0.27, 0.16, 0.13, 0.08, 0.1, 0.26])
    colour = wood_colour(random) if kind in ("wood", "cork", "board") and random.random() < 0.8 else any_colour(random)
    shade = noise(size, random.uniform(15, 60), random) * random.uniform(0, 0.12)
    if kind == "wood":
        shade += noise(size, log_uniform(random, 1.5, 10), random, random.uniform(5, 30)) * random.uniform(0.03, 0.35)
    grain = {"weave": 0.45, "cork": 0.3, "board": 0.25}.get(kind, 0.06)
    shade += noise(size, log_uniform(random, 1, 4), random) * random.uniform(0, grain)
    if kind in ("cork", "board") and random.random() < 0.8:
        specks = noise(size, log_uniform(random, 1.3, 5), random) - random.uniform(1.1, 2)
        shade -= np.clip(2.5 * specks, 0, random.uniform(0.6, 2))
    picture: Image = np.exp(shade)[..., None] * colour
    if kind in ("checks", "board") or random.random() < 0.08:
        _add_grid(picture, kind, random)
    return picture


def _add_grid(picture: Image, kind: str, random: Generator) -> None:
    """Rules the surface into squares, as a checked cloth or a board. Minis stand in a board's squares."""
    size, pitch, turn = len(picture), log_uniform(random, 12, 75), random.uniform(0, 7)
    to_grid = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]) * [[1], [random.uniform(1, 1.2)]]
    pixels = np.mgrid[:size, :size][::-1].astype(np.float32)
    within = np.tensordot((to_grid / pitch).astype(np.float32), pixels, 1) % 1
    width = 0.5 if kind == "checks" else random.uniform(0.02, 0.12)
    lines = np.clip((np.abs(within - 0.5) - 0.5 + width / 2) * pitch + 0.5, 0, 1)
    cover = lines.max(axis=0)
    if kind == "checks":
        cover = lines.mean(axis=0) if random.random() < 0.6 else np.abs(lines[0] - lines[1])
    picture += (any_colour(random) - picture) * cover[..., None]
    if kind == "board":
        for spot in random.uniform(0, size, (random.integers(1, 2 + 250 // int(pitch)), 2)):
            square = np.floor(to_grid @ spot / pitch) + random.normal(0.5, 0.05, 2)
            add_mini(picture, np.linalg.solve(to_grid, square * pitch), pitch * random.uniform(0.26, 0.4), random)


def add_mini(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A coloured base, usually with a painted figure on it."""
    lean = random.normal(0, 0.35 * radius, 2)
    fill(picture, oval(centre + random.normal(0, 0.3 * radius, 2), radius), 0, 0.2 * radius, random.uniform(0, 0.6))
    fill(picture, oval(centre, radius, random.uniform(1, 1.15), random.uniform(0, 7)), random_colour(random))
    paints = [any_colour(random) * np.float32(random.uniform(0.2, 1)) for _ in range(3)]
    for height in np.linspace(0, 2, random.integers(3, 9) * (random.random() < 0.85)):
        at, size = centre + height * lean + random.normal(0, 0.17 * radius, 2), radius * random.uniform(0.1, 0.4)
        fill(picture, oval(at, size, log_uniform(random, 1, 2.5), random.uniform(0, 7)), paints[random.integers(3)])
    if random.random() < 0.5:
        fill(picture, oval(centre + 2 * lean, radius * random.uniform(0.15, 0.3)), any_colour(random))


def add_coin(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    metal = (wood_colour(random), random_colour(random, saturation=(0, 0.2)))[random.integers(2)]
    relief = noise(len(picture), radius * random.uniform(0.1, 0.4) + 0.7, random) * random.uniform(0.05, 0.5)
    fill(picture, oval(centre + random.normal(0, 0.07 * radius, 2), radius), 0, 0.8, random.uniform(0.2, 0.8))
    fill(picture, oval(centre, radius), metal * np.float32(random.uniform(0.6, 1.6)))
    fill(picture, oval(centre, radius * random.uniform(0.65, 0.95)), np.exp(relief)[..., None] * metal)


def add_spots(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """Marks like pips, with no die under them."""
    colour = (np.float32(0.01), np.float32(0.9), any_colour(random))[random.integers(3)]
    for at in centre + random.normal(0, radius, (random.choice([1, 1, 2, 3, 6]), 2)):
        fill(picture, oval(at, random.uniform(1, 5), random.uniform(1, 1.4), random.uniform(0, 7)), colour)


def add_text(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """Print, or a key or tile with a letter on it."""
    words = "".join(random.choice(list(string.ascii_letters + string.digits + "#%&:"), random.choice([1, 1, 3, 8])))
    if len(words) == 1:
        fill(picture, oval(centre, radius, 1, random.normal(0, 0.2), 0.2), any_colour(random))
    mask = np.zeros(picture.shape[:2], np.uint8)
    corner = tuple((centre + np.array([-0.4, 0.4]) * radius).astype(int).tolist())
    cv2.putText(mask, words, corner, int(random.integers(5)), radius / 22, 255, int(random.integers(1, 3)), cv2.LINE_AA)
    picture += (any_colour(random) - picture) * (mask / np.float32(255))[..., None]


def add_finger(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    turn, skin, length = random.uniform(0, 7), wood_colour(random), random.uniform(2.5, 6)
    along = np.array([np.cos(turn), np.sin(turn)]) * radius
    outline = oval(centre + along * (length - 1), radius, length, turn, 0.7)
    fill(picture, outline + random.normal(0, radius / 2, 2), 0, radius / 3, 0.5)
    fill(picture, outline, skin * np.float32(0.6), 0.6)
    fill(picture, oval(centre + along * (length - 1), 0.7 * radius, length * 1.35, turn, 0.7), skin, radius / 5)
    fill(picture, oval(centre, 0.5 * radius, 1.3, turn, 0.7), skin + np.float32(0.1), 0.8, random.uniform(0, 1))


def add_shape(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A cable, a block, a counter or a washer."""
    turn, colour = random.uniform(0, 7), any_colour(random)
    if random.random() < 0.35:
        fill(picture, oval(centre, random.uniform(0.5, 4), random.uniform(5, 40), turn, 0.3), colour)
    elif random.random() < 0.7:
        fill(picture, oval(centre, radius, log_uniform(random, 1, 2.5), turn, random.uniform(0.05, 1)), colour)
    else:
        fill(picture, oval(centre, radius), colour)
        fill(picture, oval(centre, radius * random.uniform(0.45, 0.85)), any_colour(random))


CLUTTER: tuple[Callable[[Image, Image, float, Generator], None], ...] = (
    add_mini, add_mini, add_mini, add_coin, add_coin, add_spots, add_text, add_shape, add_shape, add_finger,
)  # fmt: skip
