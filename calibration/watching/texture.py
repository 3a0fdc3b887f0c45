"""A closer look at a frame, by its seams and grain.

Texture is compared in log intensity, so a change of light keeps it, a bump shifts it and an occluding hand removes it.
"""

from itertools import islice
from typing import NamedTuple, Self

import cv2
import numpy as np

from calibration.board import Frame
from calibration.watching.motion import (
    CELLS,
    MARGIN_CELLS,
    MARGIN_SQUARES,
    MIN_CHANGE_TONE,
    ON_BOARD,
    CellGrid,
    Floats,
    Mask,
    count_by_square,
    find_changes,
    halve,
    mean_by_square,
    measure_tremor,
    subtract_exposure,
    to_tones,
)

CELL_PIXELS = 4
"""A pixel is then about the size of a fleck of cork."""
SQUARE_PIXELS = CELLS * CELL_PIXELS
_SQUARE_WINDOW = (CELLS + 1, CELLS + 1)
_MARGIN_PIXELS = MARGIN_CELLS * CELL_PIXELS

FINE_PIXELS, COARSE_PIXELS = 0.6, 1.5
"""Detail is what lies between two blurs: anything finer is noise and tremor, and anything coarser may be light."""
MAX_DETAIL_TONE = 0.08
"""Stronger edges are cut to this, so that one outline does not outvote all the grain beside it."""
NOISE_TONE = 0.012
"""Detail weaker than this does not come back in the next frame."""
MAX_LOST_RETENTION, MIN_KEPT_RETENTION = 0.35, 0.65
"""The share of the old texture that is still there: none under a hand, and all of it under a shadow."""
MIN_ALTERED_SHARE = 0.55
"""Two unrelated textures differ by 0.7 of their sum, and two frames of the same one by well under a half."""
MAX_SMOOTHED_SHARE = 0.45
"""Skin and cloth, nearer than the lens is focused, have less than this share of the texture that they hide."""
MAX_SHADOW_TONE, MAX_GLOW_TONE = 1.0, 0.25
"""The most that a shadow darkens a cell, and that light thrown back by an arm brightens it."""
MAX_LIGHT_HUE, MAX_HUE_PER_SHADOW_TONE = 0.15, 0.35
"""A shadow is lit by the other lamp or the window, so the deeper it is, the more it may change a cell's hue."""
MIN_SHADE_TONE = 0.2
"""A square that is darker by this much may be read differently."""
MIN_REPAINTED_HUE = 0.25
MIN_LIKENESS, MIN_SHARE_OF_BEST_LIKENESS = 0.3, 0.93
"""How well a patch in its old place correlates with what was there, and beside its best fit a pixel to any side."""
MIN_RELIT_SQUARES = 4
MIN_TOUCHED_CELLS = 2
"""No mini can come, go or fall without changing the colour and the texture of this many of its square's cells."""


class TextureFeatures(NamedTuple):
    """One frame's board and margin: its colours by the cell, and its fine detail by the pixel."""

    thumbnail: Floats
    detail: Floats
    roughness: Floats
    """How much detail each cell has."""

    @classmethod
    def of(cls, frame: Frame, cells: CellGrid, thumbnail: Floats) -> Self:
        straight = cells.board.straighten(frame, 2 * SQUARE_PIXELS, MARGIN_SQUARES)
        tones = to_tones(halve(cv2.cvtColor(straight, cv2.COLOR_BGR2GRAY)))
        band = cv2.GaussianBlur(tones, (3, 3), FINE_PIXELS) - cv2.GaussianBlur(tones, (7, 7), COARSE_PIXELS)
        detail = np.asarray(band, np.float32).clip(-MAX_DETAIL_TONE, MAX_DETAIL_TONE)
        return cls(thumbnail, detail, _mean_by_cell(np.abs(detail)))

    @property
    def board_detail(self) -> Floats:
        return self.detail[_MARGIN_PIXELS:-_MARGIN_PIXELS, _MARGIN_PIXELS:-_MARGIN_PIXELS]

    def count_quarters_in_place(self, before: "TextureFeatures", enough: int) -> int:
        """A board that has turned about its middle has not shifted as a whole, so its quarters are asked in turn."""
        now, then = self.board_detail, before.board_detail
        half = len(now) // 2
        quarters = [np.s_[y : y + half, x : x + half] for y in (0, half) for x in (0, half)]
        return len(list(islice((each for each in quarters if _is_in_place(now[each], then[each])), enough)))

    def patch(self, other: "TextureFeatures", cells: Mask) -> "TextureFeatures":
        """These features, with the other's in the marked cells, at this one's exposure."""
        shift = subtract_exposure(other.thumbnail, self.thumbnail)
        detail = np.where(_to_pixels(cells), other.detail, self.detail)
        return TextureFeatures(self.thumbnail + shift * cells[..., None], detail, _mean_by_cell(np.abs(detail)))

    def is_smoother_than(self, before: "TextureFeatures") -> bool:
        """Whether a third of the board, or more, has lost its texture."""
        usual = np.median(before.roughness[ON_BOARD])
        return bool(np.mean(self.roughness[ON_BOARD] < MAX_SMOOTHED_SHARE * usual) > 1 / 3)

    def measure_seams(self, cells: Mask, model: "TextureFeatures") -> float:
        """How plainly the lines between the squares show in some cells: about 1 on open board, and 0 under an arm.

        The pattern of the lines is the model's average pair of squares, so it holds even where the model was covered.
        """
        grid = len(model.board_detail) // SQUARE_PIXELS
        squares = model.board_detail.reshape(grid, SQUARE_PIXELS, grid, SQUARE_PIXELS).swapaxes(1, 2)
        parity = np.indices((grid, grid)).sum(axis=0) % 2
        pair = np.stack([squares[parity == each].mean(axis=0) for each in (0, 1)])
        pair[:, CELL_PIXELS:-CELL_PIXELS, CELL_PIXELS:-CELL_PIXELS] = 0  # where the minis stand
        pattern = pair[parity].swapaxes(1, 2).reshape(model.board_detail.shape) * _to_pixels(cells[ON_BOARD])
        return float((pattern * self.board_detail).sum() / ((pattern * pattern).sum() + NOISE_TONE**2))


