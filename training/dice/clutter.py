"""Random tables, and the things on them that must not be taken for dice. Colours are linear BGR."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from training.dice.surfaces import (
    Image,
    any_colour,
    cork_grain,
    fill,
    log_uniform,
    noise,
    oval,
    random_colour,
    random_surface,
    rotation,
    tint,
    wood_colour,
)

SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def random_table(size: int, random: Generator) -> Image:
    """A surface strewn with clutter, and often with a board, a tray or a sheet of paper across it."""
    picture = random_surface(size, random)
    if random.random() < 0.3:
        centre, radius = random.uniform(0, size, 2), random.uniform(30, 100)
        outline = oval(centre, radius, random.uniform(1, 2), random.uniform(0, 7), random.choice([0.02, 0.02, 0.3, 1]))
        _add_rimmed(picture, outline, random.uniform(0.8, 1), random_surface(size, random), random)
    if random.random() < 0.35:
        add_board(picture, random.uniform(0, size, 2), 3 * log_uniform(random, 12, 60), random)
    for _ in range(random.integers(15)):
        add = CLUTTER[random.integers(len(CLUTTER))]
        add(picture, random.uniform(0, size, 2), log_uniform(random, 7, 22), random)
    return picture


def add_board(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """Six squares by six, with minis. A square with one round thing in it is much like a one."""
    axes, pitch = rotation(random.uniform(0, 7)) * [1, random.uniform(0.7, 1)], radius / 3
    colour = wood_colour(random) if random.random() < 0.75 else any_colour(random)
    tiles = tint(cork_grain(len(picture), random) * (random.random() < 0.85), colour)
    is_chequered, seams = random.random() < 0.15, any_colour(random)
    half = pitch * random.uniform(0.43, 0.49)
    fill(picture, centre + SQUARE * (radius + pitch / 2 - half) @ axes, seams)
    middles = {square: centre + (np.array(square) - 2.5) * pitch @ axes for square in np.ndindex(6, 6)}
    for square, middle in middles.items():
        if not (is_chequered and sum(square) % 2):
            fill(picture, middle + SQUARE * half @ axes + random.normal(0, 0.01 * pitch, 2), tiles)
    for middle in middles.values():
        if random.random() < 0.25 and -pitch < middle.min() and middle.max() < len(picture) + pitch:
            add = add_figure if random.random() < 0.75 else add_counter
            add(picture, middle + random.normal(0, 0.06 * pitch, 2), pitch * random.uniform(0.26, 0.4), random)


def add_tray(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A dice tray from far away, whose dice are much like pips."""
    squareness = random.choice([0.02, 0.02, 0.02, 0.3, 1])
    outline = oval(centre, radius, random.uniform(1, 1.7), random.uniform(0, 7), squareness)
    _add_rimmed(picture, outline, random.uniform(0.8, 0.92), any_colour(random), random)
    for at in centre + random.normal(0, 0.35 * radius, (random.choice([0, 1, 1, 1, 2, 2, 3]), 2)).clip(
        -0.6 * radius, 0.6 * radius
    ):
        die = oval(at, radius * random.uniform(0.1, 0.22), random.uniform(1, 1.3), random.uniform(0, 7), 0.3)
        fill(picture, die + random.normal(0, 0.08 * radius, 2), 0, 0.5, random.uniform(0, 0.6))
        fill(picture, die, any_colour(random) if random.random() < 0.5 else 0.8)


def _add_rimmed(picture: Image, outline: Image, inner_share: float, inside: Image, random: Generator) -> None:
    centre, lean = outline.mean(axis=0), random.normal(0, 0.015 * np.ptp(outline[:, 0]), 2)
    rim = wood_colour(random) if random.random() < 0.7 else any_colour(random)
    floor = centre + (outline - centre) * inner_share
    fill(picture, outline + 2 * lean, 0, random.uniform(0.5, 3), random.uniform(0, 0.7))
    fill(picture, outline, rim)
    fill(picture, floor, rim * random.uniform(0.2, 0.9))
    fill(picture, centre + (floor - centre) * 0.96 + lean / 2, inside)


