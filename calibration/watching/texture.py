"""A closer look at a frame, by its seams and grain. It costs a twentieth of a reading, and says when one is needed.

Texture is compared in log intensity, so a change of light keeps it, a bump shifts it and a hand removes it.
"""

from itertools import islice

import cv2
import numpy as np

from calibration.board import Board, Floats, Frame, Mask
from calibration.pixels import halve, to_tones

SQUARE_PIXELS = 16
"""A pixel is then about the size of a fleck of cork."""
MAX_DETAIL_TONE = 0.08
"""Stronger edges are cut to this, so that one outline does not outvote all the grain beside it."""
NOISE_TONE = 0.006
"""Detail weaker than this does not come back in the next frame."""
MIN_SAME_LIKENESS, MIN_TRACE_LIKENESS = 0.75, 0.25
"""How well a patch correlates with what was there: if only the light has changed, and if any of it still shows."""
MIN_SHARE_OF_BEST_LIKENESS = 0.93
"""Of a patch in its old place, beside its best fit a pixel to any side."""
MAX_SMOOTHED_SHARE = 0.4
"""Skin and cloth, nearer than the lens is focused, have less than this share of the texture that they hide."""


class Texture:
    """The fine detail of one frame's board."""

    def __init__(self, frame: Frame, board: Board) -> None:
        tones = to_tones(halve(cv2.cvtColor(board.straighten(frame, 2 * SQUARE_PIXELS), cv2.COLOR_BGR2GRAY)))
        # Anything finer than the first blur is noise and tremor, and anything coarser than the second may be light.
        band = cv2.GaussianBlur(tones, (3, 3), 0.6) - cv2.GaussianBlur(tones, (7, 7), 1.5)
        self._detail: Floats = band.clip(-MAX_DETAIL_TONE, MAX_DETAIL_TONE)
        self.roughness = np.sqrt(_mean_by_square(self._detail**2) + NOISE_TONE**2)
        """How much detail each square has."""

    def measure_likeness(self, before: "Texture") -> Floats:
        """How well each square's detail correlates with what it was."""
        shared = _mean_by_square(self._detail * before._detail) + NOISE_TONE**2
        return np.asarray(shared / (self.roughness * before.roughness))

    def find_smooth(self, roughness: Floats) -> Mask:
        """The squares that have lost most of this roughness. A mini that has left takes only its own."""
        bare = np.sort(roughness, None)[roughness.size // 4]
        return np.asarray(self.roughness < MAX_SMOOTHED_SHARE * np.minimum(roughness, bare))

    def count_quarters_in_place(self, before: "Texture", enough: int) -> int:
        """A board that has turned about its middle has not shifted as a whole, so its quarters are asked in turn."""
        half = len(self._detail) // 2
        quarters = [np.s_[y : y + half, x : x + half] for y in (0, half) for x in (0, half)]
        in_place = (each for each in quarters if _is_in_place(self._detail[each], before._detail[each]))
        return len(list(islice(in_place, enough)))


def _is_in_place(now: Floats, before: Floats) -> bool:
    """Whether two patches are alike as they lie, and hardly more so a pixel to any side."""
    inner = before[1:-1, 1:-1]
    products = np.einsum("yxij,ij->yx", np.lib.stride_tricks.sliding_window_view(now, inner.shape), inner)
    perfect = cv2.norm(inner) * cv2.norm(now[1:-1, 1:-1])
    return bool(products[1, 1] > max(MIN_TRACE_LIKENESS * perfect, MIN_SHARE_OF_BEST_LIKENESS * products.max()))


def _mean_by_square(pixels: Floats) -> Floats:
    return np.asarray(
        cv2.resize(pixels, None, fx=1 / SQUARE_PIXELS, fy=1 / SQUARE_PIXELS, interpolation=cv2.INTER_AREA)
    )
