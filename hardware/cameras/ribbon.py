"""The Pi's own camera, as raw frames piped from `rpicam-vid`, which OpenCV cannot stand in for."""

import os
import re
import select
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from hardware.cameras.camera import FRAMES_A_SECOND, STALL_SECONDS, STOPPED, Camera, Frame, NoCamera
from hardware.health import DeviceError

PROGRAM = "rpicam-vid"
SETTLING_MS = 4000
SETTLING_FRAMES_A_SECOND = 30
"""Autofocus counts frames, not seconds, and a full scan of the lens takes about a hundred."""
FOCUSED = 2
"""libcamera's AfState once a scan has succeeded."""
USUAL_MAINS_HZ = 50
TIMEOUT_SECONDS = 15
RELIGHT_RATIO = 1.8
RELIGHT_FRAMES = 10 * FRAMES_A_SECOND
"""The camera settles again once the light has been that much stronger or weaker for this long. No arm stays so long."""
GAMMA = 2.2
"""Pixel values go as this root of the light, so twice the light is only 1.37 times the value."""
BLACK_LEVEL = 8
"""Pixel values below this are mostly noise, and their ratios mean nothing."""
PIPE_BYTES = 2**20
"""The pipe's size. At this, a frame takes two or three reads, not thirty."""

_SENSOR = re.compile(r"^\d+ : (\S+)", re.MULTILINE)
_MODE = re.compile(r"(\d+)x(\d+) \[[^\]]*/(\d+)x(\d+) crop\]")


@dataclass(frozen=True)
class Mode:
    sensor: str
    sensor_size: tuple[int, int]
    width: int
    height: int

    def command(self, frames_a_second: int) -> list[str]:
        return [
            *(PROGRAM, "--nopreview", "--codec", "yuv420", "--framerate", str(frames_a_second)),
            *("--mode", "{}:{}".format(*self.sensor_size), "--width", str(self.width), "--height", str(self.height)),
        ]


class HeldSettings(NamedTuple):
    flags: list[str]
    can_focus: bool


def find_full_view_mode() -> Mode:
    """The first camera's smallest uncropped mode that is sharp enough. The default may be a cropped one."""
    _, *cameras = _SENSOR.split(_ask([PROGRAM, "--list-cameras"]))
    modes = [[int(number) for number in mode] for mode in _MODE.findall(cameras[1])] if cameras else []
    if not modes:
        raise NoCamera("No Pi camera is connected. Switch off, and check its ribbon at both ends.")
    widest = max(across * down for _, _, across, down in modes)
    whole = sorted((width, height) for width, height, across, down in modes if across * down >= 0.95 * widest)
    size = next((size for size in whole if size[0] >= 1280), whole[-1])
    width = 1536 if size[0] > 1.5 * size[1] else 1280  # at multiples of 128, no Pi pads its rows
    return Mode(cameras[0], size, width, round(width * size[1] / size[0] / 16) * 16)


def find_settings(mode: Mode, mains_hz: int) -> HeldSettings:
    """Runs briefly on automatic, and gives the flags that hold exposure, white balance and focus as they were.

    A lens that has not found its focus is not held, but left to go on looking.
    """
    flicker_us = 1e6 / (2 * mains_hz)  # a lamp brightens on both halves of the cycle
    metadata = _run_on_automatic(mode, flicker_us)
    shutter, gain, balance = (_last(metadata, key) for key in ("ExposureTime", "AnalogueGain", "ColourGains"))
    if not (shutter and gain):
        raise DeviceError("The Pi camera gave no frames. Switch off, and check its ribbon at both ends.")
    digital_gain, lens = _last(metadata, "DigitalGain") or [1.0], _last(metadata, "LensPosition")
    shutter_us, total_gain = _avoid_flicker(shutter[0], gain[0] * digital_gain[0], flicker_us)
    flags = ["--shutter", f"{shutter_us:.0f}", "--gain", f"{total_gain:.3f}"]
    if len(balance) == 2:
        flags += ["--awbgains", f"{balance[0]:.3f},{balance[1]:.3f}"]
    if lens and _last(metadata, "AfState") == [FOCUSED]:
        flags += ["--autofocus-mode", "manual", "--lens-position", f"{lens[0]:.3f}"]
    return HeldSettings(flags, can_focus=bool(lens))


def _run_on_automatic(mode: Mode, flicker_us: float) -> str:
    """Runs the camera with automatic settings for a few seconds, and returns its frames' metadata."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "metadata.json")
        flags = ["--timeout", str(SETTLING_MS), "--flicker-period", f"{flicker_us:.0f}us"]
        outputs = ["--metadata", str(path), "--metadata-format", "json", "--output", os.devnull]
        _ask([*mode.command(SETTLING_FRAMES_A_SECOND), *flags, *outputs])
        return path.read_text(errors="replace") if path.exists() else ""


def _avoid_flicker(shutter_us: float, gain: float, flicker_us: float) -> tuple[float, float]:
    """The same exposure in a whole number of a lamp's flickers, so that every row gets the same light.

    In light so bright that one flicker would be too long even at a gain of 1, nothing can be done.
    """
    exposure = shutter_us * gain
    flickers = min(max(1, round(shutter_us / flicker_us)), exposure // flicker_us)
    return (flickers * flicker_us, exposure / (flickers * flicker_us)) if flickers else (shutter_us, gain)


def _last(metadata: str, key: str) -> list[float]:
    """A key's numbers in the last frame that has it. A run that is cut short leaves the JSON unclosed."""
    values = re.findall(rf'"{key}": (\[[^\]]*\]|[\d.]+)', metadata)
    return [float(number) for number in re.findall(r"[\d.]+", values[-1])] if values else []


def _ask(command: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS)
    except FileNotFoundError:
        raise NoCamera(f"{PROGRAM} is not installed.") from None
    except subprocess.TimeoutExpired:
        raise DeviceError("The Pi camera does not answer. Switch off, and check its ribbon at both ends.") from None
    if done.returncode and "no cameras available" not in (done.stdout + done.stderr).lower():
        complaint = done.stderr.strip().rpartition("\n")[2].removeprefix("ERROR:").strip("* .")
        raise DeviceError(f"The Pi camera cannot be started: {complaint or 'no reason was given'}.")
    return done.stdout


class RibbonCamera(Camera):
    """The Pi's camera. Exposure, white balance and focus are held, so an arm changes only its own pixels."""

    def __init__(self, mains_hz: int = USUAL_MAINS_HZ) -> None:
        self._mode, self._mains_hz = find_full_view_mode(), mains_hz
        self.name = f"the Pi camera {self._mode.sensor}"
        self._planes = np.empty((self._mode.height * 3 // 2, self._mode.width), np.uint8)
        self._start()

    def grab(self) -> None:
        unread = self._planes.data.cast("B")
        while unread:
            # After a sensor timeout the program retries for ever instead of exiting.
            ready, _, _ = select.select([self._pipe], [], [], STALL_SECONDS)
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
        """Notices a lasting change of light, by the median, which a sleeve or a rule book hardly moves."""
        light = max(float(np.median(self._planes[: self._mode.height : 32, ::32])), BLACK_LEVEL) ** GAMMA
        self._frames += 1
        if self._frames <= FRAMES_A_SECOND:  # the held exposure takes a few frames to arrive
            self._held_light = light
        usual = 1 / RELIGHT_RATIO < light / self._held_light < RELIGHT_RATIO
        self._odd_frames = 0 if usual else self._odd_frames + 1
        self.light_has_changed = self._odd_frames >= RELIGHT_FRAMES
