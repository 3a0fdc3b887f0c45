import threading
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware.cameras import open_camera, vision_loop
from hardware.cameras.camera import STOPPED, NoCamera
from hardware.cameras.feed import Feed
from hardware.cameras.ribbon import RELIGHT_FRAMES, RibbonCamera
from hardware.cameras.vision_loop import VisionLoop
from hardware.health import Health
from tests.hardware.rpicam import MODULE_3, Rpicam
from tests.hardware.wires import eventually

pytestmark = pytest.mark.slow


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


def test_a_lens_that_has_not_found_its_focus_is_not_held(rpicam):
    rpicam.plug(MODULE_3)
    rpicam.light(AfState=3)
    with closing(open_camera("pi")) as camera:
        camera.grab()
    assert "--shutter" in rpicam.runs()[-1]
    assert "--lens-position" not in rpicam.runs()[-1]


@pytest.mark.parametrize(
    ("mains_hz", "shutter_us", "gain", "period", "held"),
    [
        (50, 23000, 2, "10000us", "--shutter 20000 --gain 2.300"),
        (60, 20000, 2, "8333us", "--shutter 16667 --gain 2.400"),
        (50, 6000, 2, "10000us", "--shutter 10000 --gain 1.200"),
        (50, 17000, 1, "10000us", "--shutter 10000 --gain 1.700"),
        (50, 2000, 1, "10000us", "--shutter 2000 --gain 1.000"),
    ],
)
def test_the_shutter_spans_whole_flickers_of_the_mains_if_the_light_allows(
    rpicam, mains_hz, shutter_us, gain, period, held
):
    rpicam.light(ExposureTime=shutter_us, AnalogueGain=gain, DigitalGain=1)
    with closing(open_camera("pi", mains_hz)) as camera:
        camera.grab()
    assert f"--flicker-period {period}" in rpicam.runs()[-2]
    assert held in rpicam.runs()[-1]


def test_a_lasting_doubling_of_the_light_is_noticed_but_not_an_arm_or_a_book(rpicam):
    book = plain(100)
    book[:, :24] = 250
    with closing(RibbonCamera()) as camera:

        def film(picture, frames):
            rpicam.show(picture)
            for _ in range(frames):
                camera.grab()
            return camera.light_has_changed

        assert not any([film(plain(100), 15), film(plain(20), 30), film(book, RELIGHT_FRAMES + 10)])
        assert film(plain(140), RELIGHT_FRAMES + 10)


def settlings(rpicam):
    return sum("--metadata" in run for run in rpicam.runs())


def test_the_feed_settles_its_camera_again_when_the_light_changes_or_it_is_asked_to(rpicam, caplog):
    with closing(Feed(RibbonCamera, Health())) as feed:
        for _ in range(15):
            feed.next_frame(20)
        rpicam.show(plain(200))
        eventually(lambda: settlings(rpicam) == 2 and not feed.is_settling)
        feed.refocus()
        assert feed.next_frame(20) is not None and feed.next_frame(20) is not None
        assert settlings(rpicam) == 2, "Its focus is fixed."
        feed.settle()
        eventually(lambda: settlings(rpicam) == 3)
    assert caplog.messages == []


def test_a_missing_camera_is_named(rpicam, tmp_path):
    rpicam.unplug()
    with pytest.raises(NoCamera, match="No Pi camera is connected"):
        open_camera("pi")
    with pytest.raises(NoCamera, match="There is no video at"):
        open_camera(str(tmp_path / "none.mp4"))


def test_a_camera_that_stalls_is_reported_and_picked_up_again(rpicam, monkeypatch):
    monkeypatch.setattr("hardware.cameras.ribbon.STALL_SECONDS", 1)
    monkeypatch.setattr("hardware.cameras.feed.RETRY_SECONDS", 0.05)
    health = Health()
    with closing(Feed(RibbonCamera, health)) as feed:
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


@pytest.mark.parametrize("is_everywhere", [False, True], ids=["only in frames", "in going blind too"])
def test_a_bug_in_reading_frames_is_logged_once_and_leaves_the_table_blind_not_waiting(rpicam, caplog, is_everywhere):
    class Pipeline:
        looks, causes = 0, ()

        def on_frame(self, frame, seconds):
            self.looks += 1
            raise RuntimeError("a bug")

        def on_lost(self, seconds, cause):
            self.causes += (cause,)
            if is_everywhere:
                raise RuntimeError("the same bug")

    pipeline, health = Pipeline(), Health()
    with closing(VisionLoop(Feed(RibbonCamera, health), pipeline, health)):
        eventually(lambda: pipeline.looks > 2, 20)
    assert pipeline.causes.count("The picture cannot be read.") == 1
    assert caplog.messages == ["A frame could not be read."]


def test_a_camera_that_pauses_to_settle_is_not_called_lost(recording, monkeypatch):
    monkeypatch.setattr(vision_loop, "LOST_SECONDS", 0.3)
    causes, settled, health = [], threading.Event(), Health()
    camera = open_camera(str(recording))
    camera.settle = settled.wait
    pipeline = SimpleNamespace(on_frame=lambda *_: True, on_lost=lambda _, cause: causes.append(cause))
    with closing(VisionLoop(feed := Feed(lambda: camera, health), pipeline, health)):
        eventually(lambda: feed.camera)
        feed.settle()
        eventually(lambda: vision_loop.SETTLING in causes)
        assert health.troubles == {}
        settled.set()
