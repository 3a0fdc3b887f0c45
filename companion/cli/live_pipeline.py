"""Passes frames to the live camera, its views to the referee, and its pictures to the disk."""

from collections.abc import Callable

from calibration.live import LiveCamera
from calibration.live.focus import FocusMonitor
from companion.review.library.lenses import lens_for
from companion.review.library.photographer import Photographer
from companion.signals import Blind, View
from companion.table import Table
from hardware.cameras.camera import Frame


class LivePipeline:
    """Call it from one thread, and not the buttons'."""

    def __init__(
        self, camera: LiveCamera, table: Table, photographer: Photographer | None, refocus: Callable[[], None] | None
    ) -> None:
        self._camera, self._table, self._photographer, self._refocus = camera, table, photographer, refocus
        self._focus = FocusMonitor()
        self._followed: tuple[str, int] | None = None

    def see(self, frame: Frame, seconds: float) -> bool:
        """Says whether the board or the match has changed."""
        played = self._follow()
        if signal := self._camera.see(frame, seconds):
            self._report(signal)
        if self._photographer:
            self._photographer.follow(self._table.snapshot.sitting)
        if self._refocus and (still := self._camera.still) and self._focus.should_refocus(still, seconds):
            self._refocus()
        return played or signal is not None

    def lost(self, seconds: float, cause: str) -> None:
        self._report(self._camera.lost(seconds, cause))

    def _follow(self) -> bool:
        """Tells the camera the match's colours and position, if they are news to it."""
        sitting = self._table.snapshot.sitting
        if not sitting or (sitting.id, sitting.match.revision) == self._followed:
            return False
        match, colours = sitting.match, sitting.match.outline.colours
        self._followed = sitting.id, match.revision
        self._camera.expect((colours["A"], colours["B"]), lens_for(match.game).rows(match.state) or None)
        return True

    def _report(self, signal: View | Blind) -> None:
        self._table.hear(signal)
        if self._photographer:
            self._photographer.see(signal, self._camera.picture)
