"""A recording played at its own speed, as if it were happening now."""

import time
from pathlib import Path

from companion.errors import CompanionError
from hardware.cameras.camera import FRAMES_A_SECOND, Camera, Frame, NoCamera
from hardware.health import DeviceError
from hardware.video import VideoFile


class Playback(Camera):
    """At the end it keeps showing its last frame, as a camera over a table that everyone has left would."""

    def __init__(self, path: Path) -> None:
        self.name = f"the recording {path.name}"
        try:
            self._frames = VideoFile(path).frames()
            first, self._frame = next(self._frames)
        except CompanionError as error:
            raise NoCamera(str(error)) from None
        self._zero = time.monotonic() - first

    def grab(self) -> None:
        try:
            upcoming = next(self._frames, None)
        except CompanionError as error:
            raise DeviceError(str(error)) from None
        if upcoming is None:
            time.sleep(1 / FRAMES_A_SECOND)
        else:
            seconds, self._frame = upcoming
            time.sleep(max(0, self._zero + seconds - time.monotonic()))

    def retrieve(self) -> Frame:
        return self._frame

    def close(self) -> None:
        self._frames = iter(())
