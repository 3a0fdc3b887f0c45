"""A match through `companion serve`, in real time: `python -m tests.benchmarks.live [FOLDER]`.

The video is served as MJPEG on 127.0.0.1, the presses are edges that the real lgpio reads, and the OLED is read from a
bus that takes as long as I2C at 400 kHz. FOLDER holds video.mp4, setup.json, presses.csv, a views.jsonl that says when
each hand left, and the record of what was played as truth.json. Without one, it plays the bundled, rendered recording.
"""

import argparse
import math
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from difflib import unified_diff
from functools import partial
from itertools import takewhile
from operator import attrgetter, itemgetter
from pathlib import Path
from statistics import median

import msgspec
import psutil

from calibration.photos import as_jpeg
from companion.engine.record import imported, parse_record, read_record
from companion.engine.recorded_inputs import read_presses, read_views
from companion.engine.signals import Tick, View
from companion.store import Store
from companion.table import Table
from hardware.oled.drawing import pages
from hardware.video import VideoFile
from tests import RECORDING
from tests.benchmarks.camera import RECORDING_VIEWS
from tests.companion.cli.program import Program, serve_flags
from tests.hardware.simulated_pi import SimulatedPi
from tests.hardware.streams import MjpegServer
from tests.hardware.wires import Glass, eventually

BYTE_SECONDS = 9 / 400_000
HOLD_SECONDS = 0.12
QUIET_SECONDS = 12
"""Long enough for the table to slow its looking."""
MAX_DELAY_SECONDS = 5
"""A screen that comes later than this counts as never shown."""


class RecordingGlass(Glass):
    def __init__(self):
        super().__init__()
        self.pictures = []
        """One for each of `frame_times`."""

    def receive(self, address, message):
        time.sleep(len(message) * BYTE_SECONDS)
        super().receive(address, message)
        if len(self.frame_times) > len(self.pictures):
            self.pictures.append(self.picture().tobytes())


@contextmanager
def serving(setup, source):
    """A table on a simulated Pi, with the match started and its buttons and camera working."""
    with (
        tempfile.TemporaryDirectory() as folder,
        SimulatedPi(glass=RecordingGlass()) as pi,
        Program("serve", *serve_flags(Path(folder)), "--camera", source, environment=pi.environment) as table,
    ):
        match_id = table.call("/api/matches", msgspec.to_builtins(setup))["id"]
        eventually(lambda: any(line.watched for line in pi.lines))
        eventually(lambda: source == "none" or table.call("/camera/status")["rows"], 120)
        yield pi, table, match_id


def referee(setup, views, presses):
    """Plays with a perfect camera. Gives the record, and (hand came, hand went, screen) for each new screen."""
    now, came, screens = 0.0, 0.0, []
    with closing(Store()) as store:
        table = Table(store, lambda: now)
        match_id = table.start(setup).id
        for signal in sorted([*views, *presses], key=attrgetter("seconds")):
            table.on_signal(Tick(now := signal.seconds))
            before = table.snapshot.screen
            table.on_signal(signal)
            if isinstance(signal, View) and not signal.is_settled:
                came = now
            elif isinstance(signal, View) and came and pages(table.snapshot.screen)[0] != pages(before)[0]:
                screens.append((came, now, table.snapshot.screen))
        return store.matches.record(match_id), screens


def play(setup, frames, presses, picture):
    """Gives the record, each picture on the OLED with its time in the video, and how late the worst input was sent."""
    with MjpegServer(picture, rate=10) as stream, serving(setup, stream.address) as (pi, table, match_id):
        inputs = [(seconds, partial(stream.send, jpeg)) for seconds, jpeg in frames]
        for press in presses:
            inputs.append((press.seconds, partial(pi.set_button, press.button, True)))
            inputs.append((press.seconds + HOLD_SECONDS, partial(pi.set_button, press.button, False)))
        stream.rate, began, lateness = 2, time.monotonic(), 0  # so that no frame is repeated between two of the video's
        for seconds, send in sorted(inputs, key=itemgetter(0)):
            time.sleep(max(0, began + seconds - time.monotonic()))
            lateness = max(lateness, time.monotonic() - began - seconds)
            send()
        stream.rate = 10
        time.sleep(MAX_DELAY_SECONDS)
        record = parse_record(table.call(f"/api/matches/{match_id}/record"))
    shown = [(at - began, each) for at, each in zip(pi.glass.frame_times, pi.glass.pictures, strict=True)]
    return record, shown, lateness


