"""Keeps a camera running on a thread of its own, opens it again when it is lost, and hands out only new frames."""

import logging
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import closing

from hardware.cameras.camera import FROZEN, Camera, Frame
from hardware.health import RETRY_SECONDS, DeviceError, Health

log = logging.getLogger(__name__)

MAX_RETRY_SECONDS = 15.0
"""Looking for a Pi camera starts a program, which a table that has none should not do every few seconds."""
CLOSING_SECONDS = 1.0
CHECKSUM_ROW_STRIDE = 8
"""Noise is everywhere in a picture, so a few of its rows are enough to tell it from the last."""


class Feed:
    """A running camera that any thread may ask for a frame. Only the feed's own thread touches the camera."""

    def __init__(self, open_camera: Callable[[], Camera], health: Health) -> None:
        self.camera: Camera | None = None
        """The camera, from its first frame until it is lost."""
        self.is_settling = False
        """Whether frames have paused on purpose."""
        self.is_frozen = False
        """Whether frames still come, but only repeat one picture. None is handed out."""
        self._open_camera, self._health = open_camera, health
        self._wanted = self._settle_due = self._closing = False
        self._frame: Frame | None = None
        self._arrived = threading.Condition()
        self._interrupted = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()

    @property
    def name(self) -> str | None:
        return camera.name if (camera := self.camera) else None

    def next_frame(self, timeout: float) -> Frame | None:
        """Waits for a frame that is taken after this call, and gives None if there is none in time."""
        with self._arrived:
            self._wanted, self._frame = True, None
            self._arrived.wait_for(lambda: self._frame is not None or self._closing, timeout)
            self._wanted = False
            return self._frame

    def settle(self) -> None:
        """Has the camera find its exposure, white balance and focus again."""
        self._settle_due = True

    def refocus(self) -> None:
        """Settles only a camera that can focus: any other would pause its frames for nothing."""
        if (camera := self.camera) and camera.can_focus:
            self.settle()

    def reopen(self) -> None:
        """Lets go of the camera, and opens one again without the usual pause."""
        self._interrupted.set()

    def close(self) -> None:
        with self._arrived:
            self._closing = True
            self._arrived.notify_all()
        self._interrupted.set()
        self._thread.join(CLOSING_SECONDS)

    def _run(self) -> None:
        pause = RETRY_SECONDS
        while not self._closing:
            try:
                with closing(self._open_camera()) as camera:
                    self._drain(camera)
            except DeviceError as error:
                self._health.report("camera", str(error))
            except Exception as error:
                log.debug("The camera failed.", exc_info=True)
                self._health.report("camera", f"The camera failed: {error}.")
            pause = RETRY_SECONDS if self.camera else min(pause * 1.5, MAX_RETRY_SECONDS)
            self.camera, self.is_settling, self.is_frozen = None, False, False
            if self._interrupted.wait(pause):
                self._interrupted.clear()

    def _drain(self, camera: Camera) -> None:
        self._settle_due = False  # opening it has just done that
        last_checksum, changed_at = None, 0.0
        while not self._interrupted.is_set():
            if self._settle_due or camera.light_has_changed:
                self.is_settling = True
                camera.settle()
                self._settle_due = False  # this also answers any request that came meanwhile
            camera.grab()
            self.camera, self.is_settling = camera, False
            self._health.report("camera", FROZEN if self.is_frozen else None)
            if not self._wanted:
                continue
            frame = camera.retrieve()
            if (checksum := zlib.crc32(frame[::CHECKSUM_ROW_STRIDE].tobytes())) != last_checksum:
                last_checksum, changed_at = checksum, time.monotonic()
            self.is_frozen = time.monotonic() - changed_at > camera.max_repeat_seconds
            if not self.is_frozen:  # or it would pass for a board on which nobody moves
                with self._arrived:
                    self._wanted, self._frame = False, frame
                    self._arrived.notify_all()
