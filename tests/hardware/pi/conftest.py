import pytest

from tests.hardware.pi.bench import Bench


@pytest.fixture
def bench(tmp_path, monkeypatch):
    bench = Bench(tmp_path)
    monkeypatch.setenv("PATH", bench.rpicam.path)
    return bench
