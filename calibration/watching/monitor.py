"""Follows the squares of a board that has been found: which are hidden, and which need reading again, and when."""

from collections.abc import Callable

import cv2
import numpy as np

from calibration.board import Board, Frame
from calibration.reading import Reading
from calibration.watching.motion import CellGrid, Mask, count_by_square, mean_by_square, morph
from calibration.watching.occlusion import Background, update_timers
from calibration.watching.temporal_filter import TemporalFilter, name_squares
from calibration.watching.texture import Difference, TextureFeatures
from companion.engine.signals import View

MAX_SETTLING_SECONDS = 0.35
"""A square that has changed is read after this long even if it still stirs, as under a fidgeting shadow."""
MIN_REVIEW_SECONDS = 0.4
"""The least from one reading to another that only checks squares on which nothing has happened."""
WARM_UP_READINGS = 4
"""At first every open square is read again and again: a camera's exposure and focus start out poor."""
OBSTRUCTED_SECONDS = 8.0
"""No move takes this long, so the players are told what is hidden."""
MAX_NAMED_SQUARES = 4
MAX_DARK_TONE = 3.7
"""About 20 of 255 levels."""


Reader = Callable[[Frame, Board, Mask | None, Mask | None], Reading]
"""Reads a board in a frame: only the squares of the first mask, while those of the second are hidden."""


class SquareMonitor:
    def __init__(self, frame: Frame, features: TextureFeatures, cells: CellGrid, read: Reader) -> None:
        self.cells, self._read = cells, read
        self._tones = mean_by_square(features.thumbnail[..., 1])
        self._background = Background(features, cells)
        self._filter = TemporalFilter(read(frame, cells.board, None, None))
        self._touched_since = self._hidden_since = np.full(self._tones.shape, np.inf)
        self._handled: Mask = np.zeros(self._tones.shape, bool)
        """The squares that a hand may have reached since they were last settled. On the rest, only light can change."""
        self._hand = False
        self._read_at, self._warm_ups = -np.inf, 0

    @property
    def reading(self) -> Reading:
        return self._filter.reading

    @property
    def is_hidden(self) -> bool:
        """Whether any square is."""
        return bool(self._hidden_since.min() < np.inf)

    @property
    def is_waiting(self) -> bool:
        """Whether the mere passing of time may change the view or the background."""
        return self.is_hidden or self._background.has_newcomers or self._warm_ups < WARM_UP_READINGS

    def move_to(self, features: TextureFeatures, cells: CellGrid) -> None:
        """The board has been found again, perhaps somewhere else."""
        self.cells, self._handled = cells, np.ones_like(self._handled)
        self._background.move_to(features, cells)

    def examine(self, frame: Frame, features: TextureFeatures, motion: Mask, seconds: float) -> View:
        """Reads what has changed in the open. `motion` marks the cells that moved since the frame before."""
        difference = Difference(features, self._background.features, self.cells)
        occlusion = self._background.find_occlusion(features, difference, motion, seconds)
        stirring = count_by_square(motion) > 1
        calm = not (occlusion.hand or stirring.any())

        # A passing shadow alters squares too, and is not worth a reading.
        self._handled |= morph(occlusion.near, cv2.MORPH_DILATE, 3)
        brighter = self._filter.find_brighter(difference)
        shaded = ~self._handled & difference.is_relit
        worth_reading = difference.replaced & (~shaded | brighter | self._filter.unsure)
        changed = (difference.touched if calm else worth_reading) & ~occlusion.hidden

        self._touched_since = update_timers(self._touched_since, changed, seconds)
        unsettled = changed & stirring & (seconds - self._touched_since < MAX_SETTLING_SECONDS)
        ready = changed & ~unsettled & ~(occlusion.near & occlusion.hand)
        if unsettled.any() and not occlusion.hand:
            ready[:] = False  # both ends of a move are read together, in a moment
        unread = (difference.touched & ~ready) | occlusion.hidden

        quiet = ~(unread | occlusion.near | stirring)
        may_review = seconds - self._read_at >= MIN_REVIEW_SECONDS
        warming_up = may_review and self._warm_ups < WARM_UP_READINGS
        stale = quiet & (brighter | self._filter.find_stale(difference) | warming_up)
        if ready.any() or (stale.any() and may_review and (warming_up or not occlusion.hand)):
            wanted = ready | stale | (quiet & self._filter.unsure)
            fresh = self._read(frame, self.cells.board, wanted, occlusion.hidden)
            if warming_up:  # two readings that only confirm what is known are enough
                self._warm_ups += 2 if fresh.rows == self.reading.rows else 1
            self._filter.update(fresh, wanted, difference, shaded, occlusion.hand)
            self._background.learn_squares(features, ready)
            self._read_at = seconds
        if not occlusion.hand:
            self._handled &= unread
        if calm:
            self._background.learn_light(features, difference, unread, seconds)

        self._tones = mean_by_square(features.thumbnail[..., 1])
        hidden = occlusion.hidden | self._filter.covered | (changed & ~ready)
        self._hidden_since = update_timers(self._hidden_since, hidden, seconds)
        self._hand = occlusion.hand or bool(unsettled.any())
        return self.report(seconds)

    def report(self, seconds: float) -> View:
        return self._filter.report(seconds, self._hidden_since < np.inf, self._hand)

    def describe_obstruction(self, seconds: float) -> str | None:
        """Why some squares have been hidden for long, if any have."""
        squares = seconds - self._hidden_since >= OBSTRUCTED_SECONDS
        if not squares.any():
            return None
        if np.median(self._tones) < MAX_DARK_TONE:
            return "It is too dark to see the board."
        names = name_squares(squares)
        if len(names) > squares.size / 2:
            return "Most of the board is covered or out of focus."
        if len(names) > MAX_NAMED_SQUARES:
            return f"Something is covering {len(names)} squares round {names[len(names) // 2]}."
        return f"Something is covering {' and '.join(filter(None, (', '.join(names[:-1]), names[-1])))}."
