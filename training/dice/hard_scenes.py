"""Scenes for the second round of training: dice of unusual makes, among the things that are most like dice."""

import string
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from training.dice.cube import Make, random_make
from training.dice.scenes import SIZE_PX, Label, add_dice, photograph
from training.dice.surfaces import (
    Image,
    add_shape,
    any_colour,
    fill,
    log_uniform,
    noise,
    oval,
    random_colour,
    random_table,
    wood_colour,
)


def render_hard_scene(seed: int) -> tuple[Image, list[Label]]:
    """Returns an 8-bit BGR picture and its dice. The same seed gives the same scene."""
    random = np.random.default_rng(seed)
    picture = random_table(SIZE_PX, random)
    if random.random() < 0.12:
        _add_weave(picture, random)
    for _ in range(random.integers(3, 10)):
        add = DECOYS[random.integers(len(DECOYS))]
        add(picture, random.uniform(0, SIZE_PX, 2), log_uniform(random, 8, 20), random)
    labels = add_dice(picture, _unusual_make, (25, 45, 50), random)
    # A camera exposes for what it sees. A die lost in the dark would teach the network to see dice in any dark blot.
    picture *= np.float32(np.clip(0.6 / np.percentile(picture[::4, ::4], 97), 1, 5))
    return photograph(picture, random), labels


def _unusual_make(random: Generator) -> Make:
    """Pips that huddle in the middle or crowd the edges, with dirt, glare and well-worn corners."""
    make, spacing = random_make(random), random.uniform(0.33, 0.6)
    radius = float(np.clip(spacing * random.uniform(0.3, 0.54), 0.13, 0.28))
    return replace(
        make,
        pip_spacing=spacing,
        pip_radius=radius,
        ace_radius=make.ace_radius if make.ace_radius > make.pip_radius else radius * random.uniform(1, 1.2),
        six_width=max(random.uniform(0.7, 1.15), 1.65 * radius / spacing),
        corner_radius=random.uniform(1.33, 1.5) if random.random() < 0.5 else make.corner_radius,
        dirt=random.uniform(0.3, 0.9) * (random.random() < 0.25),
        glare=random.uniform(0, 0.25) * (random.random() < 0.25),
    )


def _add_weave(picture: Image, random: Generator) -> None:
    """Coarse cloth or polka dots: a lattice of spots with no face round it."""
    pitch, turn = log_uniform(random, 4, 16), random.uniform(0, 7)
    axes = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]) * [[1], [random.uniform(0.6, 1)]]
    phases = np.tensordot(axes * 2 * np.pi / pitch, np.mgrid[:SIZE_PX, :SIZE_PX], 1)
    unevenness = random.uniform(0, 0.8)
    waves = sum(np.cos(phase + unevenness * noise(SIZE_PX, 2 * pitch, random)) for phase in phases)
    spots = np.clip(waves - random.uniform(0.2, 1.2) + unevenness * noise(SIZE_PX, pitch, random), 0, 1)
    picture *= np.float32(random.uniform(0.1, 1))
    picture += (any_colour(random) - picture) * spots[..., None]


def add_struck_coin(picture: Image, centre: Image, radius: float, random: Generator) -> None:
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
    shade = np.tensordot(random.normal(0, 1.6, 3), [height / 2, *np.gradient(height)], 1)
    shade += noise(len(picture), radius, random) * random.uniform(0, 0.4)
    metal = (wood_colour(random), random_colour(random, saturation=(0, 0.2)))[random.integers(2)]
    fill(picture, oval(centre + random.normal(0, 0.07 * radius, 2), radius), 0, 0.8, random.uniform(0.2, 0.8))
    fill(picture, oval(centre, radius), metal * np.float32(random.uniform(0.6, 2)))
    fill(picture, oval(centre, radius * random.uniform(0.85, 0.97)), np.exp(shade)[..., None] * metal)


def add_figure(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A mini with a round head and limbs, whose head on its base is much like the pip of a one."""
    lean, cloth = random.normal(0, 0.4 * radius, 2), any_colour(random) * np.float32(random.uniform(0.15, 1))
    fill(picture, oval(centre + random.normal(0, 0.3 * radius, 2), radius), 0, 0.2 * radius, random.uniform(0, 0.6))
    fill(picture, oval(centre, radius, random.uniform(1, 1.15), random.uniform(0, 7)), random_colour(random))
    for height in np.linspace(0, 1.5, random.integers(2, 6)):
        at, size = centre + height * lean + random.normal(0, 0.1 * radius, 2), radius * random.uniform(0.25, 0.55)
        shaded = cloth * np.float32(random.uniform(0.4, 1.4))
        fill(picture, oval(at, size, random.uniform(1, 1.5), random.uniform(0, 7)), shaded)
    for at in centre + lean + random.normal(0, 0.45 * radius, (random.integers(4), 2)):
        limb = oval(at, radius * random.uniform(0.06, 0.16), random.uniform(2, 6), random.uniform(0, 7))
        fill(picture, limb, cloth if random.random() < 0.6 else any_colour(random))
    head, size, skin = centre + 1.8 * lean, radius * random.uniform(0.2, 0.36), any_colour(random)
    fill(picture, oval(head, size), skin * np.float32(0.5))
    fill(picture, oval(head + random.normal(0, 0.2 * size, 2), 0.6 * size), skin, 0.3 * size)


def add_tile(picture: Image, centre: Image, radius: float, random: Generator) -> None:
    """A square with no pips: a cork tile, a plug, or a whole board far away, with blotches anywhere on it."""
    colour = (wood_colour(random), any_colour(random), np.full(3, 0.02, np.float32))[random.integers(3)]
    outline = oval(centre, radius, random.uniform(1, 1.3), random.uniform(0, 7), random.uniform(0.02, 0.4))
    grain = noise(len(picture), log_uniform(random, 1.2, 5), random)
    shade = grain * random.uniform(0, 0.3) - np.clip(2 * (grain - random.uniform(0.8, 2)), 0, random.uniform(0, 1.5))
    fill(picture, centre + (outline - centre) * random.uniform(1, 1.2), any_colour(random))
    fill(picture, outline, np.exp(shade)[..., None] * colour)


DECOYS = (add_struck_coin, add_struck_coin, add_figure, add_figure, add_figure, add_tile, add_tile, add_shape)
