"""Short rendered films of dice, minis and a hand."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from calibration.board import Board
from training.dice.clutter import add_figure
from training.dice.cube import Make, render_die

SIZE, SIDE_PX = (800, 600), 44
BOARD = Board.from_corners([(20, 100), (440, 100), (440, 520), (20, 520)])
"""It is not drawn, and only gives the scale."""
FELT, WOOD, SKIN = (60, 120, 30), (100, 135, 185), (105, 140, 195)
"""In BGR. A hand is hard to tell from this wood."""
WHITE, RED = (225, 230, 230), (35, 30, 180)
REACH_PX = 56
"""Of a sprite, from its centre."""


class Die(NamedTuple):
    value: int
    """0 for a blank face."""
    x: float
    y: float
    pose: int = 0
    """The seed of its turn and its light."""
    body: tuple[int, int, int] = WHITE
    tilt_deg: float = 10

    def sprite(self):
        return _draw_die(self.value, self.pose, self.body, self.tilt_deg)


class Mini(NamedTuple):
    x: float
    y: float
    pose: int = 0

    def sprite(self):
        return _draw_mini(self.pose)


class Film:
    """Each method adds the frames of one thing that a player does. `lying` are the dice and minis at rest.

    The `table` is a colour or a picture. `shadow` is the share of the light that a hand blocks, and `shutter` the share
    of the time between frames for which what moves is blurred.
    """

    def __init__(self, *lying, table=FELT, fps=10, skin=SKIN, shadow=0, shutter=0):
        self.lying, self.fps, self.frames = list(lying), fps, []
        self._table = _draw_surface(table) if isinstance(table, tuple) else table
        self._skin, self._shadow, self._shutter = skin, shadow, shutter
        self.wait(0.5)

    def __iter__(self):
        return ((number / self.fps, frame) for number, frame in enumerate(self.frames))

    def wait(self, seconds):
        self.frames += [self._draw()] * round(seconds * self.fps)
        return self

    def throw(self, *dice, seconds=0.4, hand=True, pause=0.8):
        """They slow evenly, and turn in step with their travel, showing another face at each quarter turn."""
        fingers = (dice[0].x, 40) if hand else None
        self.frames += [self._draw(fingers=fingers)] * 2
        shares = self._shares(seconds)
        for number, share in enumerate(shares[:-1], 1):
            left = (1 - share) ** 2
            rolling = [
                die._replace(
                    value=(die.value + math.ceil(4 * left) - 1) % 6 + 1 if die.value else 0,
                    y=die.y - left * (die.y - 40),
                    pose=die.pose + number,
                    tilt_deg=30,
                )
                for die in dice
            ]
            self.frames.append(self._draw(rolling, fingers, 2 * (1 - share) * (dice[0].y - 40) / len(shares)))
        self.lying += dice
        self.rested_at = len(self.frames) / self.fps
        return self.wait(pause)

    def reach(self, x, y, take=None, leave=None):
        """A hand covers a place, and goes."""
        self._sweep(x, -40, y + 60)
        self.lying = [each for each in [*self.lying, leave] if each and each != take]
        self._sweep(x, y + 60, -40)
        return self.wait(0.5)

    def pick_up(self, thing):
        return self.reach(thing.x, thing.y, take=thing)

    def put_down(self, thing):
        return self.reach(thing.x, thing.y, leave=thing)

    def carry(self, thing, leave=False):
        """It comes in plain view on the fingertips, waits at its place, and stays there or goes with the hand."""
        self._sweep(thing.x, -60, thing.y - 10, thing, 0.8)
        self.frames += [self._draw([thing], (thing.x, thing.y - 10))] * self.fps
        self.lying += [thing] * leave
        self._sweep(thing.x, thing.y - 10, -60, None if leave else thing)
        return self.wait(0.5)

    def push(self, die, by):
        """With a fingertip, which stays behind the die."""
        self._sweep(die.x, -40, die.y - 26)
        self.lying.remove(die)
        self._sweep(die.x, die.y - 26, die.y - 26 + by, die, 0.6, ahead_px=26)
        self.lying.append(die._replace(y=die.y + by))
        self._sweep(die.x, die.y - 26 + by, -40)
        return self.wait(0.5)

    def change_light(self, gain):
        self.frames += [cv2.convertScaleAbs(self._draw(), alpha=gain)] * self.fps
        return self

    def _shares(self, seconds):
        return np.linspace(0, 1, round(seconds * self.fps) + 1)[1:]

    def _sweep(self, x, start, end, held=None, seconds=0.4, ahead_px=10):
        """The hand gathers speed and loses it smoothly."""
        places = start + (end - start) * (1 - np.cos(np.pi * self._shares(seconds))) / 2
        for y, step in zip(places, np.abs(np.gradient(places)), strict=True):
            moving = [held._replace(y=y + ahead_px)] if held else []
            self.frames.append(self._draw(moving, (x, y), step * (y != end)))

    def _draw(self, moving=(), fingers=None, step_px=0):
        frame = self._table.copy()
        for thing in self.lying:
            _paste(frame, thing.sprite(), thing.x, thing.y)
        if fingers:
            self._draw_hand(frame, *map(round, fingers))
        for thing in moving:
            _paste(frame, cv2.blur(thing.sprite(), (1, 1 + round(self._shutter * step_px))), thing.x, thing.y)
        return frame

    def _draw_hand(self, frame, x, y):
        lines = [(across, -short - 20, -200, 38) for across, short in ((-76, 60), (-38, 30), (0, 0), (38, 30))]
        lines.append((-19, -170, -900, 170))
        if self._shadow:
            light = np.full((SIZE[1] // 8, SIZE[0] // 8, 3), 255, np.uint8)
            for across, tip, root, width in lines:
                ends = [((x + across + 40) // 8, (y + along + 25) // 8) for along in (tip, root)]
                cv2.line(light, *ends, (255 * (1 - self._shadow),) * 3, width // 8 + 1)
            cv2.multiply(frame, cv2.resize(cv2.blur(light, (5, 5)), SIZE), frame, 1 / 255)
        for across, tip, root, width in lines:
            for shade, inset in ((1 - self._shadow, 0), (1, 8)):
                colour = [shade * part for part in self._skin]
                cv2.line(frame, (x + across, y + tip), (x + across, y + root), colour, width - inset)


@cache
def _draw_surface(colour):
    grain = cv2.resize(np.random.default_rng(0).normal(1, 0.03, (150, 200)), SIZE)
    return np.uint8(np.clip(grain[..., None] * colour, 0, 255))


@cache
def _draw_die(value, pose, body, tilt_deg):
    """In BGR that has been multiplied by its alpha, and that alpha."""
    pip = 0.01 if sum(body) > 450 else 0.8
    make = Make((np.float32(body) / 255) ** 2.2, np.full(3, pip, np.float32))
    die = render_die(make, value, SIDE_PX, math.radians(tilt_deg), 0, np.random.default_rng(pose))
    sprite = np.zeros((2 * REACH_PX, 2 * REACH_PX, 4), np.float32)
    cv2.fillConvexPoly(sprite, np.int32(die.footprint + REACH_PX + 5), (0, 0, 0, 0.4))
    colour = 255 * np.clip(die.colour * die.alpha[..., None] ** 1.2, 0, 1) ** (1 / 2.2)
    shift = np.float32([(1, 0, REACH_PX - die.centre[0]), (0, 1, REACH_PX - die.centre[1])])
    body = cv2.warpAffine(np.dstack([colour, die.alpha]), shift, sprite.shape[:2])
    return cv2.GaussianBlur(body + sprite * (1 - body[..., 3:]), (3, 3), 0)


@cache
def _draw_mini(pose):
    on_black, on_white = (np.full((2 * REACH_PX, 2 * REACH_PX, 3), level, np.float32) for level in (0, 1))
    for picture in (on_black, on_white):
        add_figure(picture, np.full(2, REACH_PX), SIDE_PX / 2, np.random.default_rng(pose))
    alpha = 1 - (on_white - on_black)[..., :1]
    return np.dstack([255 * np.clip(on_black * alpha.clip(0) ** 1.2, 0, 1) ** (1 / 2.2), alpha])


def _paste(frame, sprite, x, y):
    left, top = round(x) - REACH_PX, round(y) - REACH_PX
    region = frame[max(top, 0) : max(top + len(sprite), 0), max(left, 0) : left + len(sprite)]
    part = sprite[max(-top, 0) :, max(-left, 0) :][: region.shape[0], : region.shape[1]]
    region[:] = np.clip(part[..., :3] + region * (1 - part[..., 3:]), 0, 255)
