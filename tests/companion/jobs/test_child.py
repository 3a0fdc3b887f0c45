import os
import signal

import psutil
import pytest

from companion.engine.errors import Malformed, TooLarge
from companion.engine.parsing import parse_json
from companion.jobs import child
from companion.jobs.child import run_in_child


def whereabouts():
    return os.getpid(), psutil.Process().nice()


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def test_a_job_runs_in_another_process_at_low_priority_which_then_ends():
    pid, niceness = run_in_child(whereabouts, what="The job")
    assert pid != os.getpid()
    assert niceness >= child.NICENESS
    assert not psutil.pid_exists(pid)


def test_a_refusal_comes_back_as_it_was_raised_and_a_bug_with_its_traceback():
    with pytest.raises(Malformed, match="The list is empty"):
        run_in_child(parse_json, b"", "The list", what="The list")
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        run_in_child(divmod, 1, 0, what="The sum")


def test_what_there_is_no_room_for_is_refused_before_it_starts(tmp_path):
    with pytest.raises(TooLarge, match=r"The photo needs about 1048576 MB of memory, and this machine has \d+ MB free"):
        run_in_child(os.mkdir, tmp_path / "started", what="The photo", needs_bytes=2**40)
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize("job", [(bytearray, 2**60), (die,)])
def test_a_job_that_runs_out_of_memory_is_refused_with_the_cause(job):
    with pytest.raises(TooLarge, match="The photo needs more memory than this machine has free"):
        run_in_child(*job, what="The photo")


def test_a_job_is_stopped_before_it_takes_the_last_of_the_memory(monkeypatch):
    monkeypatch.setattr(child, "RESERVE_BYTES", 2**60)
    with pytest.raises(TooLarge, match="needs more memory"):
        run_in_child(signal.pause, what="The photo")
