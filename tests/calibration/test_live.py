import json

import cv2
import numpy as np
import pytest

from calibration.board import Board, Distortion
from calibration.colours import Colour, parse_colour
from calibration.live import MOVED
from calibration.live.calibration import DOCUMENT, load_calibration
from companion.engine.errors import Malformed, Refused, StorageError
from companion.engine.signals import Blind
from tests import SAMPLES
from tests.calibration.camera import EMPTY, POSITION, TURNED, covered, frame, scene, seamless, shares
from tests.calibration.reading.scenes import noisy

SAMPLE = SAMPLES / "calibration-1.json"


def test_it_needs_no_setting_up(camera):
    assert camera.shows(frame()) == POSITION
    assert camera.eye.advice() == []
    assert cv2.imdecode(np.frombuffer(camera.eye.picture(), np.uint8), cv2.IMREAD_COLOR) is not None


def test_a1_is_kept_across_a_restart_though_the_board_has_moved_meanwhile(camera, switch_on):
    camera.shows(frame())
    camera.eye.turn()
    assert camera.shows(frame()) == TURNED
    assert switch_on().shows(frame(turn=30, shift=(25, 5))) == TURNED


def test_a1_is_kept_when_the_camera_comes_back_at_another_size(camera):
    camera.shows(frame())
    camera.eye.turn()
    assert camera.eye.on_lost(5, "The webcam was unplugged.") == Blind(5)
    assert camera.eye.advice() == ["The webcam was unplugged."]
    assert camera.shows(cv2.resize(frame(), (1280, 960))) == TURNED


def test_a_calibration_that_a_restore_brings_is_taken_up_and_not_written_over(camera, switch_on):
    (other := switch_on()).shows(frame())
    other.eye.turn()
    camera.shows(frame())
    assert camera.shows(frame()) == switch_on().shows(frame()) == TURNED


def test_starting_afresh_forgets_a1_for_good(camera, switch_on):
    camera.shows(frame())
    camera.eye.turn()
    camera.eye.start_afresh()
    assert camera.shows(frame()) == switch_on().shows(frame()) == POSITION


def test_a_mirrored_picture_is_read_the_right_way_round_from_then_on(camera, switch_on):
    mirrored = cv2.flip(frame(), 1)
    assert camera.shows(mirrored) == tuple(row[::-1] for row in POSITION)
    camera.eye.set_mirrored(True)
    assert camera.shows(mirrored) == POSITION
    camera.eye.start_afresh()
    assert switch_on().shows(mirrored) == POSITION


def test_the_mirror_switch_sent_twice_does_not_forget_a1_twice(camera):
    camera.eye.set_mirrored(True)
    camera.shows(cv2.flip(frame(), 1))
    camera.eye.turn()
    camera.eye.set_mirrored(True)
    assert camera.shows(cv2.flip(frame(), 1)) == TURNED


def test_a_new_match_brings_its_own_colours(camera):
    camera.shows(frame())
    camera.eye.expect(("yellow", "green"), EMPTY)
    assert camera.shows(frame(colours="yellow,green")) == POSITION
    assert camera.eye.calibration.names == ("yellow", "green")


def test_a_game_with_no_position_on_the_board_still_brings_its_colours(camera):
    camera.shows(frame())
    camera.eye.expect(("blue", "red"), None)
    assert camera.shows(frame(colours="blue,red")) == POSITION


def test_a_colour_with_no_known_name_can_be_shown(camera, switch_on):
    camera.eye.expect(("Goblin", "white"), EMPTY)
    camera.shows(frame(colours="green,white"))
    assert "The camera does not know the colour “Goblin”. Tap “Point to a base”." in camera.eye.advice()
    camera.eye.set_colour("A", parse_colour("green"))
    restarted = switch_on()
    assert restarted.shows(frame(colours="green,white")) == POSITION
    assert restarted.eye.advice() == []


def test_corners_placed_by_hand_serve_where_no_board_is_found_and_are_kept(camera, switch_on):
    assert camera.shows(seamless()) is None
    camera.eye.place_corners(shares(scene().board)[::-1])
    assert camera.shows(seamless()) == POSITION
    assert switch_on().shows(noisy(seamless(TURNED), gain=0.7)) == TURNED


def test_corners_placed_by_hand_are_not_trusted_once_the_board_has_moved(camera, switch_on):
    camera.shows(seamless())
    camera.eye.place_corners(shares(scene().board))
    restarted = switch_on()
    assert restarted.shows(seamless(shift=(25, 0))) is None
    assert restarted.eye.advice() == [MOVED]
    assert restarted.shows(seamless()) == POSITION


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        ([(0.1, 0.1), (0.9, 0.1), (0.5, 0.2), (0.5, 0.9)], "do not outline a board"),
        ([(0.5, 0.5)] * 4, "do not outline a board"),
        ([(0.5, 0.5), (0.52, 0.5), (0.52, 0.52), (0.5, 0.52)], "too close together"),
    ],
)
def test_corners_that_outline_no_board_change_nothing(camera, corners, cause):
    camera.shows(frame())
    with pytest.raises(Malformed, match=cause):
        camera.eye.place_corners(corners)
    assert camera.shows(frame()) == POSITION


