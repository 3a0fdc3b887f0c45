"""Whole matches through the whole table."""

from contextlib import closing

import pytest

from companion.cli.settings import values
from companion.engine.record import read_record
from companion.panel import TOAST_SECONDS
from companion.store.pictures import Pictures
from companion.store.recovery import open_store
from hardware.video import VideoFile
from tests import RECORDING
from tests.calibration.tables import photograph
from tests.companion.cli.box import Box
from tests.hardware.rpicam import Rpicam
from tests.hardware.wires import eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def rpicam(tmp_path, monkeypatch):
    rpicam = Rpicam(tmp_path / "bin")
    monkeypatch.setenv("PATH", rpicam.path)
    monkeypatch.setattr("hardware.cameras.feed.RETRY_SECONDS", 0.2)
    return rpicam


def board(red=None, blue=None):
    letters = {red: "A", blue: "B"}
    rows = ["".join(letters.get(file + rank, ".") for file in "abcdef") for rank in "654321"]
    return photograph(rows=rows)[0]


def bare(record):
    """Its commands, each as its words."""
    extras = ("events", "seconds", "joined")
    return [" ".join(str(value) for key, value in each.items() if key not in extras) for each in record.commands]


def test_from_power_on_to_the_winner_with_only_pins_and_pixels_and_the_camera_lost_and_regained(tmp_path, rpicam):
    rpicam.show(board())
    with Box(tmp_path / "data", camera=values.Camera("pi")) as box:
        box.shows("Welcome")
        box.press("OK")
        for label in ("New Teeny match", "Type the stats", "1 a side"):
            box.choose(label)
        box.press("OK")
        box.shows("Unluckiest first")

        rpicam.show(board(red="b2"))
        box.shows("Its Attack?")
        box.press("2", "5")
        box.shows("Blue places")
        rpicam.show(board(red="b2", blue="d4"))
        box.shows("Its Attack?")
        box.press("1", "4", "2", "5")
        box.shows_after_a_verdict("Speed 5 Red", "Red 1", "Hits on ⚂+")

        rpicam.unplug()
        box.shows("No camera. Play on")
        box.press("2")
        box.shows("MISS")
        box.shows_after_a_verdict("Speed 4 Blue")

        rpicam.plug()
        box.shows("The camera is back")
        box.skip(TOAST_SECONDS)
        box.shows("Blue 1", "Move it")
        rpicam.show(board(red="b2", blue="c3"))
        box.shows("Hits on ⚁+")
        box.press("4")
        box.shows_after_a_verdict("Save Red 1", "Roll ⚅")
        box.press("3")
        box.shows_after_a_verdict("Blue wins")


@pytest.mark.browser
def test_from_pins_and_video_frames_to_the_oled_the_phone_and_the_stored_record(tmp_path, rpicam, phones):
    film = VideoFile(RECORDING / "video.mp4").frames()

    def play_to(until):
        rpicam.show(next(frame for seconds, frame in film if seconds >= until))

    play_to(0)
    with Box(tmp_path / "data", camera=values.Camera("pi")) as box, closing(film):
        match_id = box.assembly.table.start(read_record(RECORDING / "setup.json")).id
        phone = phones(box)
        box.shows("Unluckiest first")
        for number, seconds in enumerate([5.2, 8.2, 11, 14.3, 17.5, 20.5, 23.7, 26.7, 30]):
            play_to(seconds)
            box.shows(f"{('Red', 'Blue')[number % 2]} places")
        play_to(33.5)
        box.shows("Red rolls")
        box.press("6", "6", "5", "6")
        box.shows_after_a_verdict("Speed 6 Red", "Move or attack")
        play_to(40)
        eventually(lambda: "f4" in box.assembly.table.snapshot.live.referee.glance().minis.values())
        box.press("SPECIAL", "4")
        box.shows("DOWN")
        box.shows_after_a_verdict("Speed 6 Blue")
        phone.sees("Blue", within="#headline").sees("is knocked down", within="#log li:first-child")
        pictures = Pictures(tmp_path / "data" / "pictures", 0)
        eventually(lambda: len(pictures.revisions(match_id)) >= 10)

    with closing(open_store(tmp_path / "data")) as store:
        commands = bare(store.matches.record(match_id))
    assert " ".join(command.split()[-1] for command in commands[:10]) == "f5 e2 b4 c1 b6 d1 f6 b1 d6 d3"
    assert commands[10:14] == ["roll 6", "roll 6", "roll 5", "roll 6"]
    assert commands[15:] == ["dash A1 f4", "knockdown A1 B1", "roll 4"]
