"""The Pi's own camera, as raw frames piped from `rpicam-vid`, which OpenCV cannot stand in for."""

import os
import select
import subprocess

import cv2
import numpy as np

from hardware.cameras.camera import FRAMES_A_SECOND, STOPPED, Camera, Frame
from hardware.cameras.rpicam import USUAL_MAINS_HZ, find_full_view_mode, find_settings
from hardware.health import DeviceError

STALL_SECONDS = 5.0
"""After a sensor timeout the program retries for ever instead of exiting. Its first frame may take a few seconds."""
RELIGHT_RATIO = 1.8
RELIGHT_FRAMES = 10 * FRAMES_A_SECOND
"""The camera settles again once the light has been that much stronger or weaker for this long, as no arm makes it."""
GAMMA = 2.2
"""Pixel values go as this root of the light, so twice the light is only 1.37 times the value."""
BLACK_LEVEL = 8
"""Pixel values below this are mostly noise, and their ratios mean nothing."""
PIPE_BYTES = 2**20
"""A frame then takes two or three reads, not thirty."""


class RibbonCamera(Camera):
    """Exposure, white balance and focus are held, so that an arm over the board changes nothing but its own pixels."""

    def __init__(self, mains_hz: int = USUAL_MAINS_HZ, stall_seconds: float = STALL_SECONDS) -> None:
        self._mode, self._mains_hz, self._stall_seconds = find_full_view_mode(), mains_hz, stall_seconds
        self.name = f"the Pi camera {self._mode.sensor}"
        self._planes = np.empty((self._mode.height * 3 // 2, self._mode.width), np.uint8)
        self._start()

    def grab(self) -> None:
        unread = self._planes.data.cast("B")
        while unread:
            ready, _, _ = select.select([self._pipe], [], [], self._stall_seconds)
            if not (count := ready and os.readv(self._pipe.fileno(), [unread])):
                raise DeviceError(STOPPED)
            unread = unread[count:]
        self._meter_light()

    def retrieve(self) -> Frame:
        # The frames are full range, as in JPEG. OpenCV's own I420 conversion would clip the shadows and highlights.
        width, height = self._mode.width, self._mode.height
        halves = self._planes[height:].reshape(2, height // 2, width // 2)
        blue, red = (cv2.resize(half, (width, height), interpolation=cv2.INTER_LINEAR) for half in halves)
        frame = cv2.merge([self._planes[:height], red, blue])
        return np.asarray(cv2.cvtColor(frame, cv2.COLOR_YCrCb2BGR, dst=frame), np.uint8)

    def settle(self) -> None:
        self.close()  # rpicam-vid takes its settings only as it starts
        self._start()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._pipe.close()

    def _start(self) -> None:
        flags, self.can_focus = find_settings(self._mode, self._mains_hz)
        command = [*self._mode.command(FRAMES_A_SECOND), *flags, "--timeout", "0", "--flush", "--output", "-"]
        self._process = subprocess.Popen(
            command, bufsize=0, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, pipesize=PIPE_BYTES
        )
        assert self._process.stdout
        self._pipe = self._process.stdout
        self._frames = self._odd_frames = 0
        self._held_light, self.light_has_changed = 0.0, False

    def _meter_light(self) -> None:
        """Uses the median, which a sleeve or a rule book over part of the table hardly moves."""
        light = max(float(np.median(self._planes[: self._mode.height : 32, ::32])), BLACK_LEVEL) ** GAMMA
        self._frames += 1
        if self._frames <= FRAMES_A_SECOND:  # the held exposure takes a few frames to arrive
            self._held_light = light
        usual = 1 / RELIGHT_RATIO < light / self._held_light < RELIGHT_RATIO
        self._odd_frames = 0 if usual else self._odd_frames + 1
        self.light_has_changed = self._odd_frames >= RELIGHT_FRAMES
