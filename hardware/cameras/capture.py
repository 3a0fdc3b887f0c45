"""The cameras that OpenCV reads: webcams, MJPEG or RTSP streams such as a phone's, and a recording played live."""

import re
import ssl
import sys
import time
from http.client import HTTPException
from pathlib import Path
from urllib import request
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit

import cv2
import numpy as np

from companion.engine.errors import CompanionError
from hardware.cameras.camera import FRAMES_A_SECOND, STALL_SECONDS, STOPPED, Camera, Frame, NoCamera
from hardware.health import DeviceError
from hardware.video import VideoFile, open_capture

WEBCAM_BACKEND = {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_V4L2)
WEBCAM_WIDTH_PIXELS, WEBCAM_HEIGHT_PIXELS = 1280, 960
SETTLING_SECONDS = 4.0
MAX_REPEAT_SECONDS = 1.0
"""A camera app that has lost its camera goes on sending its last JPEG."""
MAX_KEY_FRAME_SECONDS = 10.0
"""A codec such as H.264 may repeat a still scene exactly, until its next key frame."""
MAX_SIDE_PIXELS = 1920
"""A phone may stream more, which shows no more of a base and costs a Pi memory and time."""
MAX_DAMAGED_FRAMES = 5
"""How many may be damaged in a row. One now and then is usual on Wi-Fi or a busy USB bus."""
MJPG = cv2.VideoWriter.fourcc(*"MJPG")


def redact(address: str) -> str:
    """Cuts an address down to its scheme, host and port, since cameras take passwords in the path and query too."""
    return re.sub(r"(?s)://(?:[^/?#]*@)?([^/?#]*).*", r"://\1", address)


class _Capture(Camera):
    _capture: cv2.VideoCapture

    def grab(self) -> None:
        if not self._capture.grab():
            raise DeviceError(STOPPED)

    def retrieve(self) -> Frame:
        for _ in range(MAX_DAMAGED_FRAMES):
            if (frame := self._decode()) is not None:
                return _shrink_to_limit(frame)
            self.grab()
        raise DeviceError("The camera's frames cannot be decoded.")

    def close(self) -> None:
        self._capture.release()

    def _decode(self) -> Frame | None:
        decoded, frame = self._capture.retrieve()
        return np.asarray(frame, np.uint8) if decoded else None


class Webcam(_Capture):
    """A USB camera, whose focus and white balance are held. Exposure stays automatic: webcams do not report it."""

    def __init__(self, device: int | Path, label: str = "") -> None:
        self.name = f"the webcam {label or device}"
        if isinstance(device, Path) and not device.exists():
            raise NoCamera(f"There is no webcam at {device}.")
        self._capture = open_capture(device if isinstance(device, int) else str(device.resolve()), WEBCAM_BACKEND)
        if not self._capture.isOpened():
            raise DeviceError(
                f"The webcam {label or device} cannot be opened. "
                "It may be unplugged, in use by another program, or closed to this user."
            )
        self._is_directshow = WEBCAM_BACKEND == cv2.CAP_DSHOW
        # Each is only a request: the driver gives the nearest that it has.
        self._capture.set(cv2.CAP_PROP_FOURCC, MJPG)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, WEBCAM_WIDTH_PIXELS)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WEBCAM_HEIGHT_PIXELS)
        self._capture.set(cv2.CAP_PROP_FPS, FRAMES_A_SECOND)
        if self._is_directshow:  # it has reopened the device for the size and the rate, and forgotten the format
            self._capture.set(cv2.CAP_PROP_FOURCC, MJPG)
        self._grabbed: Frame | None = None
        self._hold_at: float | None = None
        self.settle()

    def grab(self) -> None:
        super().grab()
        if self._is_directshow:  # its grab returns at once, and only its retrieve waits for a frame
            self._grabbed = super()._decode()
        if self._hold_at is not None and time.monotonic() >= self._hold_at:
            self._set_automatic(False)
            self._hold_at = None

    def settle(self) -> None:
        self._set_automatic(True)
        self._hold_at = time.monotonic() + SETTLING_SECONDS

    def close(self) -> None:
        self._set_automatic(True)  # the webcam would remember, and the next program would find it out of focus
        super().close()

    def _decode(self) -> Frame | None:
        return self._grabbed if self._is_directshow else super()._decode()

    def _set_automatic(self, automatic: bool) -> None:
        # OpenCV refuses a bool where it wants a number.
        self.can_focus = self._capture.set(cv2.CAP_PROP_AUTOFOCUS, float(automatic))
        if not self._is_directshow:  # it would write the factory's white balance, not hold the one that it found
            self._capture.set(cv2.CAP_PROP_AUTO_WB, float(automatic))


class Stream(_Capture):
    """A camera on the network. No message about it shows more of its address than `redact` does."""

    def __init__(self, address: str) -> None:
        self.name = f"the stream at {redact(address)}"
        stall_ms = round(1000 * STALL_SECONDS)
        self._capture = open_capture(
            address,
            cv2.CAP_FFMPEG,
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 2 * stall_ms, cv2.CAP_PROP_READ_TIMEOUT_MSEC, stall_ms),
            *(cv2.CAP_PROP_N_THREADS, 1),  # each further thread would hold back one frame
        )
        if not self._capture.isOpened():
            raise DeviceError(f"No video comes from {redact(address)}. {_diagnose(address)}")
        # JPEGs stand alone, so they are grabbed undecoded, and those that nobody looks at cost next to nothing.
        self._is_raw = self._capture.get(cv2.CAP_PROP_FOURCC) == MJPG and self._capture.set(cv2.CAP_PROP_FORMAT, -1)
        self.max_repeat_seconds = MAX_REPEAT_SECONDS if self._is_raw else MAX_KEY_FRAME_SECONDS

    def _decode(self) -> Frame | None:
        data = super()._decode()
        if data is None or not self._is_raw:
            return data
        frame = cv2.imdecode(data, cv2.IMREAD_COLOR)
        return None if frame is None else np.asarray(frame, np.uint8)


def _diagnose(address: str) -> str:
    """Asks a stream that would not open why, since OpenCV does not say."""
    parts, unknown = urlsplit(address), "Check that it is streaming, and its address and password."
    if parts.scheme not in ("http", "https"):
        return unknown
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    logins = request.HTTPPasswordMgrWithDefaultRealm()
    logins.add_password(None, bare, unquote(parts.username or ""), unquote(parts.password or ""))
    handlers = request.ProxyHandler({}), request.HTTPBasicAuthHandler(logins), request.HTTPDigestAuthHandler(logins)
    wrong_path = "There is no stream at that address. A camera app's usually ends in /video."
    try:
        with request.build_opener(*handlers).open(bare, timeout=STALL_SECONDS) as answer:
            return wrong_path if answer.headers.get_content_maintype() == "text" else "What it sends is not video."
    except HTTPError as error:
        error.close()
        return {401: "It refuses the name or the password.", 404: wrong_path}.get(error.code, unknown)
    except OSError as error:
        if isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError):
            return "Its certificate is not trusted. Use the app's http:// address instead."
        return "Nothing answers there. Check that it is streaming, and its address."
    except (HTTPException, ValueError):
        return unknown


def _shrink_to_limit(frame: Frame) -> Frame:
    factor = MAX_SIDE_PIXELS / max(frame.shape)
    if factor >= 1:
        return frame
    return np.asarray(cv2.resize(frame, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA), np.uint8)


class VideoCamera(Camera):
    """A video file played in real time. At the end it keeps showing its last frame, as a real camera would."""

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
