import pytest

from tests.calibration.reading.scenes import Scene
from tests.calibration.watching.camera import BEFORE, Camera


@pytest.fixture(scope="package")
def scene():
    return Scene(seed=3)


@pytest.fixture
def camera(scene):
    """It has seen `BEFORE` for long enough to have warmed up."""
    camera = Camera(scene)
    assert camera.show(scene.photo(BEFORE), 3) == [BEFORE]
    return camera
