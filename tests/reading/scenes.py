"""Draws minis, dice and hands on a cork board, in perspective and with shadows. Solids are painted far to near."""

from functools import cached_property

import cv2
import numpy as np

from calibration.board import Board, Lens, outline, project
from calibration.colours import parse_colours
from companion.squares import letters

SQUARE_MM = 25.4
SIZE = (800, 600)
TEXELS_PER_MM = 3
TABLE_MM = 400
CORK, SKIN = (85, 135, 185), (110, 150, 215)
PAINTS = [(40, 40, 140), (130, 70, 40), (60, 100, 50), (45, 45, 45), (195, 200, 200), (50, 75, 110), (60, 150, 175)]
TILES = [(225, 225, 225), (30, 30, 30), (130, 130, 130), (170, 200, 215)]
CLOTHS = [(170, 170, 170), (60, 100, 30), (50, 70, 110), (55, 40, 35), (90, 135, 175)]
UP = np.array([0, 0, 1.0])
CIRCLE = np.array([(np.cos(a), np.sin(a), 0) for a in np.linspace(0, 2 * np.pi, 28, endpoint=False)])
PIPS = {1: [(0, 0)], 3: [(-1, -1), (0, 0), (1, 1)], 4: [(-1, -1), (-1, 1), (1, -1), (1, 1)]}


def rows_of(diagram):
    return tuple(diagram.split())


def spot(square, offset=(0, 0)):
    """A square's middle in millimetres from the board's; y runs down the picture."""
    return np.array([ord(square[0]) - ord("a") - 2.5, 3.5 - int(square[1]), 0]) * SQUARE_MM + (*offset, 0)


def turning(axis, degrees):
    return cv2.Rodrigues(np.array(axis, float) * np.radians(degrees))[0]


