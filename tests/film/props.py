"""What is on the demo's table: six minis, a die, two arms, and the cork and the wood under them."""

import cv2
import numpy as np

from calibration.board import SQUARE_MM
from training.board.meshes import ball, disc, join, lathe, limb, linear
from training.board.surfaces import noise
from training.dice.cube import PIPS

SIDES = 16
"""Round each solid."""
DIE_MM = 15.0
FACE_TURNS = {1: (0, 0), 6: (2, 0), 2: (1, 0), 5: (3, 0), 3: (1, 1), 4: (3, 1)}
"""The quarter turns, and the axis, that take a die's top to each face."""
STEEL, BRASS, LEATHER, WOOD = linear(175, 180, 190), linear(200, 160, 70), linear(80, 52, 34), linear(120, 85, 50)
LIVERIES = {
    "A": (linear(195, 40, 38), linear(150, 38, 36), linear(228, 215, 185), linear(228, 178, 145)),
    "B": (linear(40, 75, 190), linear(48, 78, 135), linear(60, 62, 72), linear(120, 160, 85)),
}
"""Each side's base, coat, trim and skin."""


def make_mini(side, attack):
    """A swordsman, a spearman or a wizard, by how far it strikes. It faces along y."""
    base, coat, trim, skin = LIVERIES[side]
    hands, kit = (_swordsman, _spearman, _wizard)[attack - 1](coat, trim)
    parts = [
        _ball((3.7, 2.7, 5.5), coat, (0, 0, 17)),
        lathe([(4.2, 9), (3.3, 13)], trim, SIDES).scaled((1, 0.8, 1)),
        disc(3.5, 1.3, LEATHER).scaled((1, 0.8, 1)).moved((0, 0, 12.8)),
        _ball(2.7, skin, (0, 0.6, 24.3)),
        _ball(0.7, skin, (0, 3.2, 24)),
    ]
    for way, hand in zip((-1, 1), hands, strict=True):
        shoulder, elbow, foot = (way * 3.8, 0, 20.3), (way * 5.6, 0.3, 16.5), (way * 2.9, way * 1.2, 1)
        parts += [
            _limb((way * 1.7, 0, 11), foot, 1.8, trim, 0.7),
            _ball((1.5, 2.3, 1.6), LEATHER, foot),
            _limb(shoulder, elbow, 1.5, coat),
            _limb(elbow, hand, 1.2, coat),
            _ball(1.3, skin, hand),
            _ball(0.4, LEATHER / 8, (way * 1.1, 2.95, 24.8)),
        ]
    random = np.random.default_rng(attack)
    figure = join([join(parts).roughened(random, 0.25).polished(0.15), *kit]).mottled(random, 0.12)
    return join([disc(8.3, 2.4, base, 0.6, 40).polished(0.4), figure.moved((0, 0, 2.4))])


def _swordsman(coat, trim):
    shield = join([disc(4.6, 0.7, STEEL), disc(4, 0.9, coat), _ball(1.3, BRASS, (0, 0, 0.9))])
    steel = [
        _ball((3, 3, 2.5), STEEL, (0, 0.2, 25.8)),
        *(_ball((2.2, 2.2, 1.7), STEEL, (x, 0, 21)) for x in (-4, 4)),
        _limb((-6, 3.5, 19), (-8, 4, 32), 0.85, STEEL, 0.5),
        _limb((-8, 3.5, 19.5), (-4.2, 3.5, 20), 0.45, BRASS),
    ]
    kit = [
        join(steel).polished(0.7),
        shield.turned(-1.2, 0).moved((4.3, 4.4, 15)),
        _ball((0.7, 2.8, 1.7), trim, (0, -0.4, 28.4)),
    ]
    return [(-5.9, 3.5, 18), (4.3, 3.2, 15)], kit


def _spearman(coat, trim):
    helmet = lathe([(3.9, 0), (2.7, 0.9), (2, 2.6), (0, 4)], STEEL, SIDES).moved((0, 0.3, 25.6))
    kit = [
        join([helmet, _ball((1.1, 0.4, 3), STEEL, (-6.9, 3, 34))]).polished(0.7),
        _limb((-5, 3, 0), (-6.8, 3, 32), 0.5, WOOD),
        _ball((5.2, 1.4, 9), coat, (0, -3, 13)),
        _ball((2.3, 0.3, 1.3), trim, (-4.4, 3, 30)),
    ]
    return [(-6, 3, 17), (4, 2.2, 13.5)], kit


