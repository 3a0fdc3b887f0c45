import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from companion import jobs
from companion.engine.errors import TooLarge
from companion.jobs import Cancelled, Job, Worker
from companion.jobs.child import NICENESS
from tests.companion.jobs.test_child import wait_for_ever
from tests.hardware.wires import eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def worker():
    with closing(Worker()) as worker:
        yield worker


def test_steps_run_in_one_child_at_a_low_priority_which_outlasts_a_bug(worker):
    first = Job(worker).run(os.getpid)
    with pytest.raises(RuntimeError, match="ValueError"):
        Job(worker).run(int, "six")
    assert Job(worker).run(os.getpid) == first != os.getpid()
    assert Job(worker).run(os.nice, 0) == min(19, os.nice(0) + NICENESS)


def test_the_searches_make_room_for_a_job_that_would_be_refused(worker, monkeypatch):
    searcher = Job(worker).run(os.getpid)
    assert jobs.run(psutil.pid_exists, searcher, what="The photo")
    for module in (jobs, jobs.child):
        monkeypatch.setattr(module, "spare_bytes", lambda: 2**20 if psutil.pid_exists(searcher) else 2**30)
    assert not jobs.run(psutil.pid_exists, searcher, what="The photo", needs_bytes=2**22)
    assert Job(worker).run(int, "6") == 6


def test_a_child_that_dies_is_replaced_once(worker):
    with pytest.raises(TooLarge, match="stopped twice"):
        Job(worker).run(os._exit, 1)
    first = Job(worker).run(os.getpid)
    os.kill(first, signal.SIGKILL)
    assert Job(worker).run(os.getpid) != first


def test_a_job_is_cancelled_in_mid_step_and_the_one_that_has_had_least_time_goes_next(worker, tmp_path):
    stuck, old, new = Job(worker), Job(worker), Job(worker)
    old.seconds = 60
    with ThreadPoolExecutor() as threads:
        endless = threads.submit(stuck.run, wait_for_ever, tmp_path / "started")
        eventually((tmp_path / "started").exists, seconds=60)
        olds = threads.submit(old.run, (tmp_path / "new").exists)
        eventually(lambda: len(worker._waiting) == 1)
        threads.submit(new.run, (tmp_path / "new").touch)
        eventually(lambda: len(worker._waiting) == 2)
        stuck.cancel()
    assert isinstance(endless.exception(), Cancelled)
    assert olds.result()


def test_a_closed_worker_starts_no_child(worker):
    worker.close()
    with pytest.raises(Cancelled):
        Job(worker).run(os.getpid)


def test_the_child_does_not_outlive_a_parent_that_is_killed():
    script = "import os; from companion.jobs import *; Job(worker := Worker()).run(int); os.kill(os.getpid(), 9)"
    # The child shares the parent's output, so this returns only when both are gone.
    killed = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert killed.returncode == -signal.SIGKILL
