"""A new user, from an empty table to a followed match by taps alone: `python -m tests.benchmarks.phone [FOLDER]`.

A laptop and a phone, both in Chromium, use a real `companion serve`. The phone clicks through the certificate warning,
and its camera is shown a video in real time, with an exposure that drifts. The dice are tapped on the laptop.
FOLDER holds video.mp4, setup.json and presses.csv, and may have a story.json with the true `winner` and `positions`.
Without one, it plays the bundled, rendered recording. The baseline is `companion watch` on the same video.
"""

import argparse
import json
import math
import shutil
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, closing
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median, quantiles

import cv2
import msgspec
import numpy as np
from playwright.sync_api import sync_playwright

from calibration.finding import find_board
from companion.cli.watch import Playback
from companion.engine.record import imported, parse_record, read_record
from companion.engine.recorded_inputs import read_presses
from companion.engine.signals import View
from companion.engine.squares import SQUARES
from companion.store import Store
from hardware.video import VideoFile
from tests import RECORDING
from tests.companion.cli.program import NO_WEBCAM, Program, serve_flags
from tests.web.camera.fake_camera import FakeCamera
from tests.web.fixtures import BROWSERS, RESOLVER_RULES
from tests.web.phone import Phone

IDLE_SECONDS = 20
MAX_DELAY_SECONDS = 3
"""A move that shows later than this counts as never shown."""
DRIFT, DRIFT_SECONDS, CATCHING_UP = 0.12, 23, 0.15
"""The exposure wanders by that share over that time, and each frame makes up that share of what an arm has changed."""

_COUNT_BYTES = """{
    const send = fetch;
    window.sent = 0;
    window.fetch = (path, options) => ((sent += options?.body?.size ?? 0), send(path, options));
}"""
_FIND_FACE = """(value) => {
    const box = document.querySelector(`#die [data-face="${value}"]`)?.getBoundingClientRect();
    return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""
_LOG_BOARDS = """() => {
    const board = document.getElementById("board");
    const all = (selector) => [...board.querySelectorAll(selector)];
    const place = (each) => (each.getAttribute("transform") ?? each.style.transform).match(/[\\d.]+/g).join();
    const squares = new Map(all("[data-square]").map((each) => [place(each), each.dataset.square]));
    const log = () => boards.push([Date.now() / 1000, all(".slides").map((each) => squares.get(place(each)))]);
    window.boards = [];
    new MutationObserver(() => requestAnimationFrame(log)).observe(board, { childList: true, subtree: true });
}"""


class User(Phone):
    taps = 0

    def press(self, name):
        User.taps += 1
        return super().press(name)

    def choose(self, menu, value):
        if menu.input_value() != str(value):
            User.taps += 2
            menu.select_option(str(value))


class AutoExposure:
    def __init__(self, frame):
        self._aim, self._gain = frame[::16, ::16].mean(), 1.0

    def expose(self, frame):
        self._gain += CATCHING_UP * (self._aim / frame[::16, ::16].mean() - self._gain)
        return cv2.convertScaleAbs(
            frame, alpha=self._gain * (1 + DRIFT * math.sin(math.tau * time.time() / DRIFT_SECONDS))
        )


def read_dice(folder):
    return [press for press in read_presses(folder / "presses.csv") if press.digit]


def watch(folder):
    """Gives the baseline's record, and the occupied squares of each settled view with its time."""
    views = []

    class Logged(Playback):
        def send(self, signal):
            super().send(signal)
            if isinstance(signal, View) and signal.is_settled:
                letters = zip(SQUARES, "".join(signal.rows), strict=True)
                views.append((signal.seconds, {square for square, letter in letters if letter != "."}))

    with closing(Store()) as store:
        playback = Logged(store)
        match_id = playback.table.start(read_record(folder / "setup.json")).id
        playback.play_video(VideoFile(folder / "video.mp4"), read_dice(folder))
        playback.table.flush()
        return store.matches.record(match_id), views