def _wizard(coat, trim):
    kit = [
        lathe([(0, 0), (5.4, 0), (5.2, 1.5)], trim, SIDES),
        lathe([(5.2, 1.5), (4.3, 9), (3.4, 17)], coat, SIDES),
        lathe([(4.6, 0), (2.5, 1), (1.3, 4.5), (0, 8)], coat, SIDES).turned(0.25, 0).moved((0, 0.2, 25.8)),
        _limb((0, 2.4, 22.6), (0, 3.4, 18), 1.6, linear(225, 225, 220), 0.3),
        _limb((-6, 3, 0), (-6.6, 3, 29), 0.55, WOOD),
        _ball(1.6, linear(240, 190, 60), (-6.6, 3, 30)).polished(0.9),
    ]
    return [(-6.3, 3, 18), (5.5, 4, 18)], kit


def make_die(value):
    """Centred on the origin, with that face up."""
    body = ball(1, linear(240, 236, 222), 64)
    parts = [body._replace(points=body.points / np.linalg.norm(body.points, 9, axis=1)[:, None] * DIE_MM / 2)]
    pip = disc(0.092 * DIE_MM, 0.1, linear(25, 25, 28), 0)
    for face, (quarters, axis) in FACE_TURNS.items():
        places = [np.array([0.235 * x, 0.235 * y, 0.5]) * DIE_MM for x, y in PIPS[face]]
        parts += [pip.moved(place).turned(quarters * np.pi / 2, axis) for place in places]
    quarters, axis = FACE_TURNS[value]
    return join(parts).turned(-quarters * np.pi / 2, axis).polished(0.3)


def make_arm(side):
    """Its finger and thumb pinch at the origin, and its elbow lies along x."""
    skin, sleeve = {
        "A": (linear(222, 170, 140), linear(70, 95, 80)),
        "B": (linear(160, 108, 78), linear(190, 185, 170)),
    }[side]
    digits = [
        [(72, -24, 22), (42, -32, 16), (19, -22, 7), (2, -11, 0)],
        [(48, -9, 40), (16, 0, 38), (2, 8, 20), (0, 11, 2)],
        [(49, 7, 42), (17, 16, 41), (6, 23, 24), (8, 25, 9)],
        [(53, 21, 39), (26, 31, 39), (18, 37, 25), (23, 37, 14)],
        [(60, 33, 34), (41, 43, 34), (35, 47, 24), (39, 46, 17)],
    ]
    parts = [_ball((42, 33, 15), skin, (76, 8, 33)), _limb((100, 6, 35), (170, 6, 42), 21, skin, 1.15)]
    for joints, radius in zip(digits, (11, 8.5, 8.5, 8, 7), strict=True):
        radii = radius * np.array([1, 0.87, 0.78, 0.68])
        parts += [_ball(each, skin, joint) for each, joint in zip(radii, joints, strict=True)]
        parts += [_limb(joints[n], joints[n + 1], radii[n], skin, radii[n + 1] / radii[n]) for n in range(3)]
    along = np.linspace(0, 260, 50)
    cuff = lathe(np.transpose([29 + along / 25, along]), sleeve, 40).turned(np.pi / 2, 1).moved((140, 6, 41))
    return join([*parts, cuff.roughened(np.random.default_rng(0), 1.2)]).scaled(0.82).polished(0.08)


def draw_ground(squares, corner, pixels):
    """A table of so many squares a side, with the board's corner at `corner` of them, and `pixels` to each."""
    random, side = np.random.default_rng(1), squares * pixels
    grain = 0.07 * noise(random, side, 3, 40) + 0.1 * noise(random, side, 22, 14)
    ground = np.exp(grain)[..., None] * linear(96, 66, 48).astype(np.float32)
    flecks = np.clip(noise(random, side, 5) - 1.2, 0, 0.6)
    cork = np.exp(0.13 * noise(random, side, 3.5) + 0.05 * noise(random, side, 18) - 1.1 * flecks)[..., None]

    def lay(surface, left, top, width, wobble):
        outline = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * width + (left, top) + random.normal(0, wobble, (4, 2))
        points = np.rint((outline + corner) * pixels * 16).astype(np.int32)
        cover = cv2.fillConvexPoly(np.zeros((side, side), np.uint8), points, 255, cv2.LINE_AA, 4)
        at = np.nonzero(cover)
        ground[at] += (np.broadcast_to(surface, ground.shape)[at] - ground[at]) * (cover[at][:, None] / 255)

    lay(linear(40, 28, 22), -0.04, 0.04, 6.14, 0)
    lay(linear(48, 40, 36), -0.06, -0.06, 6.12, 0)
    seam = 1.3 / SQUARE_MM
    for column, row in np.ndindex(6, 6):
        tile = cork * (linear(200, 155, 105) * np.exp(random.normal(0, 0.05))).astype(np.float32)
        lay(tile, column + seam / 2, row + seam / 2, 1 - seam, 0.006)
    return ground


def _ball(radii, colour, at):
    return ball(radii, colour, SIDES).moved(at)


def _limb(start, end, radius, colour, taper=1):
    return limb(start, end, radius, colour, taper, SIDES)
