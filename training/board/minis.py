"""Made-up minis: people, monsters and beasts, painted or bare, on plain or finished bases."""

from typing import NamedTuple

import numpy as np

from training.board.meshes import Array, Mesh, Random, any_colour, ball, box, disc, join, lathe, limb, one_of

SKINS = [(235, 190, 160), (205, 150, 115), (170, 115, 80), (110, 70, 50), (215, 170, 130)]
METALS = [(150, 150, 155), (95, 95, 105), (190, 190, 195), (170, 135, 60), (60, 60, 65)]
LEATHERS = [(95, 60, 35), (60, 42, 30), (135, 100, 65), (35, 32, 30), (175, 150, 110), (80, 70, 55)]
PRIMERS = [(140, 140, 145), (110, 112, 118), (175, 175, 178), (30, 30, 32), (225, 222, 215), (85, 85, 90)]
EARTHS = [(75, 55, 35), (50, 40, 30), (115, 90, 60), (175, 150, 105), (90, 90, 88), (60, 50, 30), (220, 222, 228)]
GRASSES = [(70, 110, 35), (55, 85, 30), (105, 135, 50), (140, 130, 65), (45, 70, 35)]


class Style(NamedTuple):
    """What the minis of one warband have in common."""

    rim: Array
    radius: float
    thickness: float
    ground: tuple[Array, Array] | None
    """The colours of the earth and the grass on a finished base."""
    primer: Array | None
    """The one colour of figures that are not painted."""
    livery: Array
    height: float


def choose_style(random: Random, rim: Array, finished: bool) -> Style:
    radius = random.uniform(7.4, 8.8) if random.random() < 0.72 else random.uniform(6.5, 12.3)
    ground = (one_of(random, EARTHS, 5), one_of(random, GRASSES, 6)) if finished else None
    primer = one_of(random, PRIMERS, 3) if random.random() < 0.8 else any_colour(random)
    height = random.uniform(21, 30) if random.random() < 0.8 else random.uniform(14, 38)
    bare = random.random() < 0.2
    return Style(rim, radius, random.uniform(1.2, 3.4), ground, primer if bare else None, any_colour(random), height)


class Mini(NamedTuple):
    base: Mesh
    figure: Mesh
    height: float
    """To the top of its head."""


def make_mini(random: Random, style: Style) -> Mini:
    height = style.height * random.uniform(0.85, 1.15)
    paints = _choose_paints(random, style)
    parts = _beast(random, paints) if random.random() < 0.1 else _person(random, paints)
    if random.random() < 0.6:  # sculpted and shaded, and not smooth like a toy
        parts = [
            each.mottled(random, 0, paints[random.integers(6)]) if random.random() < 0.4 else each for each in parts
        ]
        figure = join(parts).roughened(random, random.uniform(0.1, 0.7)).mottled(random, random.uniform(0.1, 0.55))
    else:
        figure = join(parts).mottled(random, random.uniform(0, 0.15))
    if style.primer is not None:
        figure = figure._replace(colours=np.full_like(figure.colours, style.primer)).mottled(random, 0.08)
    width = (height / 28) ** 0.7 * random.uniform(0.85, 1.1)
    figure = figure.scaled((width, width, height / 28)).moved((*random.normal(0, 0.6, 2), style.thickness))
    return Mini(_base(random, style), figure.polished(random.uniform(0, 0.45)), height + style.thickness)


def _choose_paints(random: Random, style: Style) -> list[Array]:
    """For skin, coat, legs, cloak, head and gear. Any may be the colour of either side's base, or of the board."""

    def cloth() -> Array:
        kind = random.random()
        if kind < 0.5:
            return one_of(random, LEATHERS if kind < 0.3 else METALS, 5)
        return style.livery if kind < 0.58 else any_colour(random, (0.1, 0.9), (0.15, 0.9))

    skin = one_of(random, SKINS) if random.random() < 0.8 else cloth()
    dullness = random.choice([1, 1, 1, 0.7, 0.45])
    return [
        dullness * each for each in (skin, skin if random.random() < 0.15 else cloth(), *(cloth() for _ in range(4)))
    ]


