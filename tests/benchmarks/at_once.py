"""The memory of the table and all its children at its busiest: `python -m tests.benchmarks.at_once [--cap MB]`.

A simulated Pi watches the demo's rendered recording at 1280×960 and reads its dice. Meanwhile one phone waits for a
long review, and another uploads photos of 12 megapixels. Memory is what is resident, with each shared library counted
once, so this needs Linux.

The Pi has `--cap` megabytes for them all, beside the reserve that jobs leave to the system. Its simulated kernel tells
the table how much is left, and the run fails if they take more, or if the review or a photo is refused.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path

import cv2
import msgspec
import psutil

from calibration.photos import as_jpeg
from companion.cli.demo import RECORDING
from companion.engine.record import read_record
from companion.games.teeny.presets import PRESETS
from companion.jobs.child import RESERVE_BYTES
from hardware.video import VideoFile
from tests.benchmarks.growth import endless_match
from tests.benchmarks.memory import repeating
from tests.calibration.camera import frame
from tests.calibration.reading.scenes import noisy
from tests.companion.cli.program import Program, serve_flags
from tests.hardware.rpicam import Rpicam
from tests.hardware.simulated_pi import SimulatedPi
from tests.hardware.wires import eventually

TARGET_MB = 250
REVIEWED_COMMANDS, PHOTOS = 600, 4
POLL_SECONDS, FRAME_SECONDS = 0.02, 0.1
PATIENCE_SECONDS = 600


class Gauge:
    """Adds up the memory of a process and its descendants."""

    def __init__(self, pid):
        self._root, self._files = psutil.Process(pid), Counter()
        self._mapped = {}
        """By process, how much of its files was resident when they were last listed, which is slow."""

    def read_mb(self):
        own, processes = 0, [self._root, *self._root.children(recursive=True)]
        for process in processes:
            with suppress(psutil.Error):
                memory = process.memory_info()
                own += memory.rss - memory.shared
                if memory.shared > self._mapped.get(process.pid, 0):
                    self._mapped[process.pid] = memory.shared
                    self._files |= {each.path: each.rss - each.anonymous for each in process.memory_maps()}
        return (own + self._files.total()) / 2**20


@contextmanager
def busy_table(pi):
    """A table that is following the recording, dice and all."""
    # A real camera's frames never touch the disk, and a data folder in /tmp might be in memory.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder, tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
        rpicam = Rpicam(Path(folder, "bin"), frames=Path(memory))
        frames = (picture for video in cycle([VideoFile(RECORDING / "video.mp4")]) for _, picture in video.frames())
        rpicam.show(next(frames))
        path = os.pathsep.join((str(Path(folder, "bin")), pi.environment["PATH"]))
        flags = serve_flags(Path(folder), '[camera]\nsource = "pi"\n')
        with Program("serve", *flags, environment=pi.environment | {"PATH": path}) as table:
            table.call("/api/matches", msgspec.to_builtins(read_record(RECORDING / "setup.json")))
            table.call("/camera/dice", {"on": True})
            eventually(lambda: table.call("/camera/status")["rows"], PATIENCE_SECONDS)
            with repeating(lambda: rpicam.show(next(frames)), FRAME_SECONDS):
                yield table


def wait_for_a_throw(table):
    while not table.call("/camera/dice")["throw"]:
        time.sleep(0.5)


def review_and_upload(table, record, photo):
    """Gives whatever was refused."""
    path = f"/library/{table.call('/library', record)['id']}"
    while not table.call(f"{path}/progress")["progress"]:
        time.sleep(0.1)
    answers = [table.request("/camera/photos", photo, timeout=PATIENCE_SECONDS) for _ in range(PHOTOS)]
    while not table.call(f"{path}/progress")["done"]:
        time.sleep(0.5)
    is_reviewed = "Win chances are estimates" in table.call(path).decode()
    return [answer["error"] for status, answer in answers if status != 201] + ["The review."] * (not is_reviewed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", metavar="MB", type=int, default=TARGET_MB)
    cap_mb = parser.parse_args().cap
    record = msgspec.json.encode(
        msgspec.structs.replace(PRESETS[0].record(), commands=endless_match(REVIEWED_COMMANDS))
    )
    photo = as_jpeg(noisy(cv2.resize(frame(), (4000, 3000))), quality=92)

    def sample():
        pi.set_free_memory(cap_mb + RESERVE_BYTES / 2**20 - (used := gauge.read_mb()))
        return used

    with SimulatedPi() as pi, busy_table(pi) as table:
        gauge = Gauge(table.process.pid)
        with repeating(sample, POLL_SECONDS) as alone:
            wait_for_a_throw(table)
        with repeating(sample, POLL_SECONDS) as together:
            refused = review_and_upload(table, record, photo)
        own_mb = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{table.process.pid}/status").read_text())[1]) / 2**10
    print(f"The camera and dice (the baseline): {max(alone):.0f} MB at most")
    print(f"With a review and {PHOTOS} photos as well: {max(together):.0f} MB at most, under a cap of {cap_mb} MB")
    print(f"The table's own process: {own_mb:.0f} MB at most")
    print(*(f"Refused: {each}" for each in refused or ["nothing"]), sep="\n")
    return max(together) < cap_mb and not refused


if __name__ == "__main__":
    sys.exit(not main())
