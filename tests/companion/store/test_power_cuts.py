import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import closing

import pytest

from companion.store.recovery import open_store
from tests.companion.store.power import COMMANDS_IN_A_TAP

pytestmark = pytest.mark.slow

OPENING_COMMANDS = 4


def test_forty_kills_lose_no_acknowledged_input_and_leave_none_half_applied(tmp_path):
    killer = subprocess.run(
        [sys.executable, "-m", "tests.companion.store.power", tmp_path, "40"], capture_output=True, text=True
    )
    assert killer.returncode == 0, killer.stderr
    acknowledged = Counter(
        (match_id, int(revision)) for match_id, revision in map(str.split, killer.stdout.splitlines())
    )
    assert len(acknowledged) > 30
    assert max(acknowledged.values()) == 1  # had one been lost, a later tap would have been given its revision
    with closing(open_store(tmp_path)) as store:
        assert store.notice is None
        assert store.database.rows("PRAGMA integrity_check") == [("ok",)]
        stored = {listing.id: store.matches.load(listing.id) for listing in store.matches.listings()}
        for match_id, match in stored.items():
            taps, extra = divmod(match.revision - OPENING_COMMANDS, COMMANDS_IN_A_TAP)
            assert (extra, store.referees.open(match_id)[0].height) == (0, taps)
            assert store.matches.listing(match_id).revision == match.revision
    assert all(stored[match_id].revision >= revision for match_id, revision in acknowledged)


TEN_PRESSES = """
import os, sys
from pathlib import Path
from companion.engine.signals import Press
from companion.store.recovery import open_store
from companion.table import Table
from tests.companion.matches import duel

table = Table(open_store(Path(sys.argv[1])), lambda: 0)
table.start(duel())
for seconds in range(10):
    os.write(1, b"pressed")
    table.on_signal(Press(seconds, "1"))
    os.write(1, b"acknowledged")
"""


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_each_input_is_synced_to_the_disk_after_its_last_write_and_before_it_is_acknowledged(tmp_path):
    trace = tmp_path / "trace"
    strace = ["strace", "-y", "-o", trace, "-e", "trace=write,pwrite64,fsync,fdatasync"]
    traced = subprocess.run([*strace, sys.executable, "-c", TEN_PRESSES, tmp_path / "data"], capture_output=True)
    if b"PTRACE" in traced.stderr.upper():
        pytest.skip("tracing is not allowed here")
    inputs = re.findall(r'"pressed"(.*?)"acknowledged"', trace.read_text(), re.DOTALL)
    calls_on_the_log = [re.findall(r"(\w+)\(\d+<[^>]*-wal>", each) for each in inputs]
    assert len(calls_on_the_log) == 10
    assert all("pwrite64" in calls and calls[-1] in ("fsync", "fdatasync") for calls in calls_on_the_log)
