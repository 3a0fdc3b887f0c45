import os
import sys

import pytest

from companion import jobs
from companion.store.pictures import Pictures

pytest_plugins = ["tests.web.fixtures", "tests.web.webkit"]

# Containers often turn Python's bytecode cache off. Every child process would then compile the whole project again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# Each core has a test process of its own already, and NumPy's idle threads would spin on the others.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_itemcollected(item):
    if {"chromium", "webkit_phone"} & set(item.fixturenames):
        item.add_marker(pytest.mark.browser)


@pytest.fixture
def pictures(tmp_path):
    return Pictures(tmp_path / "pictures", 10**7, reserve_bytes=0)


@pytest.fixture
def no_child(monkeypatch):
    """Runs each job in this process, which saves a second a time."""
    small = {"needs_bytes": 0}
    monkeypatch.setattr(jobs, "run", lambda job, *args, run=jobs.run, **options: run(job, *args, **options | small))