def find_calm_spells(video):
    """When each spell begins and ends in which no pixel of the board changes, so that a hand has just left it."""
    mask, last, frames = None, None, []
    for seconds, frame in video.frames():
        small = cv2.resize(frame, None, fx=0.125, fy=0.125, interpolation=cv2.INTER_AREA)
        if mask is None:
            corners = np.int32(np.array(find_board(frame).corners) / 8)
            mask, last = cv2.fillConvexPoly(np.zeros(small.shape[:2], np.uint8), corners, 1).astype(bool), small
        frames.append((seconds, np.count_nonzero(cv2.absdiff(small, last).max(axis=2)[mask] > 20) < 3))
        last = small
    runs = [list(run) for is_calm, run in groupby(pairwise(frames), key=lambda pair: pair[1][1]) if is_calm]
    return [(run[0][0][0], run[-1][1][0]) for run in runs]


def set_up(laptop, open_phone, show, two_minis, setup):
    """Gives the phone, once the match has begun."""
    laptop.press("Follow my board").sees("Or scan this")
    phone = open_phone("/camera/guide")  # as its QR code does
    phone.page.add_init_script(_COUNT_BYTES)
    phone.press("Use this phone as the camera").press("Advanced").press("Proceed")
    User.taps += 1  # Allow, which Chromium's flag answers
    laptop.sees("It sees the board")
    show(two_minis)
    laptop.sees(" bases", "#minis-step .found")
    print("The guide says:", laptop.page.locator("#minis-step .found").inner_text())
    show(None)
    laptop.press("Start a match")
    before_stats = User.taps
    for side, warband in setup["sides"].items():
        card = laptop.page.locator(f'#warbands > [data-side="{side}"]')
        laptop.choose(card.get_by_label("Bases"), warband["colour"])
        for number, mini in enumerate(warband["minis"], 1):
            for stat in ("attack", "speed"):
                laptop.choose(card.get_by_label(f"Mini {number}'s {stat.capitalize()}"), mini[stat])
    stats = User.taps - before_stats
    laptop.press("Start").sees("Watching", ".bar").sees("on the board", "#detail")
    print(f"Taps until the match is watched: {User.taps - stats}, and {stats} to type in the video's own warbands")
    return phone


def play(laptop, camera, exposure, video, presses):
    """Gives the time at which the video began, and how late its latest frame or tap was."""
    began, lateness = time.time(), [0.0]

    def wait_until(seconds):
        time.sleep(max(0, began + seconds - time.time()))
        lateness.append(time.time() - began - seconds)

    def film():
        for seconds, frame in video.frames():
            exposed = exposure.expose(frame)
            wait_until(seconds)
            camera.show(exposed)

    laptop.page.evaluate(_LOG_BOARDS)
    (filming := threading.Thread(target=film)).start()
    for press in presses:
        wait_until(press.seconds)
        if middle := laptop.page.evaluate(_FIND_FACE, press.digit):  # a finger does not wait for the page to be still
            laptop.page.touchscreen.tap(*middle)
    filming.join()
    time.sleep(MAX_DELAY_SECONDS)
    return began, max(lateness)


def measure_idle(phone, camera, exposure, frame):
    """In kB a second, with a sensor's noise."""
    noises = np.random.default_rng(0).normal(0, 3, (4, *frame.shape)).astype(np.float32)
    before, began = phone.page.evaluate("sent"), time.time()
    for count in range(10 * IDLE_SECONDS):
        camera.show(cv2.add(exposure.expose(frame), noises[count % len(noises)], dtype=cv2.CV_8U))
        time.sleep(max(0, began + count / 10 - time.time()))
    return (phone.page.evaluate("sent") - before) / 1000 / (time.time() - began)


def tell_story(record):
    """The winner, and each new position at the end of an activation."""
    match, positions = imported(record)[0], []
    for moment in match.moments()[1:]:
        if msgspec.to_builtins(moment.entry.command)["do"] == "end" or moment is match.now:
            minis = match.game.describe(moment.state)["minis"]
            positions.append({name: mini["at"] for name, mini in minis.items() if mini["at"]})
    return {"winner": match.outline.winner, "positions": [position for position, _ in groupby(positions)]}


