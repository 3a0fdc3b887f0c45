"""Draws minis, dice and hands on a cork board, in perspective and with shadows. Solids are painted far to near."""

from functools import cached_property

import cv2
import numpy as np

from calibration.board import Board, Distortion, outline, project
from calibration.colours import parse_colour
from companion.engine.squares import letters

SQUARE_MM = 25.4
SIZE = (800, 600)
TEXELS_PER_MM = 3
TABLE_MM = 400
CORK, SKIN = (85, 135, 185), (110, 150, 215)
PAPER, PRINTED_CORK, PRINTED_SEAM = (225, 228, 230), (160, 196, 217), (44, 60, 74)
COOL, WARM = (1.35, 1.05, 0.8), (0.75, 0.97, 1.2)
"""The light in a shadow, from a window or from a lamp, beside the main light."""
BOUNCE = 0.6
"""The share of the light on an underside that has come off the cork, and has its hue."""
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
    """One table under one camera. The seed chooses the cork, the cloth, the lamp and how each mini is painted.

    The `surface` is "cork", "printed" or "chequered". `fill` is the colour of the light that is left in a shadow, and
    `cloaks` the share of figures that wear one.
    """

    def __init__(self, seed=0, colours="red,blue", *, tilt=10, turn=5, shift=(0, 0), lamp=None, **look):
        random = np.random.default_rng(seed)
        self.surface, self.fill = look.pop("surface", "cork"), np.array(look.pop("fill", (1, 1, 1)))
        self.cloaks = look.pop("cloaks", 0)
        assert not look
        self.seed, self.colours = seed, tuple(map(parse_colour, colours.split(",")))
        towards = random.uniform(0, 2 * np.pi)
        self.rotation = turning((np.cos(towards), np.sin(towards), 0), tilt) @ turning(UP, turn)
        self.translation = np.array([*shift, 330.0])
        self.camera = np.array([[800, 0, SIZE[0] / 2], [0, 800, SIZE[1] / 2], [0, 0, 1]])
        self.lamp = np.array([*random.uniform(-0.8, 0.8, 2), 1])
        self.lamp[:2] = self.lamp[:2] if lamp is None else lamp
        self.shadow = random.uniform(0.25, 0.6)
        self.eye = (-self.rotation.T @ self.translation) * (1, 1, -1)
        corners = np.c_[(outline(6) - 3) * SQUARE_MM, np.zeros(4)]
        self.board = Board.from_corners(self.pixels(corners), 6, Distortion((SIZE[0] / 2, SIZE[1] / 2)))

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
        if self.surface != "cork":
            cv2.fillConvexPoly(table, patch((outline(6) - 3) * (SQUARE_MM + 3)), PAPER)
        for square in np.ndindex(6, 6):
            corners = patch((outline(1) + square - 3) * SQUARE_MM)
            if self.surface == "printed":
                cv2.polylines(cv2.fillConvexPoly(table, corners, PRINTED_CORK), [corners], True, PRINTED_SEAM, 3)
            elif self.surface == "chequered" and sum(square) % 2:
                cv2.fillConvexPoly(table, corners, PRINTED_SEAM)
        ground = outline(TABLE_MM) - TABLE_MM / 2
        warp = cv2.getPerspectiveTransform(np.float32(patch(ground)), np.float32(self.pixels(np.c_[ground, [0] * 4])))
        return cv2.warpPerspective(table, warp, SIZE, borderMode=cv2.BORDER_REPLICATE)

    def minis(self, rows):
        """The solids for a position. Each square has its own figure and its own way of being a little off centre."""
        return [solid for square, letter in letters(rows).items() for solid in self.mini(square, letter)]

    def mini(self, square, letter, offset=None, heading=None, figure=None):
        """`figure` is another square, whose figure has come here and been turned."""
        random = np.random.default_rng([self.seed, *(figure or square).encode()])
        jitter, facing = random.uniform(-3.5, 3.5, 2), random.uniform(0, 360) + 130 * bool(figure)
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
        if random.random() < self.cloaks:
            cloak = PAINTS[random.integers(len(PAINTS))]
            for height, radius in ((5, 5.2), (9, 4.7), (13, 4.2), (17, 3.8)):
                hoops = np.vstack([CIRCLE * radius + UP * height, CIRCLE * (radius - 0.5) + UP * (height + 4)])
                solids.append((at(*hoops), UP * (0.3 + height / 30), cloak, 1.5))
        return solids

    def counter(self, square, letter, radius=9, sticker=False):
        """A draughtsman, perhaps with a white sticker on it to show that it is a king."""
        place = spot(square, np.random.default_rng([self.seed, *square.encode()]).uniform(-2, 2, 2))
        solids = disc(CIRCLE * radius + place, UP * 5, self.colours["AB".index(letter)].bgr)
        return solids + [(CIRCLE * 0.62 * radius + place + UP * 5, UP, PAPER, 30)] * sticker

    def chessman(self, square, letter, radius=7):
        """All of one colour, and narrower towards its head."""
        place, paint = spot(square), self.colours["AB".index(letter)].bgr
        return disc(CIRCLE * radius + place, UP * 4, paint) + limb(place + UP * 6, place + UP * 28, radius * 0.6, paint)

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
        shade, depths = cv2.GaussianBlur(shade, None, 2.5), 1 - (1 - self.shadow) * self.fill
        light = cv2.merge([cv2.convertScaleAbs(shade, alpha=-max(depth, 0), beta=255) for depth in depths])
        frame = cv2.multiply(self.bare, light, scale=1 / 255)
        for points, facing, colour, _ in sorted(solids, key=self._nearness):
            lit = 1 - self.shadow + self.shadow * max(facing @ self.lamp, 0) - 0.2 * (1 - abs(facing[2]))
            bounce = 1 + BOUNCE * np.clip(-8 * facing[2], 0, 1) * (np.divide(CORK, np.mean(CORK)) - 1)
            self._fill(frame, points, np.clip(np.multiply(colour, lit * bounce), 0, 255).tolist())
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


def shadowed(frame, board, random, fill=COOL):
    """Under the shadow of a head or an arm: a half plane or a band, lit only by a second source of colour `fill`."""
    y, x = np.indices(frame.shape[:2], np.float32)
    angle, (middle_x, middle_y) = random.uniform(0, 7), board.to_pixels(random.uniform(1, board.grid - 1, 2))
    across = ((x - middle_x) * np.cos(angle) + (y - middle_y) * np.sin(angle)) / board.square_pixels
    width, penumbra = random.choice([random.uniform(1.3, 3), 20]), random.uniform(0.06, 0.3)
    shade = np.clip(np.minimum(across, width - across) / penumbra + 0.5, 0, 1)[..., None]
    return np.uint8(frame * (1 - shade * (1 - random.uniform(0.4, 0.65) * np.float32(fill)))), board


def glossy(frame, board, square, strength=90):
    """With the lamp mirrored in the varnish round one square, which adds its own white to whatever is under it."""
    y, x = np.indices(frame.shape[:2], np.float32)
    middle_x, middle_y = board.to_pixels(spot(square)[:2] / SQUARE_MM + 3)
    sheen = strength * np.exp(-((x - middle_x) ** 2 + (y - middle_y) ** 2) / board.square_pixels**2)
    return np.uint8(np.minimum(frame + sheen[..., None], 255))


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
