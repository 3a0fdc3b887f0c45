"""Painted triangle meshes, and the few solids from which everything on a table is put together.

Lengths are in millimetres, with z upwards. Colours are blue, green and red in linear light, from 0 to 1.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Random = np.random.Generator

GAMMA = 2.2


class Mesh(NamedTuple):
    points: Array
    faces: Array
    colours: Array
    gloss: Array
    """For each point, from 0 for matt to 1 for polished."""

    def moved(self, by: ArrayLike) -> "Mesh":
        return self._replace(points=self.points + np.asarray(by))

    def scaled(self, by: ArrayLike) -> "Mesh":
        return self._replace(points=self.points * np.asarray(by))

    def turned(self, radians: float, axis: int = 2) -> "Mesh":
        first, second = (axis + 1) % 3, (axis + 2) % 3
        matrix = np.eye(3)
        matrix[first, first] = matrix[second, second] = np.cos(radians)
        matrix[first, second], matrix[second, first] = np.sin(radians), -np.sin(radians)
        return self._replace(points=self.points @ matrix)

    def grounded(self) -> "Mesh":
        """Dropped until it touches the board."""
        return self.moved((0, 0, -self.points[:, 2].min()))

    def polished(self, gloss: float) -> "Mesh":
        return self._replace(gloss=np.full(len(self.points), gloss))

    def roughened(self, random: Random, millimetres: float) -> "Mesh":
        """With lumps. They depend on where a point is, so that points which coincide stay together."""
        waves = np.sin(self.points @ random.normal(0, 0.7, (3, 6)) + random.uniform(0, 6, 6))
        return self.moved(millimetres * (waves[:, :3] * waves[:, 3:]))

    def mottled(self, random: Random, strength: float, other: Array | None = None) -> "Mesh":
        """With lights and darks, and with patches of another colour if one is given."""
        colours = self.colours
        if other is not None:
            wave = np.sin(self.points @ random.normal(0, 0.45, (3, 2)) + random.uniform(0, 6, 2)).sum(axis=1)
            colours = np.where((wave > random.uniform(0, 1))[:, None], other, colours)
        return self._replace(colours=(colours * np.exp(random.normal(0, strength, (len(colours), 1)))).clip(0, 1))


def join(meshes: Iterable[Mesh]) -> Mesh:
    points, faces, colours, gloss = zip(*meshes, strict=True)
    starts = np.cumsum([0, *map(len, points)])
    renumbered = [each + start for each, start in zip(faces, starts, strict=False)]
    return Mesh(*map(np.concatenate, (points, renumbered, colours, gloss)))


def lathe(profile: ArrayLike, colour: ArrayLike, sides: int = 8, faceted: bool = False) -> Mesh:
    """The solid that a profile of (radius, height) sweeps round the z axis. A repeated point makes a crease."""
    radii, heights = np.asarray(profile, float).T
    circle, faces = _topology(len(radii), sides, faceted)
    points = np.empty((len(radii), len(circle), 3))
    points[..., :2], points[..., 2] = radii[:, None, None] * circle, heights[:, None]
    count = len(radii) * len(circle)
    return Mesh(points.reshape(-1, 3), faces, np.full((count, 3), colour), np.zeros(count))


@cache
def _topology(rings: int, sides: int, faceted: bool) -> tuple[Array, Array]:
    angles = np.repeat((np.arange(sides) + 0.5) * 2 * np.pi / sides, 1 + faceted)
    here = np.arange(rings * len(angles)).reshape(rings, -1)
    after = np.roll(here, -1, axis=1)
    corners = (here[:-1], after[:-1], after[1:]), (here[:-1], after[1:], here[1:])
    faces = np.concatenate([np.stack(each, axis=2).reshape(-1, 3) for each in corners])
    return np.stack([np.cos(angles), np.sin(angles)], axis=1), faces


def ball(radii: ArrayLike, colour: ArrayLike, sides: int = 8, faceted: bool = False) -> Mesh:
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    return lathe(np.stack([np.sin(angles), -np.cos(angles)], axis=1), colour, sides, faceted).scaled(radii)


def disc(radius: float, height: float, colour: ArrayLike, bevel: float = 0.3, sides: int = 20) -> Mesh:
    top, foot = (radius - bevel, height), (radius, 0)
    return lathe([(0, 0), foot, foot, (radius, max(height - bevel, 0.1)), top, top, (0, height)], colour, sides)


def box(size: ArrayLike, colour: ArrayLike) -> Mesh:
    """Standing on the origin."""
    foot, top = (0.5**0.5, 0), (0.5**0.5, 1)
    return lathe([(0, 0), foot, foot, top, top, (0, 1)], colour, 4, faceted=True).scaled(size)


def limb(start: ArrayLike, end: ArrayLike, radius: float, colour: ArrayLike, taper: float = 1, sides: int = 6) -> Mesh:
    """A rod with rounded ends."""
    x, y, z = np.subtract(end, start)
    length, last = (x * x + y * y + z * z) ** 0.5, radius * taper
    middle = ((radius + last) / 2, length / 2)
    profile = [(0, -0.7 * radius), (radius, 0), middle, (last, length), (0, length + 0.7 * last)]
    return lathe(profile, colour, sides).turned(np.arctan2(np.hypot(x, y), z), 1).turned(np.arctan2(y, x)).moved(start)


def linear(red: float, green: float, blue: float) -> Array:
    """An sRGB colour, from 0 to 255, in linear light."""
    return np.asarray((np.clip([blue, green, red], 0, 255) / 255) ** GAMMA)


def any_colour(
    random: Random, saturation: tuple[float, float] = (0, 1), value: tuple[float, float] = (0.1, 0.95)
) -> Array:
    hue = np.abs((random.uniform(0, 6) + np.array([0, 2, 4])) % 6 - 3).clip(1, 2) - 1
    return np.asarray((random.uniform(*value) * (1 - random.uniform(*saturation) * hue)) ** GAMMA)


def one_of(random: Random, colours: ArrayLike, spread: float = 10) -> Array:
    """Nearly one of some sRGB colours."""
    colour = random.choice(np.asarray(colours))
    return linear(*(colour * random.uniform(0.85, 1.1) + random.normal(0, spread, 3) * (0.3 + colour.max() / 360)))
