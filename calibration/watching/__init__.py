"""Watches a table: a thumbnail of every frame, its texture when that changes, and a reading when it settles."""

import math

from msgspec.structs import replace

from calibration.board import Board, Floats, Frame
from calibration.colours import Colours
from calibration.photos import as_jpeg
from calibration.pixels import halve
from calibration.reading import Lineup, Reading, read_squares
from calibration.watching.board_tracker import BoardTracker
from calibration.watching.monitor import Glance, SquareMonitor
from calibration.watching.motion import measure_tremor
from companion.engine.prompt import listed
from companion.engine.signals import Blind, View
from companion.engine.squares import PICTURE_MARGIN_SQUARES

BUSY_SECONDS, IDLE_SECONDS = 0.05, 0.15
"""The least between thumbnails while something is in the way, and while nothing is. Any closer, a hand seems still."""
MOVING_SECONDS, RESTING_SECONDS = 0.19, 0.5
"""The least between examinations while something moves, and the most while something lies still on the board."""
BLIND_SECONDS = 4.0
"""A board that is lost for less is only hidden."""
PICTURE_PIXELS, PICTURE_QUALITY = 64, 80
"""The pixels are along a square's side."""
MAX_NAMED_SQUARES = 4


class Watcher:
    """Turns frames into views. It belongs to one thread.

    A `board` that is handed in is checked against the first frame, and keeps its a1. One that is `pinned` was placed
    by hand, and is read where it is whenever no board can be found. Without a `board`, one of `grid` squares a side
    is searched for. `colours` and `empty` are as for `read_squares`.
    """

    def __init__(
        self,
        colours: Colours | Lineup | None,
        board: Board | None = None,
        pinned: bool = False,
        grid: int = 6,
        empty: tuple[Frame, Board] | None = None,
    ) -> None:
        self.colours, self._empty = colours, empty
        self._tracker = BoardTracker(board, pinned, grid)
        self._monitor: SquareMonitor | None = None
        self._said: View | Blind | None = None
        self._shape: tuple[int, ...] | None = None
        self._settled: tuple[Frame, Board] | None = None
        """The last examined frame with no hand in it."""
        self._previous: Floats | None = None
        self._examined_thumbnail: Floats | None = None
        self._changing = False
        """Whether the last thumbnail was unlike the last examined one."""
        self._moving = False
        """Whether the last examined frame caught something in motion, so that the first still one is wanted too."""
        self._seconds = self._next_thumbnail = self._examined = -math.inf

    @property
    def board(self) -> Board | None:
        """Where it was last seen."""
        return self._tracker.board

    @property
    def reading(self) -> Reading | None:
        """Each square as it was last seen in the open."""
        return self._monitor.reading if self._monitor else None

    @property
    def trouble(self) -> str | None:
        """Why the board cannot be found now."""
        return self._tracker.trouble

    @property
    def obstruction(self) -> str | None:
        """Why squares have been hidden for long, as a sentence short enough for the OLED."""
        if self.trouble or not (self._monitor and (names := self._monitor.find_obstructed(self._seconds))):
            return None
        if len(names) > self._monitor.reading.covered.size / 2:
            return "Most of the board is covered, or it is too dark."
        if len(names) > MAX_NAMED_SQUARES:
            return f"Something is covering {len(names)} squares round {names[len(names) // 2]}."
        return f"Something is covering {listed(names)}."

    def picture(self) -> bytes | None:
        """The last view with no hand in it, straightened, as a small JPEG."""
        if not self._settled:
            return None
        frame, board = self._settled
        return as_jpeg(halve(board.straighten(frame, 2 * PICTURE_PIXELS, PICTURE_MARGIN_SQUARES)), PICTURE_QUALITY)

    def wants(self, seconds: float) -> bool:
        """Whether a frame of this time would be looked at, and so is worth converting."""
        return seconds >= self._next_thumbnail

    def see(self, frame: Frame, seconds: float) -> View | Blind | None:
        """What is new in this frame, if anything. Time must run forwards. The frame may be kept: do not reuse it."""
        if not self.wants(seconds):
            return None
        if self._shape and frame.shape != self._shape:
            self._tracker.rescale(frame.shape[1] / self._shape[1])
            self._monitor = None
        self._shape, self._seconds = frame.shape, seconds
        signal = self._observe(frame, seconds)
        is_news = signal and not (self._said and signal == replace(self._said, seconds=seconds))
        self._said = signal or self._said
        calm = isinstance(self._said, View) and self._said.is_settled and not self._changing
        self._next_thumbnail = seconds + (IDLE_SECONDS if calm else BUSY_SECONDS)
        return signal if is_news else None

    def _observe(self, frame: Frame, seconds: float) -> View | Blind | None:
        """What the frame shows, or None if it is not worth examining."""
        cells, monitor = self._tracker.cells, self._monitor
        if not (cells and monitor):
            return self._begin(frame, seconds)
        previous, thumbnail = self._previous, cells.take_thumbnail(frame)
        assert previous is not None
        assert self._examined_thumbnail is not None
        self._previous, waited = thumbnail, seconds - self._examined
        stirring = cells.find_changed_squares(thumbnail, previous, measure_tremor(previous))
        if self._moving and stirring.any() and waited < MOVING_SECONDS:
            return None
        self._changing = bool(cells.find_changed_squares(thumbnail, self._examined_thumbnail).any())
        waiting = waited >= RESTING_SECONDS and (self._tracker.lost_since < math.inf or monitor.is_waiting(seconds))
        if not (self._changing or self._moving or waiting):
            return None
        self._examined, self._examined_thumbnail, self._moving = seconds, thumbnail, bool(stirring.any())
        if not (glance := self._glance(frame, seconds)):
            return Blind(seconds) if seconds - self._tracker.lost_since >= BLIND_SECONDS else View(seconds, None)
        view = monitor.examine(glance, stirring)
        if view.is_settled:
            self._settled = frame, glance.cells.board
        return view

    def _begin(self, frame: Frame, seconds: float) -> View | Blind:
        if not (glance := self._glance(frame, seconds)):
            return Blind(seconds)
        self._monitor = SquareMonitor(glance, self._read)
        self._examined, self._settled = seconds, (frame, glance.cells.board)
        return self._monitor.report(seconds)

    def _glance(self, frame: Frame, seconds: float) -> Glance | None:
        """None if the board cannot be found in this frame."""
        before, texture = self._tracker.cells, self._tracker.locate(frame, seconds, self._moving)
        if not (texture and (cells := self._tracker.cells)):
            return None
        if cells is not before or self._previous is None:
            self._previous = self._examined_thumbnail = cells.take_thumbnail(frame)
        return Glance(seconds, frame, cells, self._previous, texture)

    def _read(self, glance: Glance) -> Reading:
        return read_squares(glance.frame, glance.cells.board, self.colours, self._empty)