def summarise(record):
    """The state after each activation, and the dice. A route or a pass may be recorded in more than one right way."""
    match = imported(record)[0]
    played = [(msgspec.to_builtins(each.entry.command), each.state) for each in match.moments() if each.entry]
    states = [match.game.describe(state) for command, state in played if command["do"] == "end"]
    dice = [command["value"] for command, _ in played if command["do"] == "roll"]
    return states + [match.game.describe(match.state)] * bool(match.outline.winner), dice


def list_commands(record):
    extras = ("events", "seconds", "joined")
    return [" ".join(str(value) for key, value in each.items() if key not in extras) for each in record.commands]


def report_record(record, truth):
    (states, dice), (true_states, true_dice) = summarise(record), summarise(truth)
    right = sum(state == true for state, true in zip(states, true_states, strict=False))
    is_right = (states, dice) == (true_states, true_dice)
    print(
        f"The record is {'right' if is_right else 'WRONG'}: {right} of {len(true_states)} activations agree "
        f"({len(states)} recorded), and its {len(dice)} dice {'do' if dice == true_dice else 'do NOT'}"
    )
    if not is_right:
        print(*unified_diff(list_commands(truth), list_commands(record), "played", "recorded", lineterm=""), sep="\n")
    return is_right


def report_delay(screens, shown):
    delays = []
    for came, gone, screen in screens:
        wanted = pages(screen)[0].tobytes()
        delays += [at - gone for at, each in shown if came < at < gone + MAX_DELAY_SECONDS and each == wanted][:1]
    print(f"The OLED showed {len(delays)} of the {len(screens)} screens that a perfect camera would have caused")
    if delays:
        print(f"Hand gone to OLED: median {median(delays):+.2f} s, worst {max(delays):+.2f} s (target: +0.4 s)")


def measure_idle(setup, source, seconds):
    """The share of a core that the table's process takes while nobody touches anything."""
    with serving(setup, source) as (_, table, _):
        time.sleep(QUIET_SECONDS)
        process = psutil.Process(table.process.pid)
        return process.cpu_percent(seconds) / 100


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--until", type=float, default=math.inf, help="play only this many seconds of the match")
    parser.add_argument("--idle-seconds", type=float, default=20, help="0 leaves out the idle runs")
    arguments = parser.parse_args()
    folder, until = arguments.folder or RECORDING, arguments.until
    setup, video = read_record(folder / "setup.json"), VideoFile(folder / "video.mp4")
    views = read_views(folder / "views.jsonl" if arguments.folder else RECORDING_VIEWS)
    views = [view for view in views if view.seconds < until]
    presses = [press for press in read_presses(folder / "presses.csv") if press.seconds < until]
    frames = [(at, as_jpeg(frame)) for at, frame in takewhile(lambda shot: shot[0] < until, video.frames())]
    _, picture = next(video.frames())

    truth, screens = referee(setup, views, presses)
    if arguments.folder and until == math.inf:  # truth.json has no times, so it cannot be cut short
        truth = read_record(folder / "truth.json")
    record, shown, lateness = play(setup, frames, presses, picture)
    height, width, _ = picture.shape
    print(f"{len(frames)} frames of {width}×{height} and {len(presses)} presses, sent at worst {lateness:.2f} s late")
    is_right = report_record(record, truth)
    report_delay(screens, shown)
    if arguments.idle_seconds:
        with MjpegServer(picture, rate=10) as stream:
            share = measure_idle(setup, stream.address, arguments.idle_seconds)
        print(f"Idle, with lgpio and a stream of 10 frames a second: {share:.1%} of a core (target: 5%)")
        print(f"  with lgpio and no camera: {measure_idle(setup, 'none', arguments.idle_seconds):.1%} of a core")
    return 0 if is_right else 1


if __name__ == "__main__":
    sys.exit(main())