def _person(random: Random, paints: list[Array]) -> list[Mesh]:
    """28 mm tall, and facing along y."""
    skin, coat, legs, cloak, hat, gear = paints
    uniform, chance = random.uniform, random.random
    bulk, stoop = uniform(0.75, 1.35) * (1.3 if chance() < 0.12 else 1), random.normal(0.5, 1.2)
    head = np.array([0, 1.4 * stoop, 25.3])
    parts = [
        ball((3.7 * bulk, 2.6 * bulk, 6), coat, 10).moved((0, stoop / 2, 17.5)),
        ball((3.1 * bulk, 2.4 * bulk, 3), legs if chance() < 0.6 else gear).moved((0, 0, 12.5)),
        ball(uniform(2, 2.9), skin).moved(head),
    ]
    for side in (-1, 1):
        foot = np.array([side * uniform(1.5, 4.2), random.normal(0, 1.8), 0.8])
        shoulder = np.array([side * 3.9 * bulk, stoop, 21.3])
        elbow = shoulder + np.array([side * uniform(0, 2.8), uniform(-1.5, 3), uniform(-5, -1)])
        hand = elbow + np.array([side * uniform(-2.5, 2), uniform(0, 4.5), uniform(-4.5, 3)])
        parts += [
            limb((side * 1.7 * bulk, 0, 12), foot, 1.8 * bulk, legs, 0.7),
            ball((1.3, 2.1, 1.4), gear, 6).moved(foot),
            limb(shoulder, elbow, 1.4 * bulk, coat if chance() < 0.7 else skin),
            limb(elbow, hand, 1.15 * bulk, skin if chance() < 0.6 else gear),
            *_held(random, hand, cloak),
        ]
        if chance() < 0.35:
            parts.append(ball(2.2 * bulk, gear).moved(shoulder))
    if chance() < 0.3:
        hem, low = uniform(4, 6.8), random.choice([0, 0, 7])
        parts.append(lathe([(0, low), (hem, low), (0.8 * hem, 10), (3 * bulk, 17), (2, 22)], cloak, 12))
    if chance() < 0.35:
        cape = ball((uniform(4, 6.5), uniform(1, 2.5), uniform(7, 11)), cloak, 12)
        parts.append(cape.turned(-uniform(0.05, 0.4), 0).moved((0, -3.3, 14)))
    if chance() < 0.2:
        parts.append(box(uniform(3, 7, 3), gear).moved((0, -3.5, 16)))
    if chance() < 0.08:
        wing = ball((uniform(4, 8), 0.6, uniform(3, 7)), cloak)
        parts += [wing.turned(-side * 0.5).moved((side * 6, -4, 23)) for side in (-1, 1)]
    if (kind := chance()) < 0.6:
        parts.append(ball(uniform(2.3, 3.1), hat).moved(head + np.array([0, -0.5, 0.7])))
    elif kind < 0.8:
        brim = uniform(2.8, 5.5)
        parts.append(lathe([(brim, 0.8), (2.4, 1.8), (0, uniform(3, 8))], hat, 10).moved(head))
    return parts


def _held(random: Random, hand: Array, colour: Array) -> list[Mesh]:
    """A shield, a blade, a pole or nothing."""
    kind, metal = random.random(), one_of(random, METALS, 4)
    way = random.normal((0, 0.4, 0.7), 0.5)
    way /= np.linalg.norm(way)
    if kind < 0.2:
        shield = disc(random.uniform(3, 5.5), 0.9, colour if kind < 0.12 else metal, sides=10)
        upright = shield.scaled((1, random.uniform(1, 1.5), 1)).turned(random.uniform(-1.7, -0.7), 0)
        return [upright.turned(random.normal(0, 0.7)).moved(hand)]
    if kind < 0.45:
        return [limb(hand, hand + way * random.uniform(7, 16), random.uniform(0.4, 0.9), metal, 0.6, 4)]
    if kind < 0.65:
        tip = hand + way * random.uniform(8, 20)
        pole = limb(hand - way * 10, tip, random.uniform(0.35, 0.7), one_of(random, LEATHERS), sides=4)
        return [pole, ball(random.uniform(0.5, 2.6, 3), metal if kind < 0.58 else colour, 6).moved(tip)]
    return []


def _beast(random: Random, paints: list[Array]) -> list[Mesh]:
    """On four legs or more, and perhaps with a rider."""
    hide, height, length, girth = paints[2], *random.uniform((7, 5, 2.5), (14, 9, 4.5))
    head = (0, length + 1, height + random.uniform(0, 6))
    parts = [
        ball((girth, length, girth), hide, 10).moved((0, 0, height)),
        limb((0, length - 2, height), head, 2.2, hide),
        ball((2, 3.2, 2), paints[4]).moved(head),
        limb((0, -length, height), random.normal((0, -length - 3, height), 2), 0.9, paints[3], 0.4),
    ]
    for y in np.linspace(-0.6, 0.6, random.integers(2, 4)) * length:
        parts += [limb((x * 2, y, height), (x * random.uniform(2, 5), y, 0), 1.2, hide, 0.7) for x in (-1, 1)]
    if random.random() < 0.5:
        parts.append(join(_person(random, paints)).scaled(0.72).moved((0, 0, height - 5)))
    return parts


def _base(random: Random, style: Style) -> Mesh:
    radius, top = style.radius, style.thickness
    parts = [disc(radius, top, style.rim, 0.25 * top).polished(random.uniform(0.1, 0.7))]
    if style.ground:
        earth, grass = style.ground
        rings = np.linspace(radius - 0.25 * top, 0, 8)
        mound = lathe(np.stack([rings, top + 0.15 + (rings < rings[0]) * 0.6], axis=1), earth, 24)
        parts.append(mound.mottled(random, random.uniform(0.15, 0.5), grass).roughened(random, 0.25))
        for _ in range(random.integers(5)):
            lump = ball(random.uniform(0.7, 2, 3), grass if random.random() < 0.6 else one_of(random, EARTHS), 6)
            parts.append(
                lump.mottled(random, 0.3)
                .moved((random.uniform(2, radius - 2), 0, top + 0.6))
                .turned(random.uniform(0, 7))
            )
    elif random.random() < 0.35:  # the tab that the figure was cast on, or a smear of glue
        tab = disc(random.uniform(0.35, 0.7) * radius, 0.8, one_of(random, EARTHS + PRIMERS + GRASSES), sides=10)
        parts.append(tab.scaled((1, random.uniform(0.5, 1), 1)).moved((0, 0, top)))
    return join(parts)
