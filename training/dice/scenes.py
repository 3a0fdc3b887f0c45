"""Small labelled pictures of dice among clutter, as a poor camera in poor light would take them."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from training.dice.clutter import add_finger, random_table
from training.dice.cube import Sprite, random_make, render_die
from training.dice.surfaces import Image, fill, log_uniform, oval

SIZE_PX, TABLE_PX = 128, 176
MIN_SIDE_PX, MAX_SIDE_PX = 15, 35
"""The network learns dice of these sizes. The reader scales a photo until its dice are among them."""
SCENES_A_TABLE, DICE_A_TABLE = 5, 12
"""A table and its dice cost more to draw than to photograph, so each is photographed several times, rearranged."""
MAX_OVERHEAD_TILT, MAX_PROPPED_TILT = np.radians([33, 60])
"""Past the first, a side can look just like a top, and only the picture's being upright tells which is which."""


class Label(NamedTuple):
    value: int
    x: float
    y: float
    """The centre of the top face."""
    side_px: float


class Scene(NamedTuple):
    picture: Image
    """In 8-bit BGR."""
    top_pips: Image
    """How much of each pixel is a pip of a top face, from 0 to 255."""
    labels: list[Label]
    is_upright: bool
    """Whether its dice are seen at such a slant that the picture must stay this way up."""


class _Die(NamedTuple):
    value: int
    """0 if it is not to be read: a blank cube, or one of a size that another level of the pyramid reads."""
    side_px: float
    sprite: Sprite


def render_scenes(seed: int) -> Iterator[Scene]:
    """Several photographs of one table. The same seed gives the same scenes."""
    random = np.random.default_rng(seed)
    table, is_upright = random_table(TABLE_PX, random), random.random() < 0.45
    sides_px = [log_uniform(random, MIN_SIDE_PX, MAX_SIDE_PX) for _ in range(DICE_A_TABLE)]
    dice = [_random_die(side_px, is_upright, random) for side_px in sides_px]
    if random.random() < 0.4:
        dice[0] = _random_die(random.uniform(6, 10.5), is_upright, random)._replace(value=0)
    for _ in range(SCENES_A_TABLE):
        picture = _crop(table, random)
        thrown = [dice[n] for n in random.permutation(len(dice))[: random.choice([2, 6, 9, 12, 12])]]
        if random.random() < 0.04:
            thrown = [_random_die(log_uniform(random, 48, 120), is_upright, random)._replace(value=0)]
        top_pips, labels = _add_dice(picture, thrown, random)
        if labels and random.random() < 0.1:
            _, x, y, side_px = labels[0]
            finger = add_finger(picture, np.array([x, y]) + random.normal(0, 0.8 * side_px, 2), 0.45 * side_px, random)
            # A face that is partly hidden is not to be guessed at.
            labels = [each for each in labels if cv2.pointPolygonTest(finger, each[1:3], True) < -0.3 * each.side_px]
        yield Scene(photograph(picture, random), top_pips, labels, is_upright)


def _random_die(side_px: float, is_upright: bool, random: Generator) -> _Die:
    tilt, roll = MAX_OVERHEAD_TILT * random.random() ** 0.7, random.uniform(-np.pi, np.pi)
    if is_upright:
        roll = random.normal(0, 0.35) if random.random() < 0.5 else roll * 0.75
        steepest = MAX_OVERHEAD_TILT + (MAX_PROPPED_TILT - MAX_OVERHEAD_TILT) * np.cos(roll / 2) ** 2.5
        tilt = random.uniform(0.55, 1) * steepest
    value = int(random.integers(1, 7)) * (random.random() > 0.03)
    return _Die(value, side_px, render_die(random_make(random), value, side_px, tilt, roll, random))


def _crop(table: Image, random: Generator) -> Image:
    """Part of a table, turned and zoomed at random."""
    warp = cv2.getRotationMatrix2D((TABLE_PX / 2, TABLE_PX / 2), random.uniform(0, 360), log_uniform(random, 0.8, 1.25))
    warp[:, 2] += random.uniform(-20, 20, 2) - (TABLE_PX - SIZE_PX) / 2
    return cv2.warpAffine(table, warp, (SIZE_PX, SIZE_PX), borderMode=cv2.BORDER_REPLICATE)


