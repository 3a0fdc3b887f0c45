"""Questions put to `rpicam-vid`: which sensor mode sees the whole board, and what the light calls for."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hardware.cameras.camera import NoCamera
from hardware.health import DeviceError

PROGRAM = "rpicam-vid"
SETTLING_MS = 4000
SETTLING_FRAMES_A_SECOND = 30
"""Autofocus counts frames, not seconds, and a full scan of the lens takes about a hundred."""
FOCUSED = 2
"""libcamera's AfState once a scan has succeeded."""
USUAL_MAINS_HZ = 50
TIMEOUT_SECONDS = 15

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
    """Gives the metadata of its frames."""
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
