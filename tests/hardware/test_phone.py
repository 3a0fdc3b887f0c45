"""When a phone's last frame is given again, and when the phone counts as gone."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from hardware.cameras.phone import PhoneCamera
from hardware.health import DeviceError


def plain(level, shape=(120, 160)):
    return cv2.imencode(".jpg", np.full((*shape, 3), level, np.uint8))[1].tobytes()


def next_level(camera):
    camera.grab()
    return camera.retrieve()[0, 0, 0]


def test_a_frame_is_repeated_only_once_the_phone_says_that_nothing_moves(monkeypatch):
    monkeypatch.setattr("hardware.cameras.phone.MAX_SILENCE_SECONDS", 60)
    camera = PhoneCamera()
    camera.receive(plain(10))
    camera.receive(plain(20))
    assert next_level(camera) == 20
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(next_level, camera)
        with pytest.raises(TimeoutError):
            waiting.result(0.25)
        camera.receive(b"")
        assert waiting.result() == 20
    camera.receive(plain(30, (160, 120)))
    assert (next_level(camera), camera.retrieve().shape) == (30, (160, 120, 3))


def test_a_phone_that_falls_silent_is_lost_until_it_sends_a_whole_frame(monkeypatch):
    monkeypatch.setattr("hardware.cameras.phone.MAX_SILENCE_SECONDS", 0.15)
    camera = PhoneCamera()
    camera.receive(plain(10))
    camera.receive(b"")
    with pytest.raises(DeviceError, match="not sending"):
        for _ in range(10):
            camera.grab()
    camera.receive(b"")
    assert not camera.is_sending
    camera.receive(plain(20))
    assert next_level(camera) == 20
