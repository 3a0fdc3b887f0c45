"""The live camera: runs the watcher on its frames, keeps its calibration, and applies the players' adjustments."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path

import cv2
from msgspec import structs

from calibration.board import Frame, Point
from calibration.colours import Colour
from calibration.dice.throws import ThrowWatcher
from calibration.live import advice
from calibration.live.calibration import DOCUMENT, Calibration, Documents, Names, load_calibration, take_landmark
from calibration.live.cases import Cases
from calibration.live.still import Rows, Still, board_within
from calibration.watching import Watcher
from companion.engine.errors import Malformed, Refused, Stale, StorageError
from companion.engine.signals import Blind, Throw, Tumble, View
from companion.engine.values import SIDES, Side

log = logging.getLogger(__name__)

NO_CAMERA = "No camera is sending pictures."
MOVED = "The board or the camera has moved since the corners were placed. Place them again."


class LiveCamera:
    """Any thread may use it. Looking never waits for the camera's thread; changing something waits for one frame."""

    def __init__(self, documents: Documents, cases_folder: Path) -> None:
        self.cases = Cases(cases_folder)
        self.still: Still | None = None
        """The newest frame with the last clear reading, or None without a camera."""
        self.signal: View | Blind = Blind(0)
        """The last that it gave."""
        self.obstruction: str | None = None
        """Why a board that was in view, or a part of it, has been hidden for long."""
        self.revision = 0
        """Counts the players' adjustments."""
        self.throws = ThrowWatcher()
        """Only the camera's thread may pass it frames."""
        self._documents = documents
        self._lock = threading.RLock()
        self._why_lost = NO_CAMERA
        self._unusable: str | None = None
        """What is wrong with the saved calibration, which is left as it is until the players change something."""
        self._load_calibration()
        self._expected: tuple[Names, Rows | None] = self.calibration.names, None
        self._alike = False
        self._pinned = False
        """Whether corners that were placed by hand are known to fit the picture."""
        self._watcher = self._new_watcher()

    def expect(self, colours: Names, rows: Rows | None, alike: bool = False) -> None:
        """Takes the match's colours, its position if its game has one on the board, and whether its bases are alike."""
        self._expected, self._alike = (colours, rows), alike

    def wants(self, seconds: float) -> bool:
        """Whether a frame of this time would be looked at, and so is worth decoding."""
        return self._watcher.wants(seconds)

    def observe(self, frame: Frame, seconds: float) -> View | Blind | None:
        """Returns what is new in a frame, if anything. The frame is kept, so do not write to it."""
        with self._lock:
            if self.calibration.mirrored:
                frame = cv2.flip(frame, 1)
            self._adapt_to(frame)
            watcher = self._watcher
            signal = watcher.see(frame, seconds)
            self.signal = signal or self.signal
            seeing = not watcher.trouble and watcher.reading
            board, reading = (watcher.board, watcher.reading) if seeing else (None, None)
            self.still = Still(frame, self._colours, board, reading, watcher.trouble, self._alike).with_sides(
                self._expected[1]
            )
            if not (isinstance(self.signal, Blind) and watcher.reading):
                self.obstruction = watcher.obstruction
            elif signal:
                self.obstruction = next(advice.picture_advice(self.still), None)
            if seeing and (signal or not self.calibration.board):
                self._note(self.calibration.following(watcher.board))
            return signal

    def observe_dice(self, seconds: float) -> Tumble | Throw | None:
        """Returns what is new about dice in the frame that was last observed, if anything."""
        still = self.still
        return self.throws.see(still.frame, seconds, self.calibration.board) if still else None

    def on_lost(self, seconds: float, cause: str | None = None) -> Blind:
        """The camera has stopped. When it is back, the board is checked as at the start."""
        with self._lock:
            if self.still:
                self.still, self.obstruction, self._pinned = None, None, False
                self._watcher, self.throws = self._new_watcher(), ThrowWatcher()
            self._why_lost, self.signal = cause or NO_CAMERA, Blind(seconds)
            return self.signal

    def picture(self) -> bytes | None:
        """The last clear view, straightened, as a small JPEG."""
        with self._lock:
            return self._watcher.picture()

    def advice(self) -> list[str]:
        still, calibration, expected, obstruction = self.still, self.calibration, self._expected[1], self.obstruction
        if not still:
            return [self._why_lost]
        moved = calibration.landmark and not self._pinned and not still.board
        return [
            *([self._unusable] if self._unusable else []),
            *advice.picture_advice(structs.replace(still, trouble=MOVED) if moved else still),
            *([obstruction] if obstruction and still.board else []),
            *(() if self._alike else advice.colour_advice(calibration)),
            *(advice.orientation_advice(still.reading.rows, expected) if still.reading and expected else ()),
        ]

    def freeze(self) -> Still:
        """Returns the newest still. Raises Refused without a camera."""
        if not (still := self.still):
            raise Refused(self._why_lost)
        return still

    def turn(self, revision: int | None = None, quarters: int = 1) -> None:
        """Moves a1 by so many corners anticlockwise, which turns the straightened board clockwise.

        Raises Stale if `revision` is given and is not the latest, so that two players who both ask turn it once.
        """
        with self._lock:
            if revision not in (None, self.revision):
                raise Stale("The camera has just been adjusted. Look at its picture again.")
            still = self.freeze().turned(quarters)
            if not still.board:
                raise Refused("There is no board to turn yet.")
            landmark = take_landmark(still.frame, still.board) if self._pinned else None
            self._change(structs.replace(self.calibration, board=still.board, landmark=landmark), self._pinned)
            self.still = still

    def place_corners(self, shares: Sequence[Point]) -> None:
        """Each is a share of the frame's width and height. a1 stays as near as it can to where it was."""
        with self._lock:
            frame = self.freeze().frame
            board = board_within(frame, shares)
            if before := self.calibration.board:
                board = board.turned_like(before.corners)
            self._change(structs.replace(self.calibration, board=board, landmark=take_landmark(frame, board)), True)

    def set_colour(self, side: Side, paint: Colour) -> None:
        """What that side's bases look like in the picture, whatever the match calls their colour."""
        with self._lock:
            calibration = self.calibration.named(self._expected[0])
            shown = {**calibration.shown, calibration.names[SIDES.index(side)]: paint}
            self._change(structs.replace(calibration, shown=shown), self._pinned)

    def start_afresh(self) -> None:
        """Forgets the board, a1 and the colours."""
        with self._lock:
            kept = self.calibration
            self._change(Calibration(size=kept.size, names=kept.names, mirrored=kept.mirrored))

    def set_mirrored(self, mirrored: bool) -> None:
        """Says whether frames come mirrored. A change forgets the board and a1, found the other way round."""
        with self._lock:
            if mirrored != self.calibration.mirrored:
                self._change(structs.replace(self.calibration, mirrored=mirrored, board=None, landmark=None))
                self.still = self.still and Still(cv2.flip(self.still.frame, 1), self.still.colours)

    def reload(self) -> None:
        """Takes up the stored calibration, for when a backup has replaced it."""
        with self._lock:
            self._load_calibration()
            self._pinned, self.revision = False, self.revision + 1
            self._watcher = self._new_watcher()

    def _load_calibration(self) -> None:
        self._stored = self._documents.get(*DOCUMENT)
        try:
            self.calibration, self._unusable = load_calibration(self._documents), None
        except Malformed as error:
            self.calibration, self._unusable = Calibration(), str(error)

    def _store(self, calibration: Calibration) -> None:
        self._documents.put(*DOCUMENT, calibration)
        self._stored = self._documents.get(*DOCUMENT)

    def _adapt_to(self, frame: Frame) -> None:
        """A new match's colours, another camera, or a picture that bears out the saved corners needs a new watcher."""
        calibration, (height, width) = self.calibration, frame.shape[:2]
        if calibration.names != self._expected[0]:
            calibration = calibration.named(self._expected[0])
        if calibration.size != (width, height):
            calibration = calibration.resized(width, height)
        pinned = self._pinned or (not self._watcher.reading and calibration.is_in_place(frame))
        if (
            calibration is not self.calibration
            or pinned != self._pinned
            or self._alike != (self._watcher.colours is None)
        ):
            self.calibration, self._pinned = calibration, pinned and bool(calibration.landmark)
            self._watcher = self._new_watcher()

    def _change(self, calibration: Calibration, pinned: bool = False) -> None:
        """Stores and applies a player's adjustment. Raises StorageError."""
        self._store(calibration)
        self.calibration, self._unusable, self._pinned = calibration, None, pinned
        self.revision += 1
        self._watcher = self._new_watcher()

    def _note(self, calibration: Calibration) -> None:
        """Applies what the watcher found, whether or not it can be stored."""
        if calibration is self.calibration:
            return
        self.calibration = calibration
        try:
            if self._documents.get(*DOCUMENT) != self._stored:  # a restore has just brought another
                self.reload()
            elif not self._unusable:
                self._store(calibration)
        except StorageError as error:
            log.warning("The calibration was not saved. %s", error)

    def _new_watcher(self) -> Watcher:
        calibration = self.calibration
        self._colours = calibration.colours
        return Watcher(None if self._alike else self._colours, calibration.board, self._pinned)
