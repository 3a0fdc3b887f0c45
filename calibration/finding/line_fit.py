"""What the pyramid shows along a lattice and in the ring of squares round it: its seams, and its squares' colours."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from calibration.board import Points, remap_table
from calibration.finding.lattice import SEAM_WANDER_SQUARES, Lattice
from calibration.finding.pyramid import FAINTEST_EDGE, LEVELS_PER_NEPER, Pyramid, channel_mean

SAMPLES = 20
"""To the side of a square."""
REACH = 5
"""How far from its line a seam is looked for, in samples."""
CLEAR_SEAM = 0.3
"""How much straighter than the squares beside it a seam must be to count in full."""
SHADE_NEPERS, TINT_NEPERS = 0.5, 0.12
"""How much squares of one colour differ across a board: light changes brightness far more than hue."""


class Seams(NamedTuple):
    """The sides of squares that run one way, as [square along the line, line]. The ring's squares are included."""

    clarity: Points
    error: Points

    @property
    def presence(self) -> Points:
        """From 0 to 1: whether there is a seam just where the lattice puts it."""
        return self.clarity * np.exp(-0.5 * (self.error / (2.5 * SEAM_WANDER_SQUARES)) ** 2)


class LineFit:
    def __init__(self, pyramid: Pyramid, lattice: Lattice) -> None:
        self.lattice = lattice
        level = int(np.clip(np.log2(max(lattice.square_pixels, 1) / (0.9 * SAMPLES)), 0, len(pyramid.levels) - 1))
        xs, ys = ((np.arange((count + 2) * SAMPLES) + 0.5) / SAMPLES - 1 for count in (lattice.columns, lattice.rows))
        table = remap_table(lattice.homography, lattice.lens, xs, ys)
        flat = cv2.remap(
            pyramid.levels[level], table / 2**level, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        across, down = (cv2.Sobel(flat, cv2.CV_32F, dx, 1 - dx, scale=0.25) for dx in (1, 0))
        across_power, down_power = channel_mean(across * across), channel_mean(down * down)
        self._profiles = (
            straightness(across, across_power, down_power, (flat.shape[1], lattice.rows + 2)),
            straightness(down, down_power, across_power, (lattice.columns + 2, flat.shape[0])).T,
        )
        self.upright, self.level = map(find_seams, self._profiles)
        self._flat = flat

    def fitted(self, *, with_lens: bool = False) -> Lattice:
        """The lattice, moved onto its own seams. A whole board's rim is trusted less: a frame lies beside it."""
        seen, axes, errors, weights = [], [], [], []
        for seams, axis in ((self.upright, [0, 1]), (self.level, [1, 0])):
            error, weight = seams.error[1:-1], seams.clarity[1:-1].copy()
            weight[:, [0, -1]] *= 0.2 if with_lens else 1
            along, line = np.indices(error.shape)
            seen.append(np.stack([line + error, along + 0.5], axis=-1).reshape(-1, 2)[:, axis])
            axes.append(np.tile(axis[::-1], (error.size, 1)))
            errors.append(error.ravel())
            weights.append(weight.ravel())
        return self.lattice.fitted(*map(np.concatenate, (seen, axes, errors, weights)), with_lens=with_lens)

    @cached_property
    def strips(self) -> tuple[Points, Points]:
        """How much each column, and each row, looks like part of a board, from 0 to 1. The ring's come first and last.

        A strip of board is crossed by seams at every square, and has the board's colours.
        """
        alike = likeness(self._flat)
        columns = self.level.presence.mean(axis=1) * (0.4 + 0.6 * alike[1:-1].mean(axis=0))
        rows = self.upright.presence.mean(axis=1) * (0.4 + 0.6 * alike[:, 1:-1].mean(axis=1))
        return columns, rows

    @cached_property
    def clearness(self) -> float:
        """From 0 to 1: how much a usual strip of the block looks like board."""
        return float(np.median(np.concatenate([strips[1:-1] for strips in self.strips])))

    @cached_property
    def inner_lines(self) -> float:
        """From 0 to 1: how much of a seam runs along a usual line within the block, in the direction that has less."""
        return min(float(np.median(seams.presence[1:-1, 1:-1].mean(axis=0))) for seams in (self.upright, self.level))

    def halfway_lines(self) -> float:
        """The same for lines through the squares' middles, where a board has none, in the direction that has fewer."""
        half = SAMPLES // 2
        return min(float(find_seams(profiles[1:-1, half:-half]).presence.mean()) for profiles in self._profiles)


def straightness(slope: MatLike, power: MatLike, power_along: MatLike, size: tuple[int, int]) -> NDArray[np.float32]:
    """From 0 to 1: how steadily the colour changes in one sense along the whole side of a square.

    Every sample has one vote, however bold it is, so a faint seam beats a speck of cork or a white disc's rim.
    """
    scale = cv2.sqrt(power + 4 * power_along + FAINTEST_EDGE**2)
    votes = cv2.resize(cv2.divide(slope, cv2.merge([scale] * 3)), size, interpolation=cv2.INTER_AREA)
    return np.asarray(np.sqrt(channel_mean(votes * votes)), np.float32)


def find_seams(profiles: NDArray[np.float32]) -> Seams:
    """The best seam near each line that the profiles cross. Blurring joins a gap's two edges into one peak."""
    blurred = cv2.GaussianBlur(np.ascontiguousarray(profiles), (9, 1), 1.5)
    half = SAMPLES // 2
    round_lines = blurred[:, half:-half].reshape(len(blurred), -1, SAMPLES)
    peak = round_lines[..., half - REACH : half + REACH].argmax(axis=-1) + half - REACH
    squares, lines = np.ogrid[: len(peak), : peak.shape[1]]
    before, top, after = (round_lines[squares, lines, peak + step] for step in (-1, 0, 1))
    between = np.clip((after - before) / np.maximum(2 * (2 * top - before - after), 1e-6), -0.5, 0.5)
    clutter = np.minimum(round_lines[..., : half - REACH].mean(axis=-1), round_lines[..., half + REACH :].mean(axis=-1))
    clarity = np.clip((top - clutter) / CLEAR_SEAM, 0, 1) ** 2
    return Seams(clarity, (peak + between + 0.5 - half) / SAMPLES)


def likeness(flat: MatLike) -> Points:
    """From 0 to 1 for each square: whether a corner of it, which pieces leave bare, has the colour of the block's.

    Squares are compared with those that would match them on a chequered board.
    """
    rows, columns = flat.shape[0] // SAMPLES, flat.shape[1] // SAMPLES
    inset = SAMPLES // 5
    patches = cv2.blur(flat, (3, 3)).reshape(rows, SAMPLES, columns, SAMPLES, 3)
    corners = np.stack([patches[:, y, :, x] for y in (inset, -1 - inset) for x in (inset, -1 - inset)], axis=2)
    corners = corners / LEVELS_PER_NEPER
    odd = np.indices((rows, columns)).sum(axis=0) % 2
    block, odd_in_block = corners[1:-1, 1:-1], odd[1:-1, 1:-1]
    if odd_in_block.size == 1:
        return np.ones((rows, columns))
    ranked = (np.sort(block[odd_in_block == parity].reshape(-1, 3), axis=0) for parity in (0, 1))
    usual = np.array([colours[len(colours) // 2] for colours in ranked])
    difference = corners - usual[odd][:, :, None]
    shade = difference.mean(axis=-1)
    distance = (shade / SHADE_NEPERS) ** 2 + ((difference - shade[..., None]) ** 2).mean(axis=-1) / TINT_NEPERS**2
    return np.asarray(np.exp(-0.5 * np.sort(distance, axis=-1)[..., :2]).mean(axis=-1))
