""" "Follow my board" in Chromium, whose fake camera is shown a drawn table."""

import shutil
import time
from contextlib import closing

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from calibration.dice.foreground import SETTLE_SECONDS
from companion.cli.demo import RECORDING
from hardware.cameras.vision_loop import ALERT_SECONDS
from hardware.video import VideoFile
from tests.calibration.camera import EMPTY, POSITION, TURNED, frame
from tests.hardware.wires import eventually
from tests.web.camera.fake_camera import FakeCamera
from tests.web.camera.test_phones import box_in
from tests.web.fixtures import BROWSERS, RESOLVER_RULES
from tests.web.phone import Phone

pytestmark = pytest.mark.slow

_SET_HIDDEN = """(hidden) => Object.defineProperty(document, "hidden", { value: hidden, configurable: true }) && null"""


@pytest.fixture
def camera(tmp_path):
    return FakeCamera(tmp_path / "camera.y4m", frame(EMPTY))


@pytest.fixture
def box(tmp_path, no_child):
    with box_in(tmp_path / "data") as box:
        yield box


@pytest.fixture
def open_phone(chromium, camera, box):
    """Its browser allows the camera, and takes the table's certificate. The benchmark clicks through the warning."""
    flags = [*RESOLVER_RULES, *camera.flags, "--use-fake-ui-for-media-stream", "--ignore-certificate-errors"]
    path, opened = next(filter(None, map(shutil.which, BROWSERS))), []
    with closing(chromium.browser_type.launch(executable_path=path, args=flags)) as browser:
        yield lambda path: opened.append(Phone(browser, box, path)) or opened[-1]
    assert [error for each in opened for error in each.errors] == []


def is_ticked(phone, step):
    expect(phone.page.locator(f"#{step}-step")).to_have_attribute("data-state", "done")


def reads(box, rows):
    eventually(lambda: box.call("/camera/status")["rows"] == (rows and list(rows)), 60)


def test_a_new_user_taps_from_a_clear_table_to_a_match_that_is_watched(open_phone, box, camera):
    phone = open_phone("/").press("Follow my board").sees("will warn you").check_usable()
    phone.press("Use this phone as the camera").sees("This phone is the camera")
    assert phone.page.url.startswith("https://")
    is_ticked(phone, "board")
    camera.show(frame(colours="green,yellow"))
    phone.sees("It sees green and yellow bases").check_usable()
    phone.press("Where we sit").check_usable().press("by file f")
    reads(box, TURNED)

    camera.show(frame(EMPTY))
    reads(box, EMPTY)
    phone.press("Start a match").press("Start").sees("Watching", ".bar").sees("Put Ash on the board").check_usable()
    camera.show(frame(("......", "......", "......", "......", "......", ".....A"), "green,yellow"))
    phone.sees("Green places", "#log").sees("on a1", "#log").press("Watching").sees("Board in view")


def test_a_good_test_throw_turns_dice_reading_on(open_phone, box, camera):
    _, with_die = next(VideoFile(RECORDING / "video.mp4").frames())
    with_die = cv2.copyMakeBorder(cv2.resize(with_die, (800, 544)), 28, 28, 0, 0, cv2.BORDER_REFLECT)
    bare = with_die.copy()
    bare[230:350, 630:760] = with_die[90:210, 630:760]
    camera.show(bare)
    phone = open_phone("/camera/guide").press("Use this phone").sees("It sees the board")
    assert not box.call("/camera/dice")["on"]
    box.skip(ALERT_SECONDS)  # on an idle table, a whole roll may pass between two frames
    time.sleep(2 * SETTLE_SECONDS)
    camera.show(with_die)
    phone.sees("It read a 6").sees("It will read the dice").check_usable()
    assert box.call("/camera/dice")["on"]
    phone.press("That is wrong").sees("Read our dice")
    assert not box.call("/camera/dice")["on"]


def test_a_phone_comes_back_after_a_lock_and_gives_way_to_another(open_phone, box, camera):
    ann = open_phone("/camera/guide").press("Use this phone").sees("It sees the board")
    ann.page.evaluate(_SET_HIDDEN, True)
    reads(box, None)
    camera.show(frame())
    ann.page.evaluate(_SET_HIDDEN, False)
    reads(box, POSITION)

    bo = open_phone("/camera/guide").sees("Another device is the camera").press("Use another camera")
    bo.press("Use this phone").sees("Only one can be").press("Use this one instead").sees("This phone is the camera")
    ann.sees("The table is using another camera now")
    expect(ann.page.locator("video")).to_have_count(0)
    bo.press("Stop being the camera")
    eventually(lambda: box.call("/camera/status")["camera"] == "settings")


def test_drifting_exposure_and_noise_are_no_motion_but_a_die_is(open_phone):
    phone, still = open_phone("/camera/guide"), frame().astype(np.float32)
    drifted = still * (0.72, 0.75, 0.8) + np.random.default_rng(0).normal(0, 5, still.shape)
    with_die = cv2.rectangle(drifted.copy(), (20, 20), (50, 50), (235, 235, 235), -1)
    measure = """async (pictures) => {
        const { measureChange, takeThumbnail } = await import("/static/camera/motion.js");
        const decode = (bytes) => createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const [first, ...later] = (await Promise.all(pictures.map(decode))).map(takeThumbnail);
        return later.map((thumbnail) => measureChange(thumbnail, first) > 0);
    }"""
    jpegs = [cv2.imencode(".jpg", np.uint8(each.clip(0, 255)))[1].tobytes() for each in (still, drifted, with_die)]
    assert phone.page.evaluate(measure, jpegs) == [False, True]
