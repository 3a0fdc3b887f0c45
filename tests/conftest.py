import os
import sys

import pytest

from companion.store.pictures import Pictures

pytest_plugins = ["tests.web.fixtures", "tests.web.webkit"]

# Containers often turn Python's bytecode cache off. Every child process would then compile the whole project again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


@pytest.fixture
def pictures(tmp_path):
    return Pictures(tmp_path / "pictures", 10**7, reserve_bytes=0)