def add_figure(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A mini with a round head and limbs, whose head on its base is much like the pip of a one."""
    lean, cloth = random.normal(0, 0.45 * radius, 2), any_colour(random) * random.uniform(0.15, 1)
    fill(picture, oval(centre + random.normal(0, 0.3 * radius, 2), radius), 0, 0.2 * radius, random.uniform(0, 0.6))
    base = oval(centre, radius * 0.9, random.uniform(1, 1.3), random.uniform(0, 7), 1 if random.random() < 0.9 else 0.1)
    fill(picture, base, random_colour(random))
    for height in np.linspace(0, 1.5, random.integers(2, 6)):
        at, size = centre + height * lean + random.normal(0, 0.13 * radius, 2), radius * random.uniform(0.15, 0.55)
        paint = cloth * random.uniform(0.4, 1.4) if random.random() < 0.75 else any_colour(random)
        fill(picture, oval(at, size, random.uniform(1, 1.6), random.uniform(0, 7)), paint)
    for at in centre + lean + random.normal(0, 0.45 * radius, (random.integers(4), 2)):
        limb = oval(at, radius * random.uniform(0.06, 0.16), random.uniform(2, 7), random.uniform(0, 7))
        fill(picture, limb, cloth if random.random() < 0.6 else any_colour(random))
    add_bead(picture, centre + 1.8 * lean, radius * random.uniform(0.18, 0.36), random)


def add_bead(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A ball with a highlight, as a pip of a much larger die is too."""
    colour, towards_light = any_colour(random), random.normal(0, 0.22 * radius, 2)
    fill(picture, oval(centre, radius), colour * random.uniform(0.3, 0.9))
    fill(picture, oval(centre + towards_light, 0.6 * radius), colour, 0.25 * radius)
    if random.random() < 0.5:
        fill(picture, oval(centre + 1.5 * towards_light, radius * random.uniform(0.08, 0.25)), 1, 0.5)


def add_counter(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A plain disc, a draughtsman, a washer or a shirt button."""
    colour, aspect, turn = any_colour(random), random.uniform(1, 1.3), random.uniform(0, 7)
    fill(picture, oval(centre + random.normal(0, 0.15 * radius, 2), radius, aspect, turn), 0, 1, random.uniform(0, 0.7))
    fill(picture, oval(centre, radius, aspect, turn), colour)
    if random.random() < 0.6:
        inner = any_colour(random) if random.random() < 0.5 else colour * random.uniform(0.5, 1.3)
        fill(picture, oval(centre, radius * random.uniform(0.45, 0.88), aspect, turn), inner)
    if random.random() < 0.15:
        for hole in (SQUARE @ rotation(turn))[:: random.integers(1, 3)]:
            fill(picture, oval(centre + 0.18 * radius * hole, 0.09 * radius), 0.02)


def add_coin(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A coin or token whose numerals, emblem and lettering catch the light."""
    relief = np.zeros(picture.shape[:2], np.uint8)
    corner = (centre + random.normal((-0.5, 0.3), 0.15) * radius).astype(int).tolist()
    numerals = "".join(random.choice(list(string.digits), random.integers(3)))
    cv2.putText(relief, numerals, corner, cv2.FONT_HERSHEY_SIMPLEX, radius / 32, 255, 1, cv2.LINE_AA)
    emblem = centre + random.normal(0, 0.28 * radius, (random.integers(3, 14), 2))
    lettering = oval(centre, 0.78 * radius)[random.random(28) < random.random()]
    for at in (*emblem, *lettering):
        cv2.circle(relief, at.astype(int).tolist(), int(radius * random.uniform(0, 0.14)), 255, -1, cv2.LINE_AA)
    height = cv2.GaussianBlur(relief / np.float32(255), (0, 0), 0.7)
    shade = np.tensordot(random.normal(0, 1.6, 3), [height / 2, *np.gradient(height)], 1).astype(np.float32)
    shade += noise(len(picture), radius, random) * random.uniform(0, 0.4)
    metal = (wood_colour(random), random_colour(random, saturation=(0, 0.2)))[random.integers(2)]
    fill(picture, oval(centre + random.normal(0, 0.07 * radius, 2), radius), 0, 0.8, random.uniform(0.2, 0.8))
    fill(picture, oval(centre, radius), metal * np.float32(random.uniform(0.6, 2)))
    fill(picture, oval(centre, radius * random.uniform(0.85, 0.97)), tint(shade, metal))


def add_block(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A square thing with blotches and no pips: a cork tile, a crate, a rock or a plug."""
    colour = (wood_colour(random), any_colour(random), np.full(3, 0.02, np.float32))[random.integers(3)]
    outline = oval(centre, radius, random.uniform(1, 1.3), random.uniform(0, 7), random.uniform(0.02, 0.6))
    fill(
        picture,
        centre + (outline - centre) * random.uniform(1, 1.2) + random.normal(0, 0.1 * radius, 2),
        any_colour(random),
    )
    fill(picture, outline, tint(cork_grain(len(picture), random), colour))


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


def add_finger(picture: Image, centre: Image, radius: float, random: Generator) -> Image:
    """Its nail is at the centre. Returns its outline."""
    turn, skin, length = random.uniform(0, 7), wood_colour(random), random.uniform(2.5, 6)
    along = np.array([np.cos(turn), np.sin(turn)]) * radius
    outline = oval(centre + along * (length - 1), radius, length, turn, 0.7)
    fill(picture, outline + random.normal(0, radius / 2, 2), 0, radius / 3, 0.5)
    fill(picture, outline, skin * np.float32(0.6), 0.6)
    fill(picture, oval(centre + along * (length - 1), 0.7 * radius, length * 1.35, turn, 0.7), skin, radius / 5)
    fill(picture, oval(centre, 0.5 * radius, 1.3, turn, 0.7), skin + np.float32(0.1), 0.8, random.uniform(0, 1))
    return outline.astype(np.float32)


def add_shape(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A cable, or a plain patch."""
    turn, colour = random.uniform(0, 7), any_colour(random)
    if random.random() < 0.4:
        fill(picture, oval(centre, random.uniform(0.5, 4), random.uniform(5, 40), turn, 0.3), colour)
    else:
        fill(picture, oval(centre, radius, log_uniform(random, 1, 2.5), turn, random.uniform(0.05, 1)), colour)


CLUTTER = (
    *[add_figure] * 4, *[add_tray] * 3, *[add_coin] * 2,
    add_bead, add_counter, add_block, add_spots, add_text, add_finger, add_shape,
)  # fmt: skip