class Scene:
    """One table under one camera. The seed chooses the cork, the cloth, the lamp and how each mini is painted."""

    def __init__(self, seed=0, colours="red,blue", *, tilt=10, turn=5, shift=(0, 0), lamp=None):
        random = np.random.default_rng(seed)
        self.seed, self.colours = seed, parse_colours(colours)
        towards = random.uniform(0, 2 * np.pi)
        self.rotation = turning((np.cos(towards), np.sin(towards), 0), tilt) @ turning(UP, turn)
        self.translation = np.array([*shift, 330.0])
        self.camera = np.array([[800, 0, SIZE[0] / 2], [0, 800, SIZE[1] / 2], [0, 0, 1]])
        self.lamp = np.array([*random.uniform(-0.8, 0.8, 2), 1])
        self.lamp[:2] = self.lamp[:2] if lamp is None else lamp
        self.shadow = random.uniform(0.25, 0.6)
        self.eye = (-self.rotation.T @ self.translation) * (1, 1, -1)
        corners = np.c_[(outline(6) - 3) * SQUARE_MM, np.zeros(4)]
        self.board = Board.from_corners(self.pixels(corners), 6, Lens((SIZE[0] / 2, SIZE[1] / 2)))

    def pixels(self, points):
        seen = (points * (1, 1, -1)) @ self.rotation.T + self.translation
        return project(self.camera, seen[..., :2] / seen[..., 2:])

    @cached_property
    def bare(self):
        random, side = np.random.default_rng([self.seed, 1]), TABLE_MM * TEXELS_PER_MM
        flecks = cv2.resize(random.standard_normal((TABLE_MM, TABLE_MM), np.float32), (side, side))
        sheet = cv2.merge([cv2.convertScaleAbs(flecks, alpha=0.13 * level, beta=level) for level in CORK])
        table = np.empty_like(sheet)
        table[:] = CLOTHS[random.integers(len(CLOTHS))]

        def patch(corners):
            return np.int32((corners + TABLE_MM / 2) * TEXELS_PER_MM)

        cv2.fillConvexPoly(table, patch((outline(6) - 3) * (SQUARE_MM + 0.4)), TILES[random.integers(len(TILES))])
        cut = np.zeros((side, side), np.uint8)
        for square in np.ndindex(6, 6):
            corners = outline(1) * 0.94 + 0.03 + random.normal(0, 0.01, (4, 2)) + square - 3
            cv2.fillConvexPoly(cut, patch(corners * SQUARE_MM), 1)
        cv2.copyTo(sheet, cut, table)
        ground = outline(TABLE_MM) - TABLE_MM / 2
        warp = cv2.getPerspectiveTransform(np.float32(patch(ground)), np.float32(self.pixels(np.c_[ground, [0] * 4])))
        return cv2.warpPerspective(table, warp, SIZE, borderMode=cv2.BORDER_REPLICATE)

    def minis(self, rows):
        """The solids for a position. Each square has its own figure and its own way of being a little off centre."""
        return [solid for square, letter in letters(rows).items() for solid in self.mini(square, letter)]

    def mini(self, square, letter, offset=None, heading=None):
        random = np.random.default_rng([self.seed, *square.encode()])
        jitter, facing = random.uniform(-3.5, 3.5, 2), random.uniform(0, 360)
        place = spot(square, jitter if offset is None else offset)
        pose = turning(UP, facing if heading is None else heading - 90)
        if letter.islower():
            pose = pose @ turning((1, 0, 0), -100)
            place = place + UP * 6 - pose @ (0, 0, 11.5)
        coat, legs, shield = (PAINTS[i] for i in random.integers(len(PAINTS), size=3))

        def at(*points):
            return np.array(points, float) @ pose.T + place

        paint = self.colours["AB".index(letter.upper())].bgr
        solids = disc(at(*(CIRCLE * 8)), pose @ UP * 2.8, paint)
        for x in (-1, 1):
            solids += limb(*at((2.4 * x, 0, 4.5), (1.6 * x, 0, 14)), 1.8, legs)
            solids += limb(*at((4.2 * x, 0, 22), (5.6 * x, random.uniform(-3, 3), 16)), 1.3, coat)
        solids += limb(*at((0, 0, 16), (0, 0, 21)), 3.4, coat) + limb(*at((0, 0, 26.5), (0, 0, 27)), 2.4, SKIN)
        solids += limb(*at((5.6, 0, 16), (random.uniform(4, 13), random.uniform(-9, 2), 32)), 0.5, (150, 150, 150))
        if random.random() < 0.4:
            solids += disc(at(*(CIRCLE[:, [0, 2, 1]] * 4.5 + (-3.5, -5, 17))), pose @ (0, 1, 0), shield)
        return solids

    def die(self, square, colour, pips=4, turn=30):
        pose, place = turning(UP, turn), spot(square, (2, -1))
        top = place + UP * 14
        solids = disc(np.c_[outline(14) - 7, [0] * 4] @ pose.T + place, UP * 14, colour)
        ink = (20, 20, 20) if np.mean(colour) > 150 else (235, 235, 235)
        return solids + [(CIRCLE * 1.4 + top + pose @ (3.6 * x, 3.6 * y, 9e-3), UP, ink, 30) for x, y in PIPS[pips]]

    def hand(self, square, sleeve=(60, 60, 60), skin=SKIN):
        """It reaches in from the bottom of the picture, with its fingertips over the square."""
        tip = spot(square) * 0.9 + UP * 35

        def part(start, end, radius, colour):
            return limb(*np.add(tip, [start, end]), radius, colour, matt=True)

        fingers = [part((x, abs(x) / 2, 0), (x, 50, 10), 7, skin) for x in (-13, 0, 13)]
        palm, arm = part((0, 50, 14), (0, 80, 18), 27, skin), part((0, 95, 30), (0, 260, 30), 30, sleeve)
        return [solid for solids in (*fingers, palm, arm) for solid in solids]

    def draw(self, solids):
        """A solid is a convex set of points, the way it faces, its colour, and a bonus to its nearness."""
        shade = np.zeros(SIZE[::-1], np.uint8)
        for points, *_ in solids:
            self._fill(shade, points - points[:, 2:] * self.lamp, 255)
        light = cv2.convertScaleAbs(cv2.GaussianBlur(shade, None, 2.5), alpha=-self.shadow, beta=255)
        frame = cv2.multiply(self.bare, cv2.merge([light] * 3), scale=1 / 255)
        for points, facing, colour, _ in sorted(solids, key=self._nearness):
            lit = 1 - self.shadow + self.shadow * max(facing @ self.lamp, 0) - 0.2 * (1 - abs(facing[2]))
            self._fill(frame, points, np.clip(np.multiply(colour, lit), 0, 255).tolist())
        return cv2.GaussianBlur(frame, None, 0.8)

    def photo(self, rows, *others):
        return self.draw([solid for part in (self.minis(rows), *others) for solid in part])

    def _nearness(self, solid):
        return solid[3] - np.linalg.norm(solid[0].mean(axis=0) - self.eye)

    def _fill(self, picture, points, colour):
        cv2.fillConvexPoly(picture, cv2.convexHull(np.int32(self.pixels(points) * 8)), colour, cv2.LINE_AA, 3)


def disc(rim, thickness, colour):
    """A prism: its wall, then each of its ends. The nearer end is painted last."""
    normal = thickness / np.linalg.norm(thickness)
    wall = UP * np.hypot(*normal[:2]) + (1e-3, 0, 0)
    depth = float(np.linalg.norm(thickness))
    ends = [(rim, -normal, colour, -4), (rim + thickness, normal, colour, -4)]
    return [(np.vstack([rim, rim + thickness]), wall, colour, -4 - depth / 60), *ends]


def limb(start, end, radius, colour, matt=False):
    """A rod with round ends, lighter along its top."""
    layers = [(1, UP * 0.9)] if matt else [(1, UP * 0.3), (0.6, UP)]
    return [
        (np.vstack([CIRCLE * radius * share + at for at in (start, end)]), facing, colour, radius * (1.2 - share))
        for share, facing in layers
    ]


def noisy(frame, seed=0, gain=(1, 1, 1), noise=2.0):
    """As a sensor gives it: `gain` is the exposure and white balance."""
    grain = np.random.default_rng(seed).standard_normal(frame.shape, np.float32) * noise
    return np.clip(frame * np.float32(gain) + grain, 0, 255).astype(np.uint8)


def scattered(random):
    """Up to a dozen minis, about one in six lying down, none of which lies against another."""
    cells = np.full((6, 6), ".")
    for index in random.permutation(36)[: random.integers(5, 13)]:
        cells[divmod(index, 6)] = random.choice(list("AB"))
    for y, x in np.argwhere(cells != "."):
        near = cells[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
        if random.random() < 0.25 and (near != ".").sum() < 3:
            cells[y, x] = cells[y, x].lower()
    return tuple(map("".join, cells))
