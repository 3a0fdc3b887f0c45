"""The CPU time and peak memory of drawing a match, beside writing its review as text.

    python -m tests.benchmarks.reports

Each export runs in a fresh child process, as it does on a table. Memory should not grow with the number of frames.
"""

import io
import time
from contextlib import closing
from pathlib import Path

from companion import jobs
from companion.analysis import analyse
from companion.engine.record import exported, imported
from companion.games.teeny.presets import PRESETS
from companion.store import Store
from tests.companion.games.teeny.ai.players import at_random, greedy
from tests.companion.games.teeny.ai.positions import played
from web.library.rendering import write_export

KINDS = ("md", "png", "report.zip", "gif")


def measure(record, analysis, kind):
    with closing(Store()) as store:
        match_id, began, out = store.matches.add(record, *imported(record)), time.process_time(), io.BytesIO()
        write_export(store, match_id, kind, analysis, Path("no pictures"), out)
    status = Path("/proc/self/status").read_text()  # getrusage would count the parent's peak too
    return time.process_time() - began, int(status.partition("VmHWM:")[2].split()[0]) / 1024, out.tell() / 1024


def main():
    for player in (greedy, at_random):
        match = played(PRESETS[0].setup, (player, player), seed=1)
        record, analysis = exported(match, [each.entry for each in match.moments()[1:]]), analyse(match)
        print(f"{match.outline.turn} turns, {match.now.depth} commands")
        for kind in KINDS:
            seconds, peak, size = jobs.run(measure, record, analysis, kind, what="The match")
            print(f"  {kind:<11} {seconds:5.2f} CPU s   peak {peak:3.0f} MB   file {size:5.0f} kB")


if __name__ == "__main__":
    main()
