"""Whatever else is on a table: the pieces of other games, scenery, tokens, dice and hands."""

from collections.abc import Callable

import numpy as np

from training.board.meshes import Array, Mesh, Random, any_colour, ball, box, disc, join, lathe, limb, one_of
from training.board.minis import EARTHS, GRASSES, LEATHERS, METALS, PRIMERS, SKINS

COINS = [(200, 200, 200), (215, 185, 110), (175, 110, 70), (235, 220, 150), (240, 240, 240), (130, 125, 115)]

Maker = Callable[[Array], Mesh]
"""Makes one piece of a set, in a colour."""


def choose_counters(random: Random) -> Maker:
    """Draughtsmen, Othello discs, Go stones, bottle tops or toy bricks."""
    radius = random.uniform(8, 12.3) if random.random() < 0.65 else random.uniform(4.3, 8)
    height, kind, gloss = random.uniform(0.12, 0.7) * radius, random.random(), random.uniform(0, 1)
    height *= 2 if random.random() < 0.12 else 1
    depth = random.choice([0, random.uniform(0.1, 0.9)])
    grooves = np.sort(random.uniform(0.2, 0.9, random.integers(1, 5)))[::-1] * radius
    bevel, grain = random.uniform(0.1, 0.6) * min(height, 3), random.uniform(0, 0.1)

    def make(colour: Array) -> Mesh:
        if kind < 0.08:
            stud = disc(0.25 * radius, 1.3 * radius, colour, sides=8)
            studs = [stud.moved((0.5 * radius, 0, 0)).turned((n + 0.5) * np.pi / 2) for n in range(4)]
            piece = join([box((1.45 * radius, 1.45 * radius, random.uniform(1.1, 1.2) * radius), colour), *studs])
        elif kind < 0.17:
            piece = ball((radius, radius, 0.3 * radius), colour, 18).grounded()
        else:
            profile = [(radius, 0), (radius, height - bevel), (radius - bevel, height)]
            for n, ring in enumerate(np.minimum(grooves, radius - bevel - 0.2)):
                before, after = height - depth * (n % 2), height - depth * ((n + 1) % 2)
                profile += [(ring + 0.1, before), (ring, before), (ring - 0.5, after), (ring - 0.6, after)]
            piece = lathe([*profile, (0, profile[-1][1])], colour, 24)
            if kind > 0.9 and random.random() < 0.5:  # a sticker, or a crown
                mark = disc(0.45 * radius, height + 0.2, any_colour(random, (0, 0.3), (0.4, 0.9)), sides=10)
                piece = join([piece, mark.mottled(random, 0.5)])
            elif random.random() < 0.05:
                piece = join([piece, piece.moved((*random.normal(0, 0.5, 2), height))])
        return piece.mottled(random, grain).polished(gloss)

    return make


def choose_pawns(random: Random) -> Maker:
    """A set of chessmen, or of pawns."""
    foot, gloss, tallest = random.uniform(4.6, 9.3), random.uniform(0.1, 1), random.uniform(2.8, 5.2)

    def make(colour: Array) -> Mesh:
        radius, height = foot * random.uniform(0.85, 1.1), foot * random.uniform(2.4, tallest)
        waist, collar, head = random.uniform((0.25, 0.45, 0.4), (0.5, 0.75, 0.7))
        radii = [1, 1, 0.8, 0.85, 0.55, waist, collar, waist, 0.1]
        heights = [0, 0.08, 0.13, 0.18, 0.27, 0.62, 0.67, 0.72, 0.85]
        stem = lathe(np.transpose([radii, heights]) * (radius, height), colour, 14)
        if (kind := random.random()) < 0.65:
            top = ball(np.array([1, 1, random.uniform(1, 1.5)]) * head * radius, colour, 10).moved(
                (0, 0, 0.85 * height)
            )
        elif kind < 0.85:
            crown = np.array([(0.5, 0.7), (0.72, 1), (0.72, 1), (0.5, 1), (0.45, 0.92), (0, 0.92)])
            top = lathe(crown * (radius, height), colour, 10)
        else:
            neck = ball((0.4 * radius, 0.8 * radius, 0.4 * height), colour).moved((0, 0, 0.6 * height))
            top = join([neck, limb((0, 0, 0.9 * height), (0, radius, 0.75 * height), 0.38 * radius, colour, 0.7)])
        return join([stem, top]).mottled(random, 0.04).polished(gloss)

    return make


def make_token(random: Random) -> Mesh:
    """A coin, a glass bead or a chit."""
    if (kind := random.random()) < 0.5:
        coin = disc(random.uniform(7.5, 12), random.uniform(1, 2.2), one_of(random, COINS, 5), sides=24)
        return coin.mottled(random, random.choice([0, 0.15])).polished(random.uniform(0.2, 1))
    colour = any_colour(random, (0.3, 1), (0.3, 1))
    if kind < 0.88:
        radius = random.uniform(4, 9)
        return (
            ball((radius, radius, radius * random.uniform(0.35, 0.9)), colour, 14)
            .grounded()
            .polished(random.uniform(0.4, 1))
        )
    return box((*random.uniform(7, 16, 2), random.uniform(1, 8)), colour).mottled(random, 0.1)


