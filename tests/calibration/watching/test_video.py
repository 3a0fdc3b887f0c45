"""Video files, and the bundled recording through the watcher."""

import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from calibration.colours import parse_colours
from calibration.watching import Watcher
from companion.engine.errors import CompanionError
from companion.engine.recorded_inputs import read_views
from hardware.video import VideoFile
from tests import PROJECT, RECORDING

TRUTH = Path(__file__).with_name("recording.jsonl")
"""What a perfect camera would report of the recording, from the renderer that made it."""
PHOTO = PROJECT / "tests" / "calibration" / "reading" / "photos" / "dim.jpg"


def filmed(path, rate, seconds):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, (64, 48))
    for frame in np.random.default_rng(0).integers(0, 256, (rate * seconds, 48, 64, 3), np.uint8):
        writer.write(frame)
    writer.release()
    return path


def positions(views):
    rows = [view.rows for view in views if view.is_settled]
    return [now for before, now in zip([None, *rows], rows, strict=False) if now != before]


def test_the_recording_shows_every_position_and_no_other():
    watcher = Watcher(parse_colours("red,blue"))
    views = [
        view for seconds, frame in VideoFile(RECORDING / "video.mp4").frames() if (view := watcher.see(frame, seconds))
    ]
    assert positions(views) == positions(read_views(TRUTH))
    assert not any(view.unsure for view in views if view.is_settled)


@pytest.mark.parametrize(("rate", "gap"), [(2, 0.5), (10, 0.1), (25, 0.08), (60, 1 / 15)])
def test_frames_keep_the_videos_own_time_and_come_no_faster_than_is_useful(tmp_path, rate, gap):
    video = VideoFile(filmed(tmp_path / "é table.avi", rate, 3))
    assert video.duration == pytest.approx(3)
    assert [seconds for seconds, _ in video.frames()] == pytest.approx(np.arange(0, 2.999, gap), abs=1e-3)


def test_frames_that_are_not_wanted_are_passed_over(tmp_path):
    frames = VideoFile(filmed(tmp_path / "table.avi", 2, 3)).frames(lambda seconds: seconds > 1.7)
    assert [seconds for seconds, _ in frames] == [2, 2.5]


def test_a_video_that_is_cut_off_gives_what_it_has_and_then_says_so(tmp_path):
    path = filmed(tmp_path / "table.avi", 10, 10)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    shown = []
    with pytest.raises(CompanionError, match="cut off after 5 of its 10 seconds"):
        shown.extend(VideoFile(path).frames())
    assert len(shown) > 40


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no video at"), (b"", "not a video"), (b"seconds,button\n", "not a video"), ("photo", "not a video")],
)
def test_what_is_no_video_gets_one_message_and_no_other_output(tmp_path, content, cause):
    path = tmp_path / "table.mp4"
    if content is not None:
        path.write_bytes(PHOTO.read_bytes() if content == "photo" else content)
    # FFmpeg takes its log level once in a process, so this needs a new one.
    inputs = ["--setup", RECORDING / "setup.json", "--presses", RECORDING / "presses.csv", "--out", tmp_path / "out"]
    watch = subprocess.run([sys.executable, "-m", "companion", "watch", path, *inputs], capture_output=True, text=True)
    assert (watch.returncode, watch.stdout, watch.stderr.count("\n")) == (1, "", 1)
    assert cause in watch.stderr
