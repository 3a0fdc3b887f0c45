"""Small labelled pictures of dice among clutter, as a poor camera in poor light would take them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from training.dice.cube import Make, Sprite, random_make, render_die
from training.dice.surfaces import CLUTTER, Image, add_finger, fill, log_uniform, oval, random_table

SIZE_PX = 128
USUAL_SIDE_PX = (15, 34)
"""The network learns dice of these sizes. The reader scales a photo until its dice are among them."""


class Label(NamedTuple):
    value: int
    x: float
    y: float
    """The centre of the top face."""
    side_px: float


def render_scene(seed: int) -> tuple[Image, list[Label]]:
    """Returns an 8-bit BGR picture and its dice. The same seed gives the same scene."""
    random = np.random.default_rng(seed)
    picture = random_table(SIZE_PX, random)
    for _ in range(random.integers(6)):
        add = CLUTTER[random.integers(len(CLUTTER))]
        add(picture, random.uniform(0, SIZE_PX, 2), log_uniform(random, 5, 22), random)
    labels = add_dice(picture, random_make, (20, 35, 47), random)
    if labels and random.random() < 0.08:
        _, x, y, side_px = labels[0]
        add_finger(picture, np.array([x, y]) + random.normal(0, 0.7 * side_px, 2), 0.45 * side_px, random)
    return photograph(picture, random), labels


def add_dice(
    picture: Image, new_make: Callable[[Generator], Make], max_tilts_deg: Sequence[int], random: Generator
) -> list[Label]:
    """Now and then they are far too large, so that the network learns not to read one pip as a whole die."""
    huge = random.random() < 0.06
    usual_px = random.uniform(50, 110) if huge else log_uniform(random, *USUAL_SIDE_PX)
    labels: list[Label] = []
    sprites = []
    make = new_make(random)
    for _ in range(1 if huge else random.choice([0, 3, 6, 9, 12])):
        side_px, at = usual_px * random.uniform(0.9, 1.1), random.uniform(4, SIZE_PX - 4, 2)
        if labels and random.random() < 0.3:  # touching the last
            turn = random.uniform(0, 7)
            at = np.array(labels[-1][1:3]) + np.array([np.cos(turn), np.sin(turn)]) * usual_px * random.uniform(
                1.1, 1.5
            )
        x, y = at.round().astype(int).tolist()
        crowded = any(np.hypot(x - other.x, y - other.y) < 1.12 * usual_px for other in labels)
        if crowded or not (0 <= x < SIZE_PX and 0 <= y < SIZE_PX):
            continue
        make = make if random.random() < 0.35 else new_make(random)
        value = int(random.integers(1, 7)) * (random.random() > 0.04)
        tilt = np.radians(random.uniform(0, random.choice(max_tilts_deg)))
        labels.append(Label(value, x, y, side_px))
        sprites.append(render_die(make, value, side_px, tilt, random))
    darkness, softness = random.uniform(0.05, 0.85), log_uniform(random, 0.02, 0.25)
    for label, sprite in zip(labels, sprites, strict=True):
        at = np.array([label.x, label.y])
        outline = cv2.convexHull(sprite.shadow.astype(np.float32))[:, 0]
        fill(picture, outline + at, 0, softness * label.side_px, darkness)
        fill(picture, sprite.footprint[[0, 1, 3, 2]] * 0.9 + at, 0, 0.08 * label.side_px, random.uniform(0, 0.6))
    for label, sprite in zip(labels, sprites, strict=True):
        paste(picture, sprite, int(label.x), int(label.y))
    return [label for label in labels if label.value and not huge]


def paste(picture: Image, sprite: Sprite, x: int, y: int) -> None:
    """Draws a die with the centre of its top face at a pixel."""
    left, top = x - sprite.centre[0], y - sprite.centre[1]
    height, width = sprite.alpha.shape
    region = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    part = np.s_[max(-top, 0) : max(-top, 0) + region.shape[0], max(-left, 0) : max(-left, 0) + region.shape[1]]
    region *= 1 - sprite.alpha[part][..., None]
    region += sprite.colour[part]


def photograph(picture: Image, random: Generator) -> Image:
    """Adds a cast shadow, glare, exposure, white balance, blur, sharpening, noise and JPEG, each at random."""
    if random.random() < 0.3:
        shaded = picture * (random.uniform(0.12, 0.7) * np.exp(random.normal(0, 0.15, 3))).astype(np.float32)
        outline = oval(random.uniform(0, SIZE_PX, 2), random.uniform(15, 70), 4, random.uniform(0, 7), 0.3)
        fill(picture, outline, shaded, log_uniform(random, 0.7, 8))
    gain = log_uniform(random, 0.07, 0.5) if random.random() < 0.15 else log_uniform(random, 0.5, 1.9)
    picture = picture * (gain * np.exp(random.normal(0, 0.14, 3))).astype(np.float32)
    picture += gain * 0.08 * random.random() ** 4
    picture = cv2.GaussianBlur(picture, (0, 0), random.uniform(0.25, 0.7 if random.random() < 0.7 else 1.2))
    picture = cv2.pow(np.clip(picture, 0, 1), 1 / random.uniform(1.6, 2.5))
    if random.random() < 0.35:
        picture += (picture - cv2.GaussianBlur(picture, (0, 0), 1.2)) * random.uniform(0.2, 1.2)
    picture += random.standard_normal(picture.shape, np.float32) * 0.03 * random.random() ** 3
    eight_bit: Image = np.clip(picture * 255, 0, 255).astype(np.uint8)
    if random.random() < 0.5:
        _, jpeg = cv2.imencode(".jpg", eight_bit, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(55, 96))])
        eight_bit = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return eight_bit
