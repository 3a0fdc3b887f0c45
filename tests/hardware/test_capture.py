"""Webcams and streams, through the real OpenCV."""

import ssl
import time
from contextlib import closing
from threading import Timer
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import trustme

from hardware.cameras import capture, find_webcams, open_camera, vision_loop
from hardware.cameras.camera import FROZEN, STOPPED, NoCamera
from hardware.cameras.capture import Stream, Webcam, redact
from hardware.cameras.feed import Feed
from hardware.cameras.vision_loop import VisionLoop
from hardware.health import DeviceError, Health
from tests.hardware.streams import MjpegServer, RtspServer
from tests.hardware.webcams import Webcams
from tests.hardware.wires import eventually

pytestmark = pytest.mark.slow

RED, BLUE = (40, 40, 190), (180, 70, 40)
both_protocols = pytest.mark.parametrize("server", [MjpegServer, RtspServer])


def plain(bgr, size=(64, 48)):
    return np.full((*size[::-1], 3), bgr, np.uint8)


def is_plain(frame, bgr):
    return frame is not None and np.abs(frame.astype(int) - bgr).max() <= 6


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.delenv("http_proxy", raising=False)


@pytest.fixture
def webcams(tmp_path):
    webcams = Webcams(tmp_path)
    webcams.plug(0, "unicam-image", plain(0), usb=False)
    webcams.plug(2, "Acme Cam", plain(RED))
    webcams.plug(10, "Acme Cam", plain(BLUE))
    return webcams


def open_each_webcam():
    assert find_webcams() == {"Acme Cam": 2, "Acme Cam (2)": 10}
    for source, colour in {"usb": RED, "2": RED, "/dev/video10": BLUE, "webcam:Acme Cam (2)": BLUE}.items():
        with closing(open_camera(source)) as camera:
            camera.grab()
            assert is_plain(camera.retrieve(), colour), source
    with pytest.raises(NoCamera, match="The webcam Other is not plugged in"):
        open_camera("webcam:Other")
    with pytest.raises(NoCamera, match="There is no webcam at /dev/video5"):
        open_camera("/dev/video5")
    with pytest.raises(DeviceError, match="The webcam 5 cannot be opened"):
        open_camera("5")


def test_a_webcam_is_opened_by_its_number_path_or_name_and_a_pis_other_video_devices_are_passed_over(webcams):
    webcams.run(open_each_webcam)


def settle_twice():
    capture.SETTLING_SECONDS = 0  # this runs in a process of its own
    with closing(Webcam(2)) as camera:
        assert camera.can_focus
        camera.grab()
        camera.grab()
        camera.settle()
        camera.grab()


def test_a_webcam_is_held_each_time_that_it_has_settled_and_left_on_automatic(webcams):
    webcams.run(settle_twice)
    assert webcams.controls() == [f"{name}={on}" for on in (1, 0, 1, 0, 1) for name in ("autofocus", "auto_wb")]


def test_a_file_that_is_no_webcam_is_refused(tmp_path):
    (tmp_path / "notes").write_text("Not a camera.")
    with pytest.raises(DeviceError, match="cannot be opened"):
        Webcam(tmp_path / "notes")


@both_protocols
def test_a_stream_gives_its_newest_frame_and_is_picked_up_again_when_it_is_cut(server, monkeypatch):
    monkeypatch.setattr("hardware.cameras.feed.RETRY_SECONDS", 0.05)
    phone = server(plain(RED), login="ann:hunter2")
    with phone, closing(Feed(lambda: open_camera(phone.address), Health())) as feed:
        assert is_plain(feed.next_frame(20), RED)
        assert feed.name == f"the stream at {phone.scheme}://{phone.host}"
        phone.show(plain(BLUE))
        time.sleep(1)  # fifty frames go by that nobody asks for
        assert is_plain(feed.next_frame(20), BLUE)

        first = feed.camera
        phone.hang_up()
        eventually(lambda: feed.camera not in (first, None))
        assert is_plain(feed.next_frame(20), BLUE)


def test_a_stream_that_repeats_one_jpeg_is_a_lost_camera_until_it_moves_again(monkeypatch):
    monkeypatch.setattr(capture, "MAX_REPEAT_SECONDS", 0.2)
    monkeypatch.setattr(vision_loop, "LOST_SECONDS", 0.5)
    heard, health = [], Health()
    pipeline = SimpleNamespace(on_frame=lambda *_: heard.append("frame"), on_lost=lambda _, cause: heard.append(cause))
    phone = MjpegServer(plain(RED))
    with phone, closing(VisionLoop(Feed(lambda: open_camera(phone.address), health), pipeline, health)):
        eventually(lambda: heard.count("frame") > 3)
        assert FROZEN not in heard
        phone.send(phone.takes[0])
        eventually(lambda: heard[-1] == FROZEN)
        assert health.troubles == {"camera": FROZEN}
        phone.show(plain(RED))
        eventually(lambda: heard[-1] == "frame" and not health.troubles)


