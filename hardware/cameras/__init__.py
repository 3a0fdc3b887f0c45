"""Sources of frames: the Pi's own camera, a webcam, a stream on the network, or a recording."""

import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

from hardware.cameras.camera import Camera, NoCamera
from hardware.cameras.capture import WEBCAM_BACKEND, Stream, VideoCamera, Webcam, redact
from hardware.cameras.ribbon import USUAL_MAINS_HZ, RibbonCamera

BY_NAME = "webcam:"
"""The prefix of a source that names a webcam, whose number may change each time that it is plugged in."""


def open_camera(source: str, mains_hz: int = USUAL_MAINS_HZ) -> Camera:
    """Opens "auto", "pi", "usb", a webcam's number, name or path, an address or a video file. Raises DeviceError."""
    if source == "auto":
        with suppress(NoCamera):
            return RibbonCamera(mains_hz)
        with suppress(NoCamera):
            return _open_webcam(None)
        raise NoCamera("There is neither a Pi camera nor a USB webcam.")
    if source == "pi":
        return RibbonCamera(mains_hz)
    if source == "usb":
        return _open_webcam(None)
    if source.startswith(BY_NAME):
        return _open_webcam(source.removeprefix(BY_NAME))
    if source.isdecimal():
        return Webcam(int(source))
    if "://" in source:
        return Stream(source)
    return Webcam(Path(source)) if source.startswith("/dev/") else VideoCamera(Path(source))


def describe_source(source: str) -> str:
    """A source as the players' list shows it, with no password."""
    if source in (words := {"auto": "The first camera found", "pi": "Pi camera", "usb": "The first webcam found"}):
        return words[source]
    if source.startswith(BY_NAME):
        return source.removeprefix(BY_NAME)
    if source.isdecimal():
        return f"Webcam {source}"
    return f"Stream at {redact(source)}" if "://" in source else source


def find_webcams() -> dict[str, int]:
    """Each webcam's number, by its name. A second of the same name is "NAME (2)"."""
    from cv2_enumerate_cameras import enumerate_cameras  # on macOS it loads the whole of AVFoundation

    numbers, seen = {}, Counter[str]()
    for device in sorted(enumerate_cameras(WEBCAM_BACKEND), key=lambda device: device.index):
        # A Pi's codecs and ribbon camera are /dev/video devices too, but are not on USB and give no frames.
        if device.vid is not None or sys.platform != "linux":
            seen[device.name] += 1
            numbers[device.name if seen[device.name] == 1 else f"{device.name} ({seen[device.name]})"] = device.index
    return numbers


def _open_webcam(name: str | None) -> Webcam:
    """Opens the webcam of that name, or with no name the first one."""
    for found, number in find_webcams().items():
        if name in (found, None):
            return Webcam(number, found)
    raise NoCamera(f"The webcam {name} is not plugged in." if name else "No USB webcam is plugged in.")
