"""How quick and how quiet the running table is: `python -m tests.benchmarks.table`.

Starting and idling run the real lgpio on a simulated Pi, and presses gpiozero's mock pins. The I2C bus takes as long as
a real one at 400 kHz, and a script stands in for `rpicam-vid`, piping frames of the rendered recording at 1280×960. The
store is real SQLite, synced to this disk.
"""

import argparse
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from companion.cli.settings import values
from companion.engine.record import read_record
from companion.engine.signals import Tick
from companion.store.recovery import open_store
from companion.table import Table
from hardware.keypad import SETTLE_SECONDS
from hardware.video import VideoFile
from tests import RECORDING
from tests.companion.cli.box import Box
from tests.companion.cli.program import Program, serve_flags
from tests.hardware.rpicam import Rpicam
from tests.hardware.simulated_pi import SimulatedPi
from tests.hardware.wires import PIXELS, Glass, eventually

BYTE_SECONDS = 9 / 400_000
STARTS = 7
QUIET_SECONDS = 12


class TimedGlass(Glass):
    """Takes as long as the bus would, and keeps each picture that is not blank with the time at which it arrived."""

    def __init__(self):
        super().__init__()
        self.pictures = {}

    def receive(self, address, message):
        time.sleep(len(message) * BYTE_SECONDS)
        super().receive(address, message)
        if message[0] == PIXELS and any(message[1:]):
            self.pictures[time.monotonic()] = message


@contextmanager
def serving(pi, folder, camera):
    flags = serve_flags(folder, f'[camera]\nsource = "{camera}"\n')
    with Program("serve", *flags, environment=pi.environment) as program:
        yield program.process
        assert program.stop() == (0, "")


def seconds_to_start(folder):
    """To the first screen, which is a match in progress, and to the page."""
    with SimulatedPi(glass=TimedGlass()) as pi:
        began = time.monotonic()
        with serving(pi, folder, "pi"):
            page = time.monotonic()
            eventually(lambda: pi.glass.pictures)
        return min(pi.glass.pictures) - began, page - began


def seconds_to_import():
    began = time.monotonic()
    subprocess.run([sys.executable, "-c", "import cv2, flask, gpiozero, luma.oled.device"], check=True)
    return time.monotonic() - began


def idle(folder, camera, seconds):
    """The share of a core, the megabytes held, and the pictures sent to the OLED, over a board that nobody touches."""
    with SimulatedPi(glass=TimedGlass()) as pi, serving(pi, folder, camera) as process:
        time.sleep(QUIET_SECONDS)
        began, used = time.monotonic(), _cpu_seconds(process.pid)
        time.sleep(seconds)
        ended = time.monotonic()
        share = (_cpu_seconds(process.pid) - used) / (ended - began)
        megabytes = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
    return share, megabytes, sum(began < arrived < ended for arrived in pi.glass.pictures)


def _cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Pressed(NamedTuple):
    waits: list
    """From each pin's edge until its press was stored, and its screen handed to the display."""
    undos: list
    """From each UNDO's edge until any move that it uncovered had been read again too."""
    offered: int
    """How many screens the display was handed."""
    sent: list
    """The pictures that crossed the bus."""


def presses(box, rpicam, frames, count):
    """Presses the buttons while hands move minis, and gives what came of it as `Pressed`."""
    table, display = box.assembly.table, box.assembly.rig.display
    eventually(lambda: box.assembly.rig.camera_name)
    handed, screens, waits, undos = threading.Event(), [], [], []
    real_show, real_press = display.show, box.assembly.panel.press

    def show(screen):
        screens.append(screen)
        real_show(screen)

    def press(button):
        serial = table.snapshot.serial
        real_press(button)
        if table.snapshot.serial > serial:
            waits.append(time.monotonic() - began)
        handed.set()

    display.show, box.assembly.panel.press = show, press
    for button, frame in islice(zip(cycle(["3", "UNDO", "NEXT", "4", "UNDO"]), cycle(frames)), count):
        rpicam.send(frame)
        time.sleep(0.1)
        handed.clear()
        began = time.monotonic()
        box.pin(button).drive_low()
        assert handed.wait(10)
        if button == "UNDO":
            table.tell(table.snapshot.live.id, Tick(table.clock()))  # or waits, if the main loop's came first
            undos.append(time.monotonic() - began)
        box.pin(button).drive_high()
        time.sleep(0.04)
    assert len(waits) == count, "Every press must have been stored."
    return Pressed(waits, undos, len(screens), list(box.glass.pictures.values()))


def bare_commits(folder, count):
    """The least that a press could take: the debounce, and one synced row."""
    with closing(sqlite3.connect(folder / "bare.db", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (row)")
        for number in range(count):
            began = time.monotonic()
            time.sleep(SETTLE_SECONDS)
            database.execute("INSERT INTO rows VALUES (?)", (number,))
            yield time.monotonic() - began


def deploy(folder):
    """Leaves the recording's match on the table, at its first roll-off."""
    with closing(open_store(folder)) as store:
        table = Table(store)
        live = table.start(read_record(RECORDING / "setup.json"))
        while live.match.state.waiting == "place":
            live = table.submit(live.id, live.prompt.choices[0].commands)


def milliseconds(seconds):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"median {cuts[49] * 1000:.1f} ms, 99th percentile {cuts[98] * 1000:.1f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--presses", type=int, default=500)
    parser.add_argument("--idle-seconds", type=float, default=20)
    arguments = parser.parse_args()
    # A real camera's frames never touch the disk, where they would slow every sync.
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
        folder = Path(name)
        rpicam = Rpicam(folder / "bin", frames=Path(memory))
        os.environ["PATH"] = rpicam.path
        frames = [rpicam.encoded(frame) for _, frame in islice(VideoFile(RECORDING / "video.mp4").frames(), 60)]
        rpicam.send(frames[0])
        deploy(folder / "data")

        screen, page = map(statistics.median, zip(*(seconds_to_start(folder) for _ in range(STARTS)), strict=True))
        print(f"Start to first screen: {screen:.2f} s (target: 1.5 s); to the page: {page:.2f} s; medians of {STARTS}")
        print(f"  importing the libraries alone: {statistics.median(seconds_to_import() for _ in range(STARTS)):.2f} s")

        share, megabytes, pictures = idle(folder, "pi", arguments.idle_seconds)
        print(f"Idle, camera running: {share:.1%} of a core (target: 5%), {megabytes:.0f} MB, {pictures} pictures sent")
        share, megabytes, _ = idle(folder, "none", arguments.idle_seconds)
        print(f"  with no camera: {share:.1%} of a core, {megabytes:.0f} MB")

        with Box(folder / "data", TimedGlass(), camera=values.Camera("pi")) as box:
            waits, undos, offered, sent = presses(box, rpicam, frames + frames[::-1], arguments.presses)
        print(f"Press to stored and handed to the display: {milliseconds(waits)} (target: 30 ms), of {len(waits)}")
        print(f"  an UNDO, until any move that it uncovered is read again: {milliseconds(undos)}, of {len(undos)}")
        print(f"  the debounce and a bare commit: {milliseconds(list(bare_commits(folder, arguments.presses)))}")
        repeats = sum(one == another for one, another in pairwise(sent))
        print(f"Screens offered: {offered}; sent: {len(sent)}; the same as the one before: {repeats} (target: 0)")


if __name__ == "__main__":
    main()