@both_protocols
def test_a_stream_that_goes_silent_is_given_up(server, monkeypatch):
    monkeypatch.setattr(capture, "STALL_SECONDS", 1)
    with server(plain(RED)) as phone, closing(Stream(phone.address)) as camera:
        phone.stalled = True
        with pytest.raises(DeviceError, match=STOPPED):
            for _ in range(1000):
                camera.grab()


@both_protocols
def test_a_wrong_password_is_reported_and_shown_nowhere(server, capfd):
    with server(plain(RED), login="ann:hunter2") as phone, pytest.raises(DeviceError) as refusal:
        open_camera(phone.address.replace("hunter2", "hunter3"))
    assert str(refusal.value).startswith(f"No video comes from {phone.scheme}://{phone.host}. ")
    assert ("password" in str(refusal.value), "hunter" in str(refusal.value)) == (True, False)
    assert capfd.readouterr() == ("", "")


def test_a_stream_that_lacks_its_path_or_has_its_own_certificate_does_not_blame_the_password():
    with MjpegServer(plain(RED), login="ann:hunter2") as phone, pytest.raises(DeviceError, match="ends in /video"):
        open_camera(phone.address.removesuffix("video"))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    with MjpegServer(plain(RED), tls=tls) as phone, pytest.raises(DeviceError, match="certificate is not trusted"):
        open_camera(phone.address.replace("http", "https"))


class DirectShow:
    """What OpenCV's Windows backend does, by its source: there is none to run here."""

    def __init__(self):
        self.properties, self.frames_waited_for = {}, 0
        self.isOpened = self.grab = self.release = lambda: True

    def set(self, name, value):
        if name in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS):
            self.properties.pop(cv2.CAP_PROP_FOURCC, None)
        self.properties[name] = value

    def retrieve(self):
        self.frames_waited_for += 1
        return True, plain(RED)


def test_on_windows_each_grab_waits_for_one_frame_the_format_holds_and_the_white_balance_is_left(monkeypatch):
    device = DirectShow()
    monkeypatch.setattr(capture, "WEBCAM_BACKEND", cv2.CAP_DSHOW)
    monkeypatch.setattr(capture, "open_capture", lambda *_: device)
    monkeypatch.setattr(capture, "SETTLING_SECONDS", 0)
    camera = Webcam(0)
    camera.grab()
    camera.grab()
    assert is_plain(camera.retrieve(), RED)
    assert (device.frames_waited_for, device.properties[cv2.CAP_PROP_FOURCC]) == (2, capture.MJPG)
    assert cv2.CAP_PROP_AUTO_WB not in device.properties


@pytest.mark.parametrize(
    "address",
    ["rtsp://ann:s@cret@cam:554/live", "rtsp://cam:554/video?user=ann&pwd=secret", "rtsp://cam:554/password=secret"],
)
def test_an_address_is_shown_without_any_part_that_could_hold_a_password(address):
    assert redact(address) == "rtsp://cam:554"


def test_a_frame_is_not_held_back_until_the_next_and_a_damaged_one_is_passed_over():
    with MjpegServer(plain(RED)) as phone, closing(Stream(phone.address)) as camera:
        phone.rate = None
        phone.send(b"\xff\xd8 lost on the way")
        Timer(0.3, phone.show, [plain(BLUE)]).start()
        camera.grab()
        while is_plain(frame := camera.retrieve(), RED):
            camera.grab()
        assert is_plain(frame, BLUE)


def test_a_stream_of_nothing_but_damaged_frames_is_reported():
    with MjpegServer(plain(RED)) as phone, closing(Stream(phone.address)) as camera:
        phone.send(b"\xff\xd8 lost on the way")
        with pytest.raises(DeviceError, match="cannot be decoded"):
            for _ in range(1000):
                camera.grab()
                camera.retrieve()


def test_a_very_large_stream_is_shrunk():
    with MjpegServer(plain(RED, (3840, 2160))) as phone, closing(Stream(phone.address)) as camera:
        camera.grab()
        assert camera.retrieve().shape == (1080, 1920, 3)