def make_scenery(random: Random) -> Mesh:
    """A rock, a crate, a barrel, a bush or a ruin."""
    kind, size = random.random(), random.uniform(5, 11.5)
    stone = one_of(random, PRIMERS[:4] + EARTHS[:5] + METALS[:2], 5)
    wood = one_of(random, LEATHERS, 6) if random.random() < 0.6 else stone
    if kind < 0.42:
        rock = ball(size * random.uniform((0.8, 0.6, 0.4), (1.1, 1, 1.2)), stone, random.choice([6, 8, 14]), kind < 0.2)
        moss = one_of(random, GRASSES + EARTHS) if random.random() < 0.3 else None
        thing = rock.roughened(random, random.uniform(0.6, 2)).moved((0, 0, 0.3 * size)).mottled(random, 0, moss)
        if random.random() < 0.3:  # a cairn, or a stump with its roots
            top = ball(size * random.uniform(0.25, 0.6, 3), stone * random.uniform(0.3, 1.8), 6, faceted=True)
            thing = join([thing, top.roughened(random, 1.5).moved(random.normal((0, 0, size), 1.5))])
    elif kind < 0.55:
        thing = box(size * random.uniform((1, 0.6, 0.4), (2, 1.6, 2)), wood).roughened(random, 0.7)
    elif kind < 0.68:
        radii, heights = random.uniform(0.5, 0.85, 5), np.linspace(0, random.uniform(0.4, 2.6), 5)
        profile = np.transpose([[*radii, radii[-1], 0], [*heights, heights[-1], heights[-1]]]) * size
        thing = lathe(profile, wood, random.choice([4, 6, 12]), kind < 0.63).scaled((1, random.uniform(0.55, 1.3), 1))
    elif kind < 0.8:
        leaf, high = one_of(random, GRASSES), random.choice([3, 3, 16])
        leaves = [
            ball(size * random.uniform(0.3, 0.6), leaf).moved(random.normal((0, 0, high), 0.3 * size)) for _ in range(7)
        ]
        thing = join([limb((0, 0, 0), (0, 0, high), 1.6, wood), *leaves]).roughened(random, 1)
    else:
        blocks = [
            box(size * random.uniform(0.2, (1.5, 0.9, 2)), wood if random.random() < 0.7 else stone)
            .turned(random.choice([0, np.pi / 2, random.uniform(0, 3)]))
            .moved((*random.normal(0, 0.28 * size, 2), 0))
            for _ in range(random.integers(2, 7))
        ]
        thing = join(blocks).roughened(random, 0.5)
    return thing.mottled(random, random.uniform(0.05, 0.5)).polished(random.uniform(0, 0.4))


def make_die(random: Random, paints: list[Array]) -> Mesh:
    """It may well be in one of the sides' colours."""
    side = random.uniform(10, 17)
    body = random.choice([one_of(random, [(235, 232, 220)], 4), any_colour(random), random.choice(paints)])
    pip = disc(0.095 * side, 0.1, np.full(3, 0.02 if body.mean() > 0.3 else 0.85), 0, 8)
    cube = ball(1, body, 20)
    parts = [
        cube._replace(
            points=cube.points / np.linalg.norm(cube.points, random.uniform(5, 14), axis=1)[:, None] * side / 2
        )
    ]
    for axis, quarters in ((0, 0), (0, 1), (0, 3), (1, 1), (1, 3)):
        value = random.integers(1, 7)
        pairs = [(1, 1), (1, -1), (1, 0)][: value // 2]
        places = [(0, 0)] * (value % 2) + pairs + [(-x, -y) for x, y in pairs]
        parts += [pip.moved(np.array([x / 4, y / 4, 0.5]) * side).turned(quarters * np.pi / 2, axis) for x, y in places]
    return join(parts).grounded().polished(random.uniform(0.2, 0.9))


def make_hand(random: Random) -> Mesh:
    """With its fingertips near the origin, and its arm along x. It may be gloved, or be a sheet of paper instead."""
    skin = one_of(random, SKINS, 8) if random.random() < 0.88 else any_colour(random)
    if random.random() < 0.08:
        sheet = box((*random.uniform(50, 140, 2), 1), any_colour(random, (0, 0.6)))
        return sheet.moved((30, 0, 34)).mottled(random, 0.1)
    rise, reach = random.uniform(25, 55), random.uniform(35, 70)
    wrist, elbow = np.array([reach + 70, 0, rise + 8]), np.array([reach + 260, random.normal(0, 40), rise + 15])
    parts = [ball((48, 40, 14), skin, 14).moved((reach + 32, 0, rise)), limb(wrist, elbow, 26, skin, 1.3, 12)]
    for across in (-42, -27, -9, 9, 26):
        knuckle = np.array([reach + (30 if across < -30 else 0), across, rise])
        tip = np.array([random.uniform(-8, 0.6 * reach), across * random.uniform(0.3, 1.4), random.uniform(15, rise)])
        joint = (knuckle + tip) / 2 + (0, across * 0.12, 8)
        parts += [limb(knuckle, joint, 9, skin, 0.9, 10), limb(joint, tip, 8, skin, 0.85, 10)]
    hand = join(parts).mottled(random, random.choice([0, 0.05, 0.12]))
    if random.random() < 0.5:
        rings = np.linspace(0, 220, 40)
        sleeve = lathe(np.transpose([36 + rings / 30, rings]), any_colour(random), 36).turned(np.pi / 2, 1)
        pattern = any_colour(random) if random.random() < 0.4 else None
        hand = join([hand, sleeve.moved(wrist).roughened(random, 1.5).mottled(random, random.uniform(0, 0.4), pattern)])
    return hand.scaled(random.uniform(0.6, 1.1)).polished(random.uniform(0, 0.2))