class Difference:
    """What has happened between two frames, told apart from what light alone would do."""

    def __init__(self, now: TextureFeatures, before: TextureFeatures, cells: CellGrid) -> None:
        shift = cells.subtract(now.thumbnail, before.thumbnail)
        roughness, old_roughness = now.roughness, before.roughness
        common, energy = _mean_by_cell(now.detail * before.detail), _mean_by_cell(before.detail * before.detail)
        retention = _measure_retention(common, energy)
        residue = _mean_by_cell(np.abs(now.detail - before.detail))
        altered = residue > MIN_ALTERED_SHARE * (roughness + old_roughness) + NOISE_TONE / 2

        self.smoothed: Mask = roughness < MAX_SMOOTHED_SHARE * np.minimum(
            old_roughness, np.median(old_roughness[ON_BOARD])
        )
        """The cells that have less texture than the bare board. A mini that has left bares the cork's."""
        unlike_light = _is_unlike_light(shift, measure_tremor(before.thumbnail))
        # Gloss goes out in a shadow, and changes a smooth square's hue with it, but the lines round the square stay.
        framed = (
            cv2.blur(common, _SQUARE_WINDOW) > MIN_KEPT_RETENTION * cv2.blur(energy, _SQUARE_WINDOW) + NOISE_TONE**2
        )
        kept = ((retention > MIN_KEPT_RETENTION) & (old_roughness > NOISE_TONE)) | (framed & ~altered)
        self.foreign: Mask = cells.in_frame & ((retention < MAX_LOST_RETENTION) | (unlike_light & ~kept))
        """The cells that show another surface than they did."""

        light = cv2.medianBlur(cv2.medianBlur(shift, 5), 5)
        local = np.asarray(shift - light, np.float32)
        altered |= _measure_hue(local) > MIN_REPAINTED_HUE  # the same figure, on the other side's base
        recolourings, alterations, foreigners = map(count_by_square, (find_changes(local), altered, self.foreign))
        self.touched: Mask = (np.minimum(recolourings, alterations) >= MIN_TOUCHED_CELLS) | (
            np.maximum(alterations, foreigners) >= 2 * MIN_TOUCHED_CELLS
        )
        """The squares on which a mini may have come, gone or fallen."""
        relit = count_by_square(np.abs(light[..., 1]) > MIN_CHANGE_TONE) > 0
        self.replaced: Mask = self.touched & ((foreigners > 0) | ~relit)
        """Those of them whose change is not the work of light."""
        self.is_relit = bool(np.count_nonzero(relit) >= MIN_RELIT_SQUARES)
        """Whether a shadow or a lamp has changed the light on the board, which moves every glint and shade on it."""
        unbanded = mean_by_square((before.thumbnail + shift)[..., 1])
        self.brightness: Floats = unbanded + (now.thumbnail[ON_BOARD][..., 1].mean() - unbanded.mean())
        """Each square's tone, less any flicker band."""


def _measure_retention(common: Floats, energy: Floats) -> Floats:
    """For each cell, the share of the old detail that the new one contains.

    It is a regression's slope, so detail that is only added, such as a shadow's edge, leaves it at 1. A cell with
    little detail of its own takes after its neighbours, and a plain stretch of table counts as kept.
    """
    prior = NOISE_TONE**2
    around = (cv2.blur(common, (3, 3)) + prior / 2) / (cv2.blur(energy, (3, 3)) + prior / 2)
    return np.asarray((common + 2 * prior * around) / (energy + 2 * prior), np.float32)


def _is_unlike_light(shift: Floats, slack: Floats) -> Mask:
    """The cells whose change of colour no shadow explains."""
    shift = np.asarray(shift - shift.clip(-slack, slack))
    darkening = -shift[..., 1]
    rehued = _measure_hue(shift) > MAX_LIGHT_HUE + MAX_HUE_PER_SHADOW_TONE * np.maximum(darkening, 0)
    return np.asarray(rehued | (darkening > MAX_SHADOW_TONE) | (darkening < -MAX_GLOW_TONE))


def _measure_hue(shift: Floats) -> Floats:
    """How far each cell's change is from a change of brightness alone."""
    blue, green, red = cv2.split(shift)
    return np.asarray(np.hypot((red - green) / 2**0.5, (red + green - 2 * blue) / 6**0.5), np.float32)


def _is_in_place(now: Floats, before: Floats) -> bool:
    """Whether two patches are alike as they lie, and hardly more so a pixel to any side."""
    inner = before[1:-1, 1:-1]
    products = np.einsum("yxij,ij->yx", np.lib.stride_tricks.sliding_window_view(now, inner.shape), inner)
    perfect = cv2.norm(inner) * cv2.norm(now[1:-1, 1:-1])
    return bool(products[1, 1] > max(MIN_LIKENESS * perfect, MIN_SHARE_OF_BEST_LIKENESS * products.max()))


def _mean_by_cell(pixels: Floats) -> Floats:
    shrunk = cv2.resize(pixels, None, fx=1 / CELL_PIXELS, fy=1 / CELL_PIXELS, interpolation=cv2.INTER_AREA)
    return np.asarray(shrunk, np.float32)


def _to_pixels(cells: Mask) -> Mask:
    return cells.repeat(CELL_PIXELS, axis=0).repeat(CELL_PIXELS, axis=1)
