"""Lights a scene: lamps with soft shadows and highlights, and a sky that crowded places see less of."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.board import SQUARE_MM
from training.board.meshes import Array, Mesh, Random
from training.board.raster import find_normals, interpolate, rasterise
from training.board.surfaces import noise


class Canvas(NamedTuple):
    """The straightened picture's size. The board's top left corner is the scene's origin."""

    grid: int
    square: int
    margin: int

    @property
    def side(self) -> int:
        return self.grid * self.square + 2 * self.margin

    @property
    def millimetre(self) -> float:
        return self.square / SQUARE_MM

    def doubled(self) -> "Canvas":
        return Canvas(self.grid, 2 * self.square, 2 * self.margin)

    def to_pixels(self, millimetres: Array) -> Array:
        return np.ascontiguousarray(millimetres * self.millimetre + (self.margin - 0.5))

    def project(self, points: Array, lens: Array) -> Array:
        """Where points appear, as seen from the lens."""
        stretch = lens[2] / np.maximum(lens[2] - points[:, 2:], 20)
        return self.to_pixels(lens[:2] + (points[:, :2] - lens[:2]) * stretch)


class Lamp(NamedTuple):
    towards: Array
    colour: Array
    softness: float
    """How far a shadow's edge is blurred, in millimetres."""

    def cast(self, points: Array) -> Array:
        """Where the points' shadows fall on the board."""
        return np.asarray(points[:, :2] - points[:, 2:] * (self.towards[:2] / self.towards[2]))


class Light(NamedTuple):
    """Together they give open board a light of about 1."""

    sky: Array
    lamps: list[Lamp]
    bounce: Array
    """What the board throws back at the sides of things."""


def choose_light(random: Random, board_colour: Array) -> Light:
    def tint() -> Array:
        return np.exp(random.normal(0, 0.1) * np.array([-1, 0, 1])).astype(np.float32)

    sky, lamps = random.uniform(0.1, 0.75), []
    for share in random.dirichlet(np.ones(random.choice([1, 1, 2]))) * (1 - sky):
        slant, turn = np.radians(random.uniform(5, 62)), random.uniform(0, 2 * np.pi)
        towards = np.array([np.sin(slant) * np.cos(turn), np.sin(slant) * np.sin(turn), np.cos(slant)], np.float32)
        lamps.append(Lamp(towards, tint() * float(share), float(np.exp(random.uniform(-0.7, 1.5)))))
    return Light(tint() * sky, lamps, board_colour * random.uniform(0.3, 1))


class Layer(NamedTuple):
    """Solid things, drawn at twice the canvas's size and then halved."""

    colour: Array
    """Already multiplied by the cover."""
    cover: Array
    faces: Array
    """The face that each pixel shows, or -1."""
    ground_light: Array
    """What reaches the board past them."""


def draw_layer(random: Random, mesh: Mesh, canvas: Canvas, lens: Array, light: Light, softer: float = 1) -> Layer:
    fine, heights = canvas.doubled(), np.ascontiguousarray(mesh.points[:, 2])
    pixels = fine.project(mesh.points, lens)
    nearest, _ = rasterise(pixels, heights, mesh.faces, fine.side)
    values = np.column_stack([mesh.points, find_normals(mesh.points, mesh.faces), mesh.colours, mesh.gloss])
    at, normal, colour, gloss = np.split(interpolate(pixels, mesh.faces, nearest, values), [3, 6, 9])
    normal, view = _unit(normal), _unit(lens.astype(np.float32)[:, None] - at)

    def look_up(image: Array, millimetres: Array) -> Array:
        x, y = np.rint(canvas.to_pixels(millimetres)).astype(int).clip(0, canvas.side - 1).T
        return np.asarray(image[y, x])

    def blur(image: Array, millimetres: float) -> Array:
        width = 2 * round(1.2 * millimetres * canvas.millimetre) + 1
        return cv2.blur(cv2.blur(image, (width, width)), (width, width))

    skyline = rasterise(canvas.to_pixels(mesh.points[:, :2]), heights, mesh.faces, canvas.side)[1]
    crowding = 0.5 * blur(np.minimum(skyline / 8, 1), 3.5 * softer) + 0.4 * blur(np.minimum(skyline / 3, 1), softer)
    ground = (1 - crowding * random.uniform(0.6, 1.1))[..., None] * light.sky
    overhang = ((look_up(blur(skyline, 2), at[:2].T) - at[2]) / 14).clip(0, 0.65)
    lit = light.sky[:, None] * ((0.68 + 0.32 * normal[2]) * (1 - overhang))
    lit += light.bounce[:, None] * (0.55 - 0.45 * normal[2])
    facing = (normal * view).sum(axis=0)
    mirrored = 2 * facing * normal - view
    shine = light.sky[:, None] * (0.03 + 0.4 * (1 - np.abs(facing)) ** 4) * (1 - overhang) * (0.6 + 0.4 * mirrored[2])
    for lamp in light.lamps:
        blockers = rasterise(canvas.to_pixels(lamp.cast(mesh.points)), heights, mesh.faces, canvas.side)[1]
        shadow = blur((blockers > 0).astype(np.float32), lamp.softness * softer)
        ground += (1 - shadow)[..., None] * lamp.colour
        reach = 1 - ((look_up(blockers, lamp.cast(at.T)) - at[2] - 1.5) / 3).clip(0, 1) * (0.95 - lamp.softness / 15)
        strength = lamp.colour[:, None] * (reach / lamp.towards[2])
        lit += strength * np.maximum(lamp.towards @ normal, 0)
        sharpness = 4 + gloss[0] ** 2 * (120 / (1 + lamp.softness))
        shine += strength * np.exp(sharpness * (lamp.towards @ mirrored - 1)) * (0.03 + sharpness / 50)
    picture = np.zeros((fine.side, fine.side, 4), np.float32)
    picture[nearest >= 0] = np.vstack([colour * lit + shine * gloss, np.ones_like(gloss)]).T
    halved = cv2.resize(picture, (canvas.side,) * 2, interpolation=cv2.INTER_AREA)
    return Layer(halved[..., :3], halved[..., 3:], nearest[::2, ::2], ground)


def draw_glare(random: Random, side: int) -> Array:
    """What a glossy board mirrors of a lamp or a window."""
    y, x = (np.indices((side, side), np.float32) - random.uniform(0, side, (2, 1, 1))) / (
        side * random.uniform(0.08, 0.5, (2, 1, 1))
    )
    sheen = np.exp(noise(random, side, random.uniform(1, 8)) * random.uniform(0, 0.15) - x * x - y * y)
    return np.asarray(sheen[..., None] * random.uniform(0.02, 0.6) ** 1.5, np.float32)


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.sqrt((vectors * vectors).sum(axis=0)) + 1e-9))
