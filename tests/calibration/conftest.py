import cv2
import pytest

from calibration.live import LiveCamera
from tests.calibration.camera import Camera


@pytest.fixture(autouse=True, scope="package")
def one_thread():
    cv2.setNumThreads(1)


@pytest.fixture
def switch_on(table, tmp_path):
    """Each call is a restart: a new LiveCamera on the same store."""
    return lambda: Camera(LiveCamera(table.store.documents, tmp_path / "cases"))


@pytest.fixture
def camera(switch_on):
    return switch_on()