def test_there_is_nothing_to_turn_without_a_board(camera):
    with pytest.raises(Refused, match="No camera"):
        camera.eye.turn()
    camera.shows(np.zeros((480, 640, 3), np.uint8))
    with pytest.raises(Refused, match="no board"):
        camera.eye.turn()


@pytest.mark.parametrize(
    ("picture", "words"),
    [
        (lambda: noisy(frame(), gain=0.15), "too dark"),
        (lambda: noisy(frame(), gain=3), "glare"),
        (lambda: noisy(cv2.GaussianBlur(frame(), None, 5)), "out of focus"),
        (lambda: frame(shift=(0, 70)), "out of view"),
        (lambda: cv2.resize(frame(), (320, 240), interpolation=cv2.INTER_AREA), "Bring the camera closer"),
        (lambda: frame(tilt=52), "too slanted"),
    ],
)
def test_a_poor_picture_gets_plain_advice(camera, picture, words):
    camera.shows(picture())
    assert words in camera.eye.advice()[0]


def test_a_thing_left_on_the_board_is_named_only_while_it_has_long_been_there(camera):
    camera.shows(frame())
    camera.shows(covered())
    assert camera.eye.advice() == []
    camera.seconds += 10
    camera.shows(covered())
    assert camera.eye.advice() == [camera.eye.obstruction]
    assert "Something is covering" in camera.eye.obstruction
    camera.shows(frame())
    assert (camera.eye.obstruction, camera.eye.advice()) == (None, [])


def test_a_board_that_was_never_seen_is_not_hidden_but_one_lost_in_the_dark_is(camera):
    camera.shows(dark := noisy(frame() // 255))
    assert camera.eye.obstruction is None
    for picture in (frame(), dark, dark):
        camera.seconds += 10
        camera.shows(picture)
    assert "too dark" in camera.eye.obstruction


def test_colours_that_are_too_alike_get_advice(camera):
    camera.eye.expect(("red", "#b52d2d"), EMPTY)
    camera.shows(frame(EMPTY))
    assert camera.eye.advice() == ["These two colours are too alike. Start the match as one whose bases look the same."]


def test_a_position_that_fits_only_when_turned_gets_advice(camera):
    camera.eye.expect(("red", "blue"), TURNED)
    camera.shows(frame())
    assert camera.eye.advice() == ["The minis fit the match from another side of the board. Tap “Where we sit”."]
    camera.eye.turn()
    assert (camera.shows(frame()), camera.eye.advice()) == (TURNED, [])


def test_play_does_not_wear_the_memory_card(camera, table):
    camera.shows(frame())
    saved = table.store.documents.get(*DOCUMENT)
    moved = (*POSITION[:5], "...A..")
    assert camera.shows(frame(moved)) == moved
    assert table.store.documents.get(*DOCUMENT) == saved


def test_a_full_disk_refuses_a_change_but_blinds_nothing(camera, table, monkeypatch):
    def full(*_):
        raise StorageError("The disk is full.")

    monkeypatch.setattr(table.store.documents, "put", full)
    assert camera.shows(frame()) == POSITION
    with pytest.raises(StorageError):
        camera.eye.turn()
    assert camera.shows(frame()) == POSITION


def test_the_first_format_opens_whole(table):
    table.store.documents.put(*DOCUMENT, json.loads(SAMPLE.read_text()))
    calibration = load_calibration(table.store.documents)
    corners = [(200, 100), (600, 110), (590, 500), (190, 490)]
    assert (calibration.size, calibration.board) == (
        (800, 600),
        Board.from_corners(corners, 6, Distortion((400, 300), -1e-7)),
    )
    assert calibration.landmark == bytes([128]) * 48**2
    assert calibration.colours == (Colour(40, 120, 60), Colour(36, 60, 150))


@pytest.mark.parametrize(
    ("stored", "cause"), [({"format": 2}, "newer release"), ({"format": 1, "board": 3}, "damaged"), ([1], "damaged")]
)
def test_a_calibration_that_cannot_be_used_is_named_and_left_alone(table, switch_on, stored, cause):
    table.store.documents.put(*DOCUMENT, stored)
    camera = switch_on()
    assert camera.shows(frame()) == POSITION
    assert cause in camera.eye.advice()[0]
    assert table.store.documents.get(*DOCUMENT) == stored
    camera.eye.start_afresh()
    assert camera.eye.advice() == []
