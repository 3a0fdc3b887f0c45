"""The one path from a frame to the table, shared by `serve`, `demo` and `watch`."""

from collections.abc import Callable

from calibration.board import Frame
from calibration.live import LiveCamera
from calibration.live.focus import FocusMonitor
from companion.engine.signals import Blind, Signal, Throw, Tumble, View
from companion.listeners.picture_recorder import PictureRecorder
from companion.table import Table


class CameraPipeline:
    """Passes frames to the camera, its views and throws to the table, and its pictures to the disk.

    Call it from one thread, and not the buttons'. `send` delivers each signal, if the table is not to get it directly.
    It looks for throws even while the table's switch is off, so that the first can offer it, unless `dice` is false.
    """

    def __init__(
        self,
        camera: LiveCamera,
        table: Table,
        recorder: PictureRecorder | None = None,
        refocus: Callable[[], None] | None = None,
        send: Callable[[Signal], None] | None = None,
        dice: bool = True,
    ) -> None:
        self._camera, self._table, self._recorder, self._refocus = camera, table, recorder, refocus
        self._send, self._dice = send or table.on_signal, dice
        self._focus = FocusMonitor()
        self._followed: tuple[str, int] | None = None

    def wants(self, seconds: float) -> bool:
        """Whether a frame of this time would be looked at, and so is worth decoding."""
        return self._camera.wants(seconds) or (self._dice and self._camera.throws.wants(seconds))

    def on_frame(self, frame: Frame, seconds: float) -> bool:
        """Returns whether the board or the match has changed, or a die may be about to roll."""
        self._table.give_way()
        played = self.follow_match()
        if signal := self._camera.observe(frame, seconds):
            self._report(signal)
        if self._dice and (dice := self._camera.observe_dice(seconds)):
            self._report_dice(dice)
        if self._refocus and (still := self._camera.still) and self._focus.should_refocus(still, seconds):
            self._refocus()
        return played or signal is not None or self._camera.throws.is_busy

    def on_lost(self, seconds: float, cause: str) -> None:
        self._report(self._camera.on_lost(seconds, cause))

    def follow_match(self) -> bool:
        """Brings the camera's colours and the stored pictures up to date. Returns whether the match had moved on."""
        live = self._table.snapshot.live
        if self._recorder:
            self._recorder.follow(live)
        if not live or (live.id, live.match.revision) == self._followed:
            return False
        match, outline = live.match, live.match.outline
        self._followed = live.id, match.revision
        rows = match.game.board_rows(match.state) or None
        self._camera.expect((outline.colours["A"], outline.colours["B"]), rows, outline.alike)
        return True

    def _report(self, signal: View | Blind) -> None:
        self._send(signal)
        if self._recorder:
            self._recorder.on_view(signal, self._camera.picture)
            self._recorder.follow(self._table.snapshot.live)

    def _report_dice(self, signal: Tumble | Throw) -> None:
        self._send(signal)
        seen, live = self._camera.throws.last_throw, self._table.snapshot.live
        if self._recorder and live and self._table.reads_dice and seen and seen.seconds == signal.seconds:
            self._recorder.on_throw(live, seen.seconds, seen.as_jpeg())
