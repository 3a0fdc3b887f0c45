import cv2
import pytest

from calibration.colours import parse_colours
from calibration.live.focus import FocusMonitor
from calibration.live.still import Still
from tests.calibration.camera import frame, scene
from tests.calibration.reading.scenes import noisy


def still(blur_pixels=0, gain=1, found=True):
    picture = cv2.GaussianBlur(frame(), None, blur_pixels) if blur_pixels else frame()
    return Still(noisy(picture, gain=gain), parse_colours("red,blue"), scene().board if found else None)


def refocusings(*stretches):
    """The seconds at which the camera is asked to focus, when it shows each still for so many seconds."""
    monitor, stills = FocusMonitor(), [picture for picture, seconds in stretches for _ in range(seconds)]
    return [seconds for seconds, picture in enumerate(stills) if monitor.should_refocus(picture, seconds)]


def test_a_lasting_blur_is_refocused_but_not_a_passing_one():
    assert refocusings((still(), 9), (still(5), 5), (still(), 7), (still(5), 9), (still(), 60)) == [27]


def test_a_lens_too_far_out_for_any_board_to_be_found_is_refocused():
    assert refocusings((still(25, found=False), 9)) == [6]


def test_a_blur_that_focusing_does_not_cure_is_tried_less_and_less_often():
    assert refocusings((still(5), 240)) == [6, 36, 96, 216]


@pytest.mark.parametrize("options", [{"found": False}, {"blur_pixels": 5, "gain": 0.1}], ids=["sharp", "dark"])
def test_what_focusing_cannot_help_is_left_alone(options):
    assert refocusings((still(**options), 30)) == []
