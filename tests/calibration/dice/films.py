"""Short rendered films of dice and a hand, seen from above."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

SIZE, SIDE_PX = (800, 600), 44
FELT, WOOD, SKIN = (60, 120, 30), (100, 135, 185), (105, 140, 195)
"""In BGR. A hand is hard to tell from this wood."""
WHITE, RED = (225, 230, 230), (35, 30, 180)
CORNERS, DIAGONAL = [(-1, -1), (1, 1), (-1, 1), (1, -1)], [(-1, -1), (1, 1)]
PIPS = {1: [(0, 0)], 2: DIAGONAL, 3: [*DIAGONAL, (0, 0)], 4: CORNERS, 5: [*CORNERS, (0, 0)]}
PIPS[6] = [*CORNERS, (-1, 0), (1, 0)]


class Die(NamedTuple):
    value: int
    """0 for a blank face."""
    x: float
    y: float
    turn: float = 0.3
    body: tuple[int, int, int] = WHITE


class Film:
    """Each method adds the frames of one thing that a player does. `lying` are the dice at rest."""

    def __init__(self, *lying, table=FELT, fps=10):
        self.lying, self.fps, self.frames, self._table = list(lying), fps, [], table
        self.wait(0.5)

    def __iter__(self):
        return ((number / self.fps, frame) for number, frame in enumerate(self.frames))

    def wait(self, seconds):
        self.frames += [self._draw()] * round(seconds * self.fps)
        return self

    def throw(self, *dice, seconds=0.4, hand=True):
        """They slow evenly, and turn in step with their travel, showing another face at each quarter turn."""
        fingers = (dice[0].x, 40) if hand else None
        self.frames += [self._draw(fingers=fingers)] * 2
        for share in self._shares(seconds)[:-1]:
            left = (1 - share) ** 2
            rolling = [
                die._replace(
                    value=(die.value + math.ceil(4 * left) - 1) % 6 + 1 if die.value else 0,
                    y=die.y - left * (die.y - 40),
                    turn=die.turn + 3 * left,
                )
                for die in dice
            ]
            self.frames.append(self._draw(rolling, fingers))
        self.lying += dice
        self.rested_at = len(self.frames) / self.fps
        return self.wait(0.8)

    def reach(self, x, y, take=None, leave=None):
        """A hand covers a place, and goes."""
        self._sweep(x, -40, y + 60)
        self.lying = [die for die in [*self.lying, leave] if die and die != take]
        self._sweep(x, y + 60, -40)
        return self.wait(0.5)

    def pick_up(self, die):
        return self.reach(die.x, die.y, take=die)

    def put_down(self, die):
        return self.reach(die.x, die.y, leave=die)

    def push(self, die, by):
        """With a fingertip, which stays behind the die."""
        self._sweep(die.x, -40, die.y - 26)
        self.lying.remove(die)
        for share in self._shares(0.6):
            moved = die._replace(y=die.y + share * by)
            self.frames.append(self._draw([moved], (die.x, moved.y - 26)))
        self.lying.append(moved)
        self._sweep(die.x, moved.y - 26, -40)
        return self.wait(0.5)

    def change_light(self, gain):
        self.frames += [cv2.convertScaleAbs(self._draw(), alpha=gain)] * self.fps
        return self

    def _shares(self, seconds):
        return np.linspace(0, 1, round(seconds * self.fps) + 1)[1:]

    def _sweep(self, x, start, end):
        self.frames += [self._draw(fingers=(x, start + share * (end - start))) for share in self._shares(0.4)]

    def _draw(self, moving=(), fingers=None):
        frame = _surface(self._table).copy()
        for die in (*self.lying, *moving):
            _draw_die(frame, die, tuple(0.6 * part for part in self._table))
        if fingers:
            x, y = map(round, fingers)
            for across, short in ((-76, 60), (-38, 30), (0, 0), (38, 30)):
                cv2.line(frame, (x + across, y - short - 20), (x + across, y - 200), SKIN, 38)
            cv2.line(frame, (x - 19, y - 170), (x - 19, y - 900), SKIN, 170)
        return cv2.GaussianBlur(frame, (3, 3), 0)


@cache
def _surface(colour):
    grain = cv2.resize(np.random.default_rng(0).normal(1, 0.03, (150, 200)), SIZE)
    return np.uint8(np.clip(grain[..., None] * colour, 0, 255))


def _draw_die(frame, die, shadow):
    cos, sin = math.cos(die.turn), math.sin(die.turn)

    def place(points, reach):
        return np.int32(np.round(np.array(points) @ [[cos, sin], [-sin, cos]] * reach * SIDE_PX + (die.x, die.y)))

    outline = place([(-1, -1), (1, -1), (1, 1), (-1, 1)], 0.5)
    cv2.fillConvexPoly(frame, outline + 5, shadow, cv2.LINE_AA)
    cv2.fillConvexPoly(frame, outline, die.body, cv2.LINE_AA)
    for pip in place(PIPS[die.value], 0.27).tolist() if die.value else ():
        cv2.circle(frame, pip, 4, (25, 25, 25) if die.body == WHITE else WHITE, -1, cv2.LINE_AA)
