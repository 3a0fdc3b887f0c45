"""What watching costs, how soon a move shows, and whether memory grows: `python -m tests.benchmarks.camera [FOLDER]`.

It watches tests/recording, which is rendered, or a folder with a video.mp4, its setup.json and presses.csv, and
a views.jsonl that says when each hand left. Dice are measured on another rendered match.
"""

import argparse
import bisect
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import median

from calibration.colours import parse_colour
from calibration.dice.throws import ThrowWatcher
from calibration.watching import Watcher
from companion.cli.watch import Playback
from companion.engine.record import opening, read_record
from companion.engine.recorded_inputs import read_presses, read_views
from companion.engine.signals import Throw, View
from companion.store import Store
from hardware.video import VideoFile
from tests import PROJECT, RECORDING

RECORDING_VIEWS = PROJECT / "tests" / "calibration" / "watching" / "recording.jsonl"
DICE_RECORDING = PROJECT / "tests" / "calibration" / "dice" / "recording"
DECODE = "import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"
RUNS = 3
BUS_SECONDS = 1024 * 9 / 400_000
"""A whole picture, over I2C at 400 kHz."""
HOURS = 2
FRAME_SECONDS = 0.1


def cost(*arguments):
    """The CPU seconds and the peak megabytes of a Python process."""
    with subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, arguments
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def report_cost(folder, *inputs):
    video, main = folder / "video.mp4", "import sys; from companion.cli import main; sys.exit(main())"
    with tempfile.TemporaryDirectory() as scratch:
        files = ["--setup", folder / "setup.json", *inputs, "--out", Path(scratch, "out")]
        runs = [(*cost("-c", DECODE, video), *cost("-c", main, "watch", video, *files)) for _ in range(RUNS)]
    decoding, _, watching, megabytes = map(median, zip(*runs, strict=True))
    name = f"watch {inputs[0]}"
    print(f"{name}: {watching:.2f} s of CPU, {decoding:.2f} s to decode: {watching / decoding:.2f}× (at most 2×)")
    print(f"{name}: {megabytes:.0f} MB at its peak (at most 150)")


def screens_from(folder, kind, presses=()):
    """Each such signal that changed the screen, and when the OLED would show it: its time, plus all the work."""
    shown = []

    class TimedVideo(VideoFile):
        def frames_with_progress(self, wanted):
            for timed_frame in self.frames(wanted):
                self.began = time.process_time()
                yield timed_frame

    class TimedPlayback(Playback):
        def send(self, signal):
            before = self.table.snapshot.screen
            super().send(signal)
            if isinstance(signal, kind) and self.table.snapshot.screen != before:
                shown.append((signal, signal.seconds + time.process_time() - video.began + BUS_SECONDS))

    video = TimedVideo(folder / "video.mp4")
    with closing(Store()) as store:
        playback = TimedPlayback(store, dice=kind is Throw)
        playback.table.start(read_record(folder / "setup.json"))
        playback.play_video(video, presses)
    return shown


def report_delay(folder, truth):
    shown, delays = screens_from(folder, View, read_presses(folder / "presses.csv")), []
    moves = [(a, b) for a, b in pairwise(view for view in truth if view.rows) if a.rows != b.rows]
    for before, after in moves:
        times = [at for view, at in shown if view.rows == after.rows and before.seconds < view.seconds]
        delays += [at - after.seconds for at in times[:1]]
    print(
        f"hand leaves to OLED: median {median(delays):+.2f} s, worst {max(delays):+.2f} s (at most +0.4), "
        f"for the {len(delays)} of {len(moves)} changes of position that change the screen"
    )


def report_dice():
    rests = [json.loads(line)["seconds"] for line in (DICE_RECORDING / "throws.jsonl").read_text().splitlines()]
    shown = [(throw, at) for throw, at in screens_from(DICE_RECORDING, Throw) if throw.dice]
    delays = [at - rest for rest in rests for throw, at in shown if 0 <= throw.seconds - rest < 2]
    print(
        f"die at rest to OLED: median {median(delays):.2f} s, worst {max(delays):.2f} s (at most 0.5), "
        f"for {len(delays)} of {len(rests)} throws"
    )
    _, still = next(VideoFile(DICE_RECORDING / "video.mp4").frames())
    watcher, began, frames = ThrowWatcher(), time.process_time(), 1000
    for count in range(frames):
        watcher.see(still, count * FRAME_SECONDS)
    share = (time.process_time() - began) / (frames * FRAME_SECONDS)
    print(f"looking for throws in every frame of an idle table: {share:.2%} of a core, without decoding")


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def report_memory(folder, truth):
    """The match over and over. To save decoding it each time, one frame stands for each hand and each position."""
    video, starts = VideoFile(folder / "video.mp4"), [view.seconds for view in truth]
    middles, stills = [(a + b) / 2 for a, b in pairwise([*starts, video.duration - 1])], []
    for seconds, frame in video.frames():
        if len(stills) < len(middles) and seconds >= middles[len(stills)]:
            stills.append(frame)
    colours = opening(read_record(folder / "setup.json")).outline.colours
    watcher, views, held = Watcher((parse_colour(colours["A"]), parse_colour(colours["B"]))), 0, []
    for count in range(round(HOURS * 3600 / FRAME_SECONDS)):
        seconds = count * FRAME_SECONDS
        views += bool(watcher.see(stills[bisect.bisect(starts, seconds % video.duration) - 1], seconds))
        if count % 6000 == 5999:
            held.append(megabytes())
    print(f"{HOURS} hours and {views} views: {held[-1] - held[0]:+.1f} MB since the tenth minute (should be flat)")

    began, frames = time.process_time(), 3000
    for count in range(frames):
        watcher.see(stills[-1], HOURS * 3600 + count * FRAME_SECONDS)
    print(f"a still board: {(time.process_time() - began) / frames * 1000:.3f} ms of CPU a frame, without decoding")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    given = parser.parse_args().folder
    folder, truth = (given, read_views(given / "views.jsonl")) if given else (RECORDING, read_views(RECORDING_VIEWS))
    report_cost(folder, "--presses", folder / "presses.csv")
    report_cost(DICE_RECORDING, "--dice")
    report_dice()
    report_delay(folder, truth)
    report_memory(folder, truth)


if __name__ == "__main__":
    main()