def _add_dice(picture: Image, dice: list[_Die], random: Generator) -> tuple[Image, list[Label]]:
    """Scatters as many as find room, with some touching. Returns the pips of their top faces, and their labels."""
    taken, top_pips = np.zeros((2, SIZE_PX, SIZE_PX), np.float32)
    placed: list[tuple[_Die, int, int]] = []
    for die in dice:
        for _ in range(3):
            at = random.uniform(3, SIZE_PX - 3, 2)
            if placed and random.random() < 0.3:
                (last, *last_at), turn = placed[-1], random.uniform(0, 7)
                at = last_at + np.array([np.cos(turn), np.sin(turn)]) * random.uniform(0.5, 0.7) * (
                    die.side_px + last.side_px
                )
            x, y = at.clip(1, SIZE_PX - 2).astype(int).tolist()
            region, part = _overlap(taken, die.sprite, x, y)
            if (taken[region] * die.sprite.alpha[part]).sum() < 0.04 * die.side_px**2:
                taken[region] += die.sprite.alpha[part]
                top_pips[region] += die.sprite.top_pips[part] * bool(die.value)
                placed.append((die, x, y))
                break
    darkness, softness = random.uniform(0.05, 0.85), log_uniform(random, 0.02, 0.2)
    for die, x, y in placed:
        fill(picture, die.sprite.shadow + np.array([x, y]), 0, softness * die.side_px, darkness)
        fill(picture, die.sprite.footprint + np.array([x, y]), 0, 0.07 * die.side_px, random.uniform(0, 0.6))
    for die, x, y in placed:
        paste(picture, die.sprite, x, y)
    labels = [Label(die.value, x, y, die.side_px) for die, x, y in placed if die.value]
    return cv2.convertScaleAbs(top_pips, alpha=255), labels


def paste(picture: Image, sprite: Sprite, x: int, y: int) -> None:
    """Draws a die with the centre of its top face at a pixel."""
    region, part = _overlap(picture, sprite, x, y)
    picture[region] += sprite.colour[part] - picture[region] * sprite.alpha[part][..., None]


def _overlap(picture: Image, sprite: Sprite, x: int, y: int) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """The part of a picture that a sprite at a pixel covers, and the part of the sprite that covers it."""
    left, top = x - sprite.centre[0], y - sprite.centre[1]
    height, width = sprite.alpha.shape
    region = np.s_[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    rows, columns = picture[region].shape[:2]
    return region, np.s_[max(-top, 0) : max(-top, 0) + rows, max(-left, 0) : max(-left, 0) + columns]


def photograph(picture: Image, random: Generator) -> Image:
    """Adds a cast shadow, exposure, white balance, flare, blur, sharpening, noise and JPEG, each at random."""
    if random.random() < 0.25:
        shaded = cv2.transform(picture, np.diag(random.uniform(0.15, 0.7) * np.exp(random.normal(0, 0.15, 3))))
        outline = oval(random.uniform(0, SIZE_PX, 2), random.uniform(15, 70), 4, random.uniform(0, 7), 0.3)
        fill(picture, outline, shaded, log_uniform(random, 0.7, 6))
    # A camera that exposes for a dark table burns a white die out, and its pips turn small and pale.
    gain = log_uniform(random, *((0.15, 0.5), (0.5, 1.6), (1.6, 3.2))[random.choice(3, p=[0.13, 0.7, 0.17])])
    gain = min(gain, 0.85 / max(float(np.median(picture[::8, ::8, 1])), 0.01))
    flare = np.full(3, gain * 0.06 * random.random() ** 4)
    picture = cv2.transform(picture, np.column_stack([np.diag(gain * np.exp(random.normal(0, 0.12, 3))), flare]))
    picture = cv2.GaussianBlur(picture, (0, 0), random.uniform(0.25, 0.7 if random.random() < 0.7 else 1.15))
    picture = np.clip(picture, 1e-5, 1) ** (1 / random.uniform(1.6, 2.5))
    if random.random() < 0.35:
        picture += (picture - cv2.GaussianBlur(picture, (0, 0), 1.2)) * random.uniform(0.2, 1.2)
    picture += (random.random(picture.shape, np.float32) - 0.5) * (0.1 * random.random() ** 3)
    eight_bit: Image = np.clip(picture * 255, 0, 255).astype(np.uint8)
    if random.random() < 0.4:
        _, jpeg = cv2.imencode(".jpg", eight_bit, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(60, 96))])
        eight_bit = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return eight_bit
