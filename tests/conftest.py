import pytest

from companion.store.pictures import Pictures

pytest_plugins = ["tests.web.fixtures", "tests.web.webkit"]


@pytest.fixture
def pictures(tmp_path):
    return Pictures(tmp_path / "pictures", 10**7, reserve_bytes=0)
