"""A phone's frames, from the route to the camera's status, and the table's certificate."""

import ssl
import stat
from contextlib import closing
from http.client import HTTPSConnection

import numpy as np
import pytest

from calibration.photos import as_jpeg
from companion.cli.settings import values
from tests.calibration.camera import POSITION, frame
from tests.companion.cli.box import Box
from tests.hardware.wires import eventually
from web.camera import phones
from web.certificate import CERTIFICATE
from web.server import SECURE_PORT

ANN, BO = "/camera/phones/ann-00001", "/camera/phones/bo-000001"
PLAIN = as_jpeg(np.zeros((120, 160, 3), np.uint8))


def box_in(folder):
    return Box(folder, camera=values.Camera("/dev/no-such-webcam"))


@pytest.fixture
def box(tmp_path):
    with box_in(tmp_path) as box:
        yield box


def offer(box, phone, **options):
    return box.request(phone, options, "PUT")


def send(box, phone, jpeg=b""):
    return box.request(f"{phone}/frames", jpeg, "POST")


def test_a_second_phone_is_the_camera_only_if_it_says_to_take_over(box):
    assert (offer(box, ANN)[0], offer(box, ANN)[0], send(box, ANN, PLAIN)[0]) == (204, 204, 200)
    assert offer(box, BO) == (409, {"error": "Another phone is the camera."})
    assert send(box, BO, PLAIN) == (409, {"error": "The table is using another camera now."})
    box.call(BO, method="DELETE")
    assert send(box, ANN, PLAIN)[0] == 200

    assert (offer(box, BO, take_over=True)[0], send(box, ANN, PLAIN)[0], send(box, BO, PLAIN)[0]) == (204, 409, 200)
    box.call(BO, method="DELETE")
    assert box.call("/camera/status")["camera"] == "settings"


def test_a_watcher_may_neither_offer_a_camera_nor_send_a_frame(box):
    offer(box, ANN)
    box.code = box.assembly.access.watch_key
    answers = offer(box, BO), send(box, ANN, PLAIN), box.request("/camera/phones/secure"), box.request("/camera/guide")
    assert [status for status, _ in answers] == [403] * 4


@pytest.mark.parametrize(
    ("jpeg", "status", "cause"),
    [
        (b"\x89PNG", 400, "must be a JPEG"),
        (as_jpeg(np.zeros((120, 2000, 3), np.uint8)), 400, "from 120 to 1920 pixels"),
        (PLAIN + bytes(2**20), 413, "limit of 1 MB"),
    ],
    ids=["no JPEG", "too wide", "too heavy"],
)
def test_a_frame_past_the_limits_is_refused(box, jpeg, status, cause):
    offer(box, ANN)
    answer = send(box, ANN, jpeg)
    assert (answer[0], cause in answer[1]["error"]) == (status, True)


def test_frames_that_come_too_fast_are_refused_but_anothers_do_not_count(box, monkeypatch):
    monkeypatch.setattr(phones, "monotonic", lambda: 0.0)
    offer(box, ANN)
    assert {send(box, BO)[0] for _ in range(21)} == {409}
    assert [send(box, ANN)[0] for _ in range(21)] == [200] * 20 + [429]
    monkeypatch.setattr(phones, "monotonic", lambda: 1.0)
    assert send(box, ANN)[0] == 200


def fetch_certificate(box):
    """Follows the link to the secure page, as far as the handshake and one request."""
    assert box.request("/camera/phones/secure")[0] == 303
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with closing(HTTPSConnection("127.0.0.1", box.assembly.app.config[SECURE_PORT], context=context)) as connection:
        connection.request("GET", "/camera/guide")
        assert connection.getresponse().status == 401
        return connection.sock.getpeercert(binary_form=True)


@pytest.mark.slow
def test_after_a_restart_the_certificate_is_the_same_and_the_phone_is_asked_for_a_frame(tmp_path, no_child):
    (tmp_path / CERTIFICATE).write_text("Cut off by a power cut.")
    with box_in(tmp_path) as box:
        certificate = fetch_certificate(box)
        offer(box, ANN)
    assert stat.S_IMODE((tmp_path / CERTIFICATE).stat().st_mode) == 0o600
    with box_in(tmp_path) as box:
        assert fetch_certificate(box) == certificate
        assert send(box, ANN) == (200, {"settlings": None})
        jpeg = as_jpeg(frame())
        eventually(lambda: send(box, ANN, jpeg) and box.call("/camera/status")["rows"] == list(POSITION), 60)
