"""Saving a wrong reading, and running every one in tests/cases/ as a test."""

import json
from math import dist

import pytest

from calibration.colours import parse_colours
from calibration.dice import read_dice
from calibration.finding import find_board
from calibration.live import cases
from calibration.live.cases import Case, Cases, Truth, open_case
from calibration.photos import load_photo
from calibration.reading import read_squares
from companion.engine.errors import Malformed, Refused, StorageError
from tests import PROJECT
from tests.calibration.camera import EMPTY, POSITION, TURNED, frame, scene

TESTS = PROJECT / "tests"


def assert_read_rightly(folder):
    case = open_case(folder)
    for name, truth in case.photos.items():
        picture = load_photo(folder / name).frame
        for die in truth.dice:
            near = [each.value for each in read_dice(picture) if each.sure and dist(each.at, die.at) < each.side_px / 2]
            assert (name, near) == (name, [die.value] if die.value else [])
        if truth.dice and not truth.rows:
            continue
        reading = read_squares(picture, find_board(picture, len(truth.rows)), parse_colours(",".join(case.colours)))
        assert (name, reading.rows, reading.unsure) == (name, truth.rows, ())


@pytest.mark.parametrize("folder", Cases(TESTS / "cases").all(), ids=lambda folder: folder.name)
def test_case(folder):
    assert_read_rightly(folder)


def test_a_case_is_saved_as_the_picture_shows_it_wherever_a1_is(camera):
    camera.shows(frame())
    camera.eye.turn()
    folder = camera.eye.cases.add(camera.eye.freeze(), ("a" + TURNED[0][1:], *TURNED[1:]))
    truth = open_case(folder).photos["1.jpg"]
    assert (truth.read, truth.rows) == (POSITION, (*POSITION[:5], "aA...."))
    assert truth.corners[0] == pytest.approx(scene().board.corners[0], abs=5)


def test_a_saved_case_runs_as_a_test_that_fails_until_it_is_read_rightly(camera):
    camera.shows(frame())
    right, wrong = (camera.eye.cases.add(camera.eye.freeze(), rows) for rows in (POSITION, EMPTY))
    assert_read_rightly(right)
    with pytest.raises(AssertionError):
        assert_read_rightly(wrong)


def test_a_case_that_is_saved_twice_is_kept_once_whichever_way_it_is_turned(camera):
    camera.shows(frame())
    still, add = camera.eye.freeze(), camera.eye.cases.add
    folders = {add(still, POSITION), add(still, POSITION), add(still.turned(1), TURNED)}
    assert list(folders) == camera.eye.cases.all()
    assert len(folders) == 1


def test_cases_cannot_fill_the_disk(camera, monkeypatch):
    monkeypatch.setattr(cases, "MAX_CASES", 1)
    camera.shows(frame())
    camera.eye.cases.add(camera.eye.freeze(), EMPTY)
    with pytest.raises(Refused, match="Download them"):
        camera.eye.cases.add(camera.eye.freeze(), POSITION)


def test_a_case_that_cannot_be_written_says_so(camera, tmp_path):
    (tmp_path / "cases").touch()
    camera.shows(frame())
    with pytest.raises(StorageError, match="not saved"):
        camera.eye.cases.add(camera.eye.freeze(), EMPTY)


def test_the_first_format_opens_whole(tmp_path):
    (tmp_path / "truth.json").write_bytes((TESTS / "samples" / "case-1.json").read_bytes())
    truth = Truth(POSITION, ((200, 100), (600, 110), (590, 500), (190, 490)), (EMPTY[0], *POSITION[1:]), ("b6",))
    assert open_case(tmp_path) == Case(("#be2828", "#2846b4"), {"1.jpg": truth})


def test_a_newer_format_is_named(tmp_path):
    (tmp_path / "truth.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(Malformed, match="newer release"):
        open_case(tmp_path)
