"""A phone's browser as a camera. It posts one JPEG at a time, or nothing at all to say that nothing has moved."""

import threading
import time
from io import BytesIO

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from companion.engine.errors import Malformed
from hardware.cameras.camera import FRAMES_A_SECOND, Camera, Frame
from hardware.cameras.capture import MAX_SIDE_PIXELS
from hardware.health import DeviceError

MIN_SIDE_PIXELS = 120
MAX_SILENCE_SECONDS = 3.0
"""A phone that has nothing to show still says so every second."""
SILENT = "The phone that is the camera is not sending. Unlock it and open the table's page, or choose another camera."


class PhoneCamera(Camera):
    """Any thread may call `receive`. Closing it does nothing, so it serves again whenever the phone comes back."""

    name = "a phone"
    can_focus = True

    def __init__(self) -> None:
        self.settlings = 0
        """How often it has been asked to settle. The phone does so whenever this changes."""
        self._arrived = threading.Condition()
        self._heard_at = time.monotonic()
        self._jpeg = self._grabbed = b""
        self._is_new = self._is_still = False
        self._decoded: Frame | None = None

    @property
    def is_sending(self) -> bool:
        return bool(self._jpeg) and not self._is_overdue()

    def receive(self, jpeg: bytes) -> None:
        """Takes a frame, or no bytes if the last still stands, which after a silence it may not. Raises Malformed."""
        if jpeg:
            _check_header(jpeg)
        with self._arrived:
            if jpeg:
                self._jpeg, self._is_new = jpeg, True
            if jpeg or self.is_sending:
                self._is_still, self._heard_at = not jpeg, time.monotonic()
            self._arrived.notify_all()

    def grab(self) -> None:
        """A frame is repeated only on the phone's word, or a die that was caught in mid-roll would seem to rest."""
        with self._arrived:
            while not self._arrived.wait_for(lambda: self._is_new, 1 / FRAMES_A_SECOND):
                if self._is_overdue():
                    raise DeviceError(SILENT)
                if self._is_still:
                    return
            self._grabbed, self._decoded, self._is_new = self._jpeg, None, False

    def retrieve(self) -> Frame:
        if self._decoded is None:
            frame = cv2.imdecode(np.frombuffer(self._grabbed, np.uint8), cv2.IMREAD_COLOR)
            if frame is None:
                raise DeviceError("The phone's frames cannot be decoded.")
            self._decoded = np.asarray(frame, np.uint8)
        return self._decoded

    def settle(self) -> None:
        self.settlings += 1

    def close(self) -> None:
        pass

    def _is_overdue(self) -> bool:
        return time.monotonic() - self._heard_at > MAX_SILENCE_SECONDS


def _check_header(jpeg: bytes) -> None:
    """Refuses a frame by its header, since a small file can claim a picture that would fill the Pi's memory."""
    try:
        size = JpegImageFile(BytesIO(jpeg)).size
    except (OSError, SyntaxError):
        raise Malformed("A frame must be a JPEG.") from None
    if min(size) < MIN_SIDE_PIXELS or max(size) > MAX_SIDE_PIXELS:
        raise Malformed(f"Each side of a frame must be from {MIN_SIDE_PIXELS} to {MAX_SIDE_PIXELS} pixels.")
