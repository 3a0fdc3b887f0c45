import os
import signal
import subprocess
import sys
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing

import pytest

from companion.jobs.child import NICENESS, Worker


@pytest.fixture
def worker():
    with closing(Worker()) as worker:
        yield worker


def test_jobs_run_in_one_child_at_a_low_priority(worker):
    assert worker.run(os.getpid) == worker.run(os.getpid) != os.getpid()
    assert worker.run(os.nice, 0) == min(19, os.nice(0) + NICENESS)


def test_a_jobs_error_reaches_the_caller(worker):
    with pytest.raises(ValueError):
        worker.run(int, "six")


def test_a_child_that_dies_is_replaced(worker):
    with pytest.raises(BrokenProcessPool):
        worker.submit(os._exit, 1).result()
    first = worker.run(os.getpid)
    os.kill(first, signal.SIGKILL)
    assert worker.run(os.getpid) != first


def test_a_closed_worker_starts_no_child(worker):
    worker.close()
    with pytest.raises(RuntimeError, match="closed"):
        worker.submit(os.getpid)


def test_the_child_does_not_outlive_a_parent_that_is_killed():
    script = "import os; from companion.jobs.child import Worker; w = Worker(); w.run(int); os.kill(os.getpid(), 9)"
    # The child shares the parent's output, so this returns only when both are gone.
    killed = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert killed.returncode == -signal.SIGKILL
