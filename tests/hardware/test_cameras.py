import threading
from contextlib import closing

import cv2
import numpy as np
import pytest

from hardware.cameras import open_camera
from hardware.cameras.camera import STOPPED, NoCamera
from hardware.cameras.feed import Feed
from hardware.cameras.ribbon import RELIGHT_FRAMES, RibbonCamera
from hardware.cameras.vision_loop import VisionLoop
from hardware.cameras.webcam import SETTLING_FRAMES, Webcam, first_webcam
from hardware.health import DeviceError, Health
from tests.hardware.rpicam import MODULE_3, Rpicam
from tests.hardware.wires import eventually


def plain(bgr):
    return np.full((48, 64, 3), bgr, np.uint8)


@pytest.fixture
def rpicam(tmp_path, monkeypatch):
    rpicam = Rpicam(tmp_path / "bin", speed=20)
    rpicam.show(plain(100))
    monkeypatch.setenv("PATH", rpicam.path)
    return rpicam


@pytest.fixture
def recording(tmp_path):
    """Four seconds, each frame a little lighter than the last."""
    writer = cv2.VideoWriter(str(tmp_path / "table.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for number in range(40):
        writer.write(plain(number * 6))
    writer.release()
    return tmp_path / "table.avi"


@pytest.mark.parametrize("bgr", [(5, 5, 5), (250, 250, 250), (40, 40, 190), (180, 70, 40)])
def test_the_pi_camera_keeps_colours_shadows_and_highlights(rpicam, bgr):
    rpicam.show(plain(bgr))
    with closing(open_camera("auto")) as camera:
        camera.grab()
        frame = camera.retrieve()
    assert (camera.name, frame.shape) == ("the Pi camera imx219", (960, 1280, 3))
    assert np.abs(frame.astype(int) - bgr).max() <= 2


def test_the_pi_camera_settles_and_is_then_held_in_a_mode_that_sees_everything(rpicam):
    rpicam.plug(MODULE_3)
    with closing(open_camera("pi")) as camera:
        camera.grab()
    _, settling, held = rpicam.runs()
    assert "--shutter" not in settling
    assert "--mode 2304:1296 --width 1536 --height 864" in held
    assert "--shutter 20000 --gain 2.100 --awbgains 1.800,1.600 --autofocus-mode manual --lens-position 2.500" in held


def test_a_camera_with_a_fixed_focus_is_given_none(rpicam):
    with closing(open_camera("pi")) as camera:
        camera.grab()
    assert "--mode 1640:1232" in rpicam.runs()[-1]
    assert "--lens-position" not in rpicam.runs()[-1]


def test_the_pi_camera_settles_again_for_a_lasting_change_of_light_but_not_for_an_arm(rpicam):
    with closing(RibbonCamera()) as camera:

        def film(level, frames):
            rpicam.show(plain(level))
            for _ in range(frames):
                camera.grab()
            return sum("--metadata" in run for run in rpicam.runs())

        assert [film(100, 15), film(20, 30), film(100, 10), film(220, RELIGHT_FRAMES + 10)] == [1, 1, 1, 2]


def test_a_missing_camera_is_named(rpicam, tmp_path):
    rpicam.unplug()
    with pytest.raises(NoCamera, match="No Pi camera is connected"):
        open_camera("pi")
    with pytest.raises(NoCamera, match="There is no video at"):
        open_camera(str(tmp_path / "none.mp4"))
    with pytest.raises(NoCamera, match="No USB webcam"):
        first_webcam(tmp_path)


def test_a_camera_that_stalls_is_reported_and_picked_up_again(rpicam):
    health = Health()
    with closing(Feed(lambda: RibbonCamera(stall_seconds=1), health, retry_seconds=0.05)) as feed:
        assert feed.next_frame(20).mean() == 100
        rpicam.stall()
        eventually(lambda: health.troubles == {"camera": STOPPED})
        assert feed.next_frame(0.01) is None
        rpicam.show(plain(120))
        rpicam.plug()
        assert feed.next_frame(20).mean() == 120
        assert not health.troubles


def test_a_slow_reader_is_given_the_newest_frame_and_none_that_it_missed(recording):
    with closing(Feed(lambda: open_camera(str(recording)), Health())) as feed:
        first = feed.next_frame(20).mean()
        threading.Event().wait(0.5)
        assert feed.next_frame(20).mean() - first > 20


class UsbWire:
    """OpenCV's capture on a recording, which also remembers what it was asked to set."""

    def __init__(self, path):
        self._capture, self.wishes = cv2.VideoCapture(str(path)), {}

    def set(self, key, value):
        self.wishes[key] = value

    def __getattr__(self, name):
        return getattr(self._capture, name)


def test_a_webcam_is_found_by_its_usb_name_held_once_settled_and_missed_when_unplugged(recording):
    for index in (1, 0):
        recording.with_name(f"usb-Acme_Cam-video-index{index}").symlink_to(recording)
    wire = UsbWire(recording)
    with closing(Webcam(first_webcam(recording.parent), lambda device: wire)) as camera:
        assert camera.name == "the webcam Acme_Cam"
        assert wire.wishes[cv2.CAP_PROP_AUTOFOCUS]
        for _ in range(SETTLING_FRAMES):
            camera.grab()
        assert not (wire.wishes[cv2.CAP_PROP_AUTOFOCUS] or wire.wishes[cv2.CAP_PROP_AUTO_WB])
        assert camera.retrieve().shape == (48, 64, 3)
        with pytest.raises(DeviceError, match=STOPPED):
            for _ in range(40):
                camera.grab()


def test_a_file_that_is_no_webcam_is_refused(recording):
    with pytest.raises(DeviceError, match="cannot be opened"):
        Webcam(recording)


def test_a_bug_in_reading_frames_is_logged_once_and_leaves_the_table_blind_not_waiting(rpicam, caplog):
    class Sight:
        looks, causes = 0, ()

        def see(self, frame, seconds):
            self.looks += 1
            raise RuntimeError("a bug")

        def lost(self, seconds, cause):
            self.causes += (cause,)

    sight, health = Sight(), Health()
    with closing(VisionLoop(Feed(RibbonCamera, health), sight, health)):
        eventually(lambda: sight.looks > 2)
    assert sight.causes.count("The picture cannot be read.") == 1
    assert caplog.messages == ["A frame could not be read."]
