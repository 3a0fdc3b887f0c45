import io
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from companion import jobs
from companion.engine.errors import Malformed, TooLarge
from companion.engine.parsing import parse_json
from companion.jobs import child
from tests.hardware.wires import eventually

pytestmark = pytest.mark.slow


def whereabouts():
    return os.getpid(), psutil.Process().nice()


def write_lines(count, out):
    out.write(b"line\n" * count)
    return os.getpid()


def wait_for_ever(started):
    started.touch()
    signal.pause()


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def test_a_job_runs_in_another_process_at_low_priority_which_then_ends():
    pid, niceness = jobs.run(whereabouts, what="The job")
    assert pid != os.getpid()
    assert niceness >= child.NICENESS
    assert not psutil.pid_exists(pid)


@pytest.mark.parametrize(("needs_bytes", "is_here"), [(jobs.MAX_SMALL_BYTES, True), (jobs.MAX_SMALL_BYTES + 1, False)])
def test_only_a_small_job_runs_here_and_what_a_job_writes_arrives_either_way(needs_bytes, is_here):
    pid = jobs.run(write_lines, 50_000, what="The job", needs_bytes=needs_bytes, out=(out := io.BytesIO()))
    assert (pid == os.getpid(), out.getvalue()) == (is_here, b"line\n" * 50_000)


def test_a_long_job_lets_the_next_one_past_if_there_is_room_and_can_be_cancelled(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_ALONE_SECONDS", 0)
    cancelled = threading.Event()
    with ThreadPoolExecutor() as phone:
        endless = phone.submit(jobs.run, wait_for_ever, tmp_path / "a", what="The job", is_cancelled=cancelled.is_set)
        try:
            eventually((tmp_path / "a").exists, seconds=60)
            assert jobs.run(abs, -1, what="The sum") == 1
            monkeypatch.setattr(jobs, "CHILD_BYTES", 2**60)
            patience = iter((False, False, True))
            with pytest.raises(jobs.Cancelled):
                jobs.run(abs, -1, what="The sum", is_cancelled=lambda: next(patience))
            assert not endless.done()
        finally:
            cancelled.set()
    assert isinstance(endless.exception(), jobs.Cancelled)


def test_a_refusal_comes_back_as_it_was_raised_and_a_bug_with_its_traceback():
    with pytest.raises(Malformed, match="The list is empty"):
        jobs.run(parse_json, b"", "The list", what="The list")
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        jobs.run(divmod, 1, 0, what="The sum")


def test_what_there_is_no_room_for_is_refused_before_it_starts(tmp_path):
    with pytest.raises(TooLarge, match=r"The photo needs about 1048576 MB of memory, and this machine has \d+ MB free"):
        jobs.run(os.mkdir, tmp_path / "started", what="The photo", needs_bytes=2**40)
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize("job", [(bytearray, 2**60), (die,)])
def test_a_job_that_runs_out_of_memory_is_refused_with_the_cause(job):
    with pytest.raises(TooLarge, match="The photo needs more memory than this machine has free"):
        jobs.run(*job, what="The photo")


def test_a_job_is_stopped_before_it_takes_the_last_of_the_memory(monkeypatch):
    monkeypatch.setattr(child, "RESERVE_BYTES", 2**60)
    with pytest.raises(TooLarge, match="needs more memory"):
        jobs.run(signal.pause, what="The photo")