def report_story(name, story, truth):
    got, wanted = ([json.dumps(each, sort_keys=True) for each in one["positions"]] for one in (story, truth))
    found = sum(block.size for block in SequenceMatcher(None, wanted, got, autojunk=False).get_matching_blocks())
    ends_rightly = (story["winner"], got[-1:]) == (truth["winner"], wanted[-1:])
    print(f"{name}: {found} of {len(wanted)} positions in order, and the end is {'right' if ends_rightly else 'WRONG'}")
    return ends_rightly


def report_delays(views, calm_spells, boards):
    own, baseline, moves = [], [], [after for before, after in pairwise(views) if after[1] - before[1]]
    for seconds, occupied in moves:
        left = next(start for start, end in calm_spells if end >= seconds)
        baseline.append(seconds - left)
        own += [at - left for at, shown in boards if abs(at - left) < MAX_DELAY_SECONDS and set(shown) == occupied][:1]
    print(
        f"Hand gone to page: median {median(own):+.2f} s, 9 in 10 within {quantiles(own, n=10)[-1]:+.2f} s, "
        f"worst {max(own):+.2f} s (target: +0.5), for {len(own)} of {len(moves)} moves\n"
        f"  the baseline, in the video's own time: median {median(baseline):+.2f} s, worst {max(baseline):+.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=RECORDING)
    folder = parser.parse_args().folder
    cv2.setNumThreads(1)
    video, (baseline, views) = VideoFile(folder / "video.mp4"), watch(folder)
    calm_spells, placed_at = find_calm_spells(video), next(seconds for seconds, occupied in views if len(occupied) == 2)
    (_, empty), (_, two_minis) = (next(video.frames(lambda at, start=start: at >= start)) for start in (0, placed_at))
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        table = stack.enter_context(Program("serve", *serve_flags(scratch, NO_WEBCAM)))
        camera, exposure = FakeCamera(scratch / "camera.y4m", empty), AutoExposure(empty)
        chromium = stack.enter_context(sync_playwright()).chromium
        whole_browser = next(filter(None, map(shutil.which, BROWSERS[1:])))  # the shell has no warning to click through
        flags = [*RESOLVER_RULES, *camera.flags, "--use-fake-ui-for-media-stream"]
        browser = stack.enter_context(closing(chromium.launch(executable_path=whole_browser, args=flags)))
        laptop, setup = User(browser, table, size=(800, 700)), json.loads((folder / "setup.json").read_text())["setup"]
        phone = set_up(
            laptop,
            lambda path: User(browser, table, path),
            lambda frame: camera.show(empty if frame is None else frame),
            two_minis,
            setup,
        )
        began, lateness = play(laptop, camera, exposure, video, read_dice(folder))
        print(f"In play, the phone sent {phone.page.evaluate('sent') / 1000 / video.duration:.0f} kB a second")
        print(f"The video's frames and taps were given at worst {lateness:.2f} s late")
        record = parse_record(table.call(f"/api/matches/{table.call('/api/table')['match']['id']}/record"))
        boards = [(at - began, shown) for at, shown in laptop.page.evaluate("boards")]
        _, last = next(video.frames(lambda at: at >= calm_spells[-1][0]))
        print(f"An idle phone sends {measure_idle(phone, camera, exposure, last):.0f} kB a second (target: under 100)")
        peak_kb = int(Path(f"/proc/{table.process.pid}/status").read_text().partition("VmHWM:")[2].split()[0])
        print(f"The table's memory at its peak: {peak_kb / 1024:.0f} MB (target: under 200)")
        assert not laptop.errors + phone.errors, laptop.errors + phone.errors
    report_delays(views, calm_spells, boards)
    truth = tell_story(baseline)
    if (folder / "story.json").exists():
        truth = json.loads((folder / "story.json").read_text())
        report_story("The baseline", tell_story(baseline), truth)
    return 0 if report_story("The record", tell_story(record), truth) else 1


if __name__ == "__main__":
    sys.exit(main())
